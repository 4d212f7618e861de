#include <ctype.h>
#include <inttypes.h>

#include "core/analyze/listing/lines.h"
#include "core/base/hash.h"
#include "core/model/demangle.h"

enum {
    LONGEST_CONSTANT = 16,
    WORD = 4
};

const char *hex_text(struct arena *arena, struct bytes bytes)
{
    const char *text = "";
    for (uint64_t at = 0; at < bytes.size; at++)
        text = arena_format(arena, "%s%s%02x", text, at ? " " : "", bytes.data[at]);
    return text;
}

static const char *quoted(struct arena *arena, struct bytes text)
{
    return arena_format(arena, "\"%.*s\"", (int)text.size, text.size ? (const char *)text.data : "");
}

static const char *start_text(struct arena *arena, const struct referent *referent)
{
    if (referent->kind == REFERENT_TEXT)
        return quoted(arena, referent->bytes);
    if (referent->kind != REFERENT_CONSTANT)
        return referent->name ? demangle(arena, referent->name) : "";
    if (referent->bytes.size && referent->bytes.size <= LONGEST_CONSTANT)
        return arena_format(arena, "{%s}", hex_text(arena, referent->bytes));
    return arena_format(arena, "{constant %08" PRIx32 "}", (uint32_t)referent->key);
}

const char *referent_text(struct arena *arena, const struct referent *referent)
{
    const char *start = start_text(arena, referent);
    const bool is_before = (int64_t)referent->offset < 0;
    return referent->offset ? arena_format(arena, "%s%c%#" PRIx64, start, is_before ? '-' : '+',
                                           is_before ? -referent->offset : referent->offset)
                            : start;
}

/* Words of three letters or more, with nothing between them but NULs. */
static bool holds_strings(const struct body_reading *reading)
{
    uint32_t length = 0;
    uint32_t longest = 0;
    vector_each (byte, &reading->bytes) {
        if (*byte && !isprint(*byte) && !isspace(*byte))
            return false;
        length = *byte ? length + 1 : 0;
        longest = length > longest ? length : longest;
    }
    return longest > 2 && !reading->references.count;
}

static void add_line(line_list *lines, uint64_t offset, const char *text)
{
    vector_push(lines, (struct line){offset, hash_string(text), .text = text});
}

void lines_of_data(struct arena *arena, const struct body_reading *reading, line_list *lines)
{
    const struct bytes bytes = reading->code.bytes;
    const bool is_strings = holds_strings(reading);
    uint32_t next = 0;
    for (uint64_t at = 0, size; at < bytes.size; at += size) {
        const struct body_reference *reference =
            next < reading->references.count ? &reading->references.items[next] : NULL;
        if (is_strings) {
            size = strnlen((const char *)bytes.data + at, (size_t)(bytes.size - at)) + 1;
            if (size > 1)
                add_line(lines, at,
                         arena_format(arena, ".string %s",
                                      quoted(arena, (struct bytes){bytes.data + at, size - 1})));
        } else if (reference && reference->offset <= at) {
            size = reference->offset == at ? reference->size : 0;
            add_line(lines, reference->offset,
                     arena_format(arena, "%s %s", reference->size == 8 ? ".quad" : ".long",
                                  referent_text(arena, &reference->referent)));
            next++;
        } else {
            size = smaller_of(WORD - at % WORD,
                              (reference ? smaller_of(reference->offset, bytes.size) : bytes.size) - at);
            add_line(lines, at,
                     size == WORD
                         ? arena_format(arena, ".long %#" PRIx64,
                                        load_unsigned(bytes.data + at, WORD, reading->big_endian))
                         : arena_format(arena, ".byte %s", hex_text(arena, bytes_slice(bytes, at, size))));
        }
    }
}
