#include "core/place/pools/split.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    BLOCK = 64,
    PREFETCH_DISTANCE = 4096 /* the processor's own prefetcher stops at the end of a page */
};

/* 0 if it does not end. */
static uint64_t whole_piece_size(struct bytes bytes, uint32_t entsize, bool is_strings)
{
    if (!is_strings || !bytes.size)
        return bytes.size >= entsize ? entsize : 0;
    if (entsize == 1) {
        const uint8_t *end = memchr(bytes.data, 0, (size_t)bytes.size);
        return end ? (uint64_t)(end - bytes.data) + 1 : 0;
    }
    for (uint64_t at = 0; bytes.size - at >= entsize; at += entsize)
        if (is_all_zero(bytes.data + at, entsize))
            return at + entsize;
    return 0;
}

uint64_t first_piece_size(struct bytes bytes, uint32_t entsize, bool is_strings)
{
    const uint64_t size = whole_piece_size(bytes, entsize, is_strings);
    return size ? size : bytes.size;
}

struct bytes piece_around(const struct input_section *section, uint64_t offset, struct bytes last)
{
    const struct bytes bytes = section_bytes(section);
    const uint32_t entsize = section->entsize;
    const bool is_strings = section->flags & FLAG_STRINGS;
    uint64_t start = offset - offset % entsize;
    if (!bytes_at(bytes, start, entsize))
        return (struct bytes){0};
    if ((uintptr_t)(bytes.data + start) - (uintptr_t)last.data < last.size)
        return last;
    while (is_strings && start && !is_all_zero(bytes.data + start - entsize, entsize))
        start -= entsize;
    return bytes_slice(bytes, start,
                       first_piece_size(bytes_slice(bytes, start, bytes.size - start), entsize, is_strings));
}

#ifdef __SSE2__
static uint64_t zero_bits(const uint8_t *block)
{
    uint64_t bits = 0;
    for (unsigned at = 0; at < BLOCK; at += sizeof(__m128i)) {
        const __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)(block + at));
        bits |= (uint64_t)(unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128())) << at;
    }
    return bits;
}

/* Strings are short, so one mask for 64 bytes beats a call of memchr for each. */
static uint32_t split_blocks(struct splitter *splitter, uint64_t *ends, uint32_t capacity)
{
    uint32_t count = 0;
    for (uint64_t at = splitter->at; count < capacity && splitter->bytes.size - at >= BLOCK; at += BLOCK) {
        __builtin_prefetch(splitter->bytes.data + smaller_of(at + PREFETCH_DISTANCE, splitter->bytes.size), 0,
                           2);
        for (uint64_t bits = zero_bits(splitter->bytes.data + at); bits && count < capacity; bits &= bits - 1)
            ends[count++] = at + (unsigned)__builtin_ctzll(bits) + 1;
    }
    if (count)
        splitter->at = ends[count - 1];
    return count;
}
#endif

uint32_t splitter_next(struct splitter *splitter, uint64_t *ends, uint32_t capacity)
{
    uint32_t count = 0;
#ifdef __SSE2__
    if (splitter->is_strings && splitter->entsize == 1)
        count = split_blocks(splitter, ends, capacity);
#endif
    while (count < capacity) {
        const struct bytes rest =
            bytes_slice(splitter->bytes, splitter->at, splitter->bytes.size - splitter->at);
        const uint64_t size = whole_piece_size(rest, splitter->entsize, splitter->is_strings);
        if (!size)
            break;
        ends[count++] = splitter->at += size;
    }
    return count;
}

uint32_t splitter_next_keys(struct splitter *splitter, struct text_key *keys)
{
    uint64_t ends[PIECES_AT_ONCE];
    uint64_t start = splitter->at;
    const uint32_t count = splitter_next(splitter, ends, PIECES_AT_ONCE);
    for (uint32_t i = 0; i < count; start = ends[i++])
        keys[i] = text_key(0, splitter->bytes.data + start, (size_t)(ends[i] - start));
    return count;
}
