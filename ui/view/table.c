#include "ui/view/table.h"

#include <inttypes.h>

#define PERCENT_WHOLE UINT64_C(1000000000000)

struct table table_start(struct scene *scene, struct arena *arena, struct route route)
{
    struct table table = {.type = route.type,
                          .scene = scene,
                          .arena = arena,
                          .index = route.index,
                          .detail = route.detail,
                          .item = route.item,
                          .title = "",
                          .level = route.type->level,
                          .limit = scene->limit};
    for (unsigned column = 0; column < table.type->column_count; column++) {
        const struct column *described = &table.type->columns[column];
        if (!described->value && described->kind != COLUMN_BAR && described->kind != COLUMN_SHARE)
            table.slots[column] = table.slot_count++;
    }
    return table;
}

struct table table_open(struct scene *scene, struct arena *arena, struct route route)
{
    struct table table = table_start(scene, arena, route);
    table.type->fill(&table);
    return table;
}

void table_free(struct table *table)
{
    vector_free(&table->rows);
    vector_free(&table->stored);
}

void table_store_values(struct table *table, const struct value *values)
{
    for (unsigned slot = 0; slot < table->slot_count; slot++)
        vector_push(&table->stored, values[slot]);
}

/* In print, a change is told to the byte. */
static struct number_text format_number(const struct scene *scene, enum column_kind kind, uint64_t number)
{
    if (kind == COLUMN_SIZE)
        return format_size(number, scene->exact_sizes);
    if (kind == COLUMN_CHANGE && (scene->exact_sizes || on_screen(scene)))
        return format_size_change((int64_t)number, scene->exact_sizes);
    if (kind == COLUMN_CHANGE)
        return format_count_change((int64_t)number);
    return kind == COLUMN_PERCENT ? format_percent(number, PERCENT_WHOLE) : format_count(number);
}

const char *value_text(struct scene *scene, struct arena *arena, enum column_kind kind, struct value value)
{
    if (value.text && kind == COLUMN_NAME && !value.is_verbatim)
        return scene_name(scene, value.text);
    if (value.text || !value.has_number)
        return value.text;
    return kind == COLUMN_ADDRESS ? arena_format(arena, "0x%" PRIx64, value.number)
                                  : arena_copy_string(arena, format_number(scene, kind, value.number).text);
}

/* Rounding makes no part the whole, and none nothing. */
struct value percent_value(uint64_t part, uint64_t whole, enum style style)
{
    if (!whole)
        return text_value("-", style);
    const uint64_t parts =
        (uint64_t)((double)smaller_of(part, whole) * (double)PERCENT_WHOLE / (double)whole);
    return number_value(
        part >= whole ? PERCENT_WHOLE : smaller_of(larger_of(parts, part > 0), PERCENT_WHOLE - 1), style);
}

struct value change_value(int64_t bytes)
{
    return number_value((uint64_t)bytes, bytes > 0 ? STYLE_BAD : bytes < 0 ? STYLE_GOOD : STYLE_PLAIN);
}

struct value label_value(const struct table *table, const struct row *row)
{
    (void)table;
    return plain_text(row->label);
}

struct value bytes_value(const struct table *table, const struct row *row)
{
    (void)table;
    return plain_number(row->size);
}
