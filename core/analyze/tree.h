/* The map of a link as a tree: output sections, the objects in each, and their input sections. */
#ifndef SECMAP_ANALYZE_TREE_H
#define SECMAP_ANALYZE_TREE_H

#include "core/analyze/selection.h"
#include "core/base/sort.h"

enum node_kind {
    NODE_ROOT,
    NODE_OUTPUT,    /* `row` is an output section */
    NODE_UNLINKED,  /* without an output, the sections that would make one; `row` is the first of them */
    NODE_DISCARDED, /* the sections that are in no output section, */
    NODE_LOST,      /* and those for which none is known */
    NODE_PART,      /* bytes of an output section that no object owns; `row` is an enum span_kind */
    NODE_FOLDED,    /* the sections that were folded into an output section, where they take no room */
    NODE_INPUT,     /* `row` is an input */
    NODE_SECTION    /* `row` is an input section */
};

/* A node's bytes are the sum of its children's, but for NODE_PART and NODE_FOLDED: their children have their
 * sizes from before the link. */
struct node {
    enum node_kind kind;
    uint32_t row;
    uint32_t parent;
    uint32_t first_child, child_count; /* in `order` */
    uint32_t section_count;            /* the input sections at or below it */
    uint64_t bytes;
};

struct tree {
    VECTOR(struct node) nodes; /* the root is first */
    keyed_list order;
    uint32_t trivial_count; /* the sections that were left out as empty or as metadata */
};

void tree_make(struct tree *tree, const struct link *link, const struct selection *selection,
               bool with_trivial);
void tree_free(struct tree *tree);

/* Largest first, but output sections before what is in none. */
static inline const struct node *tree_child(const struct tree *tree, const struct node *node, uint32_t index)
{
    return &tree->nodes.items[tree->order.items[node->first_child + index].row];
}

static inline bool section_is_trivial(const struct input_section *section)
{
    return !section->size || section->reason == REASON_METADATA;
}

/* The output section that an input section would join by its name alone, such as ".data.hot". */
const char *section_group_name(struct arena *arena, const struct input_section *section);

#endif
