/* The flat lists of `diff --by`, and the cells that all tables of a diff share. */
#include "ui/text/diff_tables.h"

#include "core/analyze/strings/pieces.h"
#include "core/model/demangle.h"
#include "ui/text/escape.h"

enum {
    DEFAULT_ROWS = 20,
    LONGEST_STRING = 60,
    MOST_REMARKS = 6
};

const char *const diff_listing_words[DIFF_LISTINGS] = {NULL,      "section", "owner",
                                                       "archive", "symbol",  "string"};

void draw_if_filled(struct diff_view *view, const char *title, struct table *table)
{
    const bool filled = table->cells.count > 0;
    if (filled)
        view->draw(view, title, table);
    view->has_drawn |= filled;
}

uint32_t rows_within(uint32_t count, uint32_t limit)
{
    return count && count - 1 > limit ? limit : count;
}

const char *change_text(struct printer *printer, const uint64_t size[DIFF_SIDES])
{
    const int64_t delta = diff_delta(size);
    if (printer->exact_sizes || !delta)
        return arena_copy_string(&printer->arena, format_size_change(delta, true).text);
    return arena_format(&printer->arena, "%c%s", delta > 0 ? '+' : '-', format_count(change_size(size)).text);
}

void table_sizes(struct table *table, const uint64_t size[DIFF_SIDES], enum diff_status status)
{
    const int64_t delta = diff_delta(size);
    table_text(table,
               delta > 0   ? STYLE_BAD
               : delta < 0 ? STYLE_GOOD
                           : STYLE_PLAIN,
               change_text(table->printer, size));
    each_side(side)
    {
        if (!size[side] && status == (side == DIFF_OLD ? DIFF_ADDED : DIFF_REMOVED))
            table_text(table, STYLE_FAINT, "-");
        else
            table_size(table, size[side]);
    }
}

void table_owner(const struct diff_view *view, struct table *table, const struct diff_owner *owner)
{
    const bool named = owner && view->diff->compared.owners;
    table_text(table, named && owner->input ? STYLE_PLAIN : STYLE_FAINT,
               named ? diff_owner_label(&table->printer->arena, *owner) : NULL);
}

const char *quoted_string(struct printer *printer, const struct diff_string *string)
{
    struct arena *arena = &printer->arena;
    const char *text = piece_text(arena, string->link, (struct pooled_piece){string->pool, string->piece});
    return arena_format(arena, "\"%s\"", text_shorten(arena, escape_text(arena, text), LONGEST_STRING));
}

struct listed_row {
    uint64_t size[DIFF_SIDES];
    enum diff_status status;
    const char *name, *output;
    const struct diff_owner *owner;
};

static struct listed_row listed(const uint64_t size[DIFF_SIDES], enum diff_status status, const char *name)
{
    return (struct listed_row){.size = {size[DIFF_OLD], size[DIFF_NEW]}, .status = status, .name = name};
}

/* Takes from the added and the removed strings in turn, longest first. `next` counts those taken of each. */
static struct listed_row next_string(const struct diff_view *view, uint32_t next[DIFF_SIDES], bool named)
{
    const diff_string_list *removed = &view->diff->strings_removed;
    const diff_string_list *added = &view->diff->strings_added;
    const bool takes_added = next[DIFF_OLD] == removed->count ||
                             (next[DIFF_NEW] < added->count &&
                              added->items[next[DIFF_NEW]].size >= removed->items[next[DIFF_OLD]].size);
    const enum diff_side side = takes_added ? DIFF_NEW : DIFF_OLD;
    const struct diff_string *string = &(takes_added ? added : removed)->items[next[side]++];
    struct listed_row row = {.status = takes_added ? DIFF_ADDED : DIFF_REMOVED,
                             .name = named ? quoted_string(view->printer, string) : NULL,
                             .output = string->output,
                             .owner = &string->owner};
    row.size[side] = string->stored_bytes;
    return row;
}

/* Where loaded bytes changed, owners and archives are listed by those alone. */
static bool lists_loaded_bytes(const struct diff_view *view)
{
    return view->diff->sections.count && view->diff->sections.items[0].allocated;
}

static struct listed_row row_at(const struct diff_view *view, uint32_t index, uint32_t next[DIFF_SIDES],
                                bool named)
{
    const struct diff *diff = view->diff;
    struct arena *arena = &view->printer->arena;
    switch (view->options.listing) {
    case LIST_SECTIONS: {
        const struct diff_section *section = &diff->sections.items[index];
        return listed(section->size, section->status, section->name);
    }
    case LIST_OWNERS: {
        const struct diff_owner_row *owner = &diff->owners.items[index];
        return listed(lists_loaded_bytes(view) ? owner->allocated : owner->size, owner->status,
                      diff_owner_label(arena, owner->owner));
    }
    case LIST_ARCHIVES: {
        const struct diff_archive *archive = &diff->archives.items[index];
        return listed(lists_loaded_bytes(view) ? archive->allocated : archive->size, DIFF_CHANGED,
                      archive->file);
    }
    case LIST_SYMBOLS: {
        const struct diff_symbol *symbol = &diff->symbols.items[index];
        struct listed_row row =
            listed(symbol->size, symbol->status, named ? demangle(arena, symbol->name) : NULL);
        row.output = symbol->output;
        row.owner = &symbol->owner;
        return row;
    }
    default:
        return next_string(view, next, named);
    }
}

