/* Pools of merged strings and constants: what merging saved, and for whom. */
#include <inttypes.h>

#include "core/analyze/why/sentences.h"
#include "ui/view/results/details.h"
#include "ui/view/results/results.h"
#include "ui/view/views.h"

enum {
    OWNERS_IN_A_CELL = 2
};

static const char *contents_text(struct arena *arena, const struct pool *pool)
{
    const char *contents = pool_contents(arena, pool);
    return pool->alignment == pool->entsize
               ? contents
               : arena_format(arena, "%s, align %" PRIu64, contents, pool->alignment);
}

void describe_pool(struct sheet *sheet, uint32_t row)
{
    const struct link *link = sheet->scene->link;
    const struct pool *pool = &link->pools.items[row];
    const struct pool_figures *figures = &pool->figures;
    sheet_fact(sheet, "pool", "%s of %s in %s, aligned to %" PRIu64,
               size_phrase(sheet, figures->output_bytes), pool_contents(&sheet->arena, pool), pool->name,
               pool->alignment)
        ->style = STYLE_STRONG;
    if (pool->basis != POOL_OUTPUT_ONLY) {
        sheet_fact(sheet, "input", "%s in %s; %s unique, of %s", size_phrase(sheet, figures->input_bytes),
                   count_phrase(&sheet->arena, figures->input_pieces, "piece"),
                   format_count(figures->unique_pieces).text, size_phrase(sheet, figures->unique_bytes));
        const bool is_same = figures->input_bytes == figures->output_bytes && !figures->added_bytes;
        sheet_fact(sheet, "merging", "%s", is_same ? "changed nothing" : "");
        append_bytes(sheet, figures->duplicate_bytes, "saved on duplicates");
        append_bytes(sheet, figures->tail_bytes, "saved on tails");
        append_bytes(sheet, figures->dropped_bytes, "dropped as unused");
        append_bytes(sheet, figures->added_bytes, "added by the linker");
    }
    const char *limit = pools_limit(link, &(row_list){&row, 1, 1}, false);
    if (limit)
        sheet_fact(sheet, "note", "%s", limit)->style = STYLE_WARNING;
    vector_each (missed, &sheet->scene->study->missed.list)
        if (missed->pool == row || missed->other_pool == row)
            sheet_fact(sheet, "missed", "%s: %s; %s", size_phrase(sheet, missed->bytes), missed->message,
                       missed->hint);
}

/* A step of merging that is zero in every pool is left out. `pool` is null for the totals. */
static void store_figures(struct table *table, const struct pool *pool)
{
    const struct pool_totals *totals = &table->scene->study->totals;
    const struct pool_figures *figures = pool ? &pool->figures : &totals->figures;
    const bool known = (pool ? pool->basis : totals->basis) != POOL_OUTPUT_ONLY;
    const uint64_t saved = pool_saved_bytes(figures);
    table_store(table, pool ? plain_text(pool->name) : text_value("total", STYLE_STRONG),
                plain_text(pool ? contents_text(table->arena, pool) : NULL),
                value_if(known, plain_number(figures->input_bytes)),
                value_if(known, number_value(saved, saved ? STYLE_GOOD : STYLE_FAINT)),
                value_if(saved, percent_value(saved, figures->input_bytes, STYLE_GOOD)),
                value_if(known, plain_number(figures->input_pieces)),
                known ? plain_number(figures->unique_pieces)
                      : nonzero_value(pool && on_screen(table->scene) ? pool->piece_count : 0, STYLE_PLAIN),
                value_if(known && totals->figures.dropped_bytes, plain_number(figures->dropped_bytes)),
                value_if(known, plain_number(figures->duplicate_bytes)),
                value_if(known && totals->figures.tail_bytes, plain_number(figures->tail_bytes)),
                value_if(known && totals->figures.added_bytes, plain_number(figures->added_bytes)));
}

static void fill_pools(struct table *table)
{
    const struct link *link = table->scene->link;
    table->title = link->has_output ? "pools" : "pools, as merging would leave them";
    table->when_empty = link->inputs.count
                            ? "No input has strings or constants that a linker merges. Compilers "
                              "emit them with -O1 and above, or with -g."
                            : "The output flags no section as merged. Give the objects that were "
                              "linked to find the pools inside .rodata: secmap app *.o";
    table->limit = UINT32_MAX;
    vector_each (row, &table->scene->study->pools) {
        const struct pool *pool = &link->pools.items[*row];
        table_add(table, ROW_POOL, *row, pool->name, pool->figures.output_bytes);
        store_figures(table, pool);
    }
}

static void add_share(struct table *table, const struct file_share *share)
{
    table_add(table, ROW_OTHER, share->input, scene_input(table->scene, share->input),
              share->exclusive_bytes);
    table_store(table, plain_number(share->shared_bytes), plain_number(share->input_bytes),
                plain_number(share->input_pieces));
}

