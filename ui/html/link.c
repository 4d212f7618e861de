/* The page of one link. */
#include "core/analyze/regions.h"
#include "core/base/text.h"
#include "ui/html/html.h"
#include "ui/html/page.h"
#include "ui/view/results/details.h"
#include "ui/view/results/results.h"
#include "ui/view/results/space.h"
#include "ui/view/views.h"

enum {
    LISTED_IN_DETAILS = 5,
    LISTED_FINDINGS = 100,
    LISTED_OBJECTS = 200,
    HEADLINES = 3,
    MOST_LISTED_POOLS = 16,
    ROOM_FOR_PIECES = 1 << 20
};

static void describe_symbol(const void *context, uint32_t rank, struct sheet *sheet)
{
    const cube_place_list *places = context;
    subject_list subjects = {0};
    const uint32_t first = count_below(places->items, places->count, rank, rank);
    for (uint32_t at = first; at < places->count && places->items[at].rank == rank; at++)
        if (at == first || places->items[at].symbol != places->items[at - 1].symbol)
            vector_push(&subjects, subject_of_symbol(sheet->scene->link, places->items[at].symbol));
    if (subjects.count)
        describe_subjects(sheet, &subjects);
    vector_free(&subjects);
}

static void write_symbols(struct html_page *page, const struct space *space, const cube_place_list *places,
                          uint32_t kept)
{
    json_open_array(&page->json, "symbols");
    vector_each (place, places) {
        const uint32_t output = location_output(place->location);
        const uint32_t row = space->stretch_rows[output];
        if (place->rank >= kept || row == NO_ROW)
            continue;
        const uint64_t address =
            page->scene->link->output_sections.items[output].address + location_offset(place->location);
        const uint64_t numbers[] = {place->rank, row, address - space->stretches.items[row].address,
                                    place->size};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            json_unsigned(&page->json, NULL, numbers[i]);
    }
    json_close_array(&page->json);
}

static void write_stretch(struct html_page *page, const struct space_stretch *stretch, uint64_t cell_size)
{
    const char *name = page->scene->link->output_sections.items[stretch->largest_output].name;
    if (stretch->output_count > 1)
        name =
            arena_format(&page->arena, "%s and %s more", name, format_count(stretch->output_count - 1).text);
    page_words(page, "name", name);
    json_address(&page->json, "address", stretch->address);
    json_unsigned(&page->json, "size", stretch->size);
    json_open_array(&page->json, "cells");
    for (uint32_t cell = 0; cell < stretch->cell_count; cell++) {
        for (enum shade shade = 0; shade < SHADES; shade++)
            if (shade_is_of_bytes(shade))
                json_unsigned(&page->json, NULL,
                              stretch->amounts[cell][shade] > 0
                                  ? (uint64_t)(stretch->amounts[cell][shade] * (double)cell_size)
                                  : 0);
        if (stretch->samples[cell] > 0)
            json_real(&page->json, NULL, stretch->samples[cell]);
        else
            json_unsigned(&page->json, NULL, 0);
    }
    json_close_array(&page->json);
}

static void write_space(struct html_page *page, const struct samples *samples, const cube_place_list *places,
                        uint32_t kept)
{
    struct space space;
    space_make(&space, page->scene->link, samples);
    json_open_object(&page->json, "space");
    json_unsigned(&page->json, "cell", space.cell_size);
    json_unsigned(&page->json, "page", DEFAULT_PAGE_SIZE);
    json_open_array(&page->json, "shades");
    for (enum shade shade = 0; shade < SHADES; shade++)
        if (shade_is_of_bytes(shade))
            json_string(&page->json, NULL, shade_looks[shade].word);
    json_close_array(&page->json);
    json_each_row (stretch, &page->json, "stretches", &space.stretches)
        write_stretch(page, stretch, space.cell_size);
    write_symbols(page, &space, places, kept);
    json_close_object(&page->json);
    space_free(&space);
}

