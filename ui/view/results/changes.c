#include "ui/view/results/changes.h"

#include "core/base/text.h"
#include "ui/view/views.h"

const char *sameness_text(struct arena *arena, const struct diff *diff)
{
    if (diff->doubt)
        return arena_format(arena, "Cannot tell whether the builds differ. %s", diff->doubt);
    if (diff->is_strict)
        return "Every byte is the same.";
    return diff->sections.count ? "Only tables of names and paths changed." : "No change.";
}

bool start_diff_table(struct table *table, const char *title)
{
    const struct diff *diff = table->scene->diff;
    table->title = title;
    if (!diff) {
        table->when_empty =
            "There is one build here. To compare two, run: secmap browse OLD... --vs NEW... A side "
            "is a linked file, with or without its objects, or a saved report.";
        return false;
    }
    table->when_empty = diff->differs ? "Nothing of this kind changed. Press v for the other groupings."
                                      : sameness_text(table->arena, diff);
    vector_each (note, &diff->notes)
        table->when_empty = arena_format(table->arena, "%s Note: %s", table->when_empty, *note);
    return true;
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
        return scene_input(scene, row);
    struct input named = owner.input ? *owner.input : (struct input){.file = ""};
    named.file = on_screen(scene) ? path_base_name(named.file) : scene_path(scene, named.file);
    return diff_owner_label(&scene->arena, (struct diff_owner){owner.kind, owner.input ? &named : NULL});
}

struct change change_of(const char *topic, const char *name, const uint64_t size[DIFF_SIDES],
                        enum diff_status status)
{
    return (struct change){
        .topic = topic, .name = name, .size = {size[DIFF_OLD], size[DIFF_NEW]}, .status = status};
}

struct row *add_change(struct table *table, struct change change)
{
    if (change.output && !change.is_saving && table->scene->diff->compared.owners && table_shows_next(table))
        change.owner_label = owner_label(table->scene, change.owner);
    struct row *row = table_add(table, ROW_OTHER, 0, change.name, change_size(change.size));
    row->item = memcpy(arena_allocate(table->arena, 1, sizeof change), &change, sizeof change);
    row->shrank = change.size[DIFF_NEW] < change.size[DIFF_OLD];
    return row;
}

static const char *status_text(const struct change *change)
{
    return change->event || change->status == DIFF_CHANGED ? change->event
                                                           : diff_status_words[change->status];
}

static struct value side_value(const struct change *change, enum diff_side side)
{
    const bool is_absent =
        !change->size[side] && change->status == (side == DIFF_OLD ? DIFF_ADDED : DIFF_REMOVED);
    return is_absent ? worded_value(0, "-", STYLE_FAINT) : plain_number(change->size[side]);
}

static struct value delta_value(const struct change *change)
{
    const int64_t delta = diff_delta(change->size);
    return number_value((uint64_t)delta, change_value(change->is_saving ? -delta : delta).style);
}

#define CHANGE_VALUE(name, ...)                                                                              \
    struct value name(const struct table *table, const struct row *row)                                      \
    {                                                                                                        \
        (void)table;                                                                                         \
        const struct change *change = row->item;                                                             \
        return __VA_ARGS__;                                                                                  \
    }

CHANGE_VALUE(growth_value, delta_value(change))
CHANGE_VALUE(subject_value, (struct value){.text = change->name,
                                           .style = change->style,
                                           .is_verbatim = !text_equals(change->topic, "symbol")})
CHANGE_VALUE(old_value, side_value(change, DIFF_OLD))
CHANGE_VALUE(new_value, side_value(change, DIFF_NEW))
CHANGE_VALUE(status_value, plain_text(status_text(change)))
CHANGE_VALUE(section_value, plain_text(change->output))
CHANGE_VALUE(owner_value, text_value(change->owner_label, change->owner.input ? STYLE_PLAIN : STYLE_FAINT))

const struct column change_columns[CHANGE_COLUMNS] = {
    {"Change", COLUMN_CHANGE, 0, growth_value}, {"", COLUMN_BAR, 5, growth_value},
    {"Name", COLUMN_NAME, 0, subject_value},    {"Old", COLUMN_SIZE, 1, old_value},
    {"New", COLUMN_SIZE, 1, new_value},         {"Status", COLUMN_PATH, 2, status_value},
    {"Section", COLUMN_PATH, 4, section_value}, {"Owner", COLUMN_PATH, 3, owner_value}};

void describe_change(const struct table *table, const struct row *row, struct sheet *sheet)
{
    (void)table;
    const struct change *change = row->item;
    add_name(sheet, change->topic, change->name);
    sheet_fact(sheet, "size", "was %s, is %s", count_phrase(&sheet->arena, change->size[DIFF_OLD], "byte"),
               format_count(change->size[DIFF_NEW]).text);
    if (row->size)
        sheet_append(sheet, ": %s %s", format_count(row->size).text, row->shrank ? "fewer" : "more");
    if (status_text(change))
        sheet_fact(sheet, "status", "%s", status_text(change));
    if (change->remark)
        sheet_fact(sheet, "why", "%s", change->remark);
    if (change->output)
        sheet_fact(sheet, "section", "%s", change->output);
    if (change->owner.input)
        sheet_fact(sheet, "from", "%s", diff_owner_label(&sheet->arena, change->owner));
    add_other_spelling(sheet, change->name);
}

/* Finding a symbol's listing takes a search, which a printed tree must not make for each of its leaves. */
struct route open_change(const struct table *table, const struct row *row)
{
    const struct change *change = row->item;
    return !change->below.type && on_screen(table->scene) && text_equals(change->topic, "symbol")
               ? listing_of_change(table->scene->diff, change)
               : change->below;
}

struct route show_change_elsewhere(const struct table *table, const struct row *row)
{
    const struct link *link = table->scene->link;
    const struct change *change = row->item;
    const uint32_t input = new_input_row(table->scene, change->owner.input);
    const uint32_t output = link_find_output_section(link, change->output ? change->output : change->name);
    if (input != NO_ROW)
        return jump_to_input(link, input);
    if (output != NO_ROW)
        return jump_to_row(VIEW_SECTIONS, &outputs_table, 0, ROW_OUTPUT, output);
    return (struct route){.refusal = "The new build has no row for this"};
}
