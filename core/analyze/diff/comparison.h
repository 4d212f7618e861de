/* The working state of diff_links(), shared by its passes.
 *
 * Bytes are rolled up by group, and in each by owner. A group is all the output sections of one name or,
 * without outputs, the input sections that would join one. Both sides use the same numbers for them. */
#ifndef SECMAP_ANALYZE_DIFF_COMPARISON_H
#define SECMAP_ANALYZE_DIFF_COMPARISON_H

#include "core/analyze/diff/diff.h"
#include "core/analyze/rollup/rollup.h"
#include "core/model/linkers.h"
#include "core/model/origin.h"
#include "core/place/digests.h"

struct group {
    const char *name;
    bool present[DIFF_SIDES];
    bool allocated;
    bool changed;
    uint32_t node; /* in `sizes` */
};

/* An owner's number is its enum diff_owner_kind; the inputs follow, from OWNER_INPUT up. */
struct owner_pair {
    uint32_t inputs[DIFF_SIDES];
    enum diff_status status;
    bool unseen; /* given for one side only, and it may lie among the other side's unknown bytes */
};

struct part_detail {
    uint32_t part; /* see part_of() */
    struct diff_detail detail;
};

struct side {
    const struct link *link;
    uint32_t *output_groups;      /* by output section */
    uint32_t *input_owners;       /* by input */
    bool *unchanged_inputs;       /* by input: see unchanged.c */
    row_list other_sections;      /* those of all other inputs */
    struct input_digests digests; /* of those, unless the link has its own */
    uint32_t *section_partners;   /* this and the next two by input section */
    uint32_t *section_groups;     /* NO_ROW if it adds nothing that can be seen */
    uint32_t *section_owners;     /* who is charged for it */
    uint32_t *piece_owners;
};

struct comparison {
    struct diff *diff;
    unsigned jobs;
    struct side sides[DIFF_SIDES];
    VECTOR(struct group) groups;
    struct number_table group_by_name;
    VECTOR(struct owner_pair) owners;
    struct tree sizes;
    VECTOR(struct part_detail) details;

    struct contents contents[DIFF_SIDES]; /* as far as both sides know alike; none of unchanged inputs */
    uint32_t *body_partners[DIFF_SIDES];
    bool lacked_code;        /* a pair is unsure for want of what a snapshot leaves out */
    bool contents_are_alike; /* both were read from inputs, or both with the same symbols from the output */
    struct number_table renamed; /* rows of `renames`, by the identity of the old name */
};

/* The passes, in order. The five after the first need inputs on both sides. */
void group_outputs(struct comparison *comparison);
void pair_inputs(struct comparison *comparison);
void find_unchanged_inputs(struct comparison *comparison);
void pair_sections(struct comparison *comparison);
void choose_owners(struct comparison *comparison);
void list_input_changes(struct comparison *comparison);
void charge_sections(struct comparison *comparison);
void compare_strings(struct comparison *comparison);
void charge_pieces(struct comparison *comparison);
void compare_merging(struct comparison *comparison);
void pair_bodies(struct comparison *comparison);
void compare_bodies(struct comparison *comparison);
void compare_order(struct comparison *comparison);
void compare_headers(struct comparison *comparison, bool derived);
void compare_symbol_attributes(struct comparison *comparison);
void compare_symbols(struct comparison *comparison);
void list_sizes(struct comparison *comparison);
void reach_verdict(struct comparison *comparison);

/* Where symbols have no sizes of their own, the inputs give exact ones, and a linked file alone only bounds.
 */
static inline bool symbol_sizes_are_unlike(const struct diff *diff)
{
    return format_traits_of(diff->links[DIFF_NEW])->symbols_lack_sizes &&
           !diff->links[DIFF_OLD]->inputs.count != !diff->links[DIFF_NEW]->inputs.count;
}

/* Lists the bodies that change along with others. For when no other did. */
void compare_derived_bodies(struct comparison *comparison);
/* Of two sections that are at hand. */
void list_output_ranges(struct diff *diff, bool (*counts)(const struct output_section *),
                        diff_range_list *ranges);
/* Pairs output sections by name. The result is by row of the wanted side, and is to be freed. */
uint32_t *output_partners(const struct diff *diff, enum diff_side wanted);
bool outputs_are_equal(const struct output_section *a, const struct output_section *b);
/* Whether every loaded byte that counts is the same. */
bool images_are_equal(const struct diff *diff);

/* The side that is read with the other's names: one whose files are at hand, if there is one. */
static inline enum diff_side renamed_side(const struct diff *diff)
{
    return link_is_snapshot(diff->links[DIFF_OLD]) && !diff->links[DIFF_NEW]->is_saved ? DIFF_NEW : DIFF_OLD;
}

static inline bool contents_are_known(const struct diff *diff)
{
    return diff->basis != DIFF_OF_SYMBOLS && diff->links[DIFF_OLD]->contents.is_known &&
           diff->links[DIFF_NEW]->contents.is_known;
}

/* These two make the row if need be. `name` must last as long as the result. */
uint32_t group_named(struct comparison *comparison, const char *name);
/* The node of `sizes` for one owner in one group. */
uint32_t part_of(struct comparison *comparison, uint32_t group, uint32_t owner);

struct diff_owner owner_named(const struct comparison *comparison, uint32_t owner);

static inline bool owner_is_on_both_sides(const struct owner_pair *owner)
{
    return owner->inputs[DIFF_OLD] != NO_ROW && owner->inputs[DIFF_NEW] != NO_ROW;
}

/* Null if that side lacks it. */
static inline const struct input *owner_input(const struct comparison *comparison,
                                              const struct owner_pair *owner, enum diff_side side)
{
    return owner->inputs[side] == NO_ROW ? NULL
                                         : &comparison->sides[side].link->inputs.items[owner->inputs[side]];
}

static inline uint64_t side_section_digest(const struct side *side, uint32_t row)
{
    return side->digests.sections ? side->digests.sections[row] : section_digest(side->link, row);
}

/* Who is charged for the part of a section that an input owns. */
static inline uint32_t charged_owner(const struct side *side, uint32_t section, uint32_t input)
{
    return side->section_owners[section] < OWNER_INPUT ? side->section_owners[section]
                                                       : side->input_owners[input];
}

static inline uint32_t body_group(const struct side *side, const struct body *body)
{
    return body->section == NO_ROW ? side->output_groups[body->output] : side->section_groups[body->section];
}

/* The other side's section that pairs with `row` of `side`, or null. */
const struct input_section *partner_section(const struct comparison *comparison, enum diff_side side,
                                            uint32_t row);
/* Whether it is of an input that may have been linked, and not just for the linker to read. */
bool section_has_content(const struct link *link, const struct input_section *section);
/* Of the first symbol that it defines, or null. */
const char *section_first_name(const struct link *link, const struct input_section *section);

bool is_symbol_table(const char *section_name);
/* Sections that spell out paths and symbol names, and so change with the build directory. */
bool holds_only_names(const char *section_name);

static inline enum diff_status status_of(bool in_old, bool in_new)
{
    return in_old == in_new ? DIFF_CHANGED : in_new ? DIFF_ADDED : DIFF_REMOVED;
}

static inline bool status_is_one_sided(enum diff_status status)
{
    return status == DIFF_ADDED || status == DIFF_REMOVED;
}

#endif
