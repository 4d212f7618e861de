/* Most pieces are repeats. So members are taken in rounds: threads split, hash and look up against a table
 * that stands still, and then one thread adds what they did not find, in order. Nothing is locked, and only
 * the distinct pieces are kept. */
#include "core/place/pools/intern.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/pools/split.h"
#include "core/read/compression.h"

enum {
    PIECES_AT_ONCE = 32,
    /* Rounds start small, while nearly every piece is new. */
    FIRST_ROUND_BYTES = 1 << 20,
    ROUND_BYTES_PER_JOB = 8 << 20,
    MIN_PARALLEL_BYTES = 1 << 18
};

struct member_result {
    struct draft novel; /* the distinct pieces that the pool lacks, with their copies */
    row_list pieces;    /* only if owners are wanted; rows past the pool's count are of `novel` */
    uint8_t *unpacked;
    uint64_t left_over;
    bool is_damaged;
};

/* A byte for each piece keeps a thread's counts in its cache. A count that wraps goes to the piece. */
typedef VECTOR(uint8_t) tally;

struct round {
    struct draft *draft;
    const struct link *link;
    bool wants_owners;
    const uint32_t *members;
    struct member_result *results;
    tally *tallies; /* by worker */
};

/* A novel piece has no place yet, so its offset keeps its hash. */
static uint32_t count_novel(struct draft *novel, struct bytes piece, uint32_t hash)
{
    vector_reserve(&novel->pieces, 1);
    uint32_t row = draft_find(novel, piece, hash);
    if (row == NO_ROW)
        row = draft_add(novel, piece, hash);
    novel->pieces.items[row].offset = hash;
    novel->pieces.items[row].copies++;
    return row;
}

