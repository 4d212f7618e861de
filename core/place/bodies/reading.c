#include "core/place/bodies/reading.h"

#include "core/base/memory.h"

void body_reading_free(struct body_reading *reading)
{
    vector_free(&reading->bytes);
    vector_free(&reading->modes);
    vector_free(&reading->references);
    vector_free(&reading->operands);
}

static bool lead_alike(const struct body_reference *a, const struct body_reference *b)
{
    return a->offset == b->offset && a->type == b->type && a->referent.key == b->referent.key &&
           a->referent.offset == b->referent.offset;
}

/* A constant that seems to hold addresses may not. */
static bool is_certain(const struct body_reference *reference)
{
    return !reference->is_guess &&
           (reference->referent.kind != REFERENT_CONSTANT || reference->referent.bytes.data);
}

static void mark_field(bool *is_settled, uint64_t size, const struct body_reference *reference)
{
    for (uint64_t at = reference->offset; at < size && at < reference->offset + reference->size; at++)
        is_settled[at] = true;
}

enum likeness readings_compare(const struct body_reading *a, const struct body_reading *b)
{
    const uint32_t size = a->bytes.count;
    if (size != b->bytes.count)
        return LIKENESS_CHANGED;
    enum likeness likeness = LIKENESS_SAME;
    bool *is_settled =
        memory_zeroed(size + 1, sizeof *is_settled); /* so that only the bits around the address count */
    for (uint32_t i = 0, j = 0;
         likeness != LIKENESS_CHANGED && (i < a->references.count || j < b->references.count);) {
        const uint64_t in_a = i < a->references.count ? a->references.items[i].offset : UINT64_MAX;
        const uint64_t in_b = j < b->references.count ? b->references.items[j].offset : UINT64_MAX;
        const struct body_reference *first =
            in_a <= in_b ? &a->references.items[i++] : &b->references.items[j++];
        const struct body_reference *second = in_a == in_b ? &b->references.items[j++] : NULL;
        if (!second || !lead_alike(first, second))
            likeness =
                is_certain(first) && (!second || is_certain(second)) ? LIKENESS_CHANGED : LIKENESS_UNSURE;
        if (second && (lead_alike(first, second) || !first->is_guess))
            mark_field(is_settled, size, first);
    }
    for (uint32_t at = 0; at < size; at++)
        if (is_settled[at] ? a->bytes.items[at] != b->bytes.items[at]
                           : a->original.data[at] != b->original.data[at])
            likeness = LIKENESS_CHANGED;
    free(is_settled);
    return likeness;
}
