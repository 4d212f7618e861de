/* The results that are on show, and the settings that every table and sheet shares. */
#ifndef SECMAP_UI_VIEW_SCENE_H
#define SECMAP_UI_VIEW_SCENE_H

#include "core/analyze/contribution.h"
#include "core/analyze/diff/diff.h"
#include "core/analyze/gate/gate.h"
#include "core/analyze/prefixes.h"
#include "core/analyze/profile/audit.h"
#include "core/analyze/strings/study.h"
#include "core/analyze/why/explain.h"
#include "ui/view/names.h"

/* What the link should have been loaded with, to be explored. */
#define SCENE_NEEDS (WHY_NEEDS | NEED_CHARGES)

/* How the result is read. It decides how much is said and what comes first, never how it looks. */
enum medium {
    MEDIUM_LOG,      /* as it scrolls by, so the verdict comes last */
    MEDIUM_DOCUMENT, /* from its title down, and it may have to fit a comment */
    MEDIUM_SCREEN    /* a few lines at a time, by a reader who can sort, search and open rows */
};

/* With its path shortened. */
struct input_name {
    const char *file, *label;
};

struct scene {
    /* The caller sets these and zeroes the rest. Results are borrowed, and null if they are not on show. */
    const struct link *link; /* with a diff, its new side */
    const struct gate *gate;
    const struct profile *profile;
    const struct diff *diff;
    const struct prefixes *prefixes;
    const struct pool_study *study;
    const struct link_graph *graph;
    const struct contributions *contributions;
    enum medium medium;
    uint32_t limit; /* the rows of a list that are printed */
    bool is_page;   /* a document in HTML: no option shows more of it, and listings have a tab of their own */
    size_t width;   /* of the terminal, or 0 */
    unsigned jobs;
    bool exact_sizes;

    struct input_name *inputs;    /* by row, after scene_shorten_paths() */
    struct text_table base_names; /* how many files have each */

    /* After scene_explore(). */
    bool demangles, shows_gone;
    const char *reason_labels[REASONS];
    struct names names;
    struct size_answer *size_answers; /* those that the reader has asked for */
    struct arena arena;
};

/* Readies it for a screen. The views of views.h need every result but the profile and the diff. */
void scene_explore(struct scene *scene);
/* For tables in which /usr/lib/gcc/x86_64-linux-gnu/12/ would be most of each row. */
void scene_shorten_paths(struct scene *scene);
void scene_free(struct scene *scene);

/* After that, the base name of an absolute path, if no other input has it. Otherwise the path as typed. */
const char *scene_path(const struct scene *scene, const char *path);
const char *scene_input(struct scene *scene, uint32_t input);
/* Demangled, unless the reader turned that off; on a screen, within a section's name too. `raw` must last as
 * long as the scene. */
const char *scene_name(struct scene *scene, const char *raw);

static inline bool on_screen(const struct scene *scene)
{
    return scene->medium == MEDIUM_SCREEN;
}

#endif
