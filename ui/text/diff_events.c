/* The tables of a diff that are not about sizes. */
#include "core/analyze/strings/pools.h"
#include "core/model/demangle.h"
#include "ui/text/diff_tables.h"
#include <inttypes.h>

enum {
    DEFAULT_ROWS = 5,
    DEFAULT_RANGES = 20
};

static uint32_t shown_of(const struct diff_view *view, uint32_t count)
{
    return rows_within(count, view->options.has_limit ? view->options.limit : DEFAULT_ROWS);
}

/* The last column of each table is the one that names the row. */
static void add_left_out(const struct diff_view *view, struct table *table, uint32_t left_out)
{
    for (size_t column = 1; left_out && column <= table->column_count; column++)
        table_text(table, STYLE_FAINT,
                   column == table->column_count ? left_out_phrase(view->printer, left_out) : NULL);
}

static void finish(struct diff_view *view, const char *title, struct table *table, uint32_t count)
{
    add_left_out(view, table, count - shown_of(view, count));
    draw_if_filled(view, title, table);
}

static void table_prefix(struct table *table, enum prefix prefix)
{
    const enum style style = prefix == PREFIX_HOT                     ? STYLE_HOT
                             : prefix_heat(prefix) == PREFIX_UNLIKELY ? STYLE_COLD
                                                                      : STYLE_PLAIN;
    table_text(table, style, prefix ? prefix_words[prefix] : "plain");
}

static void draw_prefix_moves(struct diff_view *view)
{
    static const struct column columns[] = {{"old", COLUMN_WORDS},   {"new", COLUMN_WORDS},
                                            {"size", COLUMN_NUMBER}, {"now in", COLUMN_NAME},
                                            {"owner", COLUMN_NAME},  {"symbol", COLUMN_NAME}};
    const struct diff *diff = view->diff;
    struct table table = TABLE(view->printer, columns);
    for (uint32_t i = 0; i < shown_of(view, diff->prefix_moves.count); i++) {
        const struct diff_prefix_move *move = &diff->prefix_moves.items[i];
        each_side(side) table_prefix(&table, move->prefix[side]);
        table_size(&table, move->size[DIFF_NEW]);
        table_text(&table, STYLE_PLAIN, move->output[DIFF_NEW]);
        table_owner(view, &table, &move->owner);
        table_text(&table, STYLE_PLAIN, demangle(&view->printer->arena, move->name));
    }
    finish(view, "Hotness changed", &table, diff->prefix_moves.count);
}

static void draw_input_sections(struct diff_view *view, const char *title,
                                const diff_input_section_list *list)
{
    static const struct column columns[] = {{"was in", COLUMN_NAME},
                                            {"in", COLUMN_NAME},
                                            {"size", COLUMN_NUMBER},
                                            {"owner", COLUMN_NAME},
                                            {"symbol or input section", COLUMN_NAME}};
    struct table table = TABLE(view->printer, columns);
    for (uint32_t i = 0; i < shown_of(view, list->count); i++) {
        const struct diff_input_section *section = &list->items[i];
        const bool moved = strcmp(section->output[DIFF_OLD], section->output[DIFF_NEW]) != 0;
        table_text(&table, STYLE_PLAIN, moved ? section->output[DIFF_OLD] : NULL);
        table_text(&table, STYLE_PLAIN, section->output[DIFF_NEW]);
        table_size(&table, section->size[DIFF_NEW]);
        table_text(&table, STYLE_PLAIN,
                   section->input ? input_label(&view->printer->arena, section->input) : NULL);
        table_text(&table, STYLE_PLAIN,
                   section->symbol ? demangle(&view->printer->arena, section->symbol) : section->name);
    }
    finish(view, title, &table, list->count);
}

