/* The keys of the dimensions of --by. The `context` of their rollup is a struct sizing. */
#ifndef SECMAP_ANALYZE_SIZE_KEYS_H
#define SECMAP_ANALYZE_SIZE_KEYS_H

#include "core/analyze/size/name_parts.h"
#include "core/analyze/size/places.h"
#include "core/analyze/size/sizes.h"
#include "core/place/charges/charges.h"

/* What the keys of one link are made from. Its names are in the tree's arena. */
struct sizing {
    const struct size_question *question;
    holder_list holders;
    charge_list charges;
    struct places places;
    struct name_parts *parts; /* by holder, where a dimension needs them */

    /* These are filled as they are asked for. */
    const char **owner_names; /* by input */
    const char **rest_names;  /* two for each output section */
    text_list scopes;
    struct text_table scope_rows;
};

void sizing_init(struct sizing *sizing, struct tree *tree, const struct link *link,
                 const struct size_question *question);
void sizing_free(struct sizing *sizing);
/* The one copy, in the tree's arena, of the start of a text that lasts. */
const char *sizing_intern(const struct rollup *rollup, const char *text, size_t length);

/* "(padding)", "(linker)", "(merged)" or "(unknown)": for any dimension that has no answer. */
dimension_key unknown_key;
dimension_key section_key, prefix_key, archive_key, owner_key, namespace_key, template_key, symbol_key;

static inline const struct name_parts *parts_of(const struct sizing *sizing,
                                                const struct symbol_holder *holder)
{
    return &sizing->parts[holder - sizing->holders.items];
}

#endif
