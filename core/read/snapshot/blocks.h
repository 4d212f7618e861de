/* The framing of a snapshot, and how a block of numbers is packed. */
#ifndef SECMAP_READ_SNAPSHOT_BLOCKS_H
#define SECMAP_READ_SNAPSHOT_BLOCKS_H

#include <zstd.h>

#include "core/base/bytes.h"
#include "core/base/vector.h"

enum {
    /* It rises only when an older secmap would misread a snapshot. A new column or table is no reason. */
    SNAPSHOT_VERSION = 1,
    VERSION_OFFSET = 8,
    SIZE_OFFSET = 12,
    CHECKSUM_OFFSET = 20,
    HEADER_SIZE = 28,

    BLOCK_ROWS = 1 << 16,
    HEAP_BLOCK_BYTES = 1 << 22,
    STRIDE = 256, /* rows that stay in the cache while one column after another is written to them */

    /* What a file stands for may weigh this many times its size. A writer pads one that is too good. */
    MAX_EXPANSION = 128,
    ROW_WEIGHT = 64,

    WIDTH_MASK = 0x0f,
    AS_STEPS = 0x10
};

struct block {
    struct bytes stored; /* as it is if that is its full size, else one zstd frame */
    uint8_t packing;     /* of numbers: their width in bytes, perhaps with AS_STEPS */
};

typedef VECTOR(struct block) block_list;

static inline uint32_t blocks_for(uint64_t count, uint32_t per_block)
{
    return (uint32_t)((count + per_block - 1) / per_block);
}

/* How many of `count` rows or bytes the block of that index holds. */
static inline uint32_t block_share(uint64_t count, uint32_t per_block, uint32_t index)
{
    return (uint32_t)smaller_of(count - (uint64_t)index * per_block, per_block);
}

struct packer {
    ZSTD_CCtx *context; /* made on first use */
    bool hurries;       /* at the cost of a larger file */
};

/* Release the data of these two with free(). */
struct block block_of_bytes(struct packer *packer, struct bytes bytes, bool is_text);
struct block block_of_numbers(struct packer *packer, const uint64_t *numbers, uint32_t count);

/* False unless the block holds exactly `size` bytes. */
bool block_expand(ZSTD_DCtx **context, struct block block, uint8_t *bytes, size_t size);

/* Reads the numbers of an expanded block front to back. */
struct unpacker {
    uint8_t *planes; /* with STRIDE bytes to spare, so that the loops over them have one length */
    uint32_t count, taken;
    uint8_t packing;
    uint64_t last;
};

void unpacker_take(struct unpacker *unpacker, uint64_t numbers[restrict STRIDE], uint32_t count);

#endif
