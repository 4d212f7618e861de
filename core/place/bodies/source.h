/* What bodies are read from: one input, or the output. Both are cut into parts at their symbols, so that any
 * location has a name or a content to go by. A location's section is a row of the output, or an index in the
 * input.
 */
#ifndef SECMAP_PLACE_BODIES_SOURCE_H
#define SECMAP_PLACE_BODIES_SOURCE_H

#include "core/base/hash.h"
#include "core/base/sort.h"
#include "core/place/bodies/reading.h"
#include "core/place/image/location.h"

struct part {
    uint64_t start, end; /* locations */
    uint64_t key;
    uint64_t source;
    const struct symbol *symbol; /* or null */
    const char *section_name;
    const uint8_t *data;
    bool is_code, is_constant;
    bool is_table; /* a constant that may hold distances from its own start */
};

/* Nameless constant bytes, from one location that is referred to up to the next. */
struct constant {
    uint64_t digest, literal_digest;
    bool has_references, is_text;
};

struct renames {
    struct number_table rows; /* by the old key */
    VECTOR(uint64_t) keys;
};

struct body_source {
    /* Fills the reading with the range, which lies in one part. */
    void (*read)(const struct body_source *source, const struct part *range, struct body_reading *reading);
    const struct link *link;
    VECTOR(struct part) parts; /* by location */
    keyed_list modes;          /* Arm's mapping symbols, by location */
    keyed_list constant_starts;
    VECTOR(struct constant) constants;
    const struct renames *renames; /* or null */
};

/* A section, and its named symbols as rows of `table` that are keyed by their values. */
struct source_section {
    struct part whole;
    const struct symbol *table;
    keyed_list *symbols;
    const uint64_t *sources; /* by row of `table`, or null */
};

/* Sections must come in order. */
void source_add_section(struct body_source *source, struct source_section section);
void source_add_mode(struct body_source *source, const struct symbol *symbol, uint32_t section);
/* Gives the parts their keys, once all are in. */
void source_finish(struct body_source *source);
/* Empties it, and keeps its memory. */
void source_clear(struct body_source *source);
void source_free(struct body_source *source);

/* The part that holds the location or ends there, or null. */
const struct part *source_part_at(const struct body_source *source, uint64_t location);
struct part part_slice(const struct part *part, uint64_t start, uint64_t end);

static inline struct bytes part_bytes(const struct part *part)
{
    return (struct bytes){part->data, part->end - part->start};
}

/* For `read`. */
void reading_start(const struct body_source *source, const struct part *range, struct body_reading *reading,
                   struct code code);
void reading_clear_field(struct body_reading *reading, uint64_t offset, unsigned size, uint64_t mask);
struct referent referent_named(const struct body_source *source, const char *name, uint64_t offset);
/* With `location` in `part`, or near it. */
struct referent referent_in(const struct body_source *source, const struct part *range,
                            const struct part *part, uint64_t location);
/* The string that the bytes start with. The kind is REFERENT_CONSTANT if `unit` is not 1. */
struct referent referent_of_string(struct bytes bytes, uint32_t unit);

/* Sets the digests of the bodies, whose ranges these are. */
void source_digest(struct body_source *source, const struct part *ranges, struct body *bodies, uint32_t count,
                   unsigned jobs);
/* The digest that source_digest() would give under the renames that there are by now. */
uint64_t source_digest_again(const struct body_source *source, const struct part *range,
                             struct body_reading *reading);
/* Constants are known as far as source_digest() met them. */
void source_read(const struct body_source *source, const struct part *range, struct body_reading *reading);

#endif