static void draw_renames(struct diff_view *view)
{
    static const struct column columns[] = {
        {"size", COLUMN_NUMBER}, {"old", COLUMN_NAME}, {"new", COLUMN_NAME}};
    const struct diff *diff = view->diff;
    struct table table = TABLE(view->printer, columns);
    for (uint32_t i = 0; i < shown_of(view, diff->renames.count); i++) {
        table_size(&table, diff->renames.items[i].size);
        each_side(side) table_text(&table, STYLE_PLAIN,
                                   demangle(&view->printer->arena, diff->renames.items[i].name[side]));
    }
    finish(view, "Renamed", &table, diff->renames.count);
}

static void draw_headers(struct diff_view *view)
{
    static const struct column columns[] = {
        {"header", COLUMN_NAME}, {"old", COLUMN_NAME}, {"new", COLUMN_NAME}};
    const struct diff *diff = view->diff;
    struct table table = TABLE(view->printer, columns);
    for (uint32_t i = 0; i < shown_of(view, diff->headers.count); i++) {
        const struct diff_header *header = &diff->headers.items[i];
        table_text(&table, STYLE_PLAIN, header->name);
        each_side(side) table_text(&table, header->value[side] ? STYLE_PLAIN : STYLE_FAINT,
                                   header->value[side] ? header->value[side] : "(none)");
    }
    finish(view, "What the loader sees", &table, diff->headers.count);
}

static void draw_layout(struct diff_view *view)
{
    static const struct column columns[] = {
        {"old", COLUMN_NUMBER}, {"new", COLUMN_NUMBER}, {"sections", COLUMN_NAME}};
    struct table table = TABLE(view->printer, columns);
    vector_each (row, &view->diff->layout) {
        each_side(side) table_format(&table, STYLE_PLAIN, "%s", format_count(row->pages[side]).text);
        table_format(&table, STYLE_HOT, ".%s.%s", family_words[row->family], prefix_words[row->prefix]);
    }
    draw_if_filled(view, "Pages that hot sections touch", &table);
}

static const char *range_subject(struct arena *arena, const struct diff_range *range)
{
    const char *subject = range->symbol ? demangle(arena, range->symbol) : "";
    each_side(side) if (range->text[side]) subject =
        arena_format(arena, "%s%s%s \"%s\"", subject, *subject ? " " : "", side == DIFF_OLD ? "was" : "is",
                     range->text[side]);
    return subject;
}

void draw_diff_ranges(struct diff_view *view)
{
    static const struct column columns[] = {{"section", COLUMN_NAME}, {"offset", COLUMN_NUMBER},
                                            {"old", COLUMN_NUMBER},   {"new", COLUMN_NUMBER},
                                            {"owner", COLUMN_NAME},   {"symbol or string", COLUMN_NAME}};
    const struct diff *diff = view->diff;
    struct arena *arena = &view->printer->arena;
    struct table table = TABLE(view->printer, columns);
    const uint32_t shown =
        rows_within(diff->ranges.count, view->options.has_limit ? view->options.limit : DEFAULT_RANGES);
    for (uint32_t i = 0; i < shown; i++) {
        const struct diff_range *range = &diff->ranges.items[i];
        const bool is_located = range->size[DIFF_OLD] || range->size[DIFF_NEW];
        table_text(&table, range->section ? STYLE_PLAIN : STYLE_FAINT,
                   range->section ? range->section
                   : is_located   ? "(headers and gaps)"
                                  : "(not located)");
        table_text(&table, STYLE_PLAIN, is_located ? arena_format(arena, "0x%" PRIx64, range->offset) : NULL);
        each_side(side)
            table_text(&table, STYLE_PLAIN, is_located ? size_text(view->printer, range->size[side]) : NULL);
        table_text(&table, STYLE_PLAIN, range->input ? input_label(arena, range->input) : NULL);
        table_text(&table, STYLE_PLAIN, range_subject(arena, range));
    }
    add_left_out(view, &table, diff->ranges.count - shown);
    draw_if_filled(view, "Bytes that differ", &table);
}

