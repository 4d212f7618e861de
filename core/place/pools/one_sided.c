/* Pools from the inputs alone, or from the output alone. */
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/linkers.h"
#include "core/model/section_name.h"
#include "core/place/pools/passes.h"
#include "core/place/pools/pools.h"
#include "core/place/pools/split.h"

/* Only the first copy of a COMDAT group would be linked. */
static bool is_first_copy(const struct link *link, struct text_table *groups,
                          const struct input_section *section)
{
    if (section->group == NO_ROW)
        return true;
    const char *signature = link->symbols.items[link->sections.items[section->group].first_symbol].name;
    const uint32_t first =
        slot_keep_first(text_table_slot(groups, 0, signature, strlen(signature)), section->group);
    return first == section->group;
}

static void store_every_piece(struct pool_builder *builder)
{
    uint64_t *size = &builder->pool.figures.output_bytes;
    vector_each (piece, &builder->pieces) {
        piece->fate = PIECE_STORED;
        piece->times_stored = 1;
        *size = align_up(*size, builder->pool.alignment) + piece->size;
    }
}

static const char *usual_output_name(const struct input_section *section)
{
    const char *renamed = section_name_renamed(section->name);
    return renamed                                                       ? renamed
           : section->family == FAMILY_RODATA && section->name[0] == '.' ? ".rodata"
                                                                         : section->name;
}

void pools_predict(struct link *link, const struct link_request *request)
{
    builder_list builders = {0};
    struct number_table by_key = {0};
    struct text_table groups = {0};
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section_role(section) != ROLE_MERGE || !section->data || !is_first_copy(link, &groups, section))
            continue;
        const struct pool like = {.name = usual_output_name(section),
                                  .output = NO_ROW,
                                  .entsize = section->entsize,
                                  .alignment = section_alignment(section),
                                  .is_strings = section->flags & FLAG_STRINGS,
                                  .allocated = section->flags & FLAG_LOADED,
                                  .basis = POOL_PREDICTED};
        struct pool_builder *builder = builder_for(&builders, &by_key, like);
        vector_push(&builder->members, row);
    }
    vector_each (builder, &builders) {
        intern_members(builder, link, request);
        store_every_piece(builder);
        tails_find(builder, request->jobs);
        builder_publish(builder, link);
    }
    vector_free(&builders);
    number_table_free(&by_key);
    text_table_free(&groups);
}

static void list_stored_pieces(struct pool_builder *builder, struct bytes bytes)
{
    struct splitter splitter = {bytes, builder->pool.entsize, builder->pool.is_strings, 0};
    const bool has_padding =
        builder->pool.alignment > builder->pool.entsize; /* which looks like an empty string */
    struct text_key pieces[PIECES_AT_ONCE];
    for (uint32_t count; (count = splitter_next_keys(&splitter, pieces));)
        for (const struct text_key *piece = pieces; piece < pieces + count; piece++)
            if (!has_padding || !is_all_zero(piece->text, piece->size))
                builder_store(builder, builder_intern(builder, *piece), (uint64_t)(piece->text - bytes.data));
}

/* mold 1.10 writes no entsize. */
void pools_of_output(struct link *link, stretch_list *stretches)
{
    if (!format_traits_of(link)->has_pool_sections)
        return;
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
        struct pool_builder builder = {
            .pool = {.name = section->name,
                     .output = row,
                     .entsize = section->entsize ? (uint32_t)section->entsize : is_strings,
                     .alignment = section->alignment,
                     .end = section->size,
                     .is_strings = is_strings,
                     .allocated = section->flags & FLAG_LOADED,
                     .basis = POOL_OUTPUT_ONLY,
                     .figures.output_bytes = section->size}};
        if (builder.pool.entsize)
            list_stored_pieces(&builder, output_bytes(section));
        vector_push(stretches, (struct stretch){location_at(row, 0), location_at(row, section->size),
                                                link->pools.count});
        builder_publish(&builder, link);
    }
    free(has_pool);
}
