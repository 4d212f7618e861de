/* The page of a diff. */
#include "core/analyze/size/changes.h"
#include "core/analyze/size/name_parts.h"
#include "ui/html/html.h"
#include "ui/html/page.h"
#include "ui/view/results/changes.h"
#include "ui/view/results/details.h"
#include "ui/view/results/results.h"

enum {
    LISTED_CHANGES = 25,
    LISTED_NAMESAKES = 5,
    HEADLINES = 3,
    ROOM_FOR_LISTINGS = 3 << 20
};

/* The pairs of a diff, by the names that the cube has for them. */
struct named_pairs {
    const struct cube_axis *symbols;
    const struct diff *diff;
    keyed_list by_name;
};

static keyed_list index_pairs(const struct diff *diff)
{
    keyed_list by_name = {0};
    struct arena arena = {0};
    for (uint32_t row = 0; row < diff->pairs.count; row++) {
        const struct body *body = pair_newest(&diff->pairs.items[row]);
        if (body->name && !body->is_derived)
            vector_push(
                &by_name,
                (struct keyed_row){
                    hash_string(name_parts_of(&arena, body->name, PART_LASTING_NAME).lasting_name), row});
    }
    arena_free(&arena);
    sort_keyed_rows(by_name.items, by_name.count);
    return by_name;
}

static void describe_symbol(const void *context, uint32_t rank, struct sheet *sheet)
{
    const struct named_pairs *pairs = context;
    const keyed_list *order = &pairs->by_name;
    const uint64_t key = hash_string(pairs->symbols->names.items[rank].node->name);
    const uint32_t first = first_key_from(order->items, order->count, key);
    for (uint32_t at = first;
         at < order->count && at - first < LISTED_NAMESAKES && order->items[at].key == key; at++)
        describe_pair(sheet, pairs->diff, order->items[at].row);
}

/* Only in the dimensions for which both builds have answers: in any other, every byte would seem to have
 * moved. */
static void write_treemap(struct html_page *page, const struct diff *listed)
{
    const struct diff *diff = page->scene->diff;
    struct size_question question = cube_question(page->scene->jobs);
    enum dimension *kept = question.by;
    for (const enum dimension *dimension = question.by; *dimension; dimension++)
        if (!size_obstacle(diff->links[DIFF_OLD], *dimension) &&
            !size_obstacle(diff->links[DIFF_NEW], *dimension))
            *kept++ = *dimension;
    *kept = DIMENSION_NONE;
    question.spans_builds = true;
    struct tree tree = {0};
    sizes_add_both(&tree, diff, question);
    struct cube cube;
    cube_make(&cube, &tree, &question);
    struct named_pairs pairs = {cube_last_axis(&cube), listed, index_pairs(listed)};
    page_items(page, &cube, describe_symbol, &pairs);
    vector_free(&pairs.by_name);
    cube_free(&cube);
    tree_free(&tree);
}

static void write_size(struct html_page *page, const char *label, const uint64_t size[DIFF_SIDES])
{
    page_figure(page, label, format_size_change(diff_delta(size), false).text,
                arena_format(&page->arena, "from %s to %s", format_size(size[DIFF_OLD], false).text,
                             format_size(size[DIFF_NEW], false).text));
}

static void write_figures(struct html_page *page)
{
    const struct diff *diff = page->scene->diff;
    uint32_t counts[DIFF_STATUSES] = {0};
    vector_each (symbol, &diff->symbols)
        counts[symbol->status]++;
    json_open_array(&page->json, "figures");
    write_size(page, "In memory", diff->allocated);
    write_size(page, "All sections", diff->total);
    if (diff->compared.symbols)
        page_figure(page, "Symbols of another size", format_count(diff->symbols.count).text,
                    arena_format(&page->arena, "%s added, %s removed", format_count(counts[DIFF_ADDED]).text,
                                 format_count(counts[DIFF_REMOVED]).text));
    if (diff->compared.contents)
        page_figure(page, "Changed in place", format_count(diff->changed_contents.count).text,
                    "same size, other contents");
    json_close_array(&page->json);
}

static void write_verdict(struct html_page *page)
{
    const struct diff *diff = page->scene->diff;
    struct sheet sheet = {.scene = page->scene};
    if (diff->differs)
        page_verdict(page, STYLE_PLAIN, "The builds differ");
    else
        page_verdict(page, diff->doubt ? STYLE_WARNING : STYLE_GOOD,
                     diff->doubt ? "Cannot tell whether the builds differ"
                                 : sameness_text(&page->arena, diff));
    if (diff->doubt)
        sheet_add(&sheet, BLOCK_FINDING, "doubt", "%s", diff->doubt)->label_style = STYLE_WARNING;
    vector_each (finding, &diff->findings[DIFF_NEW].list)
        if (finding->severity != SEVERITY_NOTE && sheet.blocks.count < HEADLINES)
            add_headline(&sheet, finding);
    page_sheet(page, "headlines", &sheet);
}

static void write_tabs(struct html_page *page, const struct diff *listed)
{
    struct sheet sheet = {.scene = page->scene};
    json_open_rows(&page->json, "tabs");
    page_open_tab(page, "code", "Code and data");
    struct table table =
        table_open(page->scene, &page->arena, (struct route){.type = &diff_pairs_table, .item = listed});
    sheet_line(&sheet, STYLE_FAINT, "%s",
               table.rows.count ? "Each opens its changed instructions or data." : table.when_empty);
    page_blocks(page, &sheet);
    page_table(page, &table, ROOM_FOR_LISTINGS);
    page_close_tab(page);

    page_open_tab(page, "findings", "All changes");
    describe_diff(&sheet, (struct diff_options){.has_limit = true, .limit = LISTED_CHANGES});
    page_blocks(page, &sheet);
    page_close_tab(page);
    json_close_array(&page->json);
}

static const char *build_name(const struct link *link)
{
    return link->label ? link->label : link->has_output ? link->output.path : "the inputs";
}

void html_diff(struct stream *stream, struct scene *scene, const struct diff *listed)
{
    const struct link *const *links = scene->diff->links;
    struct html_page page;
    page_open(&page, stream, scene, build_name(links[DIFF_NEW]),
              arena_format(&scene->arena, "compared with %s", build_name(links[DIFF_OLD])));
    json_boolean(&page.json, "compares", true);
    write_verdict(&page);
    write_figures(&page);
    page_regions(&page, links[DIFF_OLD], links[DIFF_NEW]);
    if (scene->diff->basis == DIFF_OF_OUTPUTS ||
        (!links[DIFF_OLD]->has_output && !links[DIFF_NEW]->has_output))
        write_treemap(&page, listed);
    write_tabs(&page, listed);
    page_close(&page);
}