static void fill_shares(struct table *table)
{
    const struct link *link = table->scene->link;
    share_list shares = {0};
    shares_of_pools(&shares, link, &table->index, 1);
    vector_each (share, &shares)
        add_share(table, share);
    vector_free(&shares);
    table->title = arena_format(&table->scene->arena, "%s by file", link->pools.items[table->index].name);
    table->when_empty = pools_limit(link, &(row_list){&table->index, 1, 1}, true);
}

static const char shares_legend[] =
    "Exclusive: what removing the object would save. Shared: what others bring too.";

static void describe_share(const struct table *table, const struct row *row, struct sheet *sheet)
{
    sheet_add_cells(sheet, table, row);
    sheet_line(sheet, STYLE_FAINT, "%s", shares_legend);
}

static struct route open_share(const struct table *table, const struct row *row)
{
    return (struct route){
        .type = &pieces_table, .index = table->index, .item = &table->scene->link->inputs.items[row->index]};
}

static const struct column share_columns[] = {{"Exclusive", COLUMN_SIZE, 0, bytes_value},
                                              {"", COLUMN_BAR, 2, NULL},
                                              {"Object", COLUMN_PATH, 0, label_value},
                                              {"Shared", COLUMN_SIZE, 1, NULL},
                                              {"Input", COLUMN_SIZE, 3, NULL},
                                              {"Pieces", COLUMN_COUNT, 4, NULL}};

static const struct table_type shares_table = {
    COLUMNS(share_columns), .fill = fill_shares, .describe = describe_share, .open = open_share,
    .printed = {"Exclusive", "Shared", "Input", "Pieces", "Object"}};

static struct route list_shares(const struct table *table, const struct row *row)
{
    (void)table;
    return route_to(&shares_table, row->index, NO_ROW);
}

static const struct column pool_columns[] = {
    {"Output", COLUMN_SIZE, 0, bytes_value}, {"", COLUMN_BAR, 4, name_value},
    {"Section", COLUMN_TEXT, 0, NULL},       {"Pool", COLUMN_WORD, 1, NULL},
    {"Input", COLUMN_SIZE, 2, NULL},         {"Saved", COLUMN_SIZE, 0, NULL},
    {"%", COLUMN_PERCENT, 3, NULL},          {"Pieces", COLUMN_COUNT, 7, NULL},
    {"Unique", COLUMN_COUNT, 5, NULL},       {"Dropped", COLUMN_SIZE, 6, NULL},
    {"Duplicate", COLUMN_SIZE, 8, NULL},     {"Tails", COLUMN_SIZE, 8, NULL},
    {"Added", COLUMN_SIZE, 9, NULL}};

const struct table_type pools_table = {COLUMNS(pool_columns),
                                       .fill = fill_pools,
                                       LINK_ROWS,
                                       .related = list_shares,
                                       .related_label = "by file",
                                       .printed = {"Section", "Pool", "Pieces", "Unique", "Input", "Dropped",
                                                   "Duplicate", "Tails", "Added", "Output"}};

static void add_pools(struct sheet *sheet, const struct pool_study *study)
{
    const struct pool_figures *figures = &study->totals.figures;
    struct table table = sheet_open(sheet, &pools_table, 0);
    if (study->totals.pools > 1) {
        table_add(&table, ROW_OTHER, 0, NULL, figures->output_bytes);
        store_figures(&table, NULL);
    }
    sheet_add_table(sheet, &table);
    sheet->wants_gap = true;
    if (study->totals.basis != POOL_OUTPUT_ONLY)
        sheet_line(sheet, STYLE_STRONG, "Merging %s %s, %s of the input.",
                   study->totals.basis == POOL_PREDICTED ? "would save" : "saved",
                   size_phrase(sheet, pool_saved_bytes(figures)),
                   format_percent(pool_saved_bytes(figures), figures->input_bytes).text);
    sheet->wants_gap = true;
    if (study->missed.list.count)
        sheet_name(sheet, BLOCK_HEADING, "Left on the table", NULL);
    vector_each (saving, &study->missed.list) {
        sheet_add(sheet, BLOCK_LINE, NULL, "%s: %s", size_phrase(sheet, saving->bytes), saving->message)
            ->depth = 1;
        /* A run of savings with one remedy gives it once. */
        if (saving + 1 == study->missed.list.items + study->missed.list.count ||
            saving[1].hint != saving->hint)
            add_hint(sheet, saving->hint)->depth = 2;
    }
}

