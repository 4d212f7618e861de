/* All that the browser shows, and the settings that every view shares. */
#ifndef SECMAP_TUI_SCENE_H
#define SECMAP_TUI_SCENE_H

#include "core/analyze/contribution.h"
#include "core/analyze/diff/diff.h"
#include "core/analyze/gate/gate.h"
#include "core/analyze/prefixes.h"
#include "core/analyze/profile/audit.h"
#include "core/analyze/strings/missed.h"
#include "core/analyze/why/explain.h"
#include "ui/tui/names.h"

/* What the link should have been loaded with. */
#define SCENE_NEEDS WHY_NEEDS

/* With its path shortened as in the tables of the other commands. */
struct input_name {
    const char *file, *label;
};

struct scene {
    /* The caller sets these, which are borrowed, and zeroes the rest. */
    const struct link *link;
    const struct gate *gate;
    const struct profile *profile; /* or null */
    const struct diff *diff;       /* or null; `link` is its new side */
    unsigned jobs;
    bool exact_sizes;

    bool demangles, shows_gone;
    struct contributions contributions;
    struct prefixes prefixes;
    struct link_graph graph;
    struct missed_savings missed;
    struct input_name *inputs; /* by row */
    const char *reason_labels[REASONS];
    struct names names;
    struct arena arena;
};

void scene_init(struct scene *scene);
void scene_deinit(struct scene *scene);

/* Demangled, if that is on. `raw` must last as long as the scene. */
const char *scene_name(struct scene *scene, const char *raw);

#endif
