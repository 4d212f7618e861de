/* The map of a link as a tree: output sections, the objects in each, and their input sections. */
#ifndef SECMAP_ANALYZE_TREE_H
#define SECMAP_ANALYZE_TREE_H

#include "core/analyze/rollup/rollup.h"
#include "core/analyze/selection.h"

/* A node's bytes are the sum of its children's, but for NODE_PART and NODE_FOLDED: their children have their
 * sizes from before the link. */
void tree_make(struct tree *tree, const struct link *link, const struct selection *selection,
               bool with_trivial);

/* Whether it stands for an output section that takes no memory, as debug info does not. */
bool tree_node_is_unloaded(const struct link *link, const struct node *node);

static inline bool section_is_trivial(const struct input_section *section)
{
    return !section->size || section->reason == REASON_METADATA;
}

#endif
