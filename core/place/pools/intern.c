/* Most pieces are repeats. So members are taken in rounds: threads split, hash and look up against a table
 * that stands still, and then one thread adds what they did not find, in order. Nothing is locked, and only
 * the distinct pieces are kept. */
#include "core/place/pools/passes.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/pools/split.h"
#include "core/read/compression.h"

enum {
    /* Rounds start small, while nearly every piece is new. */
    FIRST_ROUND_BYTES = 1 << 20,
    ROUND_BYTES_PER_JOB = 8 << 20,
    MIN_PARALLEL_BYTES = 1 << 18,
    /* A compiler seldom repeats a piece, so only a member that brings more needs a table to bound its list.
     */
    MOST_UNCHECKED_PIECES = 4096
};

struct member_result {
    VECTOR(struct text_key) missing; /* the pieces that the pool lacks */
    row_list missing_copies;
    row_list pieces; /* only if owners are wanted; rows past the pool's count are of `missing` */
    uint8_t *unpacked;
    uint64_t left_over;
    bool is_damaged;
};

/* A byte for each piece keeps a thread's counts in its cache. A count that wraps goes to the piece. */
typedef VECTOR(uint8_t) tally;

struct round {
    struct pool_builder *builder;
    const struct link *link;
    bool wants_owners;
    const uint32_t *members;
    struct member_result *results;
    tally *tallies; /* by worker */
};

static uint32_t count_missing(struct member_result *result, struct text_table *rows, struct text_key piece)
{
    const uint32_t next = result->missing.count;
    const uint32_t row =
        next < MOST_UNCHECKED_PIECES ? next : slot_keep_first(text_table_key_slot(rows, piece), next);
    if (row == next) {
        vector_push(&result->missing, piece);
        vector_push(&result->missing_copies, 0);
    }
    result->missing_copies.items[row]++;
    return row;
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
    const struct pool_builder *builder = round->builder;
    struct member_result result = {0};
    tally *counts = &round->tallies[worker];
    while (counts->count < builder->pieces.count)
        vector_push(counts, 0);

    struct splitter splitter = {open_member(&round->link->sections.items[round->members[index]], &result),
                                builder->pool.entsize, builder->pool.is_strings, 0};
    struct text_table missing_rows = {0};
    struct text_key pieces[PIECES_AT_ONCE];
    uint32_t rows[PIECES_AT_ONCE];
    for (uint32_t count; (count = splitter_next_keys(&splitter, pieces));) {
        text_table_find_all(&builder->rows, pieces, count, rows);
        for (uint32_t i = 0; i < count; i++) {
            if (rows[i] == NO_ROW)
                rows[i] = builder->pieces.count + count_missing(&result, &missing_rows, pieces[i]);
            else if (!++counts->items[rows[i]])
                __atomic_fetch_add(&builder->pieces.items[rows[i]].copies, UINT8_MAX + 1, __ATOMIC_RELAXED);
            if (round->wants_owners)
                vector_push(&result.pieces, rows[i]);
        }
    }
    text_table_free(&missing_rows);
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
static void absorb(struct pool_builder *builder, struct link *link, uint32_t member,
                   struct member_result *result, uint32_t first_missing)
{
    const struct input_section *section = &link->sections.items[member];
    const bool copies_bytes = result->unpacked || !builder->pool.allocated;
    uint32_t *rows = memory_resize(NULL, result->missing.count, sizeof *rows);
    for (uint32_t at = 0; at < result->missing.count; at++) {
        struct text_key piece = result->missing.items[at];
        if (at % PIECES_AT_ONCE == 0)
            text_table_find_all(&builder->rows, &result->missing.items[at],
                                (uint32_t)smaller_of(result->missing.count - at, PIECES_AT_ONCE), &rows[at]);
        if (rows[at] == NO_ROW) {
            piece.text =
                copies_bytes ? (const uint8_t *)arena_copy(&link->arena, piece.text, piece.size) : piece.text;
            rows[at] = builder_intern(builder, piece);
        }
        builder->pieces.items[rows[at]].copies += result->missing_copies.items[at];
    }
    vector_each (piece, &result->pieces)
        vector_push(
            &builder->copies,
            (struct piece_copy){*piece < first_missing ? *piece : rows[*piece - first_missing], member});
    if (result->is_damaged || result->left_over)
        warn_of_member(link, section, result);
    if (copies_bytes)
        link_release_pages(link, (struct bytes){section->data, section->stored_size});
    free(rows);
    vector_free(&result->missing);
    vector_free(&result->missing_copies);
    vector_free(&result->pieces);
    free(result->unpacked);
}

void intern_members(struct pool_builder *builder, struct link *link, const struct link_request *request)
{
    struct round round = {.builder = builder,
                          .link = link,
                          .wants_owners = builder->pool.allocated || (request->needs & NEED_DEBUG_OWNERS),
                          .results = memory_zeroed(builder->members.count, sizeof *round.results),
                          .tallies = memory_zeroed(request->jobs, sizeof *round.tallies)};
    uint64_t round_bytes = FIRST_ROUND_BYTES;
    for (uint32_t first = 0, count = 0; first < builder->members.count; first += count) {
        uint64_t bytes = 0;
        round.members = builder->members.items + first;
        for (count = 0;
             first + count < builder->members.count && (bytes < round_bytes || count < request->jobs);
             count++)
            bytes += link->sections.items[round.members[count]].size;
        const unsigned jobs = bytes < MIN_PARALLEL_BYTES ? 1 : request->jobs;
        parallel_for(jobs, count, split_member, &round);
        const uint32_t first_missing = builder->pieces.count;
        for (uint32_t index = 0; index < count; index++)
            absorb(builder, link, round.members[index], &round.results[index], first_missing);
        round_bytes = smaller_of(round_bytes * 2, (uint64_t)ROUND_BYTES_PER_JOB * request->jobs);
    }
    for (tally *counts = round.tallies; counts < round.tallies + request->jobs; counts++) {
        for (uint32_t row = 0; row < counts->count; row++)
            builder->pieces.items[row].copies += counts->items[row];
        vector_free(counts);
    }
    free(round.tallies);
    free(round.results);
    builder->marks = memory_zeroed(builder->pieces.count, 1);
}
