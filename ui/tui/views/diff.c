/* The Diff view: sections, owners and symbols, with old, new and change. */
#include "core/base/text.h"
#include "ui/tui/views/changes.h"
#include "ui/tui/views/views.h"
#include "ui/tui/wording.h"

static const struct page_type parts_page, details_page, part_strings_page, archive_page, owner_sections_page;

static struct change change_of(const char *topic, const char *name, const uint64_t size[DIFF_SIDES],
                               enum diff_status status)
{
    return (struct change){.topic = topic,
                           .name = name,
                           .size = {size[DIFF_OLD], size[DIFF_NEW]},
                           .status = status == DIFF_CHANGED ? NULL : diff_status_words[status]};
}

static const char *side_name(const struct link *link)
{
    return link->has_output ? link->output.path : "inputs";
}

static void fill_sections(struct page *page)
{
    const struct diff *diff = page->scene->diff;
    if (!start_diff_page(page, "diff"))
        return;
    page->title = arena_format(&page->scene->arena, "%s vs %s", side_name(diff->links[DIFF_OLD]),
                               side_name(diff->links[DIFF_NEW]));
    change_list changes = {0};
    for (uint32_t row = 0; row < diff->sections.count; row++) {
        const struct diff_section *section = &diff->sections.items[row];
        struct change change = change_of("section", section->name, section->size, section->status);
        /* Where owners are not compared, the one part would be a step that tells nothing. */
        if (section->part_count)
            change.below = diff->compared.owners ? page_of(&parts_page, row, NO_ROW)
                                                 : page_of(&details_page, row, section->first_part);
        vector_push(&changes, change);
    }
    show_changes(page, &changes);
}

static struct change change_of_owner(struct scene *scene, struct diff_owner owner,
                                     const uint64_t size[DIFF_SIDES], enum diff_status status)
{
    struct change change = change_of("owner", owner_label(scene, owner), size, status);
    change.owner = owner;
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
    change.below = page_of(part->detail_count ? &details_page : NULL, section, row);
    return change;
}

static void fill_parts(struct page *page)
{
    const struct diff_section *section = &page->scene->diff->sections.items[page->index];
    change_list changes = {0};
    page->title = section->name;
    for (uint32_t i = 0; i < section->part_count; i++)
        vector_push(&changes, change_of_part(page->scene, page->index, section->first_part + i));
    show_changes(page, &changes);
}

/* `index` is a section, and `detail` a part of it. */
static void fill_details(struct page *page)
{
    struct scene *scene = page->scene;
    const struct diff_part *part = &scene->diff->parts.items[page->detail];
    const char *section = scene->diff->sections.items[page->index].name;
    change_list changes = {0};
    page->title = scene->diff->compared.owners
                      ? arena_format(&scene->arena, "%s in %s", owner_label(scene, part->owner), section)
                      : section;
    page->when_empty =
        "No symbol or string changed here. Give both sides their objects to see who owns the change.";
    for (uint32_t i = 0; i < part->detail_count; i++) {
        const struct diff_detail *detail = &scene->diff->details.items[part->first_detail + i];
        struct change change = change_of("symbol", detail->symbol, detail->size, detail->status);
        change.owner = part->owner;
        if (!detail->symbol) {
            change.topic = "strings";
            change.name = arena_format(&page->arena, "(%s)",
                                       counted_noun(&page->arena, detail->string_count, "string"));
            change.below = page_of(&part_strings_page, page->index, part->first_detail + i);
        }
        vector_push(&changes, change);
    }
    show_changes(page, &changes);
}

static bool same_owner(struct diff_owner a, struct diff_owner b)
{
    return a.kind == b.kind && a.input == b.input;
}

static struct change change_of_string(struct page *page, const struct diff_string *string,
                                      enum diff_status status)
{
    uint64_t size[DIFF_SIDES] = {0};
    size[status == DIFF_ADDED ? DIFF_NEW : DIFF_OLD] = string->stored_bytes;
    struct change change =
        change_of("string",
                  arena_format(&page->arena, "\"%s\"",
                               piece_text(&page->arena, string->link,
                                          (struct pooled_piece){string->pool, string->piece})),
                  size, status);
    change.owner = string->owner;
    change.remark = string->stored_bytes ? NULL : "it is stored as the end of another string";
    return change;
}

/* `detail` is the row that stands for these strings. */
static void fill_part_strings(struct page *page)
{
    const struct diff *diff = page->scene->diff;
    const struct diff_detail *detail = &diff->details.items[page->detail];
    change_list changes = {0};
    page->title = "strings";
    vector_each (string, detail->status == DIFF_ADDED ? &diff->strings_added : &diff->strings_removed)
        if (same_owner(string->owner, detail->string->owner) &&
            text_equals(string->output, detail->string->output))
            vector_push(&changes, change_of_string(page, string, detail->status));
    show_changes(page, &changes);
}

