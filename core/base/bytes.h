/* Checked ranges. Every offset that comes from a file passes through bytes_at(). */
#ifndef SECMAP_BASE_BYTES_H
#define SECMAP_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct bytes {
    const uint8_t *data;
    uint64_t size;
};

static inline bool range_fits(uint64_t offset, uint64_t size, uint64_t limit)
{
    return offset <= limit && size <= limit - offset;
}

/* The `size` bytes at `offset`, or null if any lies outside. */
static inline const uint8_t *bytes_at(struct bytes bytes, uint64_t offset, uint64_t size)
{
    return bytes.data && range_fits(offset, size, bytes.size) ? bytes.data + offset : NULL;
}

/* The same as a range, whose data is null if it does not fit. */
static inline struct bytes bytes_slice(struct bytes bytes, uint64_t offset, uint64_t size)
{
    const uint8_t *data = bytes_at(bytes, offset, size);
    return (struct bytes){data, data ? size : 0};
}

static inline bool is_all_zero(const uint8_t *bytes, uint64_t size)
{
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, (size_t)size - 1) == 0);
}

static inline bool repeats_one_byte(struct bytes bytes)
{
    return bytes.data && bytes.size && memcmp(bytes.data, bytes.data + 1, (size_t)bytes.size - 1) == 0;
}

/* The string at `offset`, or null if it does not end inside. */
const char *bytes_string(struct bytes bytes, uint64_t offset);

/* An unsigned number of 1 to 8 bytes, at an address of any alignment that has been checked. */
static inline uint64_t load_unsigned(const uint8_t *at, unsigned width, bool big_endian)
{
    uint64_t value = 0;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    if (!big_endian && width == 8)
        return memcpy(&value, at, 8), value;
    if (!big_endian && width == 4)
        return memcpy(&value, at, 4), value;
#endif
    for (unsigned i = 0; i < width; i++)
        value = value << 8 | at[big_endian ? i : width - 1 - i];
    return value;
}

/* The number at that offset, or 0 if it lies outside. */
static inline uint64_t bytes_unsigned(struct bytes bytes, uint64_t offset, unsigned width, bool big_endian)
{
    const uint8_t *at = bytes_at(bytes, offset, width);
    return at ? load_unsigned(at, width, big_endian) : 0;
}

static inline void store_unsigned(uint8_t *at, unsigned width, bool big_endian, uint64_t value)
{
    for (unsigned i = 0; i < width; i++)
        at[big_endian ? width - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

/* Extends the sign of the low `bits` bits. The result is unsigned, so that address sums wrap. */
static inline uint64_t sign_extend(uint64_t value, unsigned bits)
{
    const uint64_t sign = UINT64_C(1) << (bits - 1);
    return ((value & (sign | (sign - 1))) ^ sign) - sign;
}

/* `alignment` is a power of two. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t smaller_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t larger_of(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Reads a range front to back. A read past the end gives 0 and sets `failed`, so one check at the end will
 * do. */
struct cursor {
    struct bytes bytes;
    uint64_t at;
    bool big_endian;
    bool failed;
};

uint64_t cursor_unsigned(struct cursor *cursor, unsigned width);
uint64_t cursor_uleb128(struct cursor *cursor);
uint64_t cursor_sleb128(struct cursor *cursor);
const char *cursor_string(struct cursor *cursor);

#endif
