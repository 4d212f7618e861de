#include "core/place/pools/passes.h"
#include "core/place/pools/pools.h"

static bool alignment_parts_pools(const struct link *link, const struct input_section *section)
{
    return section->flags & FLAG_STRINGS ? !traits_of(link)->mixes_string_alignments
                                         : !traits_of(link)->mixes_constant_alignments;
}

static builder_list make_builders(struct link *link, const row_list *members)
{
    builder_list builders = {0};
    struct number_table by_key = {0};
    vector_each (row, members) {
        const struct input_section *section = &link->sections.items[*row];
        struct pool_builder *builder = builder_for(
            &builders, &by_key,
            (struct pool){.name = link->output_sections.items[section->output].name,
                          .output = section->output,
                          .entsize = section->entsize,
                          .alignment = alignment_parts_pools(link, section) ? section_alignment(section) : 1,
                          .is_strings = section->flags & FLAG_STRINGS,
                          .allocated = section->flags & FLAG_LOADED});
        builder->pool.alignment = larger_of(builder->pool.alignment, section_alignment(section));
        vector_push(&builder->members, *row);
    }
    number_table_free(&by_key);
    sort_largest_first(builder, &builders, ~(uint64_t)builder->pool.alignment);
    sort_largest_first(builder, &builders,
                       ~((uint64_t)builder->pool.output << 33 | (uint64_t)!builder->pool.is_strings << 32 |
                         builder->pool.entsize));
    for (uint32_t index = 0; index < builders.count; index++)
        vector_each (row, &builders.items[index].members)
            link->sections.items[*row].pool = index;
    return builders;
}

/* A string that was collected may by chance be the end of another. lld and mold collect single pieces, and
 * the others whole sections. mold never merges tails. */
static void drop_false_tails(const struct placer *placer, struct pool_builder *builder)
{
    const struct linker_traits *traits = traits_of(placer->link);
    if (!builder->pool.allocated || !placer->follows_relocations)
        return;
    bool saw_tail = false;
    bool saw_collection = placer->link->saw_gc;
    for (uint32_t row = 0; row < builder->pieces.count; row++) {
        saw_tail |= builder->pieces.items[row].fate == PIECE_TAIL && (builder->marks[row] & MARK_REFERENCED);
        saw_collection |= builder->pieces.items[row].fate == PIECE_DROPPED;
    }
    const bool by_piece = traits->collects_pieces;
    const bool merges_tails = !traits->never_merges_tails && (saw_tail || !builder->pool.possible_tail_bytes);
    vector_each (copy, &builder->copies)
        if (!by_piece && placer->sections[copy->section].is_referenced)
            builder->marks[copy->piece] |= MARK_IN_LIVE_SECTION;
    for (uint32_t row = 0; row < builder->pieces.count; row++)
        if (builder->pieces.items[row].fate == PIECE_TAIL && !builder->marks[row] &&
            (saw_collection || !merges_tails))
            builder->pieces.items[row].fate = PIECE_DROPPED;
}

static void mark_absent_members(struct placer *placer, const struct pool_builder *builder)
{
    if (!builder->pool.allocated)
        return;
    vector_each (member, &builder->members)
        placer->sections[*member].is_absent = true;
    vector_each (copy, &builder->copies)
        if (builder->pieces.items[copy->piece].fate != PIECE_DROPPED)
            placer->sections[copy->section].is_absent = false;
}

void pools_observe(struct placer *placer, struct layout *layout)
{
    struct link *link = placer->link;
    link->pools.count = link->pieces.count = link->piece_copies.count = layout->pool_stretches.count = 0;
    layout_find_gaps(layout, placer);
    row_list members = members_find(placer, layout);
    builder_list builders = make_builders(link, &members);
    vector_each (builder, &builders)
        intern_members(builder, link, placer->request);
    locate_pieces(placer, layout, &builders, &layout->pool_stretches);
    vector_each (builder, &builders) {
        tails_find(builder, placer->jobs);
        drop_false_tails(placer, builder);
        mark_absent_members(placer, builder);
        builder_publish(builder, link);
    }
    vector_free(&builders);
    vector_free(&members);
}
