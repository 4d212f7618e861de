/* Compares the pieces of pools by their bytes, since their order is the linker's whim, and charges each to
 * the one input that brings it on either side. A piece that several bring is shared. */
#include "core/analyze/diff/comparison.h"
#include "core/analyze/diff/match.h"
#include "core/analyze/strings/pieces.h"
#include "core/base/memory.h"
#include "core/base/text.h"

struct first_piece {
    uint32_t pool, piece; /* the first of that text */
    uint32_t group;
    uint64_t stored_bytes; /* by all of them */
};

/* One distinct string or constant. */
struct text {
    struct first_piece sides[DIFF_SIDES];
    uint32_t owner;
    bool doubtful; /* it comes from a section whose pieces the other side cannot see */
};

struct texts {
    struct comparison *comparison;
    VECTOR(struct text) rows;
    struct text_table by_bytes;
    uint32_t *of_piece[DIFF_SIDES];
    uint32_t *hiding_places[DIFF_SIDES]; /* by output section */
    bool *skipped_groups;
};

bool pool_is_compared(const struct pool *pool)
{
    return pool->allocated || text_equals(pool->name, ".comment");
}

static struct text *add_piece(struct texts *texts, enum diff_side side, uint32_t pool_row, uint32_t piece_row,
                              uint32_t group)
{
    if (texts->of_piece[side][piece_row] != NO_ROW)
        return &texts->rows.items[texts->of_piece[side][piece_row]];
    const struct link *link = texts->comparison->sides[side].link;
    const struct pool *pool = &link->pools.items[pool_row];
    const struct piece *piece = &link->pieces.items[piece_row];
    const uint32_t scope = pool->entsize << 2 | (uint32_t)pool->is_strings << 1 | pool->allocated;
    const uint32_t row = slot_keep_first(text_table_slot(&texts->by_bytes, scope, piece->data, piece->size),
                                         texts->rows.count);
    if (row == texts->rows.count)
        vector_push(&texts->rows,
                    (struct text){.sides = {{.piece = NO_ROW}, {.piece = NO_ROW}}, .owner = NO_ROW});
    texts->of_piece[side][piece_row] = row;
    struct text *text = &texts->rows.items[row];
    if (text->sides[side].piece == NO_ROW)
        text->sides[side] = (struct first_piece){pool_row, piece_row, group, 0};
    text->sides[side].stored_bytes +=
        texts->comparison->diff->basis == DIFF_OF_INPUTS ? piece->size : piece_stored_bytes(piece);
    return text;
}

static bool partner_shows_pieces(const struct comparison *comparison, enum diff_side side, uint32_t row)
{
    const struct input_section *partner = partner_section(comparison, side, row);
    const enum diff_side other = other_side(side);
    const uint32_t input =
        comparison->diff->input_partners[side][comparison->sides[side].link->sections.items[row].input];
    if (input != NO_ROW && comparison->sides[other].link->inputs.items[input].kind == INPUT_MISSING)
        return false;
    if (!partner || (partner->fate == FATE_DISCARDED && comparison->diff->basis == DIFF_OF_OUTPUTS))
        return true;
    return section_is_mergeable(partner) && partner->pool != NO_ROW;
}

static void add_copies(struct texts *texts, enum diff_side side, uint32_t pool_row)
{
    const struct comparison *comparison = texts->comparison;
    const struct side *own = &comparison->sides[side];
    const struct pool *pool = &own->link->pools.items[pool_row];
    const bool of_inputs = comparison->diff->basis == DIFF_OF_INPUTS;
    for (uint32_t i = 0; i < pool->copy_count; i++) {
        const struct piece_copy *copy = &own->link->piece_copies.items[pool->first_copy + i];
        const uint32_t group = own->section_groups[copy->section];
        if (group == NO_ROW || (!of_inputs && texts->of_piece[side][copy->piece] == NO_ROW))
            continue;
        struct text *text = add_piece(texts, side, pool_row, copy->piece, group);
        const uint32_t owner = charged_owner(own, copy->section, copy_owner(own->link, *copy));
        text->owner = text->owner == NO_ROW || text->owner == owner ? owner : OWNER_SHARED;
        text->doubtful |= owner == OWNER_UNKNOWN || !partner_shows_pieces(comparison, side, copy->section);
    }
}

static void add_pool(struct texts *texts, enum diff_side side, uint32_t pool_row)
{
    const struct diff *diff = texts->comparison->diff;
    const struct side *own = &texts->comparison->sides[side];
    const struct pool *pool = &own->link->pools.items[pool_row];
    if (!pool_is_compared(pool))
        return;
    if (diff->basis == DIFF_OF_OUTPUTS && pool->output != NO_ROW)
        for (uint32_t row = pool->first_piece; row < pool->first_piece + pool->piece_count; row++)
            if (own->link->pieces.items[row].fate != PIECE_DROPPED)
                add_piece(texts, side, pool_row, row, own->output_groups[pool->output]);
    if (pool->allocated && diff->compared.owners)
        add_copies(texts, side, pool_row);
}

