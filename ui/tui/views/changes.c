#include "ui/tui/views/changes.h"

#include "core/base/text.h"
#include "ui/tui/views/details.h"
#include "ui/tui/views/views.h"
#include "ui/tui/wording.h"

bool start_diff_page(struct page *page, const char *title)
{
    const struct diff *diff = page->scene->diff;
    page->title = title;
    if (!diff) {
        page->when_empty =
            "There is one build here. To compare two, run: secmap browse OLD... --vs NEW... A side "
            "is a linked file, with or without its objects, or a saved report.";
        return false;
    }
    page->when_empty = diff->differs ? "Nothing of this kind changed. Press v for the other groupings."
                                     : "The two builds do not differ.";
    if (diff->doubt)
        page->when_empty =
            arena_format(&page->arena, "Cannot tell whether the builds differ. %s", diff->doubt);
    vector_each (note, &diff->notes)
        page->when_empty = arena_format(&page->arena, "%s Note: %s", page->when_empty, *note);
    return true;
}

void show_changes(struct page *page, change_list *changes)
{
    struct change *kept = arena_allocate(&page->arena, changes->count, sizeof *kept);
    for (uint32_t row = 0; row < changes->count; row++) {
        const uint64_t *size = changes->items[row].size;
        const bool shrank = size[DIFF_NEW] < size[DIFF_OLD];
        kept[row] = changes->items[row];
        page_add(page, ROW_OTHER, row, kept[row].name, change_size(size))->shrank = shrank;
    }
    page->results = kept;
    page->shows_changes = true;
    vector_free(changes);
}

static uint32_t new_input_row(const struct scene *scene, const struct input *input)
{
    const size_t row = ((uintptr_t)input - (uintptr_t)scene->link->inputs.items) / sizeof *input;
    return input && row < scene->link->inputs.count ? (uint32_t)row : NO_ROW;
}

const char *owner_label(struct scene *scene, struct diff_owner owner)
{
    const uint32_t row = new_input_row(scene, owner.input);
    if (row != NO_ROW)
        return scene->inputs[row].label;
    struct input shortened = owner.input ? *owner.input : (struct input){.file = ""};
    shortened.file = path_base_name(shortened.file);
    return diff_owner_label(&scene->arena, (struct diff_owner){owner.kind, owner.input ? &shortened : NULL});
}

void locate_change(struct scene *scene, struct change *change, const char *output)
{
    change->output = output;
    change->owner_label = scene->diff->compared.owners ? owner_label(scene, change->owner) : NULL;
}

static const struct change *change_of(const struct page *page, const struct row *row)
{
    return (const struct change *)page->results + row->index;
}

static struct value change_value(const struct page *page, const struct row *row)
{
    const struct change *change = change_of(page, row);
    const enum style style = row->shrank != change->is_saving ? STYLE_GOOD : STYLE_BAD;
    return number_value((uint64_t)diff_delta(change->size), row->size ? style : STYLE_FAINT);
}

static struct value old_value(const struct page *page, const struct row *row)
{
    return number_value(change_of(page, row)->size[DIFF_OLD], STYLE_FAINT);
}

static struct value new_value(const struct page *page, const struct row *row)
{
    return number_value(change_of(page, row)->size[DIFF_NEW], STYLE_PLAIN);
}

static struct value status_value(const struct page *page, const struct row *row)
{
    return text_value(change_of(page, row)->status, STYLE_PLAIN);
}

static struct value change_output_value(const struct page *page, const struct row *row)
{
    return text_value(change_of(page, row)->output, STYLE_PLAIN);
}

static struct value owner_value(const struct page *page, const struct row *row)
{
    return text_value(change_of(page, row)->owner_label, STYLE_PLAIN);
}

const struct column change_columns[CHANGE_COLUMNS] = {
    {"Change", COLUMN_CHANGE, 0, change_value},
    {"", COLUMN_BAR, 5, change_value},
    {"Name", COLUMN_NAME, 0, label_value},
    {"Old", COLUMN_SIZE, 1, old_value},
    {"New", COLUMN_SIZE, 1, new_value},
    {"Status", COLUMN_PATH, 2, status_value},
    {"Section", COLUMN_PATH, 4, change_output_value},
    {"Owner", COLUMN_PATH, 3, owner_value},
};

void describe_change(const struct page *page, const struct row *row, struct sheet *sheet)
{
    struct scene *scene = page->scene;
    const struct change *change = change_of(page, row);
    add_name(sheet, scene, change->topic, change->name);
    sheet_add(sheet, "size", "was %s, is %s", bytes_words(&sheet->arena, change->size[DIFF_OLD], true),
              count_words(&sheet->arena, change->size[DIFF_NEW]));
    if (row->size)
        sheet_append(sheet, ": %s %s", count_words(&sheet->arena, row->size), row->shrank ? "fewer" : "more");
    if (change->status)
        sheet_add(sheet, "status", "%s", change->status);
    if (change->remark)
        sheet_add(sheet, "why", "%s", change->remark);
    if (change->output)
        sheet_add(sheet, "section", "%s", change->output);
    if (change->owner.input)
        sheet_add(sheet, "from", "%s", diff_owner_label(&sheet->arena, change->owner));
    add_other_spelling(sheet, scene, change->name);
}

struct target open_change(const struct page *page, const struct row *row)
{
    const struct change *change = change_of(page, row);
    return !change->below.type && text_equals(change->topic, "symbol")
               ? listing_of_change(page->scene->diff, change)
               : change->below;
}

struct target show_change_elsewhere(const struct page *page, const struct row *row)
{
    const struct link *link = page->scene->link;
    const struct change *change = change_of(page, row);
    const uint32_t input = new_input_row(page->scene, change->owner.input);
    const uint32_t output = link_find_output_section(link, change->output ? change->output : change->name);
    if (input != NO_ROW)
        return jump_to_input(link, input);
    if (output != NO_ROW)
        return jump_to_row(VIEW_SECTIONS, &outputs_page, 0, ROW_OUTPUT, output);
    return (struct target){.refusal = "The new build has no row for this"};
}
