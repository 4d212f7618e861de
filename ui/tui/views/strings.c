/* The Strings view: pools, their pieces, and the objects that bring them. */
#include <inttypes.h>

#include "core/analyze/strings/pools.h"
#include "core/analyze/strings/shares.h"
#include "ui/tui/views/details.h"
#include "ui/tui/views/views.h"
#include "ui/tui/wording.h"

enum {
    ROW_SHARE = ROW_OTHER
};

static const struct page_type owners_page, shares_page, input_pieces_page;

static const char *limit_of_pool(const struct link *link, uint32_t pool, bool wants_pieces)
{
    return pools_limit(link, &(row_list){&pool, 1, 1}, wants_pieces);
}

void describe_pool(struct scene *scene, uint32_t row, struct sheet *sheet)
{
    const struct pool *pool = &scene->link->pools.items[row];
    const struct pool_figures *figures = &pool->figures;
    struct arena *arena = &sheet->arena;
    sheet_add(sheet, "pool", "%s of %s in %s, aligned to %" PRIu64,
              sheet_bytes(sheet, scene, figures->output_bytes), pool_contents(arena, pool), pool->name,
              pool->alignment)
        ->style = STYLE_STRONG;
    if (pool->basis != POOL_OUTPUT_ONLY) {
        sheet_add(
            sheet, "input", "%s in %s; %s distinct, of %s", sheet_bytes(sheet, scene, figures->input_bytes),
            counted_noun(arena, figures->input_pieces, "piece"), count_words(arena, figures->unique_pieces),
            sheet_bytes(sheet, scene, figures->unique_bytes));
        sheet_add(sheet, "merging", "%s",
                  figures->input_bytes == figures->output_bytes && !figures->added_bytes ? "changed nothing"
                                                                                         : "");
        append_bytes(sheet, scene, figures->duplicate_bytes, "saved on duplicates");
        append_bytes(sheet, scene, figures->tail_bytes, "saved on tails");
        append_bytes(sheet, scene, figures->dropped_bytes, "dropped as unused");
        append_bytes(sheet, scene, figures->added_bytes, "added by the linker");
    }
    const char *limit = limit_of_pool(scene->link, row, false);
    if (limit)
        sheet_add(sheet, "note", "%s", limit)->style = STYLE_DOUBT;
    vector_each (missed, &scene->missed.list)
        if (missed->pool == row || missed->other_pool == row)
            sheet_add(sheet, "missed", "%s: %s; %s", sheet_bytes(sheet, scene, missed->bytes),
                      missed->message, missed->hint);
}

static void fill_pools(struct page *page)
{
    const struct link *link = page->scene->link;
    page->title = link->has_output ? "pools" : "pools, as merging would leave them";
    page->when_empty = link->inputs.count
                           ? "No input has strings or constants that a linker merges. Compilers "
                             "emit them with -O1 and above, or with -g."
                           : "The output flags no section as merged. Give the objects that were "
                             "linked to find the pools inside .rodata: secmap app *.o";
    for (uint32_t row = 0; row < link->pools.count; row++)
        page_add(page, ROW_POOL, row, link->pools.items[row].name,
                 link->pools.items[row].figures.output_bytes);
    const char **contents = (const char **)arena_allocate(&page->arena, link->pools.count, sizeof *contents);
    for (uint32_t row = 0; row < link->pools.count; row++)
        contents[row] = pool_contents(&page->arena, &link->pools.items[row]);
    page->results = (const void *)contents;
}

static const struct pool *pool_of(const struct page *page, const struct row *row)
{
    return &page->scene->link->pools.items[row->index];
}

static struct value figure_value(const struct pool *pool, uint64_t figure, enum style style)
{
    return pool->basis == POOL_OUTPUT_ONLY ? (struct value){0}
                                           : number_value(figure, figure ? style : STYLE_FAINT);
}

static struct value contents_value(const struct page *page, const struct row *row)
{
    return text_value(((const char *const *)page->results)[row->index], STYLE_PLAIN);
}

static struct value input_value(const struct page *page, const struct row *row)
{
    return figure_value(pool_of(page, row), pool_of(page, row)->figures.input_bytes, STYLE_PLAIN);
}

static struct value saved_value(const struct page *page, const struct row *row)
{
    return figure_value(pool_of(page, row), pool_saved_bytes(&pool_of(page, row)->figures), STYLE_GOOD);
}

