#include "core/read/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/bytes.h"
#include "core/base/memory.h"
#include "core/read/limits.h"

enum {
    CHUNK_SIZE = 64 * 1024,
    REPLACEMENT_CHARACTER = 0xfffd
};

enum encoding {
    ENCODING_UTF8,
    ENCODING_UTF16_LITTLE,
    ENCODING_UTF16_BIG
};

/* Without a byte order mark, two ASCII characters still show the order. */
static enum encoding find_encoding(const struct lines *lines)
{
    const uint8_t *at = (const uint8_t *)lines->text;
    if (lines->size < 2)
        return ENCODING_UTF8;
    const bool two_units = lines->size >= 4;
    if ((at[0] == 0xff && at[1] == 0xfe) || (two_units && at[0] && !at[1] && at[2] && !at[3]))
        return ENCODING_UTF16_LITTLE;
    if ((at[0] == 0xfe && at[1] == 0xff) || (two_units && !at[0] && at[1] && !at[2] && at[3]))
        return ENCODING_UTF16_BIG;
    return ENCODING_UTF8;
}

static bool refuse_binary(const struct lines *lines, const char *what, struct error *error)
{
    return error_set(error, "%s: holds binary data, so it is not %s", lines->path, what);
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
        if (find_encoding(lines) == ENCODING_UTF8 && memchr(chunk, 0, (size_t)got))
            return refuse_binary(lines, what, error);
        if ((uint64_t)lines->size >> 30 >= MAX_TEXT_GIB)
            return refuse_size(lines, what, error);
    }
}

static size_t encode_utf8(char *to, uint32_t code)
{
    static const uint8_t first_bits[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const size_t length = 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = length - 1; i; i--, code >>= 6)
        to[i] = (char)(0x80 | (code & 0x3f));
    to[0] = (char)(first_bits[length] | code);
    return length;
}

static void convert_utf16(struct lines *lines, bool big_endian)
{
    struct cursor units = {.bytes = {(const uint8_t *)lines->text, lines->size}, .big_endian = big_endian};
    char *text = memory_zeroed(lines->size / 2 + 2, 3);
    size_t size = 0;
    while (!units.failed && units.at < lines->size) {
        uint32_t code = (uint32_t)cursor_unsigned(&units, 2);
        if ((code & 0xfc00) == 0xd800) {
            const uint32_t low = (uint32_t)cursor_unsigned(&units, 2);
            code = (low & 0xfc00) == 0xdc00 ? 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff))
                                            : REPLACEMENT_CHARACTER;
        }
        size += encode_utf8(text + size, code);
    }
    free(lines->text);
    lines->text = text;
    lines->size = size;
}

static bool decode(struct lines *lines, const char *what, struct error *error)
{
    const enum encoding encoding = find_encoding(lines);
    if (encoding != ENCODING_UTF8) {
        convert_utf16(lines, encoding == ENCODING_UTF16_BIG);
        if (strlen(lines->text) != lines->size)
            return refuse_binary(lines, what, error);
    }
    if (strncmp(lines->text, "\xef\xbb\xbf", 3) == 0)
        lines->at = 3;
    return true;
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
    return done && decode(lines, what, error);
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
