/* Writes JSON as it goes. In an object every value takes a key, which needs no escaping; in an array, and
 * for the outermost value, the key is null.
 *
 * Any bytes survive as a string: one that is not UTF-8 is written as the four characters \xNN, and so is a
 * real backslash before an x. To undo that, replace each \xNN of the parsed string by its byte. */
#ifndef SECMAP_UI_JSON_WRITER_H
#define SECMAP_UI_JSON_WRITER_H

#include <stdint.h>

#include "ui/stream.h"

struct json {
    struct stream *stream;
    unsigned depth;
    bool has_items;   /* the innermost object or array */
    bool is_in_html;  /* where a < could end the script element that holds it; its text is escaped already */
    uint64_t by_line; /* bit n: the items at depth n start a line each */
};

/* The keys of the outermost object start a line each. Closing it ends the last line. */
void json_open_object(struct json *json, const char *key);
void json_close_object(struct json *json);
void json_open_array(struct json *json, const char *key);
/* An array with one item a line. */
void json_open_rows(struct json *json, const char *key);
void json_close_array(struct json *json);

/* Writes a vector as an array of objects, and declares `item` as a pointer to the one whose object is open.
 * The first has one a line. Do not break out of either. */
#define json_each_row(item, json, key, vector) JSON_EACH(item, json, json_open_rows(json, key), vector)
#define json_each_object(item, json, key, vector) JSON_EACH(item, json, json_open_array(json, key), vector)
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared
#define JSON_EACH(item, json, opening, vector)                                                               \
    for (__typeof__(*(vector)->items) *item = (opening, (vector)->items);                                    \
         json_open_item(json, item && item < (vector)->items + (vector)->count);                             \
         json_close_object(json), item++)
// NOLINTEND(bugprone-macro-parentheses)

/* Opens the next object of an array or, if there is none, closes the array. */
static inline bool json_open_item(struct json *json, bool is_there)
{
    if (is_there)
        json_open_object(json, NULL);
    else
        json_close_array(json);
    return is_there;
}

/* A null string is written as null. */
void json_string(struct json *json, const char *key, const char *text);
void json_bytes(struct json *json, const char *key, const void *bytes, size_t size);
void json_unsigned(struct json *json, const char *key, uint64_t value);
void json_signed(struct json *json, const char *key, int64_t value);
/* With up to six decimals; null if it is not finite. */
void json_real(struct json *json, const char *key, double value);
/* A string such as "0x401000". */
void json_address(struct json *json, const char *key, uint64_t address);
void json_boolean(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);
/* The number, or null unless it is known. */
void json_unsigned_if(struct json *json, const char *key, bool known, uint64_t value);
/* An array of strings, one a line. */
void json_texts(struct json *json, const char *key, const char *const *texts, uint32_t count);
/* The raw name, which may be null, and the key "demangled" after it if that differs. */
void json_symbol(struct json *json, const char *key, const char *name);

#endif