static struct value saved_share_value(const struct page *page, const struct row *row)
{
    const struct pool *pool = pool_of(page, row);
    const double saved = (double)pool_saved_bytes(&pool->figures);
    return nonzero_value(
        saved > 0 ? (uint64_t)(saved * (double)PERCENT_WHOLE / (double)pool->figures.input_bytes) : 0,
        STYLE_GOOD);
}

static struct value dropped_value(const struct page *page, const struct row *row)
{
    return nonzero_value(pool_of(page, row)->figures.dropped_bytes, STYLE_FAINT);
}

static struct value pieces_value(const struct page *page, const struct row *row)
{
    const struct pool *pool = pool_of(page, row);
    return nonzero_value(larger_of(pool->figures.unique_pieces, pool->piece_count), STYLE_PLAIN);
}

static struct target list_shares(const struct page *page, const struct row *row)
{
    (void)page;
    return page_of(&shares_page, row->index, NO_ROW);
}

static const struct column pool_columns[] = {
    {"Output", COLUMN_SIZE, 0, size_value},      {"", COLUMN_BAR, 4, bar_value},
    {"Section", COLUMN_TEXT, 0, label_value},    {"Holds", COLUMN_WORD, 1, contents_value},
    {"Align", COLUMN_COUNT, 3, alignment_value}, {"Input", COLUMN_SIZE, 2, input_value},
    {"Saved", COLUMN_SIZE, 0, saved_value},      {"%", COLUMN_PERCENT, 3, saved_share_value},
    {"Dropped", COLUMN_SIZE, 6, dropped_value},  {"Pieces", COLUMN_COUNT, 5, pieces_value},
};

const struct page_type pools_page = {
    COLUMNS(pool_columns), .fill = fill_pools,     .describe = describe_row,  .open = open_row,
    .extent = row_extent,  .related = list_shares, .related_label = "by file"};

static void add_piece(struct page *page, uint32_t row)
{
    const struct link *link = page->scene->link;
    const struct piece *piece = &link->pieces.items[row];
    const char *text = piece_text(&page->arena, link, (struct pooled_piece){page->index, row});
    page_add(page, ROW_PIECE, row, *text ? text : "\"\"", piece->size)->gone = piece->fate == PIECE_DROPPED;
}

/* Those that the input sections from `first` to before `end` bring. */
static void add_pieces_from(struct page *page, uint32_t first, uint32_t end)
{
    const struct link *link = page->scene->link;
    const struct pool *pool = &link->pools.items[page->index];
    uint32_t added = NO_ROW;
    for (uint32_t i = 0; i < pool->copy_count; i++) {
        const struct piece_copy *copy = &link->piece_copies.items[pool->first_copy + i];
        if (copy->section >= first && copy->section < end && copy->piece != added)
            add_piece(page, added = copy->piece);
    }
}

static void fill_pieces(struct page *page)
{
    const struct link *link = page->scene->link;
    const struct pool *pool = &link->pools.items[page->index];
    page->sizes_overlap = true;
    page->when_empty = limit_of_pool(link, page->index, true);
    if (page->detail != NO_ROW) {
        page->title = link->sections.items[page->detail].name;
        add_pieces_from(page, page->detail, page->detail + 1);
        return;
    }
    page->title =
        arena_format(&page->scene->arena, "%s in %s", pool_contents(&page->arena, pool), pool->name);
    for (uint32_t i = 0; i < pool->piece_count; i++)
        add_piece(page, pool->first_piece + i);
}

static void fill_input_pieces(struct page *page)
{
    const struct input *input = &page->scene->link->inputs.items[page->detail];
    page->title = page->scene->inputs[page->detail].label;
    page->sizes_overlap = true;
    add_pieces_from(page, input->first_section, input->first_section + input->section_count);
}

static struct value copies_value(const struct page *page, const struct row *row)
{
    return nonzero_value(page->scene->link->pieces.items[row->index].copies, STYLE_PLAIN);
}

static struct value piece_fate_value(const struct page *page, const struct row *row)
{
    const enum piece_fate fate = page->scene->link->pieces.items[row->index].fate;
    return text_value(fate == PIECE_STORED ? NULL : piece_fate_words[fate], STYLE_MERGED);
}

static struct value piece_mark_value(const struct page *page, const struct row *row)
{
    (void)page;
    return value_of_mark(row->gone ? MARK_LEFT_OUT : MARK_NONE);
}

static struct target open_piece(const struct page *page, const struct row *row)
{
    return page_of(pool_has_owners(&page->scene->link->pools.items[page->index]) ? &owners_page : NULL,
                   page->index, row->index);
}

