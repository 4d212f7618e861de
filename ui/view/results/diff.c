/* A diff in print: the tree of sizes or one flat list, what else changed, and the verdict. */
#include "core/analyze/size/changes.h"
#include "ui/view/results/changes.h"
#include "ui/view/results/regions.h"
#include "ui/view/results/results.h"
#include "ui/view/results/sizes.h"
#include "ui/view/views.h"

enum {
    LIST_ROWS = 20,
    EVENT_ROWS = 5,
    FEWEST_ROWS = 2, /* at a level of the tree */
    MOST_ROWS = 10,
    MOST_FOLDED_NAMES = 3,
    SCREENFUL = 45
};

const char *const diff_listing_words[DIFF_LISTINGS] = {NULL,      "section", "owner",
                                                       "archive", "symbol",  "string"};

static void add_total(struct table *table, const char *name, const uint64_t size[DIFF_SIDES])
{
    struct change change = change_of("total", name, size, DIFF_CHANGED);
    change.style = STYLE_FAINT;
    add_change(table, change)->pinned = true;
}

/* Where loaded bytes changed, owners and archives are listed by those alone. */
static void add_owners(struct table *table, const struct diff *diff, bool as_archives)
{
    const bool loaded = diff->sections.count && diff->sections.items[0].allocated;
    vector_each (archive, &diff->archives)
        if (as_archives && (!loaded || diff_delta(archive->allocated)))
            add_change(table, change_of("archive", scene_path(table->scene, archive->file),
                                        loaded ? archive->allocated : archive->size, DIFF_CHANGED));
    vector_each (owner, &diff->owners)
        if (!as_archives && (!loaded || diff_delta(owner->allocated)))
            add_change(table, change_of("owner", owner_label(table->scene, owner->owner),
                                        loaded ? owner->allocated : owner->size, owner->status));
    const uint64_t unloaded[DIFF_SIDES] = {diff->total[DIFF_OLD] - diff->allocated[DIFF_OLD],
                                           diff->total[DIFF_NEW] - diff->allocated[DIFF_NEW]};
    if (table->rows.count && !as_archives && loaded && diff_delta(unloaded))
        add_total(table, "(not loaded)", unloaded);
}

/* False if it is empty. */
static bool add_list(struct sheet *sheet, enum diff_listing listing)
{
    static const char *const subjects[DIFF_LISTINGS] = {NULL,      "Section", "Owner",
                                                        "Archive", "Symbol",  "String"};
    static const struct table_type *const types[DIFF_LISTINGS] = {[LIST_SECTIONS] = &diff_sections_table,
                                                                  [LIST_SYMBOLS] = &diff_symbols_table,
                                                                  [LIST_STRINGS] = &diff_strings_table};
    struct table table =
        types[listing] ? sheet_open(sheet, types[listing], 0) : sheet_start(sheet, &diff_owners_table);
    if (!types[listing])
        add_owners(&table, sheet->scene->diff, listing == LIST_ARCHIVES);
    const bool has_rows = table.rows.count;
    if (has_rows && (listing == LIST_SECTIONS || listing == LIST_OWNERS))
        add_total(&table, "total", sheet->scene->diff->total);
    table.subject = subjects[listing];
    sheet_add_table(sheet, &table);
    return has_rows;
}

/* Symbol tables change whenever a symbol does, and debug info whenever code does. Where there is more to
 * tell, only the total names them. */
static void fold_into_total(struct table *table, const struct diff *diff)
{
    bool folds_tables = false;
    bool folds_unloaded = false;
    vector_each (section, &diff->sections) {
        folds_tables |= !section->is_symbol_table;
        folds_unloaded |= section->allocated;
    }
    const char *names = NULL;
    uint64_t delta = 0;
    uint32_t count = 0;
    for (uint32_t row = 0; row < diff->sections.count; row++) {
        const struct diff_section *section = &diff->sections.items[row];
        if (!(section->is_symbol_table && folds_tables) && (section->allocated || !folds_unloaded))
            continue;
        table->rows.items[row].gone = true;
        delta += (uint64_t)diff_delta(section->size);
        if (count++ < MOST_FOLDED_NAMES)
            names = list_phrase(table->arena, (const char *const[]){names, section->name}, 2);
    }
    if (count > MOST_FOLDED_NAMES)
        names =
            arena_format(table->arena, "%s and %s more", names, format_count(count - MOST_FOLDED_NAMES).text);
    if (folds_unloaded && names)
        add_total(table, "loaded", diff->allocated);
    const char *folded = value_text(table->scene, table->arena, COLUMN_CHANGE, plain_number(delta));
    add_total(table, names ? arena_format(table->arena, "total, with %s in %s", folded, names) : "total",
              diff->total);
}

