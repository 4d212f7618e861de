#include "ui/tui/wording.h"

#include <langinfo.h>
#include <stdio.h>
#include <wchar.h>

#include "core/base/text.h"
#include "ui/text/escape.h"
#include "ui/text/numbers.h"
#include "ui/unicode.h"

enum {
    LONGEST_ESCAPE = 3 /* for each byte: \u00e9 stands for two */
};

const char *printable(struct arena *arena, const char *raw)
{
    const char *text = escape_text(arena, raw);
    if (text == raw)
        return text;
    const bool unicode = text_equals(nl_langinfo(CODESET), "UTF-8");
    const char *end = text + strlen(text);
    char *shown = arena_allocate(arena, (size_t)(end - text) + 1, LONGEST_ESCAPE);
    for (char *to = shown; text < end;) {
        uint32_t character = 0;
        const unsigned length = utf8_decode((const uint8_t *)text, (size_t)(end - text), &character);
        if (length == 1 || (unicode && wcwidth((wchar_t)character) >= 0))
            to = mempcpy(to, text, length);
        else
            to += sprintf(to, character > 0xffff ? "\\U%08x" : "\\u%04x", character);
        text += length;
    }
    return shown;
}

const char *size_words(struct arena *arena, uint64_t bytes, bool exact)
{
    return arena_copy_string(arena, format_size(bytes, exact).text);
}

const char *change_words(struct arena *arena, int64_t bytes, bool exact)
{
    return arena_copy_string(arena, format_size_change(bytes, exact).text);
}

const char *bytes_words(struct arena *arena, uint64_t bytes, bool exact)
{
    return exact ? counted_noun(arena, bytes, "byte") : size_words(arena, bytes, false);
}

const char *count_words(struct arena *arena, uint64_t count)
{
    return arena_copy_string(arena, format_count(count).text);
}

const char *counted_noun(struct arena *arena, uint64_t count, const char *noun)
{
    return arena_format(arena, "%s %s%s", format_count(count).text, noun, plural(count));
}
