#include "core/analyze/strings/missed.h"

#include <inttypes.h>

#include "core/analyze/strings/pools.h"
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/sort.h"
#include "core/model/linkers.h"
#include "core/model/section_name.h"

enum {
    LEAST_NOTED_TAIL_BYTES = 1024,
    LEAST_NOTED_SHARE = 1000 /* one part in this many of the loaded bytes */
};

/* "the strings of .rodata", and their alignment where the size of an entry does not imply it. */
static const char *pool_phrase(struct arena *arena, const struct pool *pool)
{
    const char *aligned =
        pool->alignment == pool->entsize ? "" : arena_format(arena, "%" PRIu64 "-aligned ", pool->alignment);
    return arena_format(arena, "the %s%s of %s", aligned, pool_contents(arena, pool), pool->name);
}

static const char *duplicates_hint(const struct link *link)
{
    if (link->output.kind == OUTPUT_RELOCATABLE)
        return "the final link merges them";
    if (traits_of(link)->duplicates_hint)
        return traits_of(link)->duplicates_hint;
    if (link->output.linker == LINKER_LLD)
        return "lld merges nothing at -O0: link with -Wl,-O1, its default, or -Wl,-O2";
    return "link with -Wl,-O1 or higher, and check that no script or option keeps their input sections apart";
}

/* Null where the linker has done what it can. */
static const char *tails_hint(const struct link *link, const struct pool *pool)
{
    const enum linker linker = link->has_output ? link->output.linker : LINKER_UNKNOWN;
    if (linker == LINKER_BFD || pool->figures.tail_bytes)
        return NULL;
    if (traits_of(link)->tails_hint)
        return traits_of(link)->tails_hint;
    if (linker == LINKER_MOLD)
        return "mold never merges tails: GNU ld does, and so does lld with -Wl,-O2";
    if (linker == LINKER_GOLD && pool->entsize > 1)
        return "gold does not merge the tails of wide strings: GNU ld does, and so does lld with -Wl,-O2";
    if (linker == LINKER_UNKNOWN)
        return "GNU ld merges tails by itself, and lld and gold with -Wl,-O2";
    return "link with -Wl,-O2, which takes longer";
}

static void find_within_pool(struct missed_savings *missed, const struct link *link, uint32_t row)
{
    const struct pool *pool = &link->pools.items[row];
    struct arena *arena = &missed->arena;
    if (pool->repeated_bytes)
        vector_push(&missed->list,
                    (struct missed_saving){
                        RULE_KEPT_DUPLICATES, row, NO_ROW, pool->repeated_bytes,
                        arena_format(arena, "duplicates were kept among %s", pool_phrase(arena, pool)),
                        duplicates_hint(link)});
    /* The empty string is a tail of every other, and not worth a note. */
    const char *hint = pool->possible_tail_bytes > pool->entsize ? tails_hint(link, pool) : NULL;
    if (hint)
        vector_push(&missed->list,
                    (struct missed_saving){
                        RULE_UNMERGED_TAILS, row, NO_ROW, pool->possible_tail_bytes,
                        arena_format(arena, "tail merging would shrink %s", pool_phrase(arena, pool)), hint});
}

static enum prefix pool_prefix(const struct link *link, const struct pool *pool)
{
    return pool->output == NO_ROW ? section_name_parse(pool->name).prefix
                                  : link->output_sections.items[pool->output].prefix;
}

static const char *split_hint(const struct link *link, const struct pool *pool, const struct pool *other)
{
    if (pool_prefix(link, pool) != pool_prefix(link, other))
        return "each hot or unlikely section has its own pool, which is the price of the split: to store "
               "them "
               "once, send their input sections to one output section";
    if (pool->alignment != other->alignment)
        return "pools of unequal alignment are not merged: compile these objects alike, with one compiler "
               "and "
               "one -O level (gcc aligns long strings, except at -Os)";
    return "each output section has its own pool: to store them once, send their input sections to one";
}

static struct missed_saving split_saving(struct arena *arena, const struct link *link, uint32_t row,
                                         uint32_t other_row)
{
    const struct pool *pool = &link->pools.items[row];
    const struct pool *other = &link->pools.items[other_row];
    return (struct missed_saving){.rule = RULE_SPLIT_POOLS,
                                  .pool = row,
                                  .other_pool = other_row,
                                  .message =
                                      arena_format(arena, "some of %s are also stored among %s",
                                                   pool_phrase(arena, pool), pool_phrase(arena, other)),
                                  .hint = split_hint(link, pool, other)};
}