/* They take the place of the old bytes. */
static void add_samples(struct tree *tree, const struct samples *samples, struct size_question question)
{
    const sample_list *const lists[] = {&samples->code, &samples->data};
    counted_list counts = {0};
    for (const sample_list *const *list = lists; list < lists + 2; list++) {
        vector_each (sample, *list) {
            const uint32_t output = samples->holders.items[sample->holder].output;
            const uint64_t offset = sample->address - samples->link->output_sections.items[output].address;
            vector_push(&counts, (struct counted){location_at(output, offset), sample->count});
        }
    }
    sort_largest_first(counted, &counts, ~counted->location);
    question.counts = &counts;
    sizes_add(tree, samples->link, &question, true);
    vector_free(&counts);
}

static void write_pictures(struct html_page *page, const struct samples *samples)
{
    const struct link *link = page->scene->link;
    struct size_question question = cube_question(page->scene->jobs);
    struct tree tree = {0};
    sizes_add(&tree, link, &question, false);
    if (samples)
        add_samples(&tree, samples, question);
    struct cube cube;
    cube_make(&cube, &tree, &question);
    cube_place_list places = cube_places(&cube, link);
    page->scene->limit = LISTED_IN_DETAILS;
    page_items(page, &cube, describe_symbol, &places);
    if (link->has_output && link->output.kind != OUTPUT_RELOCATABLE)
        write_space(page, samples, &places, cube_last_axis(&cube)->kept);
    vector_free(&places);
    cube_free(&cube);
    tree_free(&tree);
}

static void write_hot_pages(struct html_page *page, enum domain domain, const char *label)
{
    const struct page_count *count = &page->scene->prefixes->hot_pages[domain];
    if (count->pages)
        page_figure(page, label, count_phrase(&page->arena, count->pages, "page"),
                    arena_format(&page->arena, "%s if packed", format_count(count->ideal_pages).text));
}

static void write_figures(struct html_page *page, const struct summary *summary,
                          const struct samples *samples)
{
    struct arena *arena = &page->arena;
    const struct link *link = page->scene->link;
    const struct pool_totals totals = pools_total_loaded(link);
    const struct pool_figures *pools = &totals.figures;
    struct memory_use use;
    memory_use_make(&use, link);
    json_open_array(&page->json, "figures");
    page_figure(page, "In memory", format_size(summary->loaded_bytes, false).text,
                link->has_output
                    ? arena_format(arena, "%s writable", format_size(use.writable_bytes, false).text)
                    : "before linking");
    if (link->has_output && !output_lacks_bytes(&link->output))
        page_figure(page, "Stored", format_size(use.stored_bytes, false).text,
                    arena_format(arena, "in a file of %s", format_size(link->output.file_size, false).text));
    if (totals.pools && totals.basis != POOL_OUTPUT_ONLY)
        page_figure(
            page, link->has_output ? "Merging saved" : "Merging would save",
            format_size(pool_saved_bytes(pools), false).text,
            arena_format(arena, "of %s that would be loaded", format_size(pools->input_bytes, false).text));
    write_hot_pages(page, DOMAIN_TEXT, "Hot code");
    write_hot_pages(page, DOMAIN_DATA, "Hot data");
    if (samples)
        page_figure(page, "Samples", format_count(samples->total).text, path_base_name(samples->path));
    json_close_array(&page->json);
    memory_use_free(&use);
}

static void write_verdict(struct html_page *page)
{
    static const enum style styles[] = {STYLE_GOOD, STYLE_BAD, STYLE_WARNING};
    const struct gate *gate = page->scene->gate;
    struct sheet sheet = {.scene = page->scene};
    page_verdict(page, styles[gate->outcome],
                 arena_format(&page->arena, "check %s", verdict_phrase(&page->arena, gate)));
    vector_each (doubt, &gate->doubts)
        sheet_add(&sheet, BLOCK_FINDING, "doubt", "%s", *doubt)->label_style = STYLE_WARNING;
    vector_each (finding, &gate->findings.list)
        if (finding->severity != SEVERITY_NOTE && sheet.blocks.count < HEADLINES)
            add_headline(&sheet, finding);
    page_sheet(page, "headlines", &sheet);
}

