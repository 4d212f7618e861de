/* Buffered writing to a file descriptor. After a failed write the rest is dropped and the failure is kept,
 * so one check at the end will do. */
#ifndef SECMAP_UI_STREAM_H
#define SECMAP_UI_STREAM_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum {
    STREAM_BUFFER_SIZE = 64 * 1024
};

struct stream {
    int descriptor;
    int failure; /* the errno of the first failed write, or 0 */
    size_t used, flushed;
    char buffer[STREAM_BUFFER_SIZE];
};

/* False if this or any earlier write failed. */
bool stream_flush(struct stream *stream);
void stream_write_long(struct stream *stream, const char *bytes, size_t size);
void stream_repeat(struct stream *stream, char byte, size_t count);

static inline void stream_write(struct stream *stream, const void *bytes, size_t size)
{
    if (size > STREAM_BUFFER_SIZE - stream->used) {
        stream_write_long(stream, bytes, size);
        return;
    }
    memcpy(stream->buffer + stream->used, bytes, size);
    stream->used += size;
}

/* All that it was given. */
static inline size_t stream_size(const struct stream *stream)
{
    return stream->flushed + stream->used;
}

static inline void stream_byte(struct stream *stream, char byte)
{
    stream_write(stream, &byte, 1);
}

static inline void stream_text(struct stream *stream, const char *text)
{
    stream_write(stream, text, strlen(text));
}

#endif