struct stored_pieces {
    struct text_table pools;   /* the first pool that stores a piece, within its kind and entry size */
    struct number_table pairs; /* rows of the list, by both pools */
};

static void find_across_pools(struct missed_savings *missed, const struct link *link, uint32_t row,
                              struct stored_pieces *stored)
{
    const struct pool *pool = &link->pools.items[row];
    for (uint32_t i = 0; i < pool->piece_count; i++) {
        const struct piece *piece = &link->pieces.items[pool->first_piece + i];
        if (piece->fate != PIECE_STORED || !piece->data || (pool->is_strings && piece->size <= pool->entsize))
            continue;
        const uint32_t first = slot_keep_first(
            text_table_slot(&stored->pools, pool->entsize << 1 | pool->is_strings, piece->data, piece->size),
            row);
        if (first == row)
            continue;
        uint32_t *pair = number_table_slot(&stored->pairs, (uint64_t)row << 32 | first);
        if (*pair >= missed->list.count) {
            *pair = missed->list.count;
            vector_push(&missed->list, split_saving(&missed->arena, link, row, first));
        }
        missed->list.items[*pair].bytes += piece->size;
    }
}

static void keep_concerning(struct missed_savings *missed, const struct link *link, const row_list *pools)
{
    bool *chosen = memory_zeroed(link->pools.count, sizeof *chosen);
    vector_each (row, pools)
        chosen[*row] = true;
    uint32_t kept = 0;
    vector_each (saving, &missed->list)
        if (chosen[saving->pool] || (saving->other_pool != NO_ROW && chosen[saving->other_pool]))
            missed->list.items[kept++] = *saving;
    missed->list.count = kept;
    free(chosen);
}

void missed_savings_find(struct missed_savings *missed, const struct link *link, const row_list *pools)
{
    struct stored_pieces stored = {0};
    for (uint32_t row = 0; row < link->pools.count; row++) {
        if (link->pools.items[row].basis == POOL_OUTPUT_ONLY)
            continue;
        find_within_pool(missed, link, row);
        /* Each kind of debug string must stay in its own section. */
        if (link->pools.items[row].allocated)
            find_across_pools(missed, link, row, &stored);
    }
    text_table_free(&stored.pools);
    number_table_free(&stored.pairs);
    if (pools)
        keep_concerning(missed, link, pools);
    sort_largest_first(saving, &missed->list, ~((uint64_t)saving->rule << 32 | saving->other_pool));
    sort_largest_first(saving, &missed->list, ~saving->pool);
    sort_largest_first(saving, &missed->list, saving->bytes);
}

void missed_savings_free(struct missed_savings *missed)
{
    vector_free(&missed->list);
    arena_free(&missed->arena);
}

/* Nearly every link that does not merge tails could save a few bytes by it. `secmap strings` lists those. */
static bool is_worth_a_note(const struct link *link, const struct missed_saving *saving,
                            uint64_t loaded_bytes)
{
    return saving->rule != RULE_UNMERGED_TAILS ||
           (link->pools.items[saving->pool].allocated && saving->bytes >= LEAST_NOTED_TAIL_BYTES &&
            saving->bytes >= loaded_bytes / LEAST_NOTED_SHARE);
}

void missed_savings_add_notes(struct findings *findings, const struct link *link)
{
    struct missed_savings missed = {0};
    missed_savings_find(&missed, link, NULL);
    uint64_t loaded_bytes = 0;
    vector_each (section, &link->output_sections)
        loaded_bytes += section->flags & FLAG_LOADED ? section->stored_size : 0;
    vector_each (saving, &missed.list)
        if (is_worth_a_note(link, saving, loaded_bytes))
            findings_add(findings, (struct finding){.rule = saving->rule,
                                                    .severity = SEVERITY_NOTE,
                                                    .message = saving->message,
                                                    .hint = saving->hint,
                                                    .output = link->pools.items[saving->pool].output,
                                                    .bytes = saving->bytes});
    arena_adopt(&findings->arena, &missed.arena);
    missed_savings_free(&missed);
}
