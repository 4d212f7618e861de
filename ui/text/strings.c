#include "ui/text/strings.h"

#include <inttypes.h>

#include "core/analyze/places.h"
#include "core/analyze/why/sentences.h"
#include "ui/text/escape.h"
#include "ui/text/table.h"

enum {
    LONGEST_QUOTED = 200,
    OWNERS_IN_A_CELL = 2
};

const char *quoted_text(struct printer *printer, const char *text)
{
    struct arena *arena = &printer->arena;
    return arena_format(arena, "\"%s\"", text_shorten(arena, escape_text(arena, text), LONGEST_QUOTED));
}

const char *place_text(struct printer *printer, const struct link *link, uint32_t output, uint64_t offset)
{
    const struct output_section *section = &link->output_sections.items[output];
    return output_has_address(link, output)
               ? arena_format(&printer->arena, "0x%" PRIx64, section->address + offset)
               : arena_format(&printer->arena, "%s+0x%" PRIx64, section->name, offset);
}

void print_rest(struct printer *printer, size_t indent, uint32_t count, uint32_t limit)
{
    if (count > limit)
        print_line(printer, STYLE_FAINT, "%*s... and %s more; --all shows them", (int)indent, "",
                   format_count(count - limit).text);
}

static const char *contents_text(struct printer *printer, const struct pool *pool)
{
    const char *contents = pool_contents(&printer->arena, pool);
    return pool->alignment == pool->entsize
               ? contents
               : arena_format(&printer->arena, "%s, align %" PRIu64, contents, pool->alignment);
}

/* A column in which every pool has zero is left out. */
static void add_step(struct table *table, bool is_shown, uint64_t bytes)
{
    table_text(table, STYLE_PLAIN, is_shown ? size_text(table->printer, bytes) : NULL);
}

static void add_figures(struct table *table, const struct pool_figures *figures, enum pool_basis basis,
                        const struct pool_figures *totals)
{
    const bool known = basis != POOL_OUTPUT_ONLY;
    table_format(table, STYLE_PLAIN, "%s", known ? format_count(figures->input_pieces).text : "");
    table_format(table, STYLE_PLAIN, "%s", known ? format_count(figures->unique_pieces).text : "");
    add_step(table, known, figures->input_bytes);
    add_step(table, known && totals->dropped_bytes, figures->dropped_bytes);
    add_step(table, known, figures->duplicate_bytes);
    add_step(table, known && totals->tail_bytes, figures->tail_bytes);
    add_step(table, known && totals->added_bytes, figures->added_bytes);
    table_size(table, figures->output_bytes);
}

static void print_pool_table(struct printer *printer, const struct pool_study *study)
{
    static const struct column columns[] = {{"Section", COLUMN_NAME},     {"Pool", COLUMN_WORDS},
                                            {"Pieces", COLUMN_NUMBER},    {"Unique", COLUMN_NUMBER},
                                            {"Input", COLUMN_NUMBER},     {"Dropped", COLUMN_NUMBER},
                                            {"Duplicate", COLUMN_NUMBER}, {"Tails", COLUMN_NUMBER},
                                            {"Added", COLUMN_NUMBER},     {"Output", COLUMN_NUMBER}};
    const struct pool_totals *totals = &study->totals;
    struct table table = TABLE(printer, columns);
    vector_each (row, &study->pools) {
        const struct pool *pool = &study->link->pools.items[*row];
        table_text(&table, STYLE_PLAIN, pool->name);
        table_text(&table, STYLE_PLAIN, contents_text(printer, pool));
        add_figures(&table, &pool->figures, pool->basis, &totals->figures);
    }
    if (totals->pools > 1) {
        table_text(&table, STYLE_STRONG, "total");
        table_text(&table, STYLE_PLAIN, NULL);
        add_figures(&table, &totals->figures, totals->basis, &totals->figures);
    }
    table_print(&table);
}

