/* A node dominates another if every path from the root to that one leads through it. */
#ifndef SECMAP_BASE_DOMINATORS_H
#define SECMAP_BASE_DOMINATORS_H

#include "core/base/vector.h"

struct edge {
    uint32_t from, to;
};

typedef VECTOR(struct edge) edge_list;

struct dominators {
    uint32_t
        *nearest; /* by node: its immediate dominator; NO_ROW for the root, and for what it does not reach */
    row_list order; /* the nodes that it reaches, each after its dominators */
};

/* The nodes are the numbers below `count`. It takes E log N time, and no stack. */
struct dominators dominators_find(const edge_list *edges, uint32_t count, uint32_t root);
void dominators_free(struct dominators *dominators);

#endif
