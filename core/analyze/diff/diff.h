/* What changed between two builds. Every list holds only what changed, largest change first.
 *
 * The changes of `sections` add up to that of `total`, and so do those of `owners`; those of a section's
 * parts add up to the section's. Names are borrowed from the two links, which must outlive the result. */
#ifndef SECMAP_ANALYZE_DIFF_DIFF_H
#define SECMAP_ANALYZE_DIFF_DIFF_H

#include "core/analyze/findings.h"
#include "core/model/request.h"

/* What to load a side with: to compare sizes and findings, to compare all, and to compare all once it has
 * been saved. */
#define DIFF_SIZES_NEEDS (NEED_OUTPUT_SYMBOLS | NEED_OUTPUT_POOLS | NEED_BYTES | NEED_SAVED_DIGESTS)
#define DIFF_CONTENTS_NEEDS (DIFF_SIZES_NEEDS | NEED_CONTENTS)
#define DIFF_NEEDS (DIFF_CONTENTS_NEEDS | NEED_DIGESTS)

/* The index of every pair of values below. */
enum diff_side {
    DIFF_OLD,
    DIFF_NEW,
    DIFF_SIDES
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): `side` is declared
#define each_side(side) for (enum diff_side side = DIFF_OLD; side < DIFF_SIDES; side++)

static inline enum diff_side other_side(enum diff_side side)
{
    return side == DIFF_OLD ? DIFF_NEW : DIFF_OLD;
}

static inline int64_t diff_delta(const uint64_t size[DIFF_SIDES])
{
    return (int64_t)(size[DIFF_NEW] - size[DIFF_OLD]);
}

static inline uint64_t change_size(const uint64_t size[DIFF_SIDES])
{
    return larger_of(size[DIFF_OLD], size[DIFF_NEW]) - smaller_of(size[DIFF_OLD], size[DIFF_NEW]);
}

/* What the sizes are sizes of: the most that both sides know. */
enum diff_basis {
    DIFF_OF_OUTPUTS,
    DIFF_OF_INPUTS,  /* a side has no output: input sections, grouped by family and prefix */
    DIFF_OF_SYMBOLS, /* an output alone against inputs alone: only the symbols that both define */
    DIFF_BASES
};

enum diff_status {
    DIFF_CHANGED,
    DIFF_ADDED,
    DIFF_REMOVED,
    DIFF_RELINKED, /* of an input: its contents are the same, and the linker kept other parts of it */
    DIFF_STATUSES
};

enum diff_owner_kind {
    OWNER_SHARED, /* strings, COMDATs and folded code that several inputs bring; debug strings */
    OWNER_LINKER,
    OWNER_PADDING,
    OWNER_UNKNOWN,
    OWNER_RESERVED,
    OWNER_INPUT,
    OWNER_KINDS
};

static inline enum diff_owner_kind owner_of_span(enum span_kind kind)
{
    static const enum diff_owner_kind owners[SPAN_KINDS] = {OWNER_INPUT,   OWNER_SHARED,  OWNER_LINKER,
                                                            OWNER_PADDING, OWNER_UNKNOWN, OWNER_RESERVED};
    return owners[kind];
}

extern const char *const diff_basis_words[DIFF_BASES];
extern const char *const diff_status_words[DIFF_STATUSES];
extern const char *const diff_owner_words[OWNER_KINDS];

/* Who answers for some bytes. */
struct diff_owner {
    enum diff_owner_kind kind;
    const struct input *input; /* of OWNER_INPUT: as the new side names it, or else the old; otherwise null */
};

struct diff_section {
    const char *name;
    uint64_t size[DIFF_SIDES];
    enum diff_status status;
    bool allocated;
    bool is_symbol_table; /* or a table of names, which changes whenever a symbol does */
    uint32_t first_part, part_count;
};

/* One owner's bytes in one section. When owners are not compared, a section has one part, OWNER_UNKNOWN. */
struct diff_part {
    struct diff_owner owner;
    uint64_t size[DIFF_SIDES];
    enum diff_status status; /* of the owner */
    uint32_t first_detail, detail_count;
};

/* A symbol, or all the strings that came or went, in one part. Details need not add up to their part: some
 * bytes have no name. Of several names for the same bytes, only one is here. */
struct diff_detail {
    const char *symbol;               /* raw; null for strings */
    const struct diff_string *string; /* the longest of the strings */
    uint32_t string_count;
    enum diff_status status;
    uint64_t size[DIFF_SIDES];
};

struct diff_owner_row {
    struct diff_owner owner;
    uint64_t size[DIFF_SIDES];
    uint64_t allocated[DIFF_SIDES];
    enum diff_status status;
    const char
        *archive; /* of a member: the very `file` of its archive's row, which is listed if it changed */
};

struct diff_archive {
    const char *file;
    uint64_t size[DIFF_SIDES];
    uint64_t allocated[DIFF_SIDES];
};

struct diff_symbol {
    const char *name;   /* raw, as the new side spells it, or else the old */
    const char *output; /* its section, likewise */
    struct diff_owner owner;
    uint64_t size[DIFF_SIDES];
    enum diff_status status;
};

