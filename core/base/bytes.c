#include "core/base/bytes.h"

const char *bytes_string(struct bytes bytes, uint64_t offset)
{
    const uint8_t *start = bytes_at(bytes, offset, 1);
    if (!start)
        return NULL;
    const bool ends_inside = !bytes.data[bytes.size - 1] || memchr(start, 0, (size_t)(bytes.size - offset));
    return ends_inside ? (const char *)start : NULL;
}

uint64_t cursor_unsigned(struct cursor *cursor, unsigned width)
{
    const uint8_t *at = bytes_at(cursor->bytes, cursor->at, width);
    if (!at) {
        cursor->failed = true;
        return 0;
    }
    cursor->at += width;
    return load_unsigned(at, width, cursor->big_endian);
}

static uint64_t read_leb128(struct cursor *cursor, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint64_t byte = cursor_unsigned(cursor, 1);
        value |= (byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return is_signed && shift + 7 < 64 ? sign_extend(value, shift + 7) : value;
    }
    cursor->failed = true;
    return 0;
}

uint64_t cursor_uleb128(struct cursor *cursor)
{
    return read_leb128(cursor, false);
}

uint64_t cursor_sleb128(struct cursor *cursor)
{
    return read_leb128(cursor, true);
}

const char *cursor_string(struct cursor *cursor)
{
    const char *text = bytes_string(cursor->bytes, cursor->at);
    if (!text) {
        cursor->failed = true;
        return "";
    }
    cursor->at += strlen(text) + 1;
    return text;
}