/* A pool that was split from the output alone lacks tails and has the linker's own strings, and a section
 * without a pool shows no strings at all. So a section's strings count only if both sides see them alike. */
static bool *find_unequally_known_groups(const struct comparison *comparison)
{
    bool *differs = memory_zeroed(comparison->groups.count + 1, sizeof *differs);
    bool(*split)[DIFF_SIDES] = memory_zeroed(comparison->groups.count + 1, sizeof *split);
    each_side (side)
        vector_each (pool, &comparison->sides[side].link->pools)
            if (pool->basis == POOL_OUTPUT_ONLY && pool->output != NO_ROW &&
                comparison->sides[side].output_groups)
                split[comparison->sides[side].output_groups[pool->output]][side] = true;
    for (uint32_t row = 0; row < comparison->groups.count; row++) {
        const bool *present = comparison->groups.items[row].present;
        const bool both_split = split[row][DIFF_OLD] && split[row][DIFF_NEW];
        if (comparison->diff->compared.owners)
            differs[row] =
                split[row][DIFF_OLD] != split[row][DIFF_NEW] && present[DIFF_OLD] && present[DIFF_NEW];
        else
            differs[row] = !both_split;
    }
    free(split);
    return differs;
}

/* Whether it became, or ceased to be, the tail of another input's string. */
static bool changed_through_others(const struct comparison *comparison, const struct text *text)
{
    const struct first_piece *sides = text->sides;
    return sides[DIFF_OLD].piece != NO_ROW && sides[DIFF_NEW].piece != NO_ROW &&
           sides[DIFF_OLD].stored_bytes != sides[DIFF_NEW].stored_bytes &&
           comparison->owners.items[text->owner].status == DIFF_RELINKED;
}

static void settle_owner(const struct comparison *comparison, struct text *text)
{
    if (!comparison->diff->compared.owners)
        text->owner = OWNER_UNKNOWN;
    else if (text->owner == NO_ROW || changed_through_others(comparison, text))
        text->owner = OWNER_SHARED;
}

static const struct piece *piece_at(const struct texts *texts, enum diff_side side, const struct text *text)
{
    return &texts->comparison->sides[side].link->pieces.items[text->sides[side].piece];
}

static const struct pool *pool_at(const struct texts *texts, enum diff_side side, const struct text *text)
{
    return &texts->comparison->sides[side].link->pools.items[text->sides[side].pool];
}

static bool is_comparable_string(const struct texts *texts, enum diff_side side, const struct text *text)
{
    return text->sides[side].piece != NO_ROW && pool_at(texts, side, text)->is_strings && !text->doubtful &&
           !texts->skipped_groups[text->sides[side].group];
}

/* For each output section, the other side's if that has more unknown bytes, among which its strings may lie.
 * Without its bytes, that is believed only of one that is the same. */
static uint32_t *find_hiding_places(const struct diff *diff, enum diff_side side)
{
    uint32_t *partners = output_partners(diff, side);
    for (uint32_t row = 0; row < diff->links[side]->output_sections.count; row++) {
        if (partners[row] == NO_ROW)
            continue;
        const struct output_section *own = &diff->links[side]->output_sections.items[row];
        const struct output_section *other =
            &diff->links[other_side(side)]->output_sections.items[partners[row]];
        if (!diff->compared.owners || other->bytes[SPAN_UNKNOWN] <= own->bytes[SPAN_UNKNOWN] ||
            (!other->data && (own->size != other->size || !outputs_are_equal(own, other))))
            partners[row] = NO_ROW;
    }
    return partners;
}

static bool may_be_hidden(const struct texts *texts, enum diff_side side, const struct text *text)
{
    const uint32_t output = pool_at(texts, side, text)->output;
    const uint32_t partner = output == NO_ROW ? NO_ROW : texts->hiding_places[side][output];
    if (partner == NO_ROW)
        return false;
    const struct output_section *other =
        &texts->comparison->sides[other_side(side)].link->output_sections.items[partner];
    const struct piece *piece = piece_at(texts, side, text);
    const uint8_t *there = bytes_at(output_bytes(other), piece->offset, piece->size);
    return !other->data || (there && memcmp(there, piece->data, piece->size) == 0);
}

