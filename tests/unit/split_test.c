#include "tests/unit/support.h"

#include <stdlib.h>

#include "core/base/vector.h"
#include "core/place/pools/split.h"

enum {
    ROUNDS = 4000,
    MAX_SIZE = 400
};

struct sample {
    struct splitter splitter;
    uint8_t *block; /* ends with the bytes, so that a sanitizer sees a read past them */
    uint64_t ends[MAX_SIZE];
    uint32_t count;
};

static uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(*seed >> 33) % limit;
}

static void split_naively(struct sample *sample)
{
    const struct splitter *splitter = &sample->splitter;
    for (uint64_t end = splitter->entsize; end <= splitter->bytes.size; end += splitter->entsize) {
        unsigned bits = 0;
        for (uint64_t at = end - splitter->entsize; at < end; at++)
            bits |= splitter->bytes.data[at];
        if (!splitter->is_strings || !bits)
            sample->ends[sample->count++] = end;
    }
}

/* Any length and misalignment, from nothing but zeros to strings that span several vectors. */
static struct sample make_sample(uint64_t *seed)
{
    static const uint32_t entsizes[] = {1, 1, 1, 1, 2, 3, 4, 8, 16};
    static const uint32_t zero_percentages[] = {0, 1, 5, 30, 80, 100};
    const uint32_t size = random_below(seed, MAX_SIZE);
    const uint32_t shift = 1 + random_below(seed, 16);
    const uint32_t zeros = zero_percentages[random_below(seed, COUNT_OF(zero_percentages))];
    struct sample sample = {.block = malloc(shift + size)};
    assert_non_null(sample.block);
    for (uint32_t at = 0; at < shift + size; at++)
        sample.block[at] = random_below(seed, 100) < zeros ? 0 : (uint8_t)(1 + random_below(seed, UINT8_MAX));
    sample.splitter.bytes = (struct bytes){sample.block + shift, size};
    sample.splitter.entsize = entsizes[random_below(seed, COUNT_OF(entsizes))];
    sample.splitter.is_strings = random_below(seed, 5) != 0;
    split_naively(&sample);
    return sample;
}

TEST(the_splitter_agrees_with_a_naive_one_at_any_capacity)
{
    uint64_t seed = 1;
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct sample sample = make_sample(&seed);
        uint64_t ends[2 * MAX_SIZE];
        uint32_t count = 0;
        for (uint32_t got = 1; got; count += got) {
            const uint32_t capacity = 1 + random_below(&seed, round % 2 ? 4 : MAX_SIZE);
            got = splitter_next(&sample.splitter, ends + count, capacity);
            assert_in_range(got, 0, capacity);
            assert_in_range(count + got, 0, sample.count);
        }
        assert_int_equal(count, sample.count);
        assert_memory_equal(ends, sample.ends, count * sizeof *ends);
        assert_int_equal(sample.splitter.at, count ? sample.ends[count - 1] : 0);
        free(sample.block);
    }
}

TEST(each_byte_leads_to_its_piece)
{
    uint64_t seed = 2;
    for (unsigned round = 0; round < ROUNDS / 10; round++) {
        const struct sample sample = make_sample(&seed);
        const struct splitter *given = &sample.splitter;
        assert_int_equal(first_piece_size(given->bytes, given->entsize, given->is_strings),
                         sample.count ? sample.ends[0] : given->bytes.size);
        struct bytes last = {0};
        uint32_t index = 0;
        for (uint64_t offset = 0; offset <= given->bytes.size; offset++) {
            index += index < sample.count && offset == sample.ends[index];
            const struct input_section section = {.data = given->bytes.data,
                                                  .size = given->bytes.size,
                                                  .entsize = given->entsize,
                                                  .flags = given->is_strings ? FLAG_STRINGS : 0};
            const struct bytes piece = piece_around(&section, offset, (struct bytes){0});
            const uint64_t start = index ? sample.ends[index - 1] : 0;
            const bool is_inside = offset - offset % given->entsize + given->entsize <= given->bytes.size;
            const uint64_t end = index < sample.count ? sample.ends[index] : given->bytes.size;
            assert_ptr_equal(piece.data, is_inside ? given->bytes.data + start : NULL);
            assert_int_equal(piece.size, is_inside ? end - start : 0);
            assert_ptr_equal(piece_around(&section, offset, last).data, piece.data);
            last = piece;
        }
        free(sample.block);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_splitter_agrees_with_a_naive_one_at_any_capacity),
        cmocka_unit_test(each_byte_leads_to_its_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
