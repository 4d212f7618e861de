#include "ui/tui/list.h"

void list_free(struct list *list)
{
    vector_free(&list->shown);
    *list = (struct list){0};
}

uint32_t list_selected(const struct list *list)
{
    return list->cursor < list->shown.count ? list->shown.items[list->cursor] : NO_ROW;
}

bool list_select(struct list *list, uint32_t row)
{
    for (uint32_t place = 0; place < list->shown.count; place++) {
        if (list->shown.items[place] == row) {
            /* The cursor keeps its line of the screen where it can. */
            const uint32_t line = list->cursor > list->top ? list->cursor - list->top : 0;
            list->cursor = place;
            list->top = place > line ? place - line : 0;
            return true;
        }
    }
    return false;
}

void list_show(struct list *list, const row_list *order, row_test *passes, void *context)
{
    const uint32_t selected = list_selected(list);
    list->shown.count = 0;
    vector_each (row, order)
        if (passes(context, *row))
            vector_push(&list->shown, *row);
    if (!list_select(list, selected))
        list->cursor = list->top = 0;
}

static uint32_t moved_within(uint32_t place, int64_t rows, uint32_t count)
{
    const int64_t wanted = place + rows;
    if (wanted < 0 || !count)
        return 0;
    return wanted < count ? (uint32_t)wanted : count - 1;
}

void list_move(struct list *list, int64_t rows)
{
    list->cursor = moved_within(list->cursor, rows, list->shown.count);
}

void list_scroll(struct list *list, int64_t rows)
{
    list->top = moved_within(list->top, rows, list->shown.count);
    list_move(list, rows);
}

void list_fit(struct list *list, uint32_t height)
{
    if (!height)
        return;
    const uint32_t last_top = list->shown.count > height ? list->shown.count - height : 0;
    if (list->cursor + 1 < list->top || list->cursor > (uint64_t)list->top + height)
        list->top = list->cursor > height / 2 ? list->cursor - height / 2 : 0;
    if (list->top > last_top)
        list->top = last_top;
    if (list->cursor < list->top)
        list->top = list->cursor;
    if (list->cursor - list->top >= height)
        list->top = list->cursor - height + 1;
}

bool list_find(struct list *list, bool backwards, uint32_t skip, row_test *passes, void *context)
{
    const uint64_t count = list->shown.count;
    for (uint64_t tried = 0; tried < count; tried++) {
        const uint64_t distance = (skip + tried) % count;
        const uint32_t place = (uint32_t)((list->cursor + (backwards ? count - distance : distance)) % count);
        if (passes(context, list->shown.items[place])) {
            list->cursor = place;
            return true;
        }
    }
    return false;
}
