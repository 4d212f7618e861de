#include "core/read/report/reader.h"

#include "core/base/text.h"
#include "core/read/limits.h"

bool refuse(struct reader *reader, const char *format, ...)
{
    if (reader->failed)
        return false;
    reader->failed = true;
    struct arena *arena = &reader->link->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_format_list(arena, format, arguments);
    va_end(arguments);
    const char *position = reader->position == NO_ROW ? "" : arena_format(arena, "[%u]", reader->position);
    return error_set(reader->error,
                     "%s: the report is damaged at .%s%s: %s; save it again with 'secmap --json'",
                     reader->path, reader->table, position, cause);
}

bool insist(struct reader *reader, bool holds, const char *complaint)
{
    return holds ? !reader->failed : refuse(reader, "%s", complaint);
}

/* No row is shorter than this, so a small file cannot ask for much memory. */
enum {
    SHORTEST_ROW = sizeof "{\"name\":\"\"}," - 1
};

uint32_t claim_rows(struct reader *reader, uint32_t *total, uint32_t count)
{
    const uint32_t first = *total;
    const uint64_t most = smaller_of(reader->text.size / SHORTEST_ROW, MAX_LINK_SYMBOLS);
    if (insist(reader, range_fits(first, count, most), "it counts more rows than the report can hold"))
        *total += count;
    return first;
}

static const json_t *value_at(const struct reader *reader, const char *key)
{
    const json_t *value = json_object_get(reader->row, key);
    return json_is_null(value) ? NULL : value;
}

bool has_key(const struct reader *reader, const char *key)
{
    return value_at(reader, key) != NULL;
}

static void require_key(struct reader *reader, const char *key)
{
    if (!has_key(reader, key))
        refuse(reader, "`%s` is missing", key);
}

bool flag_at(struct reader *reader, const char *key)
{
    const json_t *value = value_at(reader, key);
    if (value && !json_is_boolean(value))
        refuse(reader, "`%s` is neither true nor false", key);
    return json_is_true(value);
}

static int hex_digit(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return digit >= 'a' && digit <= 'f' ? digit - 'a' + 10 : -1;
}

/* It stops at a NUL, so `digits` may be shorter than `count`. */
static bool parse_hex(const char *digits, size_t count, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < count; i++) {
        const int digit = hex_digit(digits[i]);
        if (digit < 0)
            return false;
        *number = *number << 4 | (uint64_t)digit;
    }
    return count > 0 && count <= 2 * sizeof *number;
}

static uint64_t number_of_value(struct reader *reader, const char *key, const json_t *value, uint64_t most)
{
    uint64_t number = (uint64_t)json_integer_value(value);
    const char *text = json_string_value(value);
    const bool is_number =
        text ? text_starts_with(text, "0x") && parse_hex(text + 2, json_string_length(value) - 2, &number)
             : json_is_integer(value) && json_integer_value(value) >= 0;
    if (is_number && number <= most)
        return number;
    refuse(reader, is_number ? "`%s` is too large" : "`%s` is not a whole number from 0 up", key);
    return 0;
}

uint64_t number_at(struct reader *reader, const char *key, uint64_t most)
{
    const json_t *value = value_at(reader, key);
    return value ? number_of_value(reader, key, value, most) : 0;
}

uint32_t small_number_at(struct reader *reader, const char *key)
{
    return (uint32_t)number_at(reader, key, UINT32_MAX);
}

uint64_t size_at(struct reader *reader, const char *key)
{
    require_key(reader, key);
    return number_at(reader, key, (uint64_t)MAX_SECTION_TIB << 40);
}

uint64_t alignment_at(struct reader *reader)
{
    const uint64_t alignment = has_key(reader, "alignment") ? number_at(reader, "alignment", UINT64_MAX) : 1;
    return insist(reader, alignment && !(alignment & (alignment - 1)), "`alignment` is no power of two")
               ? alignment
               : 1;
}

static uint32_t index_of_value(struct reader *reader, const char *key, const json_t *value, uint32_t count)
{
    if (!value)
        return NO_ROW;
    const uint64_t index = number_of_value(reader, key, value, UINT64_MAX);
    if (index >= count)
        refuse(reader, "`%s` refers to a row that does not exist", key);
    return reader->failed ? NO_ROW : (uint32_t)index;
}

uint32_t index_at(struct reader *reader, const char *key, uint32_t count)
{
    return index_of_value(reader, key, value_at(reader, key), count);
}

uint32_t section_of_value(struct reader *reader, const char *key, const json_t *value)
{
    const uint32_t position = index_of_value(reader, key, value, reader->section_rows.count);
    return position == NO_ROW ? NO_ROW : reader->section_rows.items[position];
}

uint32_t section_at(struct reader *reader, const char *key)
{
    return section_of_value(reader, key, value_at(reader, key));
}

unsigned word_at(struct reader *reader, const char *key, const char *const *words, unsigned count)
{
    const json_t *value = value_at(reader, key);
    unsigned index = 0;
    if (words[0])
        require_key(reader, key);
    if (value && !(json_is_string(value) && term_from_word(words, count, json_string_value(value), &index)))
        refuse(reader, "`%s` is not a word that this version knows", key);
    return index;
}

/* In place. Gives the new length. */
static size_t unescape(char *text)
{
    char *to = strchr(text, '\\');
    if (!to)
        return strlen(text);
    for (const char *from = to; *from;) {
        uint64_t byte = (uint8_t)*from;
        const bool escaped = text_starts_with(from, "\\x") && parse_hex(from + 2, 2, &byte);
        *to++ = (char)(escaped ? byte : (uint8_t)*from);
        from += escaped ? sizeof "\\xNN" - 1 : 1;
    }
    *to = '\0';
    return (size_t)(to - text);
}

struct bytes text_of_value(struct reader *reader, const char *key, const json_t *value)
{
    if (!json_is_string(value)) {
        refuse(reader, "`%s` is not a string", key);
        return (struct bytes){(const uint8_t *)"", 0};
    }
    char *text = arena_copy(&reader->link->arena, json_string_value(value), json_string_length(value));
    const size_t length = unescape(text);
    if (strlen(text) != length)
        refuse(reader, "`%s` holds a NUL", key);
    return (struct bytes){(const uint8_t *)text, length};
}

const char *name_at(struct reader *reader, const char *key)
{
    require_key(reader, key);
    return (const char *)text_of_value(reader, key, value_at(reader, key)).data;
}

const char *optional_name_at(struct reader *reader, const char *key)
{
    return has_key(reader, key) ? name_at(reader, key) : NULL;
}

bool name_is(struct reader *reader, const char *key, const char *name)
{
    const json_t *value = value_at(reader, key);
    const char *text = json_string_value(value);
    if (!text || !name)
        return !value && !name;
    return text_equals(strchr(text, '\\') ? name_at(reader, key) : text, name);
}

struct bytes hex_at(struct reader *reader, const char *key)
{
    const json_t *value = value_at(reader, key);
    const size_t size = json_string_length(value) / 2;
    uint8_t *bytes = arena_allocate(&reader->link->arena, size + 1, 1);
    bool sound = json_is_string(value) && json_string_length(value) % 2 == 0;
    for (size_t i = 0; sound && i < size; i++) {
        uint64_t byte = 0;
        sound = parse_hex(json_string_value(value) + 2 * i, 2, &byte);
        bytes[i] = (uint8_t)byte;
    }
    if (!sound)
        refuse(reader, "`%s` is not pairs of hex digits", key);
    return (struct bytes){bytes, size};
}