static const struct column piece_columns[] = {
    {"Size", COLUMN_SIZE, 0, size_value},       {"Copies", COLUMN_COUNT, 0, copies_value},
    {"", COLUMN_MARK, 0, piece_mark_value},     {"Piece", COLUMN_TEXT, 0, label_value},
    {"Fate", COLUMN_WORD, 1, piece_fate_value}, {"Address", COLUMN_ADDRESS, 2, address_value},
};

const struct page_type pieces_page = {COLUMNS(piece_columns), .fill = fill_pieces, .describe = describe_row,
                                      .open = open_piece, .extent = row_extent};
static const struct page_type input_pieces_page = {COLUMNS(piece_columns), .fill = fill_input_pieces,
                                                   .describe = describe_row, .open = open_piece,
                                                   .extent = row_extent};

/* The size of these rows is a number of copies. */
static void fill_owners(struct page *page)
{
    const struct link *link = page->scene->link;
    owner_list owners = {0};
    piece_owners(link, (struct pooled_piece){page->index, page->detail}, &owners);
    page->title = "owners";
    page->when_empty = "No input brings this piece: the linker added it.";
    page->sizes_overlap = true;
    vector_each (owner, &owners)
        page_add(page, ROW_SECTION, owner->section, link->sections.items[owner->section].name, owner->copies);
    vector_free(&owners);
}

static void describe_owned_piece(const struct page *page, const struct row *row, struct sheet *sheet)
{
    (void)row;
    describe_row(page, &(struct row){.kind = ROW_PIECE, .index = page->detail}, sheet);
}

static const struct column owner_columns[] = {
    {"Copies", COLUMN_COUNT, 0, size_value},
    {"File", COLUMN_PATH, 0, file_value},
    {"Section", COLUMN_NAME, 1, name_value},
    {"Prefix", COLUMN_WORD, 2, prefix_value},
};

static const struct page_type owners_page = {COLUMNS(owner_columns), .fill = fill_owners,
                                             .describe = describe_owned_piece, .open = show_in_inputs};

static void fill_shares(struct page *page)
{
    const struct link *link = page->scene->link;
    share_list shares = {0};
    shares_of_pools(&shares, link, &page->index, 1);
    struct file_share *kept = arena_allocate(&page->arena, shares.count, sizeof *kept);
    for (uint32_t row = 0; row < shares.count; row++) {
        kept[row] = shares.items[row];
        page_add(page, ROW_SHARE, row, page->scene->inputs[kept[row].input].label, kept[row].exclusive_bytes);
    }
    vector_free(&shares);
    page->results = kept;
    page->title = arena_format(&page->scene->arena, "%s by file", link->pools.items[page->index].name);
    page->when_empty = limit_of_pool(link, page->index, true);
}

static const struct file_share *share_of(const struct page *page, const struct row *row)
{
    return (const struct file_share *)page->results + row->index;
}

static struct value shared_value(const struct page *page, const struct row *row)
{
    return number_value(share_of(page, row)->shared_bytes, STYLE_PLAIN);
}

static struct value brought_value(const struct page *page, const struct row *row)
{
    return number_value(share_of(page, row)->input_bytes, STYLE_PLAIN);
}

static void describe_share(const struct page *page, const struct row *row, struct sheet *sheet)
{
    const struct scene *scene = page->scene;
    const struct file_share *share = share_of(page, row);
    sheet_add(sheet, "object", "%s", input_label(&sheet->arena, &scene->link->inputs.items[share->input]))
        ->style = STYLE_STRONG;
    sheet_add(sheet, "exclusive", "%s, which the pool would lose without it",
              sheet_bytes(sheet, scene, share->exclusive_bytes));
    sheet_add(sheet, "shared", "%s that another object brings too",
              sheet_bytes(sheet, scene, share->shared_bytes));
    sheet_add(sheet, "input", "%s in %s", sheet_bytes(sheet, scene, share->input_bytes),
              counted_noun(&sheet->arena, share->input_pieces, "piece"));
}

static struct target open_share(const struct page *page, const struct row *row)
{
    return page_of(&input_pieces_page, page->index, share_of(page, row)->input);
}

static const struct column share_columns[] = {
    {"Exclusive", COLUMN_SIZE, 0, size_value}, {"", COLUMN_BAR, 2, bar_value},
    {"File", COLUMN_PATH, 0, label_value},     {"Shared", COLUMN_SIZE, 1, shared_value},
    {"Input", COLUMN_SIZE, 3, brought_value},
};

static const struct page_type shares_page = {COLUMNS(share_columns), .fill = fill_shares,
                                             .describe = describe_share, .open = open_share};
