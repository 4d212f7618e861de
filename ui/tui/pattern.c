#include "ui/tui/pattern.h"

#include <limits.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>
#include <wctype.h>

static size_t start_of_last_character(const struct pattern *pattern)
{
    mbstate_t state = {0};
    size_t start = 0;
    for (size_t at = 0; at < pattern->length;) {
        start = at;
        const size_t length = mbrlen(pattern->text + at, pattern->length - at, &state);
        at += length && length <= MB_LEN_MAX ? length : 1;
    }
    return start;
}

static size_t start_of_last_word(const struct pattern *pattern)
{
    static const char separators[] = " .:/_(<,";
    size_t start = pattern->length;
    while (start && strchr(separators, pattern->text[start - 1]))
        start--;
    while (start && !strchr(separators, pattern->text[start - 1]))
        start--;
    return start;
}

static void append_character(struct pattern *pattern, keystroke key)
{
    if (key >= PRESS_UP || !iswprint(key) || pattern->length + MB_LEN_MAX >= PATTERN_CAPACITY)
        return;
    mbstate_t state = {0};
    const size_t length = wcrtomb(pattern->text + pattern->length, (wchar_t)key, &state);
    if (length <= MB_LEN_MAX)
        pattern->length += length;
}

bool pattern_edit(struct pattern *pattern, keystroke key)
{
    const size_t old_length = pattern->length;
    if (key == PRESS_BACKSPACE)
        pattern->length = start_of_last_character(pattern);
    else if (key == CONTROL('W'))
        pattern->length = start_of_last_word(pattern);
    else if (key == CONTROL('U'))
        pattern->length = 0;
    else
        append_character(pattern, key);
    pattern->text[pattern->length] = '\0';
    pattern->exact_case = strpbrk(pattern->text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != NULL;
    return pattern->length != old_length;
}

/* strcasestr() goes a byte at a time, and a filter reads tens of megabytes of names for each key. */
static const char *find_in_any_case(const struct pattern *pattern, const char *text)
{
    const int case_bit = 'a' - 'A';
    const char first = pattern->text[0];
    const char starts[] = {first, (char)(first >= 'a' && first <= 'z' ? first - 'a' + 'A' : 0), 0};
    for (text = strpbrk(text, starts); text; text = strpbrk(text + 1, starts))
        if ((pattern->length == 1 || ((text[1] ^ pattern->text[1]) & ~case_bit) == 0) &&
            strncasecmp(text, pattern->text, pattern->length) == 0)
            return text;
    return NULL;
}

const char *pattern_find(const struct pattern *pattern, const char *text)
{
    if (!pattern->length)
        return NULL;
    return pattern->exact_case ? strstr(text, pattern->text) : find_in_any_case(pattern, text);
}
