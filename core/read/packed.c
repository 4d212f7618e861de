#include "core/read/packed.h"

#define ZLIB_CONST
#include <inttypes.h>
#include <limits.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include "core/base/memory.h"
#include "core/read/limits.h"

enum {
    GZIP_WINDOW = MAX_WBITS + 16, /* so zlib is told to expect gzip's header */
    LARGEST_WINDOW_LOG2 = 28,
    FIRST_RATIO = 8
};

enum progress {
    PROGRESS_MORE,
    PROGRESS_DONE,
    PROGRESS_DAMAGE
};

struct stream {
    struct bytes input; /* what is left */
    uint8_t *output;
    size_t made, room;
    union {
        z_stream gzip;
        lzma_stream xz;
        ZSTD_DStream *zstd;
    };
};

static void advance(struct stream *stream, size_t taken, size_t made)
{
    stream->input = bytes_slice(stream->input, taken, stream->input.size - taken);
    stream->made += made;
}

static bool gzip_open(struct stream *stream)
{
    return inflateInit2(&stream->gzip, GZIP_WINDOW) == Z_OK;
}

/* Each format lets streams follow one another, and gzip takes zeros after the last as padding. */
static enum progress gzip_step(struct stream *stream)
{
    z_stream *state = &stream->gzip;
    const uInt offered = state->avail_in = (uInt)smaller_of(stream->input.size, UINT_MAX);
    const uInt space = state->avail_out = (uInt)smaller_of(stream->room - stream->made, UINT_MAX);
    state->next_in = stream->input.data;
    state->next_out = stream->output + stream->made;
    const int status = inflate(state, Z_NO_FLUSH);
    advance(stream, offered - state->avail_in, space - state->avail_out);
    if (status == Z_STREAM_END && is_all_zero(stream->input.data, stream->input.size))
        return PROGRESS_DONE;
    return status == Z_OK || (status == Z_STREAM_END && inflateReset(state) == Z_OK) ? PROGRESS_MORE
                                                                                     : PROGRESS_DAMAGE;
}

static void gzip_close(struct stream *stream)
{
    inflateEnd(&stream->gzip);
}

static bool xz_open(struct stream *stream)
{
    stream->xz = (lzma_stream)LZMA_STREAM_INIT;
    return lzma_stream_decoder(&stream->xz, UINT64_C(2) << LARGEST_WINDOW_LOG2, LZMA_CONCATENATED) == LZMA_OK;
}

static enum progress xz_step(struct stream *stream)
{
    lzma_stream *state = &stream->xz;
    const size_t offered = state->avail_in = (size_t)stream->input.size;
    const size_t space = state->avail_out = stream->room - stream->made;
    state->next_in = stream->input.data;
    state->next_out = stream->output + stream->made;
    const lzma_ret status = lzma_code(state, LZMA_FINISH);
    advance(stream, offered - state->avail_in, space - state->avail_out);
    return status == LZMA_STREAM_END ? PROGRESS_DONE : status == LZMA_OK ? PROGRESS_MORE : PROGRESS_DAMAGE;
}

static void xz_close(struct stream *stream)
{
    lzma_end(&stream->xz);
}

static bool zstd_open(struct stream *stream)
{
    stream->zstd = ZSTD_createDStream();
    return stream->zstd &&
           !ZSTD_isError(ZSTD_DCtx_setParameter(stream->zstd, ZSTD_d_windowLogMax, LARGEST_WINDOW_LOG2));
}

static enum progress zstd_step(struct stream *stream)
{
    ZSTD_inBuffer input = {stream->input.data, (size_t)stream->input.size, 0};
    ZSTD_outBuffer output = {stream->output + stream->made, stream->room - stream->made, 0};
    const size_t wanted = ZSTD_decompressStream(stream->zstd, &output, &input);
    advance(stream, input.pos, output.pos);
    if (ZSTD_isError(wanted) || (wanted && !input.pos && !output.pos))
        return PROGRESS_DAMAGE;
    return wanted || stream->input.size ? PROGRESS_MORE : PROGRESS_DONE;
}

static void zstd_close(struct stream *stream)
{
    ZSTD_freeDStream(stream->zstd);
}

static const struct packer {
    const char *name, *magic;
    bool (*open)(struct stream *stream);
    enum progress (*step)(struct stream *stream); /* needs room for a byte */
    void (*close)(struct stream *stream);
} packers[] = {{"gzip", "\x1f\x8b\x08", gzip_open, gzip_step, gzip_close},
               {"xz", "\3757zXZ", xz_open, xz_step, xz_close},
               {"zstd", "\x28\xb5\x2f\xfd", zstd_open, zstd_step, zstd_close}};

static const struct packer *packer_of(struct bytes file)
{
    for (const struct packer *packer = packers; packer < packers + COUNT_OF(packers); packer++)
        if (bytes_at(file, 0, strlen(packer->magic)) &&
            memcmp(file.data, packer->magic, strlen(packer->magic)) == 0)
            return packer;
    return NULL;
}

bool file_is_packed(struct bytes file)
{
    return packer_of(file);
}

/* Stops after `most` bytes. The stream's output is to be freed. */
static enum progress unpack(const struct packer *packer, struct stream *stream, uint64_t most)
{
    if (!packer->open(stream))
        memory_exhausted();
    const uint64_t first_room = stream->input.size * FIRST_RATIO;
    enum progress progress = PROGRESS_MORE;
    while (progress == PROGRESS_MORE && stream->made < most) {
        if (stream->made == stream->room) {
            stream->room = (size_t)smaller_of(larger_of(first_room, 2 * (uint64_t)stream->room),
                                              smaller_of(most, SIZE_MAX));
            stream->output = memory_resize(stream->output, stream->room, 1);
        }
        progress = packer->step(stream);
    }
    packer->close(stream);
    return progress;
}

bool file_unpack(struct link *link, const char *path, struct bytes *file, struct error *error)
{
    const struct packer *packer = packer_of(*file);
    if (!packer)
        return true;
    const uint64_t limit =
        smaller_of(((uint64_t)MAX_UNPACKED_SLACK_MIB << 20) + file->size * MAX_UNPACKED_RATIO,
                   (uint64_t)MAX_DECOMPRESSED_GIB << 30);
    struct stream stream = {.input = *file};
    const bool is_done = unpack(packer, &stream, limit + 1) == PROGRESS_DONE && stream.made <= limit;
    if (is_done)
        *file = (struct bytes){(const uint8_t *)arena_copy(&link->arena, stream.output, stream.made),
                               stream.made};
    free(stream.output);
    if (stream.made > limit)
        return error_set(error,
                         "%s: unpacks to more than the limit of %" PRIu64
                         " MiB for a file of its size; unpack it with %s -d first",
                         path, limit >> 20, packer->name);
    return is_done || error_set(error,
                                "%s: is compressed with %s, and is truncated or damaged, or needs a window "
                                "of over %d MiB; copy it again",
                                path, packer->name, 1 << (LARGEST_WINDOW_LOG2 - 20));
}

size_t file_unpack_head(struct bytes file, uint8_t *to, size_t size)
{
    const struct packer *packer = packer_of(file);
    struct stream stream = {.input = file};
    if (packer)
        unpack(packer, &stream, size);
    if (stream.made)
        memcpy(to, stream.output, stream.made);
    free(stream.output);
    return stream.made;
}