/* Unless the user chose a limit, that of the lower levels is the largest with which the tree fits a screen.
 */
static void add_tree(struct sheet *sheet, bool has_limit)
{
    static const char *const levels[] = {"Section", "Owner", "Symbol or string", NULL};
    struct scene *scene = sheet->scene;
    if (!scene->diff->sections.count)
        return;
    struct table table = sheet_open(sheet, &diff_sections_table, 0);
    if (has_limit) {
        add_total(&table, "total", scene->diff->total);
    } else {
        fold_into_total(&table, scene->diff);
        table.limit = MOST_ROWS;
        for (scene->limit = MOST_ROWS; scene->limit > FEWEST_ROWS; scene->limit--) {
            struct grid trial = grid_of(&table, levels);
            const bool fits = trial.depths.count <= SCREENFUL;
            grid_free(&trial);
            if (fits)
                break;
        }
    }
    sheet_add_tree(sheet, &table, levels);
}

static void add_remarks(struct sheet *sheet, const struct diff *diff)
{
    if (diff->linker_changed)
        sheet_line(sheet, STYLE_PLAIN, "The linker was %s and is now %s.",
                   linker_phrase(&sheet->arena, &diff->links[DIFF_OLD]->output),
                   linker_phrase(&sheet->arena, &diff->links[DIFF_NEW]->output));
    if (diff->reordered)
        sheet_line(sheet, STYLE_PLAIN, "The order of functions and variables changed: %s of them moved.",
                   format_count(diff->reordered).text);
    if (diff->differs && diff->unsure_contents.count)
        sheet_line(sheet, STYLE_PLAIN,
                   "%s more may have changed. All the objects of both sides would settle that.",
                   format_count(diff->unsure_contents.count).text);
    if (diff->strings_reordered && !diff->is_strict)
        sheet_line(sheet, STYLE_PLAIN, "Strings were reordered, which is not counted as a change.");
    vector_each (note, &diff->notes)
        sheet_add(sheet, BLOCK_NOTE, "note", "%s", *note)->label_style = STYLE_ACCENT;
}

void describe_diff(struct sheet *sheet, struct diff_options options)
{
    struct scene *scene = sheet->scene;
    const struct diff *diff = scene->diff;
    const bool is_document = scene->medium == MEDIUM_DOCUMENT;
    if (is_document) {
        sheet_name(sheet, BLOCK_TITLE, scene->link->has_output ? "secmap diff of " : "secmap diff",
                   scene->link->has_output ? scene->link->output.path : NULL);
        if (diff->sections.count)
            sheet_append(sheet, ": %s in memory",
                         format_size_change(diff_delta(diff->allocated), false).text);
    }
    const bool is_overview = options.listing == LIST_OVERVIEW;
    const enum diff_listing listing =
        is_overview && diff->basis == DIFF_OF_SYMBOLS ? LIST_SYMBOLS : options.listing;
    const uint32_t limit = scene->limit = options.has_limit ? options.limit : LIST_ROWS;
    const bool lists_nothing =
        !options.symbols.count && listing != LIST_OVERVIEW &&
        !(listing == LIST_DIMENSIONS ? add_size_changes(sheet, diff->by_dimensions, options.has_limit)
                                     : add_list(sheet, listing));
    if (!options.symbols.count && listing == LIST_OVERVIEW) {
        add_region_changes(sheet);
        add_tree(sheet, options.has_limit);
        scene->limit = options.has_limit ? limit : EVENT_ROWS;
        add_events(sheet);
        scene->limit = limit;
        add_ranges(sheet);
    }
    const uint32_t before_listings = sheet->blocks.count;
    if (options.shows_code || (is_document && is_overview && !scene->is_page))
        add_listings(sheet, &options.symbols, options.shows_code);

    sheet->wants_gap = true;
    if (diff->doubt || !diff->differs)
        sheet_line(sheet, STYLE_PLAIN, "%s", sameness_text(&sheet->arena, diff));
    else if (options.symbols.count && sheet->blocks.count == before_listings)
        sheet_line(sheet, STYLE_PLAIN, "The builds differ, %s.",
                   diff->has_pairs ? "but not in that symbol" : "and no listing can be made");
    else if (lists_nothing && listing == LIST_DIMENSIONS)
        sheet_line(sheet, STYLE_PLAIN, "The builds differ, but none of these rows changed its size.");
    else if (lists_nothing)
        sheet_line(sheet, STYLE_PLAIN, "The builds differ, but not in size by %s.",
                   diff_listing_words[listing]);
    if (listing != LIST_DIMENSIONS || diff->doubt)
        add_remarks(sheet, diff);
    if (listing == LIST_DIMENSIONS)
        add_size_advice(sheet, &diff->by_dimensions->question);
}