static void write_study(struct html_page *page, enum grouping grouping)
{
    struct sheet sheet = {.scene = page->scene};
    const struct pool_study *whole = page->scene->study;
    struct pool_study study;
    pool_study_make(&study, page->scene->link, &(struct pool_question){.grouping = grouping});
    page->scene->study = &study;
    describe_pools(&sheet);
    page_blocks(page, &sheet);
    page->scene->study = whole;
    pool_study_free(&study);
}

static void write_pieces(struct html_page *page)
{
    const struct link *link = page->scene->link;
    row_list pools = {0};
    for (uint32_t row = 0; row < link->pools.count; row++)
        if (link->pools.items[row].allocated && link->pools.items[row].piece_count)
            vector_push(&pools, row);
    sort_largest_first(row, &pools, link->pools.items[*row].figures.output_bytes);
    const uint32_t count = (uint32_t)smaller_of(pools.count, MOST_LISTED_POOLS);
    const uint64_t end = page_size(page) + ROOM_FOR_PIECES;
    for (uint32_t i = 0; i < count; i++) {
        struct sheet sheet = {.scene = page->scene};
        struct arena arena = {0};
        struct table table = table_open(page->scene, &arena, route_to(&pieces_table, pools.items[i], NO_ROW));
        sort_largest_first(row, &table.rows, row->size * larger_of(link->pieces.items[row->index].copies, 1));
        sheet_add(&sheet, BLOCK_HEADING, NULL, "The %s", table.title);
        page_blocks(page, &sheet);
        page_table(page, &table, (end - smaller_of(end, page_size(page))) / (i + 1 < count ? 2 : 1));
        arena_free(&arena);
    }
    vector_free(&pools);
}

static void write_tabs(struct html_page *page, const struct summary *summary)
{
    struct scene *scene = page->scene;
    struct sheet sheet = {.scene = scene};
    json_open_rows(&page->json, "tabs");
    page_open_tab(page, "strings", "Strings");
    scene->limit = LISTED_OBJECTS;
    write_study(page, BY_POOL);
    write_pieces(page);
    if (scene->link->inputs.count && scene->link->pools.count)
        write_study(page, BY_FILE);
    page_close_tab(page);

    page_open_tab(page, "findings", "Findings");
    scene->limit = LISTED_FINDINGS;
    describe_gate(&sheet);
    vector_each (warning, &scene->link->warnings)
        sheet_add(&sheet, BLOCK_FINDING, "loading", "%s", *warning)->label_style = STYLE_WARNING;
    page_blocks(page, &sheet);
    page_close_tab(page);

    page_open_tab(page, "summary", "Summary");
    describe_summary(&sheet, summary);
    sheet_add(&sheet, BLOCK_HEADING, NULL, "Prefixes");
    describe_prefixes(&sheet);
    page_blocks(page, &sheet);
    page_close_tab(page);
    json_close_array(&page->json);
}

void html_link(struct stream *stream, struct scene *scene, const struct samples *samples)
{
    const struct link *link = scene->link;
    struct summary summary;
    summary_make(&summary, link, scene->jobs);
    struct sheet subtitle = {.scene = scene};
    sheet_add(&subtitle, BLOCK_LINE, NULL, "%s", link->label ? link->label : "");
    if (link->has_output)
        append_output(&subtitle, &link->output);
    struct html_page page;
    page_open(&page, stream, scene, link->has_output ? link->output.path : "The inputs",
              subtitle.blocks.items->text);
    sheet_free(&subtitle);
    write_verdict(&page);
    write_figures(&page, &summary, samples);
    page_regions(&page, NULL, link);
    write_pictures(&page, samples);
    write_tabs(&page, &summary);
    page_close(&page);
    summary_free(&summary);
}