static void draw_members(struct diff_view *view, const char *title, const diff_member_list *members)
{
    static const struct column columns[] = {{"size", COLUMN_NUMBER}, {"member", COLUMN_NAME}};
    struct table table = TABLE(view->printer, columns);
    for (uint32_t i = 0; i < shown_of(view, members->count); i++) {
        table_size(&table, members->items[i].bytes);
        table_text(&table, STYLE_PLAIN, input_label(&view->printer->arena, members->items[i].input));
    }
    finish(view, title, &table, members->count);
}

static void draw_merging(struct diff_view *view)
{
    static const struct column columns[] = {{"change", COLUMN_NUMBER},
                                            {"old", COLUMN_NUMBER},
                                            {"new", COLUMN_NUMBER},
                                            {"of", COLUMN_WORDS},
                                            {"section", COLUMN_NAME}};
    const struct diff *diff = view->diff;
    struct table table = TABLE(view->printer, columns);
    for (uint32_t i = 0; i < shown_of(view, diff->merging.count); i++) {
        const struct diff_merging *merging = &diff->merging.items[i];
        table_sizes(&table, merging->saved, DIFF_CHANGED);
        table.cells.items[table.cells.count - DIFF_SIDES - 1].style =
            STYLE_PLAIN; /* more is not worse here */
        table_text(&table, STYLE_PLAIN, pool_contents(&view->printer->arena, merging->pool));
        table_text(&table, STYLE_PLAIN, merging->pool->name);
    }
    finish(view, "Bytes saved by merging", &table, diff->merging.count);
}

static const char *first_cause(const struct diff_view *view, enum diff_side side,
                               const struct finding *finding)
{
    struct arena *arena = &view->printer->arena;
    const struct link *link = view->diff->links[side];
    const struct findings *findings = &view->diff->findings[side];
    if (!finding->cause_count)
        return NULL;
    const struct cause *cause = &findings->causes.items[finding->first_cause];
    const char *file = cause->input == NO_ROW ? "" : input_label(arena, &link->inputs.items[cause->input]);
    const char *name = cause->section == NO_ROW ? "" : link->sections.items[cause->section].name;
    if (cause->symbol_count)
        name = demangle(arena, findings->symbols.items[cause->first_symbol]);
    return arena_format(arena, "%s%s%s%s", file, *file && *name ? ": " : "", name,
                        finding->cause_count > 1 || cause->symbol_count > 1 ? ", ..." : "");
}

static void draw_findings(struct diff_view *view, const char *title, enum diff_side side)
{
    static const struct column columns[] = {
        {"rule", COLUMN_WORDS}, {"cause", COLUMN_NAME}, {"finding", COLUMN_WORDS}};
    const struct findings *findings = &view->diff->findings[side];
    struct table table = TABLE(view->printer, columns);
    for (uint32_t i = 0; i < shown_of(view, findings->list.count); i++) {
        const struct finding *finding = &findings->list.items[i];
        table_format(&table,
                     side == DIFF_NEW && finding->severity == SEVERITY_ERROR ? STYLE_BAD : STYLE_PLAIN,
                     "%s (%s)", rule_words[finding->rule], severity_words[finding->severity]);
        table_text(&table, STYLE_PLAIN, first_cause(view, side, finding));
        table_text(&table, STYLE_PLAIN, finding->message);
    }
    finish(view, title, &table, findings->list.count);
}

void draw_diff_events(struct diff_view *view)
{
    const struct diff *diff = view->diff;
    draw_findings(view, "New findings", DIFF_NEW);
    draw_findings(view, "Findings that are gone", DIFF_OLD);
    draw_prefix_moves(view);
    draw_input_sections(view, "Moved to another output section", &diff->output_moves);
    draw_input_sections(view, "Same size, other contents", &diff->changed_contents);
    if (diff->doubt)
        draw_input_sections(view, "May have changed", &diff->unsure_contents);
    draw_renames(view);
    draw_headers(view);
    draw_layout(view);
    draw_members(view, diff->basis == DIFF_OF_OUTPUTS ? "Members newly pulled in" : "Members added",
                 &diff->members_added);
    draw_members(view, "Members dropped", &diff->members_removed);
    draw_merging(view);
}
