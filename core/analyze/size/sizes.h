/* Who uses the bytes: a rollup by the dimensions of --by, in which every node has a name. */
#ifndef SECMAP_ANALYZE_SIZE_SIZES_H
#define SECMAP_ANALYZE_SIZE_SIZES_H

#include "core/analyze/size/row_patterns.h"
#include "core/model/request.h"

enum {
    MOST_LEVELS = 11,
    SIZE_MEASURES = MEASURE_FILE + 1
};

#define ANY_REGION "(any region)"

extern const char *const measure_words[SIZE_MEASURES];

struct counted {
    uint64_t location, count;
};

typedef VECTOR(struct counted) counted_list; /* by location */

struct size_question {
    enum dimension by[MOST_LEVELS + 1]; /* outermost first, and ending in DIMENSION_NONE */
    enum measure measure;               /* memory or file */
    text_list sections, files;          /* patterns, as in a filter; an empty list accepts everything */
    struct row_patterns rows;           /* if there are any, only what is in these counts */
    bool counts_in_both_ways; /* by region, all bytes are also once under ANY_REGION, as without that
                                 dimension */
    bool skips_charges;       /* unwind entries, relocations and literals stay where they lie */
    /* Names leave out what changes from build to build: the hashes of Rust, and the numbers of LTO and of
     * GCC's statics. */
    bool spans_builds;
    const struct input *named_inputs; /* null, or by row what the link's inputs are to be called */
    const counted_list *counts; /* if not null, these are summed in place of the bytes that they fall in */
    unsigned jobs;
};

/* A question with its tree, in a list. */
struct size_answer {
    struct size_question question;
    struct tree tree;
    struct size_answer *next;
};

bool size_question_has(const struct size_question *question, enum dimension dimension);
/* The same, or it filters by that. */
static inline bool size_question_depends_on(const struct size_question *question, enum dimension dimension)
{
    return size_question_has(question, dimension) || (dimension == BY_OWNER && question->files.count);
}

/* What the link must be loaded with: of enum need. */
unsigned size_needs(const struct size_question *question);

/* Null if the link can answer for all of its bytes in that dimension. Otherwise why not, and what would help,
 * in words that follow the file's name. */
const char *size_obstacle(const struct link *link, enum dimension dimension);

/* Two builds compare only if both tell what is charged to a symbol, or neither is asked to. */
bool links_tell_charges(const struct link *a, const struct link *b);

/* Adds the link to the tree, which borrows names from it. Each node's bytes are the sum of its children's.
 * Call tree_sort() after the last link. */
void sizes_add(struct tree *tree, const struct link *link, const struct size_question *question, bool is_old);

#endif
