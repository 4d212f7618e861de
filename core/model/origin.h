/* Who owns what after LTO. The linker's real inputs are then temporaries, and the *origin* of their bytes is
 * the object of the build that they were compiled from. The *owner* is the origin where one is known, and
 * otherwise the input that holds the bytes. All of these are rows of `inputs`. */
#ifndef SECMAP_MODEL_ORIGIN_H
#define SECMAP_MODEL_ORIGIN_H

#include "core/model/link.h"

struct origin_runs {
    const struct origin_run *items;
    uint32_t count;
};

struct origin_runs search_origin_runs(const struct link *link, uint32_t section);

static inline struct origin_runs section_origin_runs(const struct link *link, uint32_t section)
{
    return link->origins.count ? search_origin_runs(link, section) : (struct origin_runs){0};
}

/* NO_ROW unless all of the section has one origin. */
static inline uint32_t section_origin(const struct link *link, uint32_t section)
{
    const struct origin_runs runs = section_origin_runs(link, section);
    return runs.count == 1 && runs.items->size == link->sections.items[section].size ? runs.items->input
                                                                                     : NO_ROW;
}

/* Whether parts of it have different owners. */
static inline bool section_is_mixed(const struct link *link, uint32_t section)
{
    return section_origin_runs(link, section).count && section_origin(link, section) == NO_ROW;
}

struct owner_share {
    uint32_t input;
    uint64_t bytes;
};

typedef VECTOR(struct owner_share) owner_share_list;

/* Each owner of a section once, with its bytes before or after linker relaxation. To be freed. */
owner_share_list section_shares(const struct link *link, uint32_t section, bool is_relaxed);

static inline uint32_t section_owner(const struct link *link, uint32_t section)
{
    const uint32_t origin = section_origin(link, section);
    return origin == NO_ROW ? link->sections.items[section].input : origin;
}

uint32_t search_owner_at(const struct link *link, uint32_t section, uint64_t offset);

/* `offset` is in the section as it was compiled. */
static inline uint32_t section_owner_at(const struct link *link, uint32_t section, uint64_t offset)
{
    return link->origins.count ? search_owner_at(link, section, offset) : link->sections.items[section].input;
}

/* Of a symbol that an input defines in a section. */
static inline uint32_t symbol_owner(const struct link *link, const struct symbol *symbol)
{
    return section_owner_at(link, symbol->section, symbol->value);
}

static inline uint32_t piece_origin(const struct link *link, uint32_t piece)
{
    return piece < link->piece_origins.count ? link->piece_origins.items[piece] : NO_ROW;
}

void set_piece_origin(struct link *link, uint32_t piece, uint32_t input);

static inline uint32_t copy_owner(const struct link *link, struct piece_copy copy)
{
    const uint32_t owner = section_owner(link, copy.section);
    const uint32_t origin = piece_origin(link, copy.piece);
    return origin != NO_ROW && link->inputs.items[owner].made_by_lto ? origin : owner;
}

static inline bool input_is_bytecode(const struct input *input)
{
    return input->kind == INPUT_BITCODE || input->kind == INPUT_SLIM_LTO;
}

/* Whether it may have brought sections that are not among the link's. */
static inline bool input_is_unseen(const struct input *input)
{
    return input->kind != INPUT_OBJECT && input->used != USAGE_UNUSED && !input->has_temporaries;
}

#endif