static void print_pools(struct printer *printer, const struct pool_study *study)
{
    const struct pool_figures *figures = &study->totals.figures;
    print_pool_table(printer, study);
    if (study->totals.basis != POOL_OUTPUT_ONLY) {
        print_newline(printer);
        print_line(printer, STYLE_STRONG, "Merging %s %s, %s of the input.",
                   study->totals.basis == POOL_PREDICTED ? "would save" : "saved",
                   size_phrase(printer, pool_saved_bytes(figures)),
                   format_percent(pool_saved_bytes(figures), figures->input_bytes).text);
    }
    if (study->missed.list.count) {
        print_newline(printer);
        print_line(printer, STYLE_STRONG, "Left on the table");
    }
    vector_each (saving, &study->missed.list) {
        print_line(printer, STYLE_PLAIN, "  %s: %s", size_phrase(printer, saving->bytes), saving->message);
        /* A run of savings with one remedy gives it once. */
        if (saving + 1 < study->missed.list.items + study->missed.list.count &&
            saving[1].hint == saving->hint)
            continue;
        print(printer, STYLE_FAINT, "    hint: ");
        print_flowing(printer, STYLE_FAINT, 10, saving->hint);
    }
}

static const char *label_of(struct printer *printer, const struct link *link, uint32_t input)
{
    return input_label(&printer->arena, &link->inputs.items[input]);
}

static void print_section_shares(struct printer *printer, const struct link *link,
                                 const struct file_share *shares, uint32_t count, uint32_t limit)
{
    static const struct column columns[] = {{"Exclusive", COLUMN_NUMBER},
                                            {"Shared", COLUMN_NUMBER},
                                            {"Input", COLUMN_NUMBER},
                                            {"Pieces", COLUMN_NUMBER},
                                            {"Object", COLUMN_NAME}};
    print_line(printer, STYLE_STRONG, "%s, from %s", link->pools.items[shares->pool].name,
               count_phrase(printer, count, "object"));
    struct table table = TABLE(printer, columns);
    table.indent = 2;
    for (uint32_t i = 0; i < count && i < limit; i++) {
        table_size(&table, shares[i].exclusive_bytes);
        table_size(&table, shares[i].shared_bytes);
        table_size(&table, shares[i].input_bytes);
        table_count(&table, shares[i].input_pieces);
        table_text(&table, STYLE_PLAIN, label_of(printer, link, shares[i].input));
    }
    table_print(&table);
    print_rest(printer, 2, count, limit);
    print_newline(printer);
}

static void print_shares(struct printer *printer, const struct pool_study *study, uint32_t limit)
{
    const share_list *shares = &study->shares;
    for (uint32_t first = 0, end = 0; first < shares->count; first = end) {
        while (end < shares->count && shares->items[end].pool == shares->items[first].pool)
            end++;
        print_section_shares(printer, study->link, shares->items + first, end - first, limit);
    }
    print_line(printer, STYLE_FAINT, "%s",
               shares->count
                   ? "Exclusive: what removing the object would save. Shared: what others bring too."
                   : "No object is known to bring a string or a constant.");
}

const char *piece_label(struct printer *printer, const struct link *link, struct pooled_piece which)
{
    const char *text = piece_text(&printer->arena, link, which);
    return link->pools.items[which.pool].is_strings ? quoted_text(printer, text)
                                                    : arena_format(&printer->arena, "bytes %s", text);
}

static const char *owners_text(struct printer *printer, const struct link *link, const owner_list *owners)
{
    if (!owners->count)
        return NULL;
    const char *first = label_of(printer, link, owners->items[0].input);
    if (owners->count == 1)
        return first;
    return owners->count == OWNERS_IN_A_CELL
               ? arena_format(&printer->arena, "%s, %s", first,
                              label_of(printer, link, owners->items[1].input))
               : arena_format(&printer->arena, "%s and %s more", first, format_count(owners->count - 1).text);
}