struct diff_string {
    const struct link *link; /* the side that has it */
    uint32_t pool, piece;
    uint32_t size; /* with its terminator */
    const char *output;
    struct diff_owner owner;
    uint64_t stored_bytes; /* 0 if it is the tail of another */
};

/* A symbol whose hotness changed. */
struct diff_prefix_move {
    const char *name;
    struct diff_owner owner;
    uint64_t size[DIFF_SIDES];
    enum prefix prefix[DIFF_SIDES];
    const char *output[DIFF_SIDES];
};

/* An input section that went to another output section, or something that kept its size and changed its
 * contents. */
struct diff_input_section {
    const struct input *input; /* null if it is not known; then `name` is the output section's */
    const char *name;
    const char *symbol; /* the one thing that it defines, or the part that changed; may be null */
    uint64_t size[DIFF_SIDES];
    const char *output[DIFF_SIDES];
    uint32_t pair; /* a row of `pairs`, or NO_ROW */
};

/* A body that differs, or that one side lacks: then its size is 0 there. */
struct diff_pair {
    struct body bodies[DIFF_SIDES];
    bool is_sure; /* that it changed, although its size did not */
};

struct diff_rename {
    const char *name[DIFF_SIDES];
    uint64_t size;
};

struct diff_header {
    const char *name;
    const char *value[DIFF_SIDES]; /* null where it is absent */
};

/* The pages that the hot sections of a family touch. */
struct diff_pages {
    enum family family;
    enum prefix prefix;
    uint64_t pages[DIFF_SIDES];
};

/* Bytes that differ, be they noise or not. */
struct diff_range {
    const char *section; /* null outside all sections: then the offset is the file's */
    uint64_t offset, size[DIFF_SIDES];
    const struct input *input; /* these three may be null */
    const char *symbol;
    const char *text[DIFF_SIDES]; /* the string that it lies in */
};

/* An archive member that only one side links. */
struct diff_member {
    const struct input *input;
    uint64_t bytes;
};

/* What merging saved, in all the pools of one output section and kind. */
struct diff_merging {
    const struct pool *pool;    /* the first of them */
    uint64_t saved[DIFF_SIDES]; /* the sum of the next two */
    uint64_t duplicate_bytes[DIFF_SIDES], tail_bytes[DIFF_SIDES];
};

typedef VECTOR(struct diff_string) diff_string_list;
typedef VECTOR(struct diff_member) diff_member_list;
typedef VECTOR(struct diff_range) diff_range_list;
typedef VECTOR(struct diff_input_section) diff_input_section_list;

struct diff {
    const struct link *links[DIFF_SIDES];
    enum diff_basis basis;
    struct {
        bool owners, symbols, strings, contents;
    } compared;
    VECTOR(const char *) notes; /* sentences on what could not be compared, and what would allow it */
    bool linker_changed;        /* both name their linker, and it or its version is another */
    bool differs;               /* in anything but noise */
    const char *doubt;          /* if it does not: why it may yet, and what would tell; or null */

    uint64_t total[DIFF_SIDES];     /* of all sections */
    uint64_t allocated[DIFF_SIDES]; /* of those that are loaded into memory */
    VECTOR(struct diff_section) sections;
    VECTOR(struct diff_part) parts;
    VECTOR(struct diff_detail) details;
    VECTOR(struct diff_owner_row) owners;
    VECTOR(struct diff_archive) archives;
    VECTOR(struct diff_symbol) symbols;

    diff_string_list strings_added, strings_removed;
    bool strings_reordered;
    VECTOR(struct diff_merging) merging;

    VECTOR(struct diff_prefix_move) prefix_moves;
    diff_input_section_list output_moves, changed_contents;
    diff_input_section_list unsure_contents; /* they differ in a way that may be noise */
    VECTOR(struct diff_pair) pairs;          /* largest first */
    bool has_pairs;                          /* so a body that is not among them is the same */
    VECTOR(struct diff_rename) renames;
    VECTOR(struct diff_header) headers;
    uint32_t reordered; /* the fewest bodies that must have moved to give the new order */
    VECTOR(struct diff_pages) layout;
    bool is_strict;
    diff_range_list ranges; /* after diff_strictly() */
    diff_member_list members_added, members_removed;
    const struct size_changes *by_dimensions; /* the caller's, if it asked for them */
    struct findings findings[DIFF_SIDES];     /* those that only this side has, after diff_findings() */

    /* If owners are compared, by input row: the same input on the other side, or NO_ROW. */
    uint32_t *input_partners[DIFF_SIDES];
    struct body_reader *readers[DIFF_SIDES]; /* null for a side whose bytes are not at hand */
    struct arena arena;
};

void diff_links(struct diff *diff, const struct link *old_link, const struct link *new_link, unsigned jobs);
/* Makes any byte count. */
void diff_strictly(struct diff *diff);
void diff_free(struct diff *diff);

/* Whether its pieces are compared, so that a saved report must hold them. Debug strings are not. */
bool pool_is_compared(const struct pool *pool);

static inline const struct body *pair_newest(const struct diff_pair *pair)
{
    return &pair->bodies[pair->bodies[DIFF_NEW].size ? DIFF_NEW : DIFF_OLD];
}

/* An input's label, or "(padding)" and the like. */
const char *diff_owner_label(struct arena *arena, struct diff_owner owner);

#endif
