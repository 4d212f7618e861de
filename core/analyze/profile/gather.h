/* The passes of an audit, and what they share. */
#ifndef SECMAP_ANALYZE_PROFILE_GATHER_H
#define SECMAP_ANALYZE_PROFILE_GATHER_H

#include "core/analyze/offsets.h"
#include "core/analyze/profile/audit.h"

/* The profile's entry names this datum, perhaps through an alias. */
struct match {
    uint32_t entry, datum;
};

/* What became of the data that one entry names. */
struct tally {
    uint32_t definitions;
    uint32_t last_datum; /* set once there are definitions */
    uint32_t labelled;   /* as the entry asks */
    uint32_t hot, unlikely, unfollowed;
    enum family family;
    bool several_families;
};

struct gathering {
    struct profile_audit *audit;
    const struct link *link;
    const struct profile *profile;
    VECTOR(struct match) matches;
    struct tally *tallies;       /* by entry */
    struct number_table located; /* see offset_key() */
};

/* Adds a datum that no entry names yet, and gives its row. */
uint32_t gather_datum(struct gathering *gathering, struct datum datum);
/* `entry` may be NO_ROW. Of a variable's names, the hottest stands for it. */
void gather_match(struct gathering *gathering, uint32_t row, uint32_t entry, const char *name);

enum exemption section_exemption(const struct link *link, const struct input_section *section);
bool name_is_reserved(const char *name);
bool symbol_is_variable(const struct symbol *symbol);
/* The prefix of its output section, or without an output, of its input section. */
enum prefix datum_final_prefix(const struct link *link, const struct datum *datum);

/* Whether the output may hold a literal that no given object brings. A search of its bytes misses short ones
 * and tails. */
bool has_unexplained_text(const struct link *link);

/* In the order in which they run. */
void gather_variables(struct gathering *gathering);
void gather_literals(struct gathering *gathering);
void judge_data(struct gathering *gathering);
void count_figures(struct gathering *gathering);
void settle_conflicts(struct profile_audit *audit);

#endif