static void add_shares(struct sheet *sheet, const share_list *shares)
{
    for (uint32_t first = 0, end = 0; first < shares->count; first = end) {
        struct table table = sheet_start(sheet, &shares_table);
        while (end < shares->count && shares->items[end].pool == shares->items[first].pool)
            add_share(&table, &shares->items[end++]);
        sheet_name(sheet, BLOCK_HEADING, NULL,
                   sheet->scene->link->pools.items[shares->items[first].pool].name);
        sheet_append(sheet, ", from %s", count_phrase(&sheet->arena, end - first, "object"));
        sheet_add_inset(sheet, &table);
        sheet->wants_gap = true;
    }
    sheet_line(sheet, STYLE_FAINT, "%s",
               shares->count ? shares_legend : "No object is known to bring a string or a constant.");
}

static const char *owners_text(struct sheet *sheet, const owner_list *owners)
{
    const char *first = owners->count ? scene_input(sheet->scene, owners->items[0].input) : NULL;
    if (owners->count < OWNERS_IN_A_CELL)
        return first;
    return owners->count == OWNERS_IN_A_CELL
               ? arena_format(&sheet->arena, "%s, %s", first,
                              scene_input(sheet->scene, owners->items[1].input))
               : arena_format(&sheet->arena, "%s and %s more", first, format_count(owners->count - 1).text);
}

static void add_ranking(struct sheet *sheet, const char *title, const piece_list *pieces)
{
    static const struct column columns[] = {{"Copies", COLUMN_COUNT, 0, NULL},
                                            {"Size", COLUMN_SIZE, 0, NULL},
                                            {"Section", COLUMN_WORD, 0, NULL},
                                            {"From", COLUMN_PATH, 0, NULL},
                                            {"Piece", COLUMN_TEXT, 0, NULL}};
    const struct link *link = sheet->scene->link;
    struct table table = sheet_table(sheet, columns);
    owner_list owners = {0};
    vector_each (which, pieces) {
        const struct piece *piece = &link->pieces.items[which->piece];
        const struct pool *pool = &link->pools.items[which->pool];
        piece_owners(link, *which, &owners);
        table_add_values(
            &table, value_if(pool->basis != POOL_OUTPUT_ONLY, plain_number(piece->copies)),
            plain_number(piece->size),
            plain_text(piece->fate == PIECE_DROPPED ? arena_format(table.arena, "%s (dropped)", pool->name)
                                                    : pool->name),
            plain_text(owners_text(sheet, &owners)), plain_text(piece_label(table.arena, link, *which)));
    }
    vector_free(&owners);
    sheet->wants_gap = true;
    sheet_add(sheet, BLOCK_HEADING, title, "%s", pieces->count ? "" : ": none");
    sheet_add_inset(sheet, &table);
}

static void add_match(struct sheet *sheet, struct pooled_piece which)
{
    const struct link *link = sheet->scene->link;
    const struct piece *piece = &link->pieces.items[which.piece];
    sheet_name(sheet, BLOCK_HEADING, NULL, piece_label(&sheet->arena, link, which));
    sheet->depth++;
    sheet_line(sheet, STYLE_PLAIN, "%s, %s", size_phrase(sheet, piece->size),
               piece_outcome(&sheet->arena, link, which));
    if (piece_is_located(link, which))
        sheet_append(sheet, ", at %s",
                     place_text(&sheet->arena, link, link->pools.items[which.pool].output, piece->offset));
    owner_list owners = {0};
    piece_owners(link, which, &owners);
    for (uint32_t i = 0; i < owners.count && i < sheet->scene->limit; i++)
        sheet_name(sheet, BLOCK_LINE, i ? "     " : "from ", owner_text(sheet, owners.items[i]));
    sheet_add_rest(sheet, BLOCK_LINE, owners.count, sheet->scene->limit);
    vector_free(&owners);
    sheet->depth--;
}

void describe_pools(struct sheet *sheet)
{
    const struct pool_study *study = sheet->scene->study;
    if (!study->pools.count) {
        sheet_line(sheet, STYLE_PLAIN, "No merged strings or constants%s.",
                   study->question.sections.count ? " in a section of that name" : "");
    } else if (study->question.grouping == BY_FILE) {
        add_shares(sheet, &study->shares);
    } else if (study->question.grouping == BY_STRING) {
        if (study->totals.basis != POOL_OUTPUT_ONLY)
            add_ranking(sheet, "Most repeated", &study->most_repeated);
        add_ranking(sheet, "Largest", &study->largest);
    } else if (study->question.pattern) {
        if (!study->matches.count)
            sheet_line(sheet, STYLE_PLAIN, "No merged string matches.");
        for (uint32_t i = 0; i < study->matches.count && i < sheet->scene->limit; i++)
            add_match(sheet, study->matches.items[i]);
        sheet_add_rest(sheet, BLOCK_LINE, study->matches.count, sheet->scene->limit);
    } else {
        add_pools(sheet, study);
    }
    sheet_add_caveat(sheet, study->limit);
}
