#include "core/read/report/scan.h"

enum {
    RELEASE_BYTES = 1 << 22,
    END_OF_TEXT = -1
};

/* What was scanned last may not have been parsed yet. Giving it back too soon costs only a page fault, but
 * it would then stay, so this keeps one step behind. */
static void release_pages(struct scan *scan)
{
    if (scan->at - scan->released < UINT64_C(2) * RELEASE_BYTES)
        return;
    link_release_pages(scan->link, bytes_slice(scan->text, scan->released, RELEASE_BYTES));
    scan->released += RELEASE_BYTES;
}

static bool is_space(uint8_t byte)
{
    return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r';
}

static int peek(struct scan *scan)
{
    while (scan->at < scan->text.size && is_space(scan->text.data[scan->at]))
        scan->at++;
    return scan->at < scan->text.size ? scan->text.data[scan->at] : END_OF_TEXT;
}

static bool stop(struct scan *scan)
{
    scan->state = peek(scan) == END_OF_TEXT ? SCAN_CUT_SHORT : SCAN_MALFORMED;
    return false;
}

static bool take(struct scan *scan, char byte)
{
    if (peek(scan) != byte)
        return stop(scan);
    scan->at++;
    return true;
}

/* From just after the opening quote. An odd run of backslashes escapes a quote. */
static bool skip_string(struct scan *scan)
{
    for (;;) {
        const uint8_t *quote = memchr(scan->text.data + scan->at, '"', (size_t)(scan->text.size - scan->at));
        scan->at = quote ? (uint64_t)(quote + 1 - scan->text.data) : scan->text.size;
        if (!quote)
            return stop(scan);
        const uint8_t *run = quote;
        while (run[-1] == '\\')
            run--;
        if ((quote - run) % 2 == 0)
            return true;
    }
}

/* Up to the comma or bracket that follows the value. */
static bool skip_value(struct scan *scan)
{
    for (uint64_t depth = 0; scan->at < scan->text.size;) {
        const uint8_t byte = scan->text.data[scan->at];
        const bool closes = byte == '}' || byte == ']';
        if (!depth && (closes || byte == ','))
            return true;
        scan->at++;
        if (byte == '"' && !skip_string(scan))
            return false;
        depth += byte == '{' || byte == '[';
        if (closes) {
            depth--;
            release_pages(scan);
        }
    }
    return stop(scan);
}

static bool take_value(struct scan *scan, struct bytes *value)
{
    (void)peek(scan);
    const uint64_t start = scan->at;
    if (!skip_value(scan))
        return false;
    *value = bytes_slice(scan->text, start, scan->at - start);
    return value->size || stop(scan);
}

static bool has_next(struct scan *scan, const char brackets[2])
{
    const bool first = scan->state == SCAN_BEFORE;
    if (scan->state > SCAN_INSIDE || (first && !take(scan, brackets[0])))
        return false;
    scan->state = SCAN_INSIDE;
    if (peek(scan) != brackets[1])
        return first || take(scan, ',');
    scan->at++;
    scan->state = peek(scan) == END_OF_TEXT ? SCAN_DONE : SCAN_MALFORMED;
    return false;
}

bool scan_member(struct scan *scan, struct bytes *key, struct bytes *value)
{
    if (!has_next(scan, "{}") || !take(scan, '"'))
        return false;
    const uint64_t start = scan->at;
    if (!skip_string(scan))
        return false;
    *key = bytes_slice(scan->text, start, scan->at - 1 - start);
    return take(scan, ':') && take_value(scan, value);
}

bool scan_item(struct scan *scan, struct bytes *value)
{
    return has_next(scan, "[]") && take_value(scan, value);
}
