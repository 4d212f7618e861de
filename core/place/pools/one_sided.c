/* Pools from the inputs alone, or from the output alone. */
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/place/pools/intern.h"
#include "core/place/pools/pools.h"
#include "core/place/pools/split.h"
#include "core/place/pools/tails.h"

enum {
    PIECES_AT_ONCE = 64
};

/* Only the first copy of a COMDAT group would be linked. */
static bool is_first_copy(const struct link *link, struct text_table *groups,
                          const struct input_section *section)
{
    if (section->group == NO_ROW)
        return true;
    const char *signature = link->symbols.items[link->sections.items[section->group].first_symbol].name;
    uint32_t *first = text_table_slot(groups, 0, signature, strlen(signature));
    if (*first == NO_ROW)
        *first = section->group;
    return *first == section->group;
}

static void store_every_piece(struct draft *draft)
{
    uint64_t *size = &draft->pool.figures.output_bytes;
    vector_each (piece, &draft->pieces) {
        piece->fate = PIECE_STORED;
        piece->times_stored = 1;
        *size = align_up(*size, draft->pool.alignment) + piece->size;
    }
}

void pools_predict(struct link *link, const struct link_request *request)
{
    draft_list drafts = {0};
    struct number_table by_key = {0};
    struct text_table groups = {0};
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section_role(section) != ROLE_MERGE || !section->data || !is_first_copy(link, &groups, section))
            continue;
        const struct pool like = {.name = section->family == FAMILY_RODATA ? ".rodata" : section->name,
                                  .output = NO_ROW,
                                  .entsize = section->entsize,
                                  .alignment = section_alignment(section),
                                  .is_strings = section->flags & FLAG_STRINGS,
                                  .allocated = section->flags & FLAG_LOADED,
                                  .basis = POOL_PREDICTED};
        struct draft *draft = draft_for(&drafts, &by_key, like);
        vector_push(&draft->members, row);
    }
    vector_each (draft, &drafts) {
        intern_members(draft, link, request);
        store_every_piece(draft);
        tails_find(draft, request->jobs);
        draft_publish(draft, link);
    }
    vector_free(&drafts);
    number_table_free(&by_key);
    text_table_free(&groups);
}

static void list_stored_pieces(struct draft *draft, struct bytes bytes)
{
    struct splitter splitter = {bytes, draft->pool.entsize, draft->pool.is_strings, 0};
    uint64_t ends[PIECES_AT_ONCE];
    uint64_t start = 0;
    for (uint32_t count; (count = splitter_next(&splitter, ends, PIECES_AT_ONCE));) {
        for (uint32_t i = 0; i < count; start = ends[i++]) {
            const struct bytes piece = bytes_slice(bytes, start, smaller_of(ends[i] - start, UINT32_MAX));
            if (!piece.data ||
                (draft->pool.alignment > draft->pool.entsize && is_all_zero(piece.data, piece.size)))
                continue; /* padding looks like an empty string */
            const uint32_t hash = piece_hash(piece);
            uint32_t row = draft_find(draft, piece, hash);
            if (row == NO_ROW)
                row = draft_add(draft, piece, hash);
            draft_store(draft, row, start);
        }
    }
}

/* mold 1.10 writes no entsize. */
void pools_of_output(struct link *link, stretch_list *stretches)
{
    bool *has_pool = memory_zeroed(link->output_sections.count, sizeof *has_pool);
    vector_each (pool, &link->pools)
        has_pool[pool->output] = true;
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        if (has_pool[row] || !output_is_pure_pool(section) || !section->data || !section->size ||
            !location_at(row, section->size) || section->entsize > UINT32_MAX)
            continue;
        const bool is_strings =
            (section->flags & FLAG_STRINGS) || !text_starts_with(section->name, ".rodata.cst");
        struct draft draft = {.pool = {.name = section->name,
                                       .output = row,
                                       .entsize = section->entsize ? (uint32_t)section->entsize : is_strings,
                                       .alignment = section->alignment,
                                       .end = section->size,
                                       .is_strings = is_strings,
                                       .allocated = section->flags & FLAG_LOADED,
                                       .basis = POOL_OUTPUT_ONLY,
                                       .figures.output_bytes = section->size}};
        if (draft.pool.entsize)
            list_stored_pieces(&draft, output_bytes(section));
        vector_push(stretches, (struct stretch){location_at(row, 0), location_at(row, section->size),
                                                link->pools.count});
        draft_publish(&draft, link);
    }
    free(has_pool);
}
