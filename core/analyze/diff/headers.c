/* Compares the headers. Those of one name are a list, in which the order counts. */
#include "core/analyze/diff/comparison.h"

enum {
    MOST_VALUES_SHOWN = 8
};

struct header_list {
    const char *name;
    row_list rows[DIFF_SIDES];
    bool is_derived;
};

static const struct header *header_at(const struct diff *diff, const struct header_list *list,
                                      enum diff_side side, uint32_t index)
{
    return &diff->links[side]->headers.items[list->rows[side].items[index]];
}

static bool are_equal(const struct diff *diff, const struct header_list *list, uint32_t old_index,
                      uint32_t new_index)
{
    const struct header *was = header_at(diff, list, DIFF_OLD, old_index);
    const struct header *is = header_at(diff, list, DIFF_NEW, new_index);
    return was->digest && is->digest ? was->digest == is->digest : was->literal_digest == is->literal_digest;
}

static const char *joined(struct diff *diff, const struct header_list *list, enum diff_side side,
                          uint32_t first, uint32_t end)
{
    const char *text = first ? "..." : NULL;
    end = (uint32_t)smaller_of(end, first + MOST_VALUES_SHOWN);
    for (uint32_t at = first; at < end; at++)
        text = arena_format(&diff->arena, "%s%s%s", text ? text : "", text ? ", " : "",
                            header_at(diff, list, side, at)->value);
    return end < list->rows[side].count
               ? arena_format(&diff->arena, "%s%s...", text ? text : "", text ? ", " : "")
               : text;
}

/* Of a long list only the part that differs is shown. */
static void compare_list(struct diff *diff, const struct header_list *list)
{
    uint32_t ends[DIFF_SIDES] = {list->rows[DIFF_OLD].count, list->rows[DIFF_NEW].count};
    uint32_t first = 0;
    while (first < ends[DIFF_OLD] && first < ends[DIFF_NEW] && are_equal(diff, list, first, first))
        first++;
    if (first == ends[DIFF_OLD] && first == ends[DIFF_NEW])
        return;
    const bool is_long = list->is_derived || larger_of(ends[DIFF_OLD], ends[DIFF_NEW]) > MOST_VALUES_SHOWN;
    while (is_long && first < ends[DIFF_OLD] && first < ends[DIFF_NEW] &&
           are_equal(diff, list, ends[DIFF_OLD] - 1, ends[DIFF_NEW] - 1))
        each_side (side)
            ends[side]--;
    struct diff_header header = {.name = list->name};
    each_side (side)
        header.value[side] = joined(diff, list, side, is_long ? first : 0, ends[side]);
    vector_push(&diff->headers, header);
}

void compare_headers(struct comparison *comparison, bool derived)
{
    struct diff *diff = comparison->diff;
    if (diff->links[DIFF_OLD]->has_output != diff->links[DIFF_NEW]->has_output)
        return;
    VECTOR(struct header_list) lists = {0};
    struct text_table by_name = {0};
    vector_reserve(&lists, 1);
    each_side (side) {
        vector_each (header, &diff->links[side]->headers) {
            const uint32_t list = slot_keep_first(
                text_table_slot(&by_name, 0, header->name, strlen(header->name)), lists.count);
            if (list == lists.count)
                vector_push(&lists, (struct header_list){.name = header->name});
            vector_push(&lists.items[list].rows[side], (uint32_t)(header - diff->links[side]->headers.items));
            lists.items[list].is_derived |= !header->digest;
        }
    }
    vector_each (list, &lists) {
        if (list->is_derived == derived)
            compare_list(diff, list);
        each_side (side)
            vector_free(&list->rows[side]);
    }
    vector_free(&lists);
    text_table_free(&by_name);
}
