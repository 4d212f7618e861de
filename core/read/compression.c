#include "core/read/compression.h"

#define ZLIB_CONST
#include <limits.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "core/base/memory.h"

enum {
    TRUSTED_RATIO = 64,
    TRUSTED_SIZE = 4096,
    LARGEST_RATIO = 4096,
    SCRATCH_SIZE = 64 * 1024
};

/* Output wraps around when `room` is less than `size`. */
static bool inflate_into(struct bytes stream, uint8_t *to, uint64_t room, uint64_t size)
{
    z_stream state = {0};
    if (inflateInit(&state) != Z_OK)
        memory_exhausted();
    uint64_t taken = 0;
    uint64_t made = 0;
    int status = Z_OK;
    while (status == Z_OK && made <= size) {
        uint8_t excess = 0;
        const bool full = made == size;
        const uInt offered = (uInt)smaller_of(stream.size - taken, UINT_MAX);
        const uInt space = full ? 1 : (uInt)smaller_of(room - made % room, UINT_MAX);
        state.next_in = stream.data + taken;
        state.avail_in = offered;
        state.next_out = full ? &excess : to + made % room;
        state.avail_out = space;
        status = inflate(&state, Z_NO_FLUSH);
        taken += offered - state.avail_in;
        made += space - state.avail_out;
    }
    inflateEnd(&state);
    if (status == Z_MEM_ERROR)
        memory_exhausted();
    return status == Z_STREAM_END && made == size;
}

static bool zstd_failed(size_t result)
{
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        memory_exhausted();
    return ZSTD_isError(result);
}

static bool zstd_has_size(struct bytes stream, uint64_t size, void *scratch)
{
    ZSTD_DStream *state = ZSTD_createDStream();
    if (!state)
        memory_exhausted();
    ZSTD_inBuffer input = {stream.data, (size_t)stream.size, 0};
    uint64_t made = 0;
    size_t wanted = 1;
    while (made <= size && (wanted || input.pos < input.size)) {
        ZSTD_outBuffer output = {scratch, SCRATCH_SIZE, 0};
        const size_t before = input.pos;
        wanted = ZSTD_decompressStream(state, &output, &input);
        if (zstd_failed(wanted) || (!output.pos && input.pos == before))
            break;
        made += output.pos;
    }
    ZSTD_freeDStream(state);
    return !wanted && made == size;
}

bool decompress(enum compression compression, struct bytes stream, uint8_t *to, uint64_t size)
{
    if (!stream.data || compression == COMPRESSION_NONE)
        return false;
    if (compression == COMPRESSION_ZLIB)
        return inflate_into(stream, to, size, size);
    const size_t made = ZSTD_decompress(to, (size_t)size, stream.data, (size_t)stream.size);
    return !zstd_failed(made) && made == size;
}

bool decompress_unsized(struct bytes stream, byte_list *to)
{
    const uint8_t *magic = bytes_at(stream, 0, 4);
    const bool is_zstd = magic && load_unsigned(magic, 4, false) == ZSTD_MAGICNUMBER;
    const uint64_t limit = smaller_of(stream.size * LARGEST_RATIO, INT32_MAX);
    to->count = 0;
    for (uint64_t room = stream.size * 8; magic && room <= limit; room *= 2) {
        vector_reserve(to, room);
        uLongf inflated = (uLongf)room;
        const int status = is_zstd ? Z_OK : uncompress(to->items, &inflated, stream.data, (uLong)stream.size);
        const size_t made =
            is_zstd ? ZSTD_decompress(to->items, (size_t)room, stream.data, (size_t)stream.size) : inflated;
        if (status == Z_MEM_ERROR)
            memory_exhausted();
        if (status == Z_BUF_ERROR || ZSTD_getErrorCode(made) == ZSTD_error_dstSize_tooSmall)
            continue;
        const bool is_sound = status == Z_OK && !zstd_failed(made);
        to->count = is_sound ? (uint32_t)made : 0;
        return is_sound;
    }
    return false;
}

bool compressed_size_is_plausible(enum compression compression, struct bytes stream, uint64_t size)
{
    if (size <= TRUSTED_SIZE || size / TRUSTED_RATIO <= stream.size)
        return true;
    uint8_t *scratch = memory_resize(NULL, SCRATCH_SIZE, 1);
    const bool true_size = compression == COMPRESSION_ZLIB ? inflate_into(stream, scratch, SCRATCH_SIZE, size)
                                                           : zstd_has_size(stream, size, scratch);
    free(scratch);
    return true_size;
}