static uint32_t row_count(const struct diff_view *view)
{
    const struct diff *diff = view->diff;
    uint32_t owners = 0;
    uint32_t archives = 0;
    vector_each (owner, &diff->owners)
        owners += !lists_loaded_bytes(view) || diff_delta(owner->allocated);
    vector_each (archive, &diff->archives)
        archives += !lists_loaded_bytes(view) || diff_delta(archive->allocated);
    const uint32_t counts[DIFF_LISTINGS] = {[LIST_SECTIONS] = diff->sections.count,
                                            [LIST_OWNERS] = owners,
                                            [LIST_ARCHIVES] = archives,
                                            [LIST_SYMBOLS] = diff->symbols.count,
                                            [LIST_STRINGS] =
                                                diff->strings_added.count + diff->strings_removed.count};
    return counts[view->options.listing];
}

static void add_listed(const struct diff_view *view, struct table *table, enum style style,
                       struct listed_row row)
{
    table_sizes(table, row.size, row.status);
    table_text(table, STYLE_PLAIN, row.output);
    table_owner(view, table, row.owner);
    table_text(table, style, row.name);
}

static void draw_list(struct diff_view *view)
{
    const struct column columns[] = {
        {"change", COLUMN_NUMBER}, {"old", COLUMN_NUMBER},
        {"new", COLUMN_NUMBER},    {"section", COLUMN_NAME},
        {"owner", COLUMN_NAME},    {diff_listing_words[view->options.listing], COLUMN_NAME}};
    struct table table = TABLE(view->printer, columns);
    const uint32_t count = row_count(view);
    const uint32_t shown = rows_within(count, view->options.has_limit ? view->options.limit : DEFAULT_ROWS);
    uint32_t next[DIFF_SIDES] = {0, 0};
    struct listed_row rest = {.name = left_out_phrase(view->printer, count - shown)};
    for (uint32_t index = 0; index < count; index++) {
        const struct listed_row row = row_at(view, index, next, index < shown);
        if (index < shown)
            add_listed(view, &table, STYLE_PLAIN, row);
        else
            each_side(side) rest.size[side] += row.size[side];
    }
    if (shown < count)
        add_listed(view, &table, STYLE_FAINT, rest);
    const struct diff *diff = view->diff;
    const uint64_t unloaded[DIFF_SIDES] = {diff->total[DIFF_OLD] - diff->allocated[DIFF_OLD],
                                           diff->total[DIFF_NEW] - diff->allocated[DIFF_NEW]};
    if (count && view->options.listing == LIST_OWNERS && lists_loaded_bytes(view) && diff_delta(unloaded))
        add_listed(view, &table, STYLE_FAINT, listed(unloaded, DIFF_CHANGED, "(not loaded)"));
    if (count && (view->options.listing == LIST_SECTIONS || view->options.listing == LIST_OWNERS))
        add_listed(view, &table, STYLE_FAINT, listed(view->diff->total, DIFF_CHANGED, "total"));
    draw_if_filled(view, NULL, &table);
}

const char *left_out_phrase(struct printer *printer, uint32_t count)
{
    return arena_format(&printer->arena, "%s more", format_count(count).text);
}

void draw_diff_tables(struct diff_view *view)
{
    if (view->options.symbols.count)
        return;
    if (view->options.listing == LIST_OVERVIEW && view->diff->basis == DIFF_OF_SYMBOLS)
        view->options.listing = LIST_SYMBOLS;
    if (view->options.listing != LIST_OVERVIEW) {
        draw_list(view);
        return;
    }
    draw_diff_tree(view);
    draw_diff_events(view);
    draw_diff_ranges(view);
}

/* What to say if the tables have no rows or show only noise; otherwise null. */
static const char *verdict(const struct diff_view *view)
{
    const struct diff *diff = view->diff;
    struct arena *arena = &view->printer->arena;
    if (diff->doubt)
        return arena_format(arena, "Cannot tell whether the builds differ. %s", diff->doubt);
    if (diff->differs && view->options.symbols.count && !view->has_drawn)
        return diff->has_pairs ? "The builds differ, but not in that symbol."
                               : "The builds differ, and no listing can be made.";
    if (diff->differs && view->options.listing != LIST_OVERVIEW && !row_count(view))
        return arena_format(arena, "The builds differ, but not in size by %s.",
                            diff_listing_words[view->options.listing]);
    if (diff->differs)
        return NULL;
    if (diff->is_strict)
        return "Every byte is the same.";
    return diff->sections.count ? "Only tables of names and paths changed." : "No change.";
}

static const char *linker_phrase(struct arena *arena, const struct output *output)
{
    const char *name = linker_words[output->linker];
    return output->linker_version ? arena_format(arena, "%s %s", name, output->linker_version) : name;
}

text_list diff_remarks(const struct diff_view *view)
{
    const struct diff *diff = view->diff;
    struct arena *arena = &view->printer->arena;
    text_list remarks = {.items = arena_allocate(arena, MOST_REMARKS, sizeof(char *))};
    remarks.items[0] = verdict(view);
    remarks.count = remarks.items[0] != NULL;
    if (diff->linker_changed)
        remarks.items[remarks.count++] = arena_format(arena, "The linker was %s and is now %s.",
                                                      linker_phrase(arena, &diff->links[DIFF_OLD]->output),
                                                      linker_phrase(arena, &diff->links[DIFF_NEW]->output));
    if (diff->reordered)
        remarks.items[remarks.count++] =
            arena_format(arena, "The order of functions and variables changed: %s of them moved.",
                         format_count(diff->reordered).text);
    if (diff->differs && diff->unsure_contents.count)
        remarks.items[remarks.count++] =
            arena_format(arena, "%s more may have changed. All the objects of both sides would settle that.",
                         format_count(diff->unsure_contents.count).text);
    if (diff->strings_reordered && !diff->is_strict)
        remarks.items[remarks.count++] = "Strings were reordered, which is not counted as a change.";
    return remarks;
}
