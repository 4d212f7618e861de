/* The changes of size in a diff: by section, owner, symbol and string, each leading to the next. */
#include "core/base/text.h"
#include "ui/view/results/changes.h"
#include "ui/view/views.h"

enum {
    LONGEST_STRING = 60
};

static const struct table_type parts_table, details_table, part_strings_table, archive_table,
    owner_sections_table;

static const char *side_name(const struct link *link)
{
    return link->has_output ? link->output.path : "inputs";
}

static void fill_sections(struct table *table)
{
    const struct diff *diff = table->scene->diff;
    if (!start_diff_table(table, "diff"))
        return;
    table->title = arena_format(&table->scene->arena, "%s vs %s", side_name(diff->links[DIFF_OLD]),
                                side_name(diff->links[DIFF_NEW]));
    for (uint32_t row = 0; row < diff->sections.count; row++) {
        const struct diff_section *section = &diff->sections.items[row];
        struct change change = change_of("section", section->name, section->size, section->status);
        change.style = on_screen(table->scene) ? STYLE_PLAIN : STYLE_STRONG;
        /* Where owners are not compared, the one part would be a step that tells nothing. */
        if (section->part_count)
            change.below =
                route_to(diff->compared.owners ? &parts_table : &details_table, row, section->first_part);
        add_change(table, change);
    }
}

static struct change change_of_owner(struct scene *scene, struct diff_owner owner,
                                     const uint64_t size[DIFF_SIDES], enum diff_status status)
{
    struct change change = change_of("owner", owner_label(scene, owner), size, status);
    change.owner = owner;
    change.style = owner.input ? STYLE_PLAIN : STYLE_FAINT;
    if (owner.kind == OWNER_SHARED)
        change.remark = "strings, COMDATs and folded code that several inputs bring, and debug strings";
    else if (status == DIFF_RELINKED)
        change.remark = "its contents are the same, and the linker kept other parts of it";
    return change;
}

static struct change change_of_part(struct scene *scene, uint32_t section, uint32_t row)
{
    const struct diff_part *part = &scene->diff->parts.items[row];
    struct change change = change_of_owner(scene, part->owner, part->size, part->status);
    change.below = route_to(part->detail_count ? &details_table : NULL, section, row);
    return change;
}

static void fill_parts(struct table *table)
{
    const struct diff_section *section = &table->scene->diff->sections.items[table->index];
    table->title = section->name;
    table->joins_parent = section->part_count == 1;
    for (uint32_t i = 0; i < section->part_count; i++) {
        struct change change = change_of_part(table->scene, table->index, section->first_part + i);
        if (change.status == DIFF_RELINKED && !on_screen(table->scene))
            change.name = arena_format(table->arena, "%s (relinked)", change.name);
        add_change(table, change);
    }
}

/* On a screen it is whole, to be searched and scrolled. */
static const char *quoted_string(const struct table *table, const struct diff_string *string)
{
    const char *text =
        piece_text(table->arena, string->link, (struct pooled_piece){string->pool, string->piece});
    return quoted_text(table->arena, text, on_screen(table->scene) ? SIZE_MAX : LONGEST_STRING);
}

/* `index` is a section, and `detail` a part of it. */
static void fill_details(struct table *table)
{
    struct scene *scene = table->scene;
    const struct diff_part *part = &scene->diff->parts.items[table->detail];
    const char *section = scene->diff->sections.items[table->index].name;
    table->title = scene->diff->compared.owners
                       ? arena_format(&scene->arena, "%s in %s", owner_label(scene, part->owner), section)
                       : section;
    table->when_empty =
        "No symbol or string changed here. Give both sides their objects to see who owns the change.";
    for (uint32_t row = part->first_detail; row < part->first_detail + part->detail_count; row++) {
        const struct diff_detail *detail = &scene->diff->details.items[row];
        struct change change = change_of("symbol", detail->symbol, detail->size, detail->status);
        change.owner = part->owner;
        if (!detail->symbol) {
            change.topic = "strings";
            change.name = quoted_string(table, detail->string);
            if (detail->string_count > 1)
                change.name =
                    arena_format(table->arena, "%s, such as %s",
                                 count_phrase(table->arena, detail->string_count, "string"), change.name);
            change.below = route_to(&part_strings_table, table->index, row);
        }
        add_change(table, change);
    }
}

static bool same_owner(struct diff_owner a, struct diff_owner b)
{
    return a.kind == b.kind && a.input == b.input;
}

static void add_string(struct table *table, const struct diff_string *string, enum diff_status status,
                       const char *output)
{
    struct change change = {.topic = "string",
                            .name = table_shows_next(table) ? quoted_string(table, string) : NULL,
                            .status = status,
                            .remark =
                                string->stored_bytes ? NULL : "it is stored as the end of another string",
                            .owner = string->owner,
                            .output = output};
    change.size[status == DIFF_ADDED ? DIFF_NEW : DIFF_OLD] = string->stored_bytes;
    add_change(table, change);
}

