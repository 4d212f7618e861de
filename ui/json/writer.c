#include "ui/json/writer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/model/demangle.h"
#include "ui/unicode.h"

static const char hex_digits[] = "0123456789abcdef";

static bool items_start_lines(const struct json *json)
{
    return json->by_line >> json->depth & 1;
}

static void start_value(struct json *json, const char *key)
{
    struct stream *stream = json->stream;
    if (json->has_items)
        stream_byte(stream, ',');
    json->has_items = true;
    if (items_start_lines(json))
        stream_byte(stream, '\n');
    if (key) {
        stream_byte(stream, '"');
        stream_text(stream, key);
        stream_write(stream, "\":", 2);
    }
}

static void open_container(struct json *json, const char *key, char bracket, bool by_line)
{
    start_value(json, key);
    stream_byte(json->stream, bracket);
    json->has_items = false;
    json->by_line |= (uint64_t)by_line << ++json->depth;
}

static void close_container(struct json *json, char bracket)
{
    if (items_start_lines(json) && json->has_items)
        stream_byte(json->stream, '\n');
    stream_byte(json->stream, bracket);
    json->by_line &= ~(UINT64_C(1) << json->depth);
    json->has_items = --json->depth > 0;
    if (!json->depth)
        stream_byte(json->stream, '\n');
}

void json_open_object(struct json *json, const char *key)
{
    open_container(json, key, '{', json->depth == 0);
}

void json_close_object(struct json *json)
{
    close_container(json, '}');
}

void json_open_array(struct json *json, const char *key)
{
    open_container(json, key, '[', false);
}

void json_open_rows(struct json *json, const char *key)
{
    open_container(json, key, '[', true);
}

void json_close_array(struct json *json)
{
    close_container(json, ']');
}

static void write_hex(struct stream *stream, const char *start, uint64_t value, unsigned digits)
{
    stream_text(stream, start);
    while (digits--)
        stream_byte(stream, hex_digits[value >> 4 * digits & 15]);
}

static bool byte_is_plain(uint8_t byte)
{
    return byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\';
}

/* Tests eight bytes at once. A borrow can only flag a word in which some byte is not plain anyway. */
static bool word_is_plain(const uint8_t *bytes)
{
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    const uint64_t flags = word | (word + ones) | (word - ones * ' ') | ((word ^ ones * '"') - ones) |
                           ((word ^ ones * '\\') - ones);
    return !(flags & ones * 0x80);
}

static size_t plain_length(const uint8_t *bytes, size_t size)
{
    size_t length = 0;
    while (size - length >= sizeof(uint64_t) && word_is_plain(bytes + length))
        length += sizeof(uint64_t);
    while (length < size && byte_is_plain(bytes[length]))
        length++;
    return length;
}

/* Writes one character that is not plain, and gives how many bytes it took. */
static size_t write_special(const struct json *json, const uint8_t *bytes, size_t size)
{
    struct stream *stream = json->stream;
    uint32_t character = 0;
    const unsigned length = utf8_decode(bytes, size, &character);
    if (!length || (character == '\\' && size > 1 && bytes[1] == 'x' && !json->is_in_html)) {
        write_hex(stream, "\\\\x", bytes[0], 2);
        return 1;
    }
    if (character == '"' || character == '\\')
        stream_text(stream, character == '"' ? "\\\"" : "\\\\");
    else if (character == '\n' || character == '\t')
        stream_text(stream, character == '\n' ? "\\n" : "\\t");
    else if (character_is_control(character) || character == '<')
        write_hex(stream, "\\u", character, 4);
    else
        stream_write(stream, bytes, length);
    return length;
}

void json_bytes(struct json *json, const char *key, const void *bytes, size_t size)
{
    const uint8_t *from = bytes;
    start_value(json, key);
    stream_byte(json->stream, '"');
    for (size_t at = 0; at < size;) {
        const size_t plain = json->is_in_html ? 0 : plain_length(from + at, size - at);
        stream_write(json->stream, from + at, plain);
        at += plain;
        if (at < size)
            at += write_special(json, from + at, size - at);
    }
    stream_byte(json->stream, '"');
}

void json_string(struct json *json, const char *key, const char *text)
{
    if (text)
        json_bytes(json, key, text, strlen(text));
    else
        json_null(json, key);
}

static void write_decimal(struct stream *stream, uint64_t value)
{
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + value % 10);
    while (value /= 10);
    stream_write(stream, digits + first, sizeof digits - first);
}

void json_unsigned(struct json *json, const char *key, uint64_t value)
{
    start_value(json, key);
    write_decimal(json->stream, value);
}

void json_signed(struct json *json, const char *key, int64_t value)
{
    start_value(json, key);
    if (value < 0)
        stream_byte(json->stream, '-');
    write_decimal(json->stream, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void json_real(struct json *json, const char *key, double value)
{
    if (!isfinite(value)) {
        json_null(json, key);
        return;
    }
    char digits[320]; /* enough for the largest double */
    size_t length = (size_t)snprintf(digits, sizeof digits, "%.6f", value);
    while (digits[length - 1] == '0' && digits[length - 2] != '.')
        length--;
    start_value(json, key);
    stream_write(json->stream, digits, length);
}

void json_address(struct json *json, const char *key, uint64_t address)
{
    unsigned digits = 1;
    while (digits < 16 && address >> 4 * digits)
        digits++;
    start_value(json, key);
    write_hex(json->stream, "\"0x", address, digits);
    stream_byte(json->stream, '"');
}

void json_boolean(struct json *json, const char *key, bool value)
{
    start_value(json, key);
    stream_text(json->stream, value ? "true" : "false");
}

void json_null(struct json *json, const char *key)
{
    start_value(json, key);
    stream_text(json->stream, "null");
}

void json_unsigned_if(struct json *json, const char *key, bool known, uint64_t value)
{
    if (known)
        json_unsigned(json, key, value);
    else
        json_null(json, key);
}

void json_symbol(struct json *json, const char *key, const char *name)
{
    json_string(json, key, name);
    char *demangled = name ? demangle_copy(name) : NULL;
    if (demangled)
        json_string(json, "demangled", demangled);
    free(demangled);
}

void json_texts(struct json *json, const char *key, const char *const *texts, uint32_t count)
{
    json_open_rows(json, key);
    for (uint32_t at = 0; at < count; at++)
        json_string(json, NULL, texts[at]);
    json_close_array(json);
}
