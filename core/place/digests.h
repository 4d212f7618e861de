/* The hashes by which a diff knows inputs. They leave relocated fields out, and so stay the same when code
 * only moves. */
#ifndef SECMAP_PLACE_DIGESTS_H
#define SECMAP_PLACE_DIGESTS_H

#include "core/model/link.h"

/* As the link's `digests` and `symbol_digests`. Release both with free(). */
struct input_digests {
    uint64_t *sections, *symbols;
};

/* `skipped` is by input. It may be null, and so may `bodies`, to which those of the inputs are added. */
struct input_digests inputs_digest(const struct link *link, const bool *skipped, body_list *bodies,
                                   unsigned jobs);

/* Stores all of these in the link, as a saved one needs them. Call it before link_find_contents(). */
void link_store_digests(struct link *link, bool with_contents, unsigned jobs);

#endif
