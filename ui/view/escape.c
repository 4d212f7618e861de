#include "ui/view/escape.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "ui/unicode.h"

enum {
    LONGEST_ESCAPE = 4 /* for each byte escaped */
};

static size_t write_escape(char *to, uint32_t character)
{
    const char *named = character == '\n'   ? "\\n"
                        : character == '\t' ? "\\t"
                        : character == '\r' ? "\\r"
                                            : NULL;
    if (named)
        return (size_t)sprintf(to, "%s", named);
    return (size_t)sprintf(to, character < 0x80 ? "\\x%02x" : "\\u%04x", character);
}

static const char *escape_bytes(struct arena *arena, const void *bytes, size_t size)
{
    const uint8_t *from = bytes;
    char *escaped = arena_allocate(arena, size + 1, LONGEST_ESCAPE);
    char *to = escaped;
    for (size_t at = 0; at < size;) {
        uint32_t character = 0;
        const unsigned length = utf8_decode(from + at, size - at, &character);
        if (!length)
            to += sprintf(to, "\\x%02x", from[at]);
        else if (character_is_control(character))
            to += write_escape(to, character);
        else
            to = mempcpy(to, from + at, length);
        at += length ? length : 1;
    }
    return escaped;
}

const char *escape_text(struct arena *arena, const char *text)
{
    const uint8_t *at = (const uint8_t *)text;
    while (*at >= ' ' && *at < 0x7f)
        at++;
    return *at ? escape_bytes(arena, text, strlen(text)) : text;
}

/* Steps over one character, and gives its columns. */
static size_t step(const char **text, const char *end)
{
    uint32_t character = 0;
    const unsigned length = utf8_decode((const uint8_t *)*text, (size_t)(end - *text), &character);
    *text += length ? length : 1;
    const int width = length > 1 ? wcwidth((wchar_t)character) : 1;
    return width < 0 ? 1 : (size_t)width;
}

size_t text_width(const char *escaped)
{
    const char *end = escaped + strlen(escaped);
    size_t width = 0;
    while (escaped < end)
        width += step(&escaped, end);
    return width;
}

const char *text_shorten(struct arena *arena, const char *text, size_t width)
{
    static const char gap[] = "...";
    const char *escaped = escape_text(arena, text);
    size_t left = text_width(escaped);
    if (left <= width)
        return escaped;
    const char *end = escaped + strlen(escaped);
    const size_t kept = width > strlen(gap) ? width - strlen(gap) : 0;
    const char *head_end = escaped;
    size_t head_width = 0;
    while (head_width < kept / 2)
        head_width += step(&head_end, end);
    const char *tail = head_end;
    for (left -= head_width; left && head_width + left > kept;)
        left -= step(&tail, end);
    return arena_format(arena, "%.*s%s%s", (int)(head_end - escaped), escaped, gap, tail);
}