/* `detail` is the row that stands for these strings. */
static void fill_part_strings(struct table *table)
{
    const struct diff *diff = table->scene->diff;
    const struct diff_detail *detail = &diff->details.items[table->detail];
    table->title = "strings";
    vector_each (string, detail->status == DIFF_ADDED ? &diff->strings_added : &diff->strings_removed)
        if (same_owner(string->owner, detail->string->owner) &&
            text_equals(string->output, detail->string->output))
            add_string(table, string, detail->status, NULL);
}

/* Takes from the added and the removed strings in turn, longest first. */
static void fill_strings(struct table *table)
{
    if (!start_diff_table(table, "strings added and removed"))
        return;
    const diff_string_list *added = &table->scene->diff->strings_added;
    const diff_string_list *removed = &table->scene->diff->strings_removed;
    for (uint32_t next_added = 0, next_removed = 0;
         next_added < added->count || next_removed < removed->count;) {
        const bool takes_added =
            next_removed == removed->count ||
            (next_added < added->count && added->items[next_added].size >= removed->items[next_removed].size);
        const struct diff_string *string =
            takes_added ? &added->items[next_added++] : &removed->items[next_removed++];
        add_string(table, string, takes_added ? DIFF_ADDED : DIFF_REMOVED, string->output);
    }
}

static void fill_symbols(struct table *table)
{
    if (!start_diff_table(table, "changes by symbol"))
        return;
    table->sizes_overlap = true;
    vector_each (symbol, &table->scene->diff->symbols) {
        struct change change = change_of("symbol", symbol->name, symbol->size, symbol->status);
        change.owner = symbol->owner;
        change.output = symbol->output;
        add_change(table, change);
    }
}

static void add_owner(struct table *table, uint32_t row)
{
    const struct diff_owner_row *owner = &table->scene->diff->owners.items[row];
    struct change change = change_of_owner(table->scene, owner->owner, owner->size, owner->status);
    change.below = route_to(&owner_sections_table, row, NO_ROW);
    add_change(table, change);
}

/* Members whose changes cancel out have no archive's row to stand under. */
static void fill_owners(struct table *table)
{
    const struct diff *diff = table->scene->diff;
    if (!start_diff_table(table, "changes by owner"))
        return;
    struct number_table listed = {0};
    for (uint32_t row = 0; row < diff->archives.count; row++) {
        const struct diff_archive *archive = &diff->archives.items[row];
        struct change change =
            change_of("archive", path_base_name(archive->file), archive->size, DIFF_CHANGED);
        change.below = route_to(&archive_table, row, NO_ROW);
        add_change(table, change);
        *number_table_slot(&listed, (uintptr_t)archive->file) = row;
    }
    for (uint32_t row = 0; row < diff->owners.count; row++)
        if (number_table_find(&listed, (uintptr_t)diff->owners.items[row].archive) == NO_ROW)
            add_owner(table, row);
    number_table_free(&listed);
}

static void fill_archive(struct table *table)
{
    const struct diff *diff = table->scene->diff;
    table->title = diff->archives.items[table->index].file;
    for (uint32_t row = 0; row < diff->owners.count; row++)
        if (diff->owners.items[row].archive == table->title)
            add_owner(table, row);
}

static void fill_owner_sections(struct table *table)
{
    const struct diff *diff = table->scene->diff;
    const struct diff_owner owner = diff->owners.items[table->index].owner;
    table->title = owner_label(table->scene, owner);
    for (uint32_t row = 0; row < diff->sections.count; row++) {
        const struct diff_section *section = &diff->sections.items[row];
        for (uint32_t part = section->first_part; part < section->first_part + section->part_count; part++) {
            if (!same_owner(diff->parts.items[part].owner, owner))
                continue;
            struct change change = change_of_part(table->scene, row, part);
            change.topic = "section";
            change.name = section->name;
            change.style = STYLE_PLAIN;
            add_change(table, change);
        }
    }
}

const struct table_type diff_sections_table = {CHANGE_ROWS, .fill = fill_sections};
const struct table_type diff_owners_table = {CHANGE_ROWS, .fill = fill_owners};
const struct table_type diff_symbols_table = {CHANGE_ROWS, .fill = fill_symbols};
const struct table_type diff_strings_table = {CHANGE_ROWS, .fill = fill_strings};
static const struct table_type parts_table = {CHANGE_ROWS, .fill = fill_parts, .nests = true, .level = 1};
static const struct table_type details_table = {CHANGE_ROWS, .fill = fill_details, .nests = true, .level = 2};
static const struct table_type part_strings_table = {CHANGE_ROWS, .fill = fill_part_strings};
static const struct table_type owner_sections_table = {CHANGE_ROWS, .fill = fill_owner_sections};
static const struct table_type archive_table = {CHANGE_ROWS, .fill = fill_archive};
