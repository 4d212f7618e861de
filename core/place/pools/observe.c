#include "core/place/pools/intern.h"
#include "core/place/pools/locate.h"
#include "core/place/pools/members.h"
#include "core/place/pools/pools.h"
#include "core/place/pools/tails.h"

/* Pieces of unequal alignment share a pool under mold, and under lld if they are constants. */
static bool alignment_parts_pools(const struct link *link, const struct input_section *section)
{
    const enum linker linker = link->output.linker;
    return linker != LINKER_MOLD && (linker != LINKER_LLD || (section->flags & FLAG_STRINGS));
}

static draft_list make_drafts(struct link *link, const row_list *members)
{
    draft_list drafts = {0};
    struct number_table by_key = {0};
    vector_each (row, members) {
        const struct input_section *section = &link->sections.items[*row];
        struct draft *draft = draft_for(
            &drafts, &by_key,
            (struct pool){.name = link->output_sections.items[section->output].name,
                          .output = section->output,
                          .entsize = section->entsize,
                          .alignment = alignment_parts_pools(link, section) ? section_alignment(section) : 1,
                          .is_strings = section->flags & FLAG_STRINGS,
                          .allocated = section->flags & FLAG_LOADED});
        draft->pool.alignment = larger_of(draft->pool.alignment, section_alignment(section));
        vector_push(&draft->members, *row);
    }
    number_table_free(&by_key);
    sort_largest_first(draft, &drafts, ~(uint64_t)draft->pool.alignment);
    sort_largest_first(draft, &drafts,
                       ~((uint64_t)draft->pool.output << 33 | (uint64_t)!draft->pool.is_strings << 32 |
                         draft->pool.entsize));
    for (uint32_t index = 0; index < drafts.count; index++)
        vector_each (row, &drafts.items[index].members)
            link->sections.items[*row].pool = index;
    return drafts;
}

/* A string that was collected may by chance be the end of another. lld and mold collect single pieces, and
 * the others whole sections. mold never merges tails. */
static void drop_false_tails(const struct placer *placer, struct draft *draft)
{
    const enum linker linker = placer->link->output.linker;
    if (!draft->pool.allocated || !placer->follows_relocations)
        return;
    bool saw_tail = false;
    bool saw_collection = placer->link->saw_gc;
    for (uint32_t row = 0; row < draft->pieces.count; row++) {
        saw_tail |= draft->pieces.items[row].fate == PIECE_TAIL && (draft->marks[row] & MARK_SIGHTED);
        saw_collection |= draft->pieces.items[row].fate == PIECE_DROPPED;
    }
    const bool by_piece = linker == LINKER_LLD || linker == LINKER_MOLD;
    const bool merges_tails = linker != LINKER_MOLD && (saw_tail || !draft->pool.possible_tail_bytes);
    vector_each (copy, &draft->copies)
        if (!by_piece && placer->sections[copy->section].is_referenced)
            draft->marks[copy->piece] |= MARK_IN_LIVE_SECTION;
    for (uint32_t row = 0; row < draft->pieces.count; row++)
        if (draft->pieces.items[row].fate == PIECE_TAIL && !draft->marks[row] &&
            (saw_collection || !merges_tails))
            draft->pieces.items[row].fate = PIECE_DROPPED;
}

static void mark_absent_members(struct placer *placer, const struct draft *draft)
{
    if (!draft->pool.allocated)
        return;
    vector_each (member, &draft->members)
        placer->sections[*member].is_absent = true;
    vector_each (copy, &draft->copies)
        if (draft->pieces.items[copy->piece].fate != PIECE_DROPPED)
            placer->sections[copy->section].is_absent = false;
}

void pools_observe(struct placer *placer, struct layout *layout)
{
    struct link *link = placer->link;
    link->pools.count = link->pieces.count = link->piece_copies.count = layout->pool_stretches.count = 0;
    layout_find_gaps(layout, placer);
    row_list members = members_find(placer, layout);
    draft_list drafts = make_drafts(link, &members);
    vector_each (draft, &drafts)
        intern_members(draft, link, placer->request);
    locate_pieces(placer, layout, &drafts, &layout->pool_stretches);
    vector_each (draft, &drafts) {
        tails_find(draft, placer->jobs);
        drop_false_tails(placer, draft);
        mark_absent_members(placer, draft);
        draft_publish(draft, link);
    }
    vector_free(&drafts);
    vector_free(&members);
}
