#include "ui/view/escape.h"

#include <langinfo.h>
#include <stdio.h>

#include "core/base/text.h"
#include "ui/unicode.h"

enum {
    LONGEST_ESCAPE = 4, /* for each byte escaped */
    LONGEST_CHARACTER = 4
};

static int write_escape(char *to, uint32_t character)
{
    if (character == '\n' || character == '\t' || character == '\r')
        return sprintf(to, "\\%c", character == '\n' ? 'n' : character == '\t' ? 't' : 'r');
    return sprintf(to, character < 0x80 ? "\\x%02x" : character > 0xffff ? "\\U%08x" : "\\u%04x", character);
}

static bool locale_shows(uint32_t character)
{
    return character < 0x80 ||
           (text_equals(nl_langinfo(CODESET), "UTF-8") && wcwidth((wchar_t)character) >= 0);
}

static const char *escape(struct arena *arena, const char *text, bool for_locale)
{
    const uint8_t *from = (const uint8_t *)text;
    size_t plain = 0;
    while (from[plain] >= ' ' && from[plain] < 0x7f)
        plain++;
    if (!from[plain])
        return text;
    const size_t size = strlen(text);
    char *escaped = arena_allocate(arena, size + 1, LONGEST_ESCAPE);
    char *to = escaped;
    for (size_t at = 0; at < size;) {
        uint32_t character = 0;
        const unsigned length = utf8_decode(from + at, size - at, &character);
        if (!length)
            to += sprintf(to, "\\x%02x", from[at]);
        else if (character_is_control(character) || (for_locale && !locale_shows(character)))
            to += write_escape(to, character);
        else
            to = mempcpy(to, from + at, length);
        at += length ? length : 1;
    }
    return escaped;
}

const char *escape_text(struct arena *arena, const char *text)
{
    return escape(arena, text, false);
}

const char *printable(struct arena *arena, const char *text)
{
    return escape(arena, text, true);
}

struct character first_character(const char *text)
{
    if (text[0] >= ' ' && text[0] <= '~')
        return (struct character){(wchar_t)text[0], 1, 1};
    uint32_t code = 0;
    const size_t length = utf8_decode((const uint8_t *)text, strnlen(text, LONGEST_CHARACTER), &code);
    const int columns = length ? wcwidth((wchar_t)code) : -1;
    return columns < 0 ? (struct character){L'?', 1, length ? length : 1}
                       : (struct character){(wchar_t)code, columns, length};
}

int text_columns_within(const char *text, size_t length)
{
    int columns = 0;
    for (size_t at = 0; at < length && text[at];) {
        const struct character character = first_character(text + at);
        columns += character.columns;
        at += character.length;
    }
    return columns;
}

int text_columns(const char *text)
{
    return text_columns_within(text, SIZE_MAX);
}

size_t text_fitting(const char *text, int columns)
{
    size_t at = 0;
    while (text[at]) {
        const struct character character = first_character(text + at);
        columns -= character.columns;
        if (columns < 0)
            break;
        at += character.length;
    }
    return at;
}

const char *text_shorten(struct arena *arena, const char *text, size_t width)
{
    static const char gap[] = "...";
    const char *escaped = escape_text(arena, text);
    const int columns = text_columns(escaped);
    if ((size_t)columns <= width)
        return escaped;
    const int kept = width > strlen(gap) ? (int)(width - strlen(gap)) : 0;
    const size_t head = text_fitting(escaped, kept / 2);
    const char *tail = escaped + head;
    for (int left = columns; *tail && left > kept; tail += first_character(tail).length)
        left -= first_character(tail).columns;
    return arena_format(arena, "%.*s%s%s", (int)head, escaped, gap, tail);
}
