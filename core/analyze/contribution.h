/* What each input brings to the link, and what each output section holds, in bytes of input sections. */
#ifndef SECMAP_ANALYZE_CONTRIBUTION_H
#define SECMAP_ANALYZE_CONTRIBUTION_H

#include "core/model/link.h"

/* Symbol tables, relocations and the like count nowhere, and a merged section counts as it was before. */
struct contribution {
    uint64_t by_fate[FATES];
    uint64_t kept;                /* neither discarded nor folded */
    uint64_t by_prefix[PREFIXES]; /* of those kept, by prefix_heat() */
    uint32_t kept_sections;
    uint32_t inputs, used_inputs; /* of an archive */
};

struct contributions {
    struct contribution *inputs, *outputs; /* by row */
    struct contribution *files;            /* by the row of a file's last input */
};

void contributions_measure(struct contributions *contributions, const struct link *link);
void contributions_free(struct contributions *contributions);

struct contribution archive_contribution(const struct contributions *contributions, const struct link *link,
                                         uint32_t first);

/* Whether the output has no bytes of its own for it. */
static inline bool section_is_left_out(const struct link *link, const struct input_section *section)
{
    return section->fate == FATE_DISCARDED || section->fate == FATE_FOLDED ||
           !section_is_listed(link, section);
}

#endif