static void look_up(const struct round *round, struct member_result *result, tally *counts,
                    const struct bytes *pieces, uint32_t count)
{
    const struct draft *draft = round->draft;
    uint32_t hashes[PIECES_AT_ONCE];
    for (uint32_t i = 0; i < count; i++) {
        hashes[i] = piece_hash(pieces[i]);
        if (draft->capacity)
            __builtin_prefetch(draft_home_slot(draft, hashes[i]));
    }
    uint32_t likely[PIECES_AT_ONCE];
    for (uint32_t i = 0; i < count; i++) {
        likely[i] = draft->capacity ? draft_home_slot(draft, hashes[i])->piece_plus_one : 0;
        if (likely[i])
            __builtin_prefetch(&draft->pieces.items[likely[i] - 1]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (likely[i]) {
            const struct piece *piece = &draft->pieces.items[likely[i] - 1];
            __builtin_prefetch(piece->data);
            __builtin_prefetch(piece->data + piece->size - 1);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = draft_find(draft, pieces[i], hashes[i]);
        if (row == NO_ROW)
            row = draft->pieces.count + count_novel(&result->novel, pieces[i], hashes[i]);
        else if (!++counts->items[row])
            __atomic_fetch_add(&draft->pieces.items[row].copies, UINT8_MAX + 1, __ATOMIC_RELAXED);
        if (round->wants_owners)
            vector_push(&result->pieces, row);
    }
}

static struct bytes open_member(const struct input_section *section, struct member_result *result)
{
    if (!section->compression)
        return section_bytes(section);
    result->unpacked = memory_resize(NULL, (size_t)section->size, 1);
    result->is_damaged =
        !decompress(section->compression, (struct bytes){section->data, section->stored_size},
                    result->unpacked, section->size);
    return (struct bytes){result->unpacked, result->is_damaged ? 0 : section->size};
}

static void split_member(void *context, uint32_t index, unsigned worker)
{
    const struct round *round = context;
    const struct pool *pool = &round->draft->pool;
    struct member_result result = {0};
    tally *counts = &round->tallies[worker];
    const uint32_t missing = round->draft->pieces.count - counts->count;
    if (missing) {
        vector_reserve(counts, missing);
        memset(counts->items + counts->count, 0, missing);
        counts->count += missing;
    }

    struct splitter splitter = {open_member(&round->link->sections.items[round->members[index]], &result),
                                pool->entsize, pool->is_strings, 0};
    uint64_t ends[PIECES_AT_ONCE];
    struct bytes pieces[PIECES_AT_ONCE];
    uint64_t start = 0;
    for (uint32_t count; (count = splitter_next(&splitter, ends, PIECES_AT_ONCE));) {
        for (uint32_t i = 0; i < count; start = ends[i++])
            pieces[i] = (struct bytes){splitter.bytes.data + start, smaller_of(ends[i] - start, UINT32_MAX)};
        look_up(round, &result, counts, pieces, count);
    }
    result.left_over = splitter.bytes.size - splitter.at;
    round->results[index] = result;
}

static void warn_of_member(struct link *link, const struct input_section *section,
                           const struct member_result *result)
{
    const char *label = input_label(&link->arena, &link->inputs.items[section->input]);
    if (result->is_damaged)
        link_warn(link, "%s: %s does not decompress; its pieces are not counted", label, section->name);
    else if (section->size % section->entsize)
        link_warn(link,
                  "%s: the size of %s is no multiple of its entsize, %u; its last %llu bytes are not counted",
                  label, section->name, section->entsize, (unsigned long long)result->left_over);
    else
        link_warn(link, "%s: %s ends in an unterminated string; its last %llu bytes are not counted", label,
                  section->name, (unsigned long long)result->left_over);
}

/* Debug strings are copied, so that the pages of their many repeats can be let go. */
static void absorb(struct draft *draft, struct link *link, uint32_t member, struct member_result *result,
                   uint32_t first_novel)
{
    const struct input_section *section = &link->sections.items[member];
    const bool copies_bytes = result->unpacked || !draft->pool.allocated;
    row_list rows = {0};
    vector_each (novel, &result->novel.pieces) {
        struct bytes bytes = {novel->data, novel->size};
        uint32_t row = draft_find(draft, bytes, (uint32_t)novel->offset);
        if (row == NO_ROW) {
            if (copies_bytes)
                bytes.data = (const uint8_t *)arena_copy(&link->arena, bytes.data, (size_t)bytes.size);
            row = draft_add(draft, bytes, (uint32_t)novel->offset);
        }
        draft->pieces.items[row].copies += novel->copies;
        vector_push(&rows, row);
    }
    vector_each (piece, &result->pieces)
        vector_push(
            &draft->copies,
            (struct piece_copy){*piece - first_novel < rows.count ? rows.items[*piece - first_novel] : *piece,
                                member});
    if (result->is_damaged || result->left_over)
        warn_of_member(link, section, result);
    if (copies_bytes)
        link_release_pages(link, (struct bytes){section->data, section->stored_size});
    vector_free(&rows);
    vector_free(&result->novel.pieces);
    free(result->novel.slots);
    vector_free(&result->pieces);
    free(result->unpacked);
}

void intern_members(struct draft *draft, struct link *link, const struct link_request *request)
{
    struct round round = {.draft = draft,
                          .link = link,
                          .wants_owners = draft->pool.allocated || (request->needs & NEED_DEBUG_OWNERS),
                          .results = memory_zeroed(draft->members.count, sizeof *round.results),
                          .tallies = memory_zeroed(request->jobs, sizeof *round.tallies)};
    uint64_t round_bytes = FIRST_ROUND_BYTES;
    for (uint32_t first = 0, count = 0; first < draft->members.count; first += count) {
        uint64_t bytes = 0;
        round.members = draft->members.items + first;
        for (count = 0;
             first + count < draft->members.count && (bytes < round_bytes || count < request->jobs); count++)
            bytes += link->sections.items[round.members[count]].size;
        const unsigned jobs = bytes < MIN_PARALLEL_BYTES ? 1 : request->jobs;
        parallel_for(jobs, count, split_member, &round);
        const uint32_t first_novel = draft->pieces.count;
        for (uint32_t index = 0; index < count; index++)
            absorb(draft, link, round.members[index], &round.results[index], first_novel);
        round_bytes = smaller_of(round_bytes * 2, (uint64_t)ROUND_BYTES_PER_JOB * request->jobs);
    }
    for (tally *counts = round.tallies; counts < round.tallies + request->jobs; counts++) {
        for (uint32_t row = 0; row < counts->count; row++)
            draft->pieces.items[row].copies += counts->items[row];
        vector_free(counts);
    }
    free(round.tallies);
    free(round.results);
    draft->marks = memory_zeroed(draft->pieces.count, 1);
}
