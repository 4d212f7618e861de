#include "ui/stream.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

static void write_all(struct stream *stream, const char *bytes, size_t size)
{
    while (size && !stream->failure) {
        const ssize_t written = write(stream->descriptor, bytes, size);
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (written == 0) {
            stream->failure = EIO;
        } else if (errno == EAGAIN) { /* some CI runners hand out pipes that do not block */
            (void)poll(&(struct pollfd){.fd = stream->descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            stream->failure = errno;
        }
    }
}

bool stream_flush(struct stream *stream)
{
    write_all(stream, stream->buffer, stream->used);
    stream->flushed += stream->used;
    stream->used = 0;
    return !stream->failure;
}

void stream_write_long(struct stream *stream, const char *bytes, size_t size)
{
    while (size) {
        if (stream->used == STREAM_BUFFER_SIZE)
            stream_flush(stream);
        const size_t room = STREAM_BUFFER_SIZE - stream->used;
        const size_t part = size < room ? size : room;
        memcpy(stream->buffer + stream->used, bytes, part);
        stream->used += part;
        bytes += part;
        size -= part;
    }
}

void stream_repeat(struct stream *stream, char byte, size_t count)
{
    while (count--)
        stream_byte(stream, byte);
}