static void add_to_detail(struct comparison *comparison, struct number_table *detail_of_part,
                          enum diff_side side, const struct text *text, const struct diff_string *string)
{
    const uint32_t part = part_of(comparison, text->sides[side].group, text->owner);
    uint32_t *row = number_table_slot(detail_of_part, part);
    if (*row == NO_ROW) {
        *row = comparison->details.count;
        const struct diff_detail detail = {.string = string,
                                           .status = side == DIFF_NEW ? DIFF_ADDED : DIFF_REMOVED};
        vector_push(&comparison->details, (struct part_detail){part, detail});
    }
    comparison->details.items[*row].detail.string_count++;
    comparison->details.items[*row].detail.size[side] += string->stored_bytes;
}

static void list_strings_only_on(struct texts *texts, enum diff_side side, diff_string_list *list)
{
    struct comparison *comparison = texts->comparison;
    const struct link *link = comparison->sides[side].link;
    row_list rows = {0};
    vector_each (text, &texts->rows)
        if (text->sides[other_side(side)].piece == NO_ROW && is_comparable_string(texts, side, text) &&
            !may_be_hidden(texts, side, text))
            vector_push(&rows, (uint32_t)(text - texts->rows.items));
    sort_largest_first(row, &rows, piece_at(texts, side, &texts->rows.items[*row])->size);

    struct number_table detail_of_part = {0};
    vector_reserve(list, rows.count); /* the details point into it */
    vector_each (row, &rows) {
        const struct text *text = &texts->rows.items[*row];
        vector_push(list,
                    (struct diff_string){.link = link,
                                         .pool = text->sides[side].pool,
                                         .piece = text->sides[side].piece,
                                         .size = piece_at(texts, side, text)->size,
                                         .output = comparison->groups.items[text->sides[side].group].name,
                                         .owner = owner_named(comparison, text->owner),
                                         .stored_bytes = text->sides[side].stored_bytes});
        add_to_detail(comparison, &detail_of_part, side, text, &list->items[list->count - 1]);
    }
    number_table_free(&detail_of_part);
    vector_free(&rows);
}

/* Whether the strings that one section stores on both sides lie in another order. */
static bool were_reordered(const struct texts *texts)
{
    keyed_list by_old_offset = {0};
    vector_each (text, &texts->rows) {
        bool kept = text->sides[DIFF_OLD].group == text->sides[DIFF_NEW].group;
        each_side (side)
            kept = kept && is_comparable_string(texts, side, text) && pool_at(texts, side, text)->allocated &&
                   text->sides[side].stored_bytes == piece_at(texts, side, text)->size &&
                   piece_at(texts, side, text)->fate == PIECE_STORED;
        if (kept)
            vector_push(&by_old_offset, (struct keyed_row){piece_at(texts, DIFF_OLD, text)->offset,
                                                           (uint32_t)(text - texts->rows.items)});
    }
    sort_keyed_rows(by_old_offset.items, by_old_offset.count);

    uint64_t *reached = memory_zeroed(texts->comparison->groups.count + 1, sizeof *reached);
    bool reordered = false;
    vector_each (entry, &by_old_offset) {
        const struct text *text = &texts->rows.items[entry->row];
        const uint64_t offset = piece_at(texts, DIFF_NEW, text)->offset;
        reordered |= offset < reached[text->sides[DIFF_NEW].group];
        reached[text->sides[DIFF_NEW].group] = offset;
    }
    free(reached);
    vector_free(&by_old_offset);
    return reordered;
}

void compare_strings(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    struct texts texts = {.comparison = comparison,
                          .skipped_groups = find_unequally_known_groups(comparison)};
    each_side (side) {
        const struct link *link = comparison->sides[side].link;
        texts.of_piece[side] = no_rows(link->pieces.count);
        texts.hiding_places[side] = find_hiding_places(diff, side);
        for (uint32_t row = 0; row < link->pools.count; row++)
            add_pool(&texts, side, row);
    }
    vector_each (text, &texts.rows)
        settle_owner(comparison, text);
    list_strings_only_on(&texts, DIFF_OLD, &diff->strings_removed);
    list_strings_only_on(&texts, DIFF_NEW, &diff->strings_added);
    diff->strings_reordered = diff->basis == DIFF_OF_OUTPUTS && were_reordered(&texts);

    each_side (side) {
        uint32_t *owners = comparison->sides[side].piece_owners = texts.of_piece[side];
        for (uint32_t row = 0; row < diff->links[side]->pieces.count; row++)
            owners[row] =
                owners[row] >= texts.rows.count ? OWNER_PADDING : texts.rows.items[owners[row]].owner;
        free(texts.hiding_places[side]);
    }
    free(texts.skipped_groups);
    text_table_free(&texts.by_bytes);
    vector_free(&texts.rows);
}
