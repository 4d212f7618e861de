/* Which of the claims at one place the linker's rules favour. It only reads, so threads can share the places.
 */
#ifndef SECMAP_PLACE_SOLVE_WINNER_H
#define SECMAP_PLACE_SOLVE_WINNER_H

#include "core/place/order/link_order.h"

struct contender {
    const struct input_section *section;
    const struct name *signature; /* null outside a COMDAT group */
    uint32_t claim, row;
    enum certainty certainty;
    bool is_allowed; /* by the place's position */
};

/* Set the first four, and keep one for each thread. Free `contenders` when done. */
struct contest {
    const struct placer *placer;
    const struct layout *layout;
    const struct link_order *order;
    bool trusts_first; /* see solver.h */
    struct window window;
    VECTOR(struct contender) contenders;
};

/* Lists the living claims of at least that certainty which count. */
void contest_gather(struct contest *contest, const struct extent *extent, enum certainty least);
void contest_look_around(struct contest *contest, const struct extent *extent);

/* These need both of the above, and return a claim or NO_ROW. */
uint32_t contest_winner(struct contest *contest);
uint32_t contest_first_copy(const struct contest *contest, const struct name *signature);

/* Whether the contenders are all copies of one COMDAT group. */
bool contest_is_of_copies(const struct contest *contest);
/* After contest_winner(). */
uint32_t contest_count_allowed(const struct contest *contest);

#endif
