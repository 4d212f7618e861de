/* Bodies of an input, whose relocations say what they refer to. */
#ifndef SECMAP_PLACE_BODIES_INPUT_SOURCE_H
#define SECMAP_PLACE_BODIES_INPUT_SOURCE_H

#include "core/place/bodies/source.h"
#include "core/place/verify/section_buffer.h"

/* For one thread. */
struct input_source {
    struct body_source source;
    const struct input *input;
    struct section_buffer *buffer;
    uint64_t *symbol_keys; /* by index in the input, once they are asked for */
    keyed_list symbols;
    VECTOR(struct part) ranges;
};

void input_source_init(struct input_source *source, const struct link *link);
/* These two turn to that input, and add its bodies to the list: without their digests, and with them. */
void input_source_list(struct input_source *source, uint32_t row, body_list *bodies);
void input_source_open(struct input_source *source, uint32_t row, body_list *bodies);
void input_source_free(struct input_source *source);

/* Whether its bytes are at hand, loaded and, if there is an output, in that. */
bool section_has_bodies(const struct link *link, const struct input_section *section);

#endif
