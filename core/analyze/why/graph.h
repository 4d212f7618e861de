/* What explanations look up, built once for a link in linear time. The link may lack NEED_REFERENCES: then
 * nothing has referrers or a chain. */
#ifndef SECMAP_ANALYZE_WHY_GRAPH_H
#define SECMAP_ANALYZE_WHY_GRAPH_H

#include "core/analyze/offsets.h"
#include "core/analyze/why/retained.h"
#include "core/base/hash.h"
#include "core/base/sort.h"

/* Why a chain of references may start at a section. */
enum root_kind {
    ROOT_NONE,
    ROOT_ENTRY,
    ROOT_MAIN, /* in place of the entry point, when the C runtime's objects were not given */
    ROOT_EXPORTED,
    ROOT_STARTUP,  /* the loader or the C library runs it, or what it lists */
    ROOT_RETAINED, /* a note, or FLAG_RETAIN */
    ROOT_KINDS
};

extern const char *const root_kind_words[ROOT_KINDS];

/* How the search for the shortest chain came to a section. */
struct arrival {
    uint32_t length; /* of the chain that ends here; 0 if there is none */
    uint32_t from;   /* the section before, or NO_ROW at a root */
    uint32_t symbol; /* that `from` refers to, or NO_ROW if `from` was folded onto this section */
    enum root_kind root;
};

struct link_graph {
    const struct link *link;
    const char *limit;        /* a sentence on what these files cannot tell and what would, or null */
    struct arrival *arrivals; /* by input section */
    struct retention retention;
    keyed_list incoming;       /* references, by target_key() */
    keyed_list folded;         /* folded sections, by twin */
    keyed_list output_offsets; /* the output's named symbols, by offset_key() */
    struct text_table globals; /* rows of the output's symbols that are not local */
    struct text_table strong;  /* rows of the global definitions in the inputs that were linked */
};

/* Fills a zeroed graph, which borrows the link. */
void link_graph_build(struct link_graph *graph, const struct link *link);
void link_graph_free(struct link_graph *graph);

/* A run of a sorted list. */
struct keyed_range {
    const struct keyed_row *items;
    uint32_t count;
};

/* Rows of the link's references. */
struct keyed_range references_to_section(const struct link_graph *graph, uint32_t section);
struct keyed_range references_to_piece(const struct link_graph *graph, uint32_t piece);
/* Rows of input sections. */
struct keyed_range sections_folded_onto(const struct link_graph *graph, uint32_t section);
/* Those that would go with it and with no section that it keeps, the largest first. */
struct keyed_range sections_retained_by(const struct link_graph *graph, uint32_t section);

/* Rows of the output's symbols that start in a stretch of an output section. */
struct keyed_range output_symbols_in(const struct link_graph *graph, uint32_t output, uint64_t offset,
                                     uint64_t size);
/* The output's symbol that covers a place, or NO_ROW. */
uint32_t output_symbol_at(const struct link_graph *graph, uint32_t output, uint64_t offset);
/* The span that covers a place, or null. */
const struct span *span_at(const struct link *link, uint32_t output, uint64_t offset);

static inline bool link_shows_chains(const struct link *link)
{
    return link->has_output && link->output.kind != OUTPUT_RELOCATABLE &&
           (link->references.count || link->roots.count);
}

#endif