static void print_ranking(struct printer *printer, const struct link *link, const char *title,
                          const piece_list *pieces)
{
    static const struct column columns[] = {{"Copies", COLUMN_NUMBER},
                                            {"Size", COLUMN_NUMBER},
                                            {"Section", COLUMN_WORDS},
                                            {"From", COLUMN_NAME},
                                            {"Piece", COLUMN_NAME}};
    print_line(printer, STYLE_STRONG, "%s%s", title, pieces->count ? "" : ": none");
    struct table table = TABLE(printer, columns);
    table.indent = 2;
    owner_list owners = {0};
    vector_each (which, pieces) {
        const struct piece *piece = &link->pieces.items[which->piece];
        const struct pool *pool = &link->pools.items[which->pool];
        piece_owners(link, *which, &owners);
        table_format(&table, STYLE_PLAIN, "%s",
                     pool->basis == POOL_OUTPUT_ONLY ? "" : format_count(piece->copies).text);
        table_size(&table, piece->size);
        table_format(&table, STYLE_PLAIN, "%s%s", pool->name,
                     piece->fate == PIECE_DROPPED ? " (dropped)" : "");
        table_text(&table, STYLE_PLAIN, owners_text(printer, link, &owners));
        table_text(&table, STYLE_PLAIN, piece_label(printer, link, *which));
    }
    table_print(&table);
    vector_free(&owners);
}

static void print_match(struct printer *printer, const struct link *link, struct pooled_piece which,
                        uint32_t limit)
{
    const struct pool *pool = &link->pools.items[which.pool];
    const struct piece *piece = &link->pieces.items[which.piece];
    print_line(printer, STYLE_STRONG, "%s", piece_label(printer, link, which));
    print(printer, STYLE_PLAIN, "  %s, %s", size_phrase(printer, piece->size),
          piece_outcome(&printer->arena, link, which));
    if (piece_is_located(link, which))
        print(printer, STYLE_PLAIN, ", at %s", place_text(printer, link, pool->output, piece->offset));
    print_newline(printer);
    owner_list owners = {0};
    piece_owners(link, which, &owners);
    for (uint32_t i = 0; i < owners.count && i < limit; i++)
        print_line(printer, STYLE_PLAIN, "  %s %s", i ? "    " : "from",
                   owner_text(printer, link, &owners.items[i]));
    print_rest(printer, 7, owners.count, limit);
    vector_free(&owners);
}

const char *owner_text(struct printer *printer, const struct link *link, const struct owner *owner)
{
    if (owner->section == NO_ROW)
        return label_of(printer, link, owner->input);
    const char *label = section_label(&printer->arena, link, owner->section);
    return owner->copies == 1 ? label : arena_format(&printer->arena, "%s, %u copies", label, owner->copies);
}

static void print_matches(struct printer *printer, const struct pool_study *study, uint32_t limit)
{
    if (!study->matches.count)
        print_line(printer, STYLE_PLAIN, "No merged string matches.");
    for (uint32_t i = 0; i < study->matches.count && i < limit; i++)
        print_match(printer, study->link, study->matches.items[i], limit);
    print_rest(printer, 0, study->matches.count, limit);
}

void print_pool_study(struct printer *printer, const struct pool_study *study, uint32_t limit)
{
    if (!study->pools.count) {
        print_line(printer, STYLE_PLAIN, "No merged strings or constants%s.",
                   study->question.sections.count ? " in a section of that name" : "");
    } else if (study->question.grouping == BY_FILE) {
        print_shares(printer, study, limit);
    } else if (study->question.grouping == BY_STRING) {
        if (study->totals.basis != POOL_OUTPUT_ONLY) {
            print_ranking(printer, study->link, "Most repeated", &study->most_repeated);
            print_newline(printer);
        }
        print_ranking(printer, study->link, "Largest", &study->largest);
    } else if (study->question.pattern) {
        print_matches(printer, study, limit);
    } else {
        print_pools(printer, study);
    }
    if (study->limit) {
        print_newline(printer);
        print_flowing(printer, STYLE_FAINT, 0, study->limit);
    }
}
