/* Numbers are stored as planes: the lowest byte of each, then the next byte of each. High bytes rarely
 * differ, so they compress to nearly nothing, and the size of a block is known before it is expanded. */
#include "core/read/snapshot/blocks.h"

#include "core/base/memory.h"

enum {
    HURRIED_TRIAL_ROWS = 2048
};

struct effort {
    int level, strategy, shortest_match, search_log, long_enough; /* 0 leaves it to the level */
};

static const struct effort trial = {.level = 1};
static const struct effort usual = {.level = 9};
/* A program's tables repeat in short pieces. This gains a tenth, at a tenth of the cost of zstd's top levels.
 */
static const struct effort for_tables = {
    .level = 5, .strategy = ZSTD_btopt, .shortest_match = 3, .search_log = 2, .long_enough = 16};

static ZSTD_CCtx *prepared(struct packer *packer, const struct effort *effort, uint64_t size)
{
    ZSTD_CCtx *context = packer->context = packer->context ? packer->context : ZSTD_createCCtx();
    if (!context)
        memory_exhausted();
    effort = packer->hurries ? &trial : effort;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, effort->level);
    ZSTD_CCtx_setParameter(context, ZSTD_c_strategy, effort->strategy);
    ZSTD_CCtx_setParameter(context, ZSTD_c_minMatch, effort->shortest_match);
    ZSTD_CCtx_setParameter(context, ZSTD_c_searchLog, effort->search_log);
    ZSTD_CCtx_setParameter(context, ZSTD_c_targetLength, effort->long_enough);
    ZSTD_CCtx_setPledgedSrcSize(context, size);
    return context;
}

/* Each of the equal `parts` gets entropy tables of its own. */
static struct block compress(struct packer *packer, struct bytes bytes, unsigned parts,
                             const struct effort *effort)
{
    ZSTD_CCtx *context = prepared(packer, effort, bytes.size);
    const size_t part_size = (size_t)bytes.size / parts;
    const size_t room = parts * ZSTD_compressBound(part_size);
    uint8_t *frame = memory_resize(NULL, room, 1);
    ZSTD_outBuffer output = {frame, room, 0};
    for (unsigned part = 0; part < parts; part++) {
        ZSTD_inBuffer input = {bytes.data + part * part_size, part_size, 0};
        if (ZSTD_compressStream2(context, &output, &input, part + 1 < parts ? ZSTD_e_flush : ZSTD_e_end))
            memory_exhausted();
    }
    size_t size = output.pos;
    if (size >= bytes.size) {
        size = (size_t)bytes.size;
        memcpy(frame, bytes.data, size);
    }
    return (struct block){.stored = {memory_resize(frame, size, 1), size}};
}

struct block block_of_bytes(struct packer *packer, struct bytes bytes, bool is_text)
{
    return compress(packer, bytes, 1, is_text ? &usual : &for_tables);
}

static struct block pack(struct packer *packer, const uint64_t *numbers, uint32_t count,
                         const struct effort *effort)
{
    uint64_t bits = 0;
    for (uint32_t at = 0; at < count; at++)
        bits |= numbers[at];
    if (!bits)
        return (struct block){.packing = 0};
    unsigned width = 1;
    while (bits >>= 8)
        width++;
    uint8_t *planes = memory_resize(NULL, count, width);
    for (unsigned plane = 0; plane < width; plane++)
        for (uint32_t at = 0; at < count; at++)
            planes[plane * count + at] = (uint8_t)(numbers[at] >> 8 * plane);
    struct block block = compress(packer, (struct bytes){planes, (uint64_t)count * width}, width, effort);
    block.packing = (uint8_t)width;
    free(planes);
    return block;
}

/* 0 stands for "none" in most columns, so it stays 0, and the next step starts from the number before it.
 * False for the one step that has no code. */
static bool find_steps(const uint64_t *numbers, uint32_t count, uint64_t *steps)
{
    uint64_t last = 0;
    for (uint32_t at = 0; at < count; at++) {
        if (!numbers[at])
            continue;
        const uint64_t step = numbers[at] - last;
        steps[at] = (step << 1 ^ -(step >> 63)) + 1;
        last = numbers[at];
        if (!steps[at])
            return false;
    }
    return true;
}

static uint64_t trial_size(struct packer *packer, const uint64_t *numbers, uint32_t count)
{
    const struct block block = pack(packer, numbers, count, &trial);
    free((void *)block.stored.data);
    return block.stored.size;
}

struct block block_of_numbers(struct packer *packer, const uint64_t *numbers, uint32_t count)
{
    uint64_t *steps = memory_zeroed(count, sizeof *steps);
    const uint32_t tried = packer->hurries ? (uint32_t)smaller_of(count, HURRIED_TRIAL_ROWS) : count;
    const bool as_steps = find_steps(numbers, count, steps) &&
                          trial_size(packer, steps, tried) < trial_size(packer, numbers, tried);
    struct block block = pack(packer, as_steps ? steps : numbers, count, &usual);
    if (as_steps)
        block.packing |= AS_STEPS;
    free(steps);
    return block;
}

bool block_expand(ZSTD_DCtx **context, struct block block, uint8_t *bytes, size_t size)
{
    if (block.stored.size == size) {
        if (size)
            memcpy(bytes, block.stored.data, size);
        return true;
    }
    if (!*context)
        *context = ZSTD_createDCtx();
    if (!*context)
        memory_exhausted();
    return ZSTD_decompressDCtx(*context, bytes, size, block.stored.data, (size_t)block.stored.size) == size;
}

void unpacker_take(struct unpacker *unpacker, uint64_t numbers[restrict STRIDE], uint32_t count)
{
    const unsigned width = unpacker->packing & WIDTH_MASK;
    const uint8_t *restrict plane = unpacker->planes + unpacker->taken;
    unpacker->taken += count;
    if (!width) {
        memset(numbers, 0, count * sizeof *numbers);
        return;
    }
    for (uint32_t at = 0; at < STRIDE; at++)
        numbers[at] = plane[at];
    for (unsigned shift = 8; shift < 8 * width; shift += 8) {
        plane += unpacker->count;
        for (uint32_t at = 0; at < STRIDE; at++)
            numbers[at] |= (uint64_t)plane[at] << shift;
    }
    if (!(unpacker->packing & AS_STEPS))
        return;
    uint64_t last = unpacker->last;
    for (uint32_t at = 0; at < count; at++) {
        const uint64_t is_set = -(uint64_t)(numbers[at] != 0);
        const uint64_t code = numbers[at] - 1;
        last += (code >> 1 ^ -(code & 1)) & is_set;
        numbers[at] = last & is_set;
    }
    unpacker->last = last;
}