static void add_strings(struct page *page, change_list *changes, const diff_string_list *strings,
                        enum diff_status status)
{
    vector_each (string, strings) {
        struct change change = change_of_string(page, string, status);
        locate_change(page->scene, &change, string->output);
        vector_push(changes, change);
    }
}

static void fill_strings(struct page *page)
{
    if (!start_diff_page(page, "strings added and removed"))
        return;
    change_list changes = {0};
    add_strings(page, &changes, &page->scene->diff->strings_added, DIFF_ADDED);
    add_strings(page, &changes, &page->scene->diff->strings_removed, DIFF_REMOVED);
    show_changes(page, &changes);
}

static void fill_symbols(struct page *page)
{
    if (!start_diff_page(page, "changes by symbol"))
        return;
    change_list changes = {0};
    page->sizes_overlap = true;
    vector_each (symbol, &page->scene->diff->symbols) {
        struct change change = change_of("symbol", symbol->name, symbol->size, symbol->status);
        change.owner = symbol->owner;
        locate_change(page->scene, &change, symbol->output);
        vector_push(&changes, change);
    }
    show_changes(page, &changes);
}

static void add_owner(struct page *page, change_list *changes, uint32_t row)
{
    const struct diff_owner_row *owner = &page->scene->diff->owners.items[row];
    struct change change = change_of_owner(page->scene, owner->owner, owner->size, owner->status);
    change.below = page_of(&owner_sections_page, row, NO_ROW);
    vector_push(changes, change);
}

/* Members whose changes cancel out have no archive's row to stand under. */
static void fill_owners(struct page *page)
{
    const struct diff *diff = page->scene->diff;
    if (!start_diff_page(page, "changes by owner"))
        return;
    change_list changes = {0};
    struct number_table listed = {0};
    for (uint32_t row = 0; row < diff->archives.count; row++) {
        const struct diff_archive *archive = &diff->archives.items[row];
        struct change change =
            change_of("archive", path_base_name(archive->file), archive->size, DIFF_CHANGED);
        change.below = page_of(&archive_page, row, NO_ROW);
        vector_push(&changes, change);
        *number_table_slot(&listed, (uintptr_t)archive->file) = row;
    }
    for (uint32_t row = 0; row < diff->owners.count; row++)
        if (number_table_find(&listed, (uintptr_t)diff->owners.items[row].archive) == NO_ROW)
            add_owner(page, &changes, row);
    number_table_free(&listed);
    show_changes(page, &changes);
}

static void fill_archive(struct page *page)
{
    const struct diff *diff = page->scene->diff;
    change_list changes = {0};
    page->title = diff->archives.items[page->index].file;
    for (uint32_t row = 0; row < diff->owners.count; row++)
        if (diff->owners.items[row].archive == diff->archives.items[page->index].file)
            add_owner(page, &changes, row);
    show_changes(page, &changes);
}

static void fill_owner_sections(struct page *page)
{
    const struct diff *diff = page->scene->diff;
    const struct diff_owner owner = diff->owners.items[page->index].owner;
    change_list changes = {0};
    page->title = owner_label(page->scene, owner);
    for (uint32_t row = 0; row < diff->sections.count; row++) {
        const struct diff_section *section = &diff->sections.items[row];
        for (uint32_t part = section->first_part; part < section->first_part + section->part_count; part++) {
            if (!same_owner(diff->parts.items[part].owner, owner))
                continue;
            struct change change = change_of_part(page->scene, row, part);
            change.topic = "section";
            change.name = section->name;
            vector_push(&changes, change);
        }
    }
    show_changes(page, &changes);
}

const struct page_type diff_sections_page = CHANGE_PAGE(fill_sections);
const struct page_type diff_owners_page = CHANGE_PAGE(fill_owners);
const struct page_type diff_symbols_page = CHANGE_PAGE(fill_symbols);
const struct page_type diff_strings_page = CHANGE_PAGE(fill_strings);
static const struct page_type parts_page = CHANGE_PAGE(fill_parts);
static const struct page_type details_page = CHANGE_PAGE(fill_details);
static const struct page_type part_strings_page = CHANGE_PAGE(fill_part_strings);
static const struct page_type owner_sections_page = CHANGE_PAGE(fill_owner_sections);
static const struct page_type archive_page = CHANGE_PAGE(fill_archive);
