/* Bodies of the output, whose references are found in its instructions, dynamic relocations and words. */
#ifndef SECMAP_PLACE_BODIES_OUTPUT_SOURCE_H
#define SECMAP_PLACE_BODIES_OUTPUT_SOURCE_H

#include "core/place/bodies/source.h"
#include "core/place/image/image.h"

/* Which symbols cut the output into parts. */
enum naming {
    NAMING_BEST, /* the inputs', if the output is stripped */
    NAMING_OUTPUT,
    NAMING_EXPORTS
};

struct output_source {
    struct body_source source;
    struct image image;
    keyed_list relocations;         /* the dynamic ones, by location */
    VECTOR(struct symbol) borrowed; /* from the inputs, for a stripped output */
    bool uses_exports;
    bool has_unmarked_addresses; /* that no dynamic relocation of the model points out */
};

void output_source_open(struct output_source *source, const struct link *link, enum naming naming);
void output_source_free(struct output_source *source);

/* Adds the bodies between two locations of one section, without their digests. */
void output_source_list(const struct output_source *source, uint64_t start, uint64_t end, body_list *bodies);
void output_source_digest(struct output_source *source, struct body *bodies, uint32_t count, unsigned jobs);
struct part output_source_range(const struct output_source *source, const struct body *body);
/* False if the address is in no section. */
bool output_source_referent(const struct output_source *source, const struct part *range, uint64_t address,
                            struct referent *referent);

/* The headers that take more than reading. */

/* Names the addresses among the headers, and adds the constructors and the attributes of sections. */
void headers_of_output(struct link *link, const struct output_source *source);
/* Without an output: what the objects tell the linker beside their bytes. */
void headers_of_inputs(struct link *link);

#endif
