#include "core/base/sort.h"

#include <string.h>

#include "core/base/memory.h"

enum {
    INSERTION_LIMIT = 48,
    DIGIT_BITS = 10,
    DIGIT_VALUES = 1 << DIGIT_BITS
};

static void insertion_sort(struct keyed_row *rows, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct keyed_row moved = rows[i];
        size_t at = i;
        for (; at && rows[at - 1].key > moved.key; at--)
            rows[at] = rows[at - 1];
        rows[at] = moved;
    }
}

static void sort_by_digit(const struct keyed_row *from, struct keyed_row *to, size_t count, unsigned shift)
{
    size_t starts[DIGIT_VALUES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGIT_VALUES + 1]++;
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGIT_VALUES]++] = from[i];
}

static void radix_sort(struct keyed_row *rows, size_t count)
{
    uint64_t varying_bits = 0;
    for (size_t i = 1; i < count; i++)
        varying_bits |= rows[i].key ^ rows[0].key;

    struct keyed_row *spare = memory_resize(NULL, count, sizeof *spare);
    struct keyed_row *sorted = rows;
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying_bits >> shift) % DIGIT_VALUES == 0)
            continue;
        struct keyed_row *other = sorted == rows ? spare : rows;
        sort_by_digit(sorted, other, count, shift);
        sorted = other;
    }
    if (sorted != rows)
        memcpy(rows, sorted, count * sizeof *rows);
    free(spare);
}

/* Most lists are in order already, but for what was added since they were last sorted. */
void sort_keyed_rows(struct keyed_row *rows, size_t count)
{
    size_t head = 1;
    while (head < count && rows[head - 1].key <= rows[head].key)
        head++;
    if (count <= INSERTION_LIMIT) {
        insertion_sort(rows, count);
    } else if (head < count / 2) {
        radix_sort(rows, count);
    } else if (head < count) {
        size_t left = count - head;
        struct keyed_row *tail =
            memcpy(memory_resize(NULL, left, sizeof *tail), rows + head, left * sizeof *tail);
        radix_sort(tail, left);
        for (size_t to = count; left;)
            rows[--to] = head && rows[head - 1].key > tail[left - 1].key ? rows[--head] : tail[--left];
        free(tail);
    }
}

void sort_items_by(void *items, size_t item_size, keyed_list *order)
{
    if (order->count > 1) {
        sort_keyed_rows(order->items, order->count);
        uint8_t *sorted = memory_resize(NULL, order->count, item_size);
        for (size_t i = 0; i < order->count; i++)
            memcpy(sorted + i * item_size, (uint8_t *)items + order->items[i].row * item_size, item_size);
        memcpy(items, sorted, order->count * item_size);
        free(sorted);
    }
    vector_free(order);
}
