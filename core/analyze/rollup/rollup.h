/* The one way to sum bytes: a measure cuts a link into portions, and each dimension is a level of a tree. */
#ifndef SECMAP_ANALYZE_ROLLUP_ROLLUP_H
#define SECMAP_ANALYZE_ROLLUP_ROLLUP_H

#include "core/analyze/rollup/portions.h"
#include "core/base/hash.h"
#include "core/base/sort.h"

enum dimension {
    DIMENSION_NONE,
    DIMENSION_OUTPUT,      /* the output section, or why there is none */
    DIMENSION_OUTPUT_NAME, /* the same, with sections of one name as one */
    DIMENSION_PART,    /* where bytes that were not copied count; the others skip it, so it is never last */
    DIMENSION_KIND,    /* the kind of byte */
    DIMENSION_OWNER,   /* the input, or else the kind of byte */
    DIMENSION_FILE,    /* the same, with an archive as one */
    DIMENSION_SECTION, /* the input section, or else the kind of byte */
    DIMENSION_FATE,
    DIMENSION_FAMILY,
    DIMENSION_PREFIX,
    /* Those of --by, which sizes_add() serves. Their keys are names, so they work across links. */
    BY_REGION,
    BY_SEGMENT,
    BY_SECTION,
    BY_PREFIX,
    BY_ARCHIVE,
    BY_OWNER,
    BY_DIRECTORY,
    BY_SOURCE,
    BY_NAMESPACE,
    BY_TEMPLATE,
    BY_SYMBOL,
    DIMENSIONS
};

enum node_kind {
    NODE_ROOT,
    NODE_OUTPUT,        /* `row` is an output section */
    NODE_UNLINKED,      /* without an output, the sections that would make one; `row` is the first of them */
    NODE_DISCARDED,     /* the sections that are in no output section, */
    NODE_LOST,          /* and those for which none is known */
    NODE_PART,          /* bytes of an output section that no object owns; `row` is an enum span_kind */
    NODE_FOLDED,        /* the sections that were folded into an output section, where they take no room */
    NODE_INPUT,         /* `row` is an input */
    NODE_SECTION,       /* `row` is an input section */
    NODE_OUTPUT_SYMBOL, /* `row` is one */
    NODE_FATE,          /* of these three, `row` is the enum of that name */
    NODE_FAMILY,
    NODE_PREFIX,
    NODE_NAMED,    /* known by its name alone */
    NODE_SYMBOL,   /* the same, and that is raw; `row` is the first owner that was seen, if any */
    NODE_TEMPLATE, /* the same, and it has instances */
    NODE_REST,     /* bytes for which the dimension has no answer; the name says why, in parentheses */
    NODE_KINDS
};

/* What tells a node from its siblings: the name if it has one, and otherwise the row. With the kind NODE_ROOT
 * the dimension does not apply, and the portion skips that level. */
struct node_key {
    enum node_kind kind;
    uint32_t row;
    const char *name;
};

struct node {
    enum node_kind kind;
    uint32_t row;
    const char *name; /* or null */
    uint32_t parent;
    uint32_t last_used_child;
    uint32_t first_child, child_count; /* in `order`, after tree_sort() */
    uint32_t portions;
    uint32_t instances[2]; /* of a template, as `size` is indexed */
    uint64_t loaded[2];    /* the part of `size` that is in memory */
    union {
        uint64_t size[2]; /* of a link that is subtracted, and of the link itself */
        struct {
            uint64_t old_bytes, bytes;
        };
    };
};

enum {
    ROOT_NODE = 0
};

/* A zeroed tree is empty. */
struct tree {
    VECTOR(struct node) nodes; /* the root first, and a parent before its children */
    keyed_list order;
    uint32_t trivial_count; /* of a map: the sections that were left out as empty or as metadata */
    struct number_table by_row[NODE_KINDS];
    struct text_table by_name;
    const char *group_names[FAMILIES][PREFIXES];
    struct arena arena;
};

struct rollup {
    struct tree *tree;
    const struct link *link;
    const enum dimension *by; /* outermost first, and ending in DIMENSION_NONE */
    enum measure measure;
    bool is_old; /* the link is to be subtracted, so it adds to `old_bytes` */
    /* May be null. It leaves a portion out by returning false, and may give it other rows. */
    bool (*admit)(const struct rollup *rollup, struct portion *portion);
    void *context;
};

#define DIMENSION_LIST(...) ((const enum dimension[]){__VA_ARGS__, DIMENSION_NONE})

/* Adds the link's portions to the tree. */
void rollup(const struct rollup *rollup);
/* Returns the lowest of the nodes that it counts in. */
uint32_t rollup_add(const struct rollup *rollup, const struct portion *portion);

typedef struct node_key dimension_key(const struct rollup *rollup, const struct portion *portion);
extern dimension_key *const dimension_keys[DIMENSIONS];
/* As --by spells them; null for the others. */
extern const char *const dimension_words[DIMENSIONS];

/* The row of the parent's child with that key, which is made if there is none. */
uint32_t tree_node(struct tree *tree, uint32_t parent, struct node_key key);
/* From now on that name leads to the node too, unless a sibling has it. */
void tree_alias(struct tree *tree, uint32_t node, const char *name);
/* Adds the portion's bytes to the node and to all above it. */
void tree_add(struct tree *tree, uint32_t node, const struct portion *portion, bool is_old);
/* Largest first, but output sections before what is in none. */
void tree_sort(struct tree *tree);
/* Of two links: largest change first, and without the nodes in and below which nothing changed. */
void tree_sort_changes(struct tree *tree);
void tree_free(struct tree *tree);

static inline const struct node *tree_child(const struct tree *tree, const struct node *node, uint32_t index)
{
    return &tree->nodes.items[tree->order.items[node->first_child + index].row];
}

static inline uint64_t node_loaded_bytes(const struct node *node)
{
    return node->loaded[1];
}

static inline const struct node *tree_parent(const struct tree *tree, const struct node *node)
{
    return &tree->nodes.items[node->parent];
}

/* The output section that an input section would join by its name alone, such as ".data.hot". */
const char *section_group_name(struct arena *arena, const struct input_section *section);

#endif
