#include "ui/view/numbers.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

PRINTF_LIKE(1, 2) static struct number_text number_text(const char *format, ...)
{
    struct number_text number;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(number.text, sizeof number.text, format, arguments);
    va_end(arguments);
    return number;
}

struct number_text format_size(uint64_t bytes, bool exact)
{
    static const char units[] = "KMGTPE";
    if (exact || bytes < 1024)
        return number_text("%" PRIu64 "%s", bytes, exact ? "" : " B");
    double amount = (double)bytes / 1024;
    unsigned unit = 0;
    for (; amount >= 1023.5; unit++)
        amount /= 1024;
    const int decimals = amount < 9.995 ? 2 : amount < 99.95 ? 1 : 0;
    return number_text("%.*f %ciB", decimals, amount, units[unit]);
}

struct number_text format_size_change(int64_t bytes, bool exact)
{
    if (!bytes)
        return number_text("0");
    const uint64_t magnitude = bytes < 0 ? 0 - (uint64_t)bytes : (uint64_t)bytes;
    return number_text("%c%s", bytes < 0 ? '-' : '+', format_size(magnitude, exact).text);
}

struct number_text format_count(uint64_t count)
{
    if (count < 1000)
        return number_text("%" PRIu64, count);
    return number_text("%s,%03" PRIu64, format_count(count / 1000).text, count % 1000);
}

struct number_text format_count_change(int64_t count)
{
    const uint64_t magnitude = count < 0 ? 0 - (uint64_t)count : (uint64_t)count;
    return number_text("%s%s", count < 0 ? "-" : count ? "+" : "", format_count(magnitude).text);
}

struct number_text format_percent(uint64_t part, uint64_t whole)
{
    if (!whole)
        return number_text("-");
    if (!part || part == whole)
        return number_text(part ? "100%%" : "0%%");
    const double percent = 100.0 * (double)part / (double)whole;
    if (percent < 0.05)
        return number_text("<0.1%%");
    return number_text("%.1f%%", part < whole && percent > 99.9 ? 99.9 : percent);
}

const char *bytes_phrase(struct arena *arena, uint64_t bytes, bool exact)
{
    if (!exact && bytes >= 1024)
        return arena_copy_string(arena, format_size(bytes, false).text);
    return arena_format(arena, "%" PRIu64 " byte%s", bytes, plural(bytes));
}

const char *count_phrase(struct arena *arena, uint64_t count, const char *noun)
{
    return arena_format(arena, "%s %s%s", format_count(count).text, noun, plural(count));
}

const char *list_phrase(struct arena *arena, const char *const *parts, size_t count)
{
    static const char comma[] = ", ";
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += parts[i] ? strlen(parts[i]) + strlen(comma) : 0;
    char *list = arena_allocate(arena, size, 1);
    char *end = list;
    for (size_t i = 0; i < count; i++)
        if (parts[i])
            end = stpcpy(end == list ? end : stpcpy(end, comma), parts[i]);
    return list;
}
