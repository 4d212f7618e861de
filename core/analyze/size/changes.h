/* What changed between two builds, by the dimensions of --by. */
#ifndef SECMAP_ANALYZE_SIZE_CHANGES_H
#define SECMAP_ANALYZE_SIZE_CHANGES_H

#include "core/analyze/diff/diff.h"
#include "core/analyze/size/sizes.h"

struct size_changes {
    struct size_question question;
    struct tree tree; /* only what changed is among a node's children, with the largest change first */
};

/* Adds the two builds to the tree, with the old one's inputs under their new names. */
void sizes_add_both(struct tree *tree, const struct diff *diff, struct size_question question);

/* Takes the question as it is set. False if a dimension has answers on one side only, since then all of its
 * rows would seem to have changed. Free the tree whatever the result. */
bool size_changes_find(struct size_changes *changes, const struct diff *diff, struct error *error);

#endif
