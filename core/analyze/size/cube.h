/* The rollup along all dimensions at once, as one flat table that can be summed along any of them. */
#ifndef SECMAP_ANALYZE_SIZE_CUBE_H
#define SECMAP_ANALYZE_SIZE_CUBE_H

#include "core/analyze/size/sizes.h"

struct cube_name {
    const struct node *node; /* one of those that have it */
    uint64_t weight;         /* its bytes, and far more for each that changed, or for each sample */
    uint32_t first_seen;     /* its row before the names were sorted */
};

struct cube_axis {
    enum dimension dimension;
    VECTOR(struct cube_name) names; /* heaviest first */
    uint32_t kept;                  /* the index `kept` stands for all later names together */
};

struct cube_row {
    uint32_t names[MOST_LEVELS]; /* by axis */
    uint64_t size[2];            /* as in a node */
};

struct cube {
    struct cube_axis axes[MOST_LEVELS];
    unsigned axis_count;
    VECTOR(struct cube_row) rows;
};

/* Every dimension, of the loaded bytes. */
struct size_question cube_question(unsigned jobs);
/* Of enum need. */
unsigned cube_needs(void);
/* From a tree of that question, which it borrows. Its old bytes may be another link's, or samples. */
void cube_make(struct cube *cube, const struct tree *tree, const struct size_question *question);
/* Keeps at most `most_names` on each axis, or fewer until at most `most_rows` are left. The sum of each name
 * that is kept stays exact. */
void cube_reduce(struct cube *cube, uint32_t most_names, uint32_t most_rows);
void cube_free(struct cube *cube);

/* Bytes that a symbol holds. One that has another within it holds several stretches. */
struct cube_place {
    uint32_t rank; /* on the last axis */
    uint64_t location, size;
    const struct symbol *symbol;
};

typedef VECTOR(struct cube_place) cube_place_list;

/* By rank, then by location. To be freed. */
cube_place_list cube_places(struct cube *cube, const struct link *link);

/* The symbols. */
static inline struct cube_axis *cube_last_axis(struct cube *cube)
{
    return &cube->axes[cube->axis_count - 1];
}

#endif
