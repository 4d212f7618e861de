/* Files that mend a layout: a linker script, or an ordering file. */
#ifndef SECMAP_ANALYZE_SUGGEST_SUGGEST_H
#define SECMAP_ANALYZE_SUGGEST_SUGGEST_H

#include "core/analyze/heat/pages.h"
#include "core/analyze/layout.h"

enum suggestion_kind {
    SUGGEST_SCRIPT,
    SUGGEST_ORDER,
    SUGGESTION_KINDS
};

/* Without a profile, each byte of a hot section counts as a sample. */
struct prediction {
    uint64_t samples, ordered_samples;
    struct page_needs before, after;
};

/* The estimate of the fewest pages depends a little on where functions lie, so both layouts give one. */
static inline uint64_t prediction_ideal_pages(const struct prediction *prediction, enum share share)
{
    return smaller_of(prediction->before.of[share].ideal_pages, prediction->after.of[share].ideal_pages);
}

/* The caller sets `kind` and `linker` in a zeroed one. */
struct suggestion {
    enum suggestion_kind kind;
    enum linker linker;
    const char *own_script; /* see own_script_sign() */
    text_list lines;        /* of the file; none if the notes say what to do instead */
    const char *option;     /* that gives the file to the linker, and ends where its name goes; or null */
    text_list notes;
    uint64_t page_size; /* 0 unless there are predictions */
    bool is_from_samples;
    struct prediction predictions[DOMAINS];
    struct arena arena;
};

extern const char *const suggestion_kind_words[SUGGESTION_KINDS];

#define SCRIPT_NEEDS NEED_SYMBOLS
#define ORDER_NEEDS (SAMPLES_NEEDS | NEED_REFERENCES)

/* These fail if the files do not show enough. Free the suggestion whatever the result. Without samples, the
 * order is by the prefixes. */
bool suggest_order(struct suggestion *suggestion, const struct link *link, const struct samples *samples,
                   uint64_t page_size, struct error *error);
bool suggest_script(struct suggestion *suggestion, const struct link *link, const enum layout *layouts,
                    struct error *error);
void suggestion_free(struct suggestion *suggestion);

/* For the files of this folder. */
PRINTF_LIKE(2, 3) void suggestion_line(struct suggestion *suggestion, const char *format, ...);
PRINTF_LIKE(2, 3) void suggestion_note(struct suggestion *suggestion, const char *format, ...);
/* Whether the link has an output as the linker wrote it. It sets `own_script`. */
bool suggestion_start(struct suggestion *suggestion, const struct link *link, struct error *error);

#endif
