#include "core/analyze/quantity.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct number {
    uint64_t whole;
    double fraction;
};

/* What follows the number and any spaces, or null if the text starts with none. */
static const char *parse_number(const char *text, struct number *number)
{
    if (!isdigit((unsigned char)text[0]))
        return NULL;
    const bool is_hex = strncasecmp(text, "0x", 2) == 0;
    char *end = NULL;
    errno = 0;
    *number = (struct number){.whole = strtoull(text, &end, is_hex ? 16 : 10)};
    if (errno)
        return NULL;
    if (!is_hex && end[0] == '.' && isdigit((unsigned char)end[1])) {
        double scale = 1;
        while (isdigit((unsigned char)*++end)) {
            if (scale < 1e15) {
                number->fraction = number->fraction * 10 + (*end - '0');
                scale *= 10;
            }
        }
        number->fraction /= scale;
    }
    return end + strspn(end, " ");
}

static bool parse_unit(const char *text, unsigned *shift)
{
    static const char letters[] = "kmgt";
    const char *letter = *text ? strchr(letters, tolower((unsigned char)*text)) : NULL;
    *shift = letter ? 10 * (unsigned)(letter - letters + 1) : 0;
    text += letter != NULL;
    return !*text || strcasecmp(text, "b") == 0 || (letter && strcasecmp(text, "ib") == 0);
}

bool parse_size(const char *text, uint64_t *size)
{
    struct number number;
    unsigned shift = 0;
    const char *unit = parse_number(text, &number);
    if (!unit || !parse_unit(unit, &shift) || number.whole > UINT64_MAX >> shift ||
        (!shift && number.fraction > 0))
        return false;
    *size = (number.whole << shift) + (uint64_t)(number.fraction * (double)(UINT64_C(1) << shift));
    return true;
}

bool parse_percent(const char *text, double *percent)
{
    struct number number;
    const char *sign = parse_number(text, &number);
    if (!sign || (*sign && strcmp(sign, "%") != 0))
        return false;
    *percent = (double)number.whole + number.fraction;
    return true;
}
