#include "core/read/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "core/read/file_kind.h"
#include "core/read/limits.h"

enum {
    CHUNK_SIZE = 64 * 1024
};

static const struct byte_order_mark *mark_of(const struct lines *lines)
{
    return file_byte_order_mark((struct bytes){(const uint8_t *)lines->text, lines->size});
}

static bool refuse_binary(const struct lines *lines, const char *what, struct error *error)
{
    return error_set(error, "%s: holds " BINARY_OR_UNMARKED ", so it is not %s; save text as UTF-8",
                     lines->path, what);
}

static bool refuse_size(const struct lines *lines, const char *what, struct error *error)
{
    return error_set(error, "%s: is over %d GiB, the limit for %s", lines->path, MAX_TEXT_GIB, what);
}

static bool read_all(struct lines *lines, int descriptor, const char *what, struct error *error)
{
    for (size_t capacity = 0;;) {
        if (capacity - lines->size <= CHUNK_SIZE) {
            capacity += capacity / 2 + 2 * CHUNK_SIZE;
            lines->text = memory_resize(lines->text, capacity, 1);
        }
        char *chunk = lines->text + lines->size;
        const ssize_t got = read(descriptor, chunk, CHUNK_SIZE);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return error_set(error, "%s: cannot read %s: %s", lines->path, what, strerror(errno));
        chunk[got] = '\0';
        if (!got)
            return true;
        lines->size += (size_t)got;
        if (!mark_of(lines) && memchr(chunk, 0, (size_t)got))
            return refuse_binary(lines, what, error);
        if ((uint64_t)lines->size >> 30 >= MAX_TEXT_GIB)
            return refuse_size(lines, what, error);
    }
}

static bool decode(struct lines *lines, const struct byte_order_mark *mark, const char *what,
                   struct error *error)
{
    iconv_t converter = iconv_open("UTF-8", mark->encoding);
    if ((intptr_t)converter == -1)
        return error_set(error, "%s: iconv cannot read %s here; save it as UTF-8", lines->path,
                         mark->encoding);
    char *encoded = lines->text;
    char *from = encoded + mark->size;
    size_t left = lines->size - mark->size;
    size_t room = left + left / 2; /* two bytes become three at most */
    char *to = lines->text = memory_zeroed(room + 1, 1);
    (void)iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    free(encoded);
    const size_t stopped_at = lines->size - left;
    lines->size = (size_t)(to - lines->text);
    if (left)
        return error_set(error,
                         "%s: its byte order mark declares %s, but byte %zu is not that; save it as UTF-8",
                         lines->path, mark->encoding, stopped_at);
    return strlen(lines->text) == lines->size || refuse_binary(lines, what, error);
}

bool lines_open(struct lines *lines, const char *path, const char *what, struct error *error)
{
    *lines = (struct lines){.path = path};
    /* A FIFO that nobody writes to would block an ordinary open for ever. */
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return error_set(error, "%s: cannot open %s: %s", path, what, strerror(errno));
    (void)fcntl(descriptor, F_SETFL, 0);
    struct stat status = {0};
    (void)fstat(descriptor, &status);
    bool done = status.st_size >> 30 < MAX_TEXT_GIB ? read_all(lines, descriptor, what, error)
                                                    : refuse_size(lines, what, error);
    close(descriptor);
    if (done && !lines->size && S_ISFIFO(status.st_mode))
        done = error_set(error, "%s: is a FIFO that gave nothing, not %s", path, what);
    const struct byte_order_mark *mark = mark_of(lines);
    return done && (!mark || decode(lines, mark, what, error));
}

bool lines_from_bytes(struct lines *lines, const char *path, struct bytes bytes, const char *what,
                      struct error *error)
{
    *lines = (struct lines){.path = path};
    if (bytes.size >> 30 >= MAX_TEXT_GIB)
        return refuse_size(lines, what, error);
    lines->size = (size_t)bytes.size;
    lines->text = memcpy(memory_zeroed(lines->size + 1, 1), bytes.data, lines->size);
    const struct byte_order_mark *mark = mark_of(lines);
    if (mark)
        return decode(lines, mark, what, error);
    return strlen(lines->text) == lines->size || refuse_binary(lines, what, error);
}

char *lines_next(struct lines *lines)
{
    if (lines->at >= lines->size)
        return NULL;
    char *line = lines->text + lines->at;
    char *end = line + strcspn(line, "\r\n");
    lines->at = (size_t)(end - lines->text) + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
    lines->number++;
    *end = '\0';
    return line;
}

void lines_close(struct lines *lines)
{
    free(lines->text);
    *lines = (struct lines){0};
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

char *line_trim(char *line)
{
    while (is_blank(*line))
        line++;
    for (size_t length = strlen(line); length && is_blank(line[length - 1]);)
        line[--length] = '\0';
    return line;
}

static bool is_escape(const char *at, char quote)
{
    return at[0] == '\\' && at[1] && quote != '\'' && strchr(quote ? "\"\\" : " \t\"'#\\", at[1]);
}

char *line_next_word(char **rest, bool *unclosed)
{
    char *from = *rest;
    while (is_blank(*from))
        from++;
    if (!*from || *from == '#')
        return NULL;
    char *word = from;
    char *to = from;
    char quote = 0;
    for (; *from && (quote || !is_blank(*from)); from++) {
        if (is_escape(from, quote))
            *to++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && (*from == '"' || *from == '\''))
            quote = *from;
        else
            *to++ = *from;
    }
    *rest = *from ? from + 1 : from;
    *to = '\0';
    if (quote)
        *unclosed = true;
    return quote ? NULL : word;
}
