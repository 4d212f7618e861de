/* The link's global names: which inputs define each, and where the output has it. COMDAT signatures are
 * names too. */
#ifndef SECMAP_PLACE_NAMES_H
#define SECMAP_PLACE_NAMES_H

#include "core/base/hash.h"
#include "core/model/link.h"

enum {
    NAME_SHARDS = 16
};

struct name {
    const char *text;
    uint64_t location;                          /* where it is known to be */
    uint64_t tried_location;                    /* the last place that a relocation suggested */
    uint32_t first_definition, last_definition; /* symbol rows, chained by `next_definition` */
    uint32_t kept_definition;                   /* the one that is at `location` */
    uint32_t output_symbol;
    uint32_t first_group; /* of a signature: SECTION_GROUP rows, chained by `next_group` */
    uint32_t kept_group;
    bool location_is_firm : 1;
    bool is_doubtful : 1; /* `output_symbol` may be a static of the same name, or a CMSE veneer */
    bool is_wrapped : 1;  /* by --wrap or a CMSE veneer, so that references to it may lead elsewhere */
    bool is_copied : 1;   /* from a shared library, by a copy relocation */
    uint8_t : 0;
    /* These two belong to usage.c, which may run beside an update of the layout, and so are in a byte of
     * their own. */
    bool is_wanted : 1;
    bool is_supplied : 1;
};

struct name_shard {
    VECTOR(struct name) names;
    struct text_table by_text;
};

struct names {
    struct name_shard shards[NAME_SHARDS];
    uint32_t *of_symbol;       /* by symbol row; NO_ROW for a local that is no signature */
    uint32_t *next_definition; /* by symbol row */
    uint32_t *next_group;      /* by section row */
};

void global_names_init(struct names *names, const struct link *link, uint32_t copy_type, unsigned jobs);
void global_names_free(struct names *names);
/* Null if no input has that global name. */
struct name *names_find(const struct names *names, const char *text);

/* Whether a linker could put one name for the other, as it does __wrap_f, f@@V2 or __morestack_non_split. */
bool names_are_akin(const char *a, const char *b);

static inline struct name *name_at(const struct names *names, uint32_t id)
{
    return &names->shards[id % NAME_SHARDS].names.items[id / NAME_SHARDS];
}

/* Null for a local symbol. */
static inline struct name *name_of(const struct names *names, const struct link *link, uint32_t symbol)
{
    const uint32_t id = names->of_symbol[symbol];
    return id != NO_ROW && link->symbols.items[symbol].binding != BINDING_LOCAL ? name_at(names, id) : NULL;
}

static inline struct name *signature_of(const struct names *names, const struct link *link, uint32_t group)
{
    return name_at(names, names->of_symbol[link->sections.items[group].first_symbol]);
}

static inline bool name_has_one_definition(const struct name *name)
{
    return name->first_definition == name->last_definition;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `row` is declared
#define each_definition(row, names, name)                                                                    \
    for (uint32_t row = (name)->first_definition; row != NO_ROW; row = (names)->next_definition[row])
#define each_group(row, names, name)                                                                         \
    for (uint32_t row = (name)->first_group; row != NO_ROW; row = (names)->next_group[row])
// NOLINTEND(bugprone-macro-parentheses)

#endif
