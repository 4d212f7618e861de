/* A section's fate and its evidence, in words. */
#ifndef SECMAP_ANALYZE_WHY_SENTENCES_H
#define SECMAP_ANALYZE_WHY_SENTENCES_H

#include "core/analyze/strings/pieces.h"
#include "core/analyze/why/graph.h"

/* "lib.a(a.o):(.text.f)", as linkers write it. */
const char *section_label(struct arena *arena, const struct link *link, uint32_t row);

const char *section_outcome(struct arena *arena, const struct link_graph *graph, uint32_t row);
/* Null if nothing was shown. */
const char *section_grounds(const struct link *link, uint32_t row);
const char *piece_outcome(struct arena *arena, const struct link *link, struct pooled_piece which);
/* For a place that no input section accounts for. */
const char *place_outcome(struct arena *arena, const struct link *link, uint32_t output, uint64_t offset);

/* What a chain starts from, or for ROOT_NONE, why a section that has none may be in the output. */
const char *root_sentence(struct arena *arena, const struct link *link, enum root_kind root);

#endif
