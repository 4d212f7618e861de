/* C++ names share long beginnings, which a comparison sort would read again at every step. This sorts by
 * eight bytes as one number, then sorts each run of equal rows by the next eight. */
#include "ui/tui/text_order.h"

enum {
    KEY_BYTES = sizeof(uint64_t)
};

struct run {
    uint32_t first, count;
    size_t depth; /* bytes that all its texts share */
};

static uint64_t key_of(const char *text)
{
    uint64_t key = 0;
    for (unsigned i = 0; i < KEY_BYTES && text[i]; i++)
        key |= (uint64_t)(uint8_t)text[i] << 8 * (KEY_BYTES - 1 - i);
    return key;
}

void sort_rows_by_text(struct keyed_row *rows, uint32_t count, const char *const *texts, bool descending)
{
    const uint64_t flip = descending ? UINT64_MAX : 0;
    VECTOR(struct run) pending = {0};
    vector_push(&pending, (struct run){0, count, 0});
    while (pending.count) {
        const struct run run = pending.items[--pending.count];
        const uint32_t end = run.first + run.count;
        for (uint32_t i = run.first; i < end; i++)
            rows[i].key = key_of(texts[rows[i].row] + run.depth) ^ flip;
        if (run.count > 1)
            sort_keyed_rows(rows + run.first, run.count);

        for (uint32_t first = run.first, next = first; first < end; first = next) {
            while (next < end && rows[next].key == rows[first].key)
                next++;
            const bool texts_go_on = (uint8_t)(rows[first].key ^ flip) != 0;
            if (next - first > 1 && texts_go_on)
                vector_push(&pending, (struct run){first, next - first, run.depth + KEY_BYTES});
        }
    }
    vector_free(&pending);
}
