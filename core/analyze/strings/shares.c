/* Tail merging makes "what removing an object would save" more than a sum. If a.o alone brings "error\0" and
 * b.o brings "or\0", the pool holds six bytes, and without a.o it holds three: a.o's exclusive bytes are 3.
 */
#include "core/analyze/strings/pieces.h"
#include "core/analyze/strings/study.h"
#include "core/base/text.h"
#include "core/place/pools/passes.h"

/* In place of an input. */
static const uint32_t SEVERAL = NO_ROW - 1;

struct counting {
    const struct link *link;
    uint32_t first_pool;
    share_list shares;
    struct number_table rows; /* of `shares`, by input */
};

/* The pieces of a pool that the output has. */
struct endings {
    VECTOR(struct piece) pieces;
    row_list owners; /* by piece: its only one, or SEVERAL */
};

static struct file_share *share_of(struct counting *counting, uint32_t input)
{
    const uint32_t row = slot_keep_first(number_table_slot(&counting->rows, input), counting->shares.count);
    if (row == counting->shares.count)
        vector_push(&counting->shares, (struct file_share){.input = input, .pool = counting->first_pool});
    return &counting->shares.items[row];
}

static void count_piece(struct counting *counting, const struct piece *piece, const owner_list *owners)
{
    const uint64_t stored = piece->fate == PIECE_STORED ? larger_of(piece->times_stored, 1) : 0;
    uint64_t copies = 0;
    vector_each (owner, owners)
        copies += owner->copies;
    vector_each (owner, owners) {
        struct file_share *share = share_of(counting, owner->input);
        share->input_pieces += owner->copies;
        share->input_bytes += (uint64_t)owner->copies * piece->size;
        share->exclusive_bytes += (stored - smaller_of(stored, copies - owner->copies)) * piece->size;
        if (owners->count > 1 && piece->fate != PIECE_DROPPED)
            share->shared_bytes += piece->size;
    }
}

static uint32_t common_owner(uint32_t a, uint32_t b)
{
    if (a == NO_ROW || b == NO_ROW)
        return a == NO_ROW ? b : a;
    return a == b ? a : SEVERAL;
}

/* A tail that outlives all its hosts would have to be stored by itself. */
static void charge_tails(struct counting *counting, const struct pool *pool, struct endings *endings)
{
    const struct piece *pieces = endings->pieces.items;
    uint32_t *owners = endings->owners.items; /* once a piece is passed, of it and all that end in it */
    struct keyed_row *order = sort_by_ending(pieces, endings->pieces.count, pool->entsize, 1);
    /* A tail lies at an aligned offset, so only sizes that are equal modulo the alignment can share. */
    for (uint32_t at = 0; at < endings->pieces.count; at++)
        order[at].key = pieces[order[at].row].size % larger_of(pool->alignment, 1);
    sort_keyed_rows(order, endings->pieces.count);
    keyed_list hosts = {0};
    for (uint32_t at = endings->pieces.count; at--;) {
        const uint32_t row = order[at].row;
        uint32_t hosts_owner = NO_ROW;
        while (hosts.count && hosts.items[hosts.count - 1].key == order[at].key &&
               piece_ends_in(&pieces[hosts.items[hosts.count - 1].row], &pieces[row]))
            hosts_owner = common_owner(hosts_owner, owners[hosts.items[--hosts.count].row]);
        vector_push(&hosts, order[at]);
        if (pieces[row].fate == PIECE_TAIL && hosts_owner < SEVERAL && hosts_owner != owners[row]) {
            struct file_share *share = share_of(counting, hosts_owner);
            share->exclusive_bytes -= smaller_of(share->exclusive_bytes, pieces[row].size);
        }
        owners[row] = common_owner(owners[row], hosts_owner);
    }
    vector_free(&hosts);
    free(order);
}

static void count_pool(struct counting *counting, uint32_t row)
{
    const struct link *link = counting->link;
    const struct pool *pool = &link->pools.items[row];
    owner_list owners = {0};
    struct endings endings = {0};
    for (uint32_t i = pool->first_piece; i < pool->first_piece + pool->piece_count; i++) {
        const struct piece *piece = &link->pieces.items[i];
        piece_owners(link, (struct pooled_piece){row, i}, &owners);
        count_piece(counting, piece, &owners);
        if (pool->figures.tail_bytes && piece->fate != PIECE_DROPPED && piece->data) {
            vector_push(&endings.pieces, *piece);
            vector_push(&endings.owners, owners.count == 1 ? owners.items[0].input : SEVERAL);
        }
    }
    charge_tails(counting, pool, &endings);
    vector_free(&endings.pieces);
    vector_free(&endings.owners);
    vector_free(&owners);
}

struct named_share {
    const char *label;
    struct file_share share;
};

static int compare_labels(const void *left, const void *right)
{
    const struct named_share *a = left;
    const struct named_share *b = right;
    const int by_name = strcmp(a->label, b->label);
    return by_name ? by_name : compare_numbers(a->share.input, b->share.input);
}

static void add_in_order(share_list *shares, const struct counting *counting)
{
    struct arena labels = {0};
    VECTOR(struct named_share) named = {0};
    vector_each (share, &counting->shares)
        vector_push(&named, (struct named_share){
                                input_label(&labels, &counting->link->inputs.items[share->input]), *share});
    vector_sort(&named, compare_labels);
    sort_largest_first(item, &named, item->share.shared_bytes);
    sort_largest_first(item, &named, item->share.exclusive_bytes);
    vector_each (item, &named)
        vector_push(shares, item->share);
    vector_free(&named);
    arena_free(&labels);
}

void shares_of_pools(share_list *shares, const struct link *link, const uint32_t *pools, uint32_t count)
{
    struct counting counting = {.link = link, .first_pool = count ? pools[0] : NO_ROW};
    for (uint32_t i = 0; i < count; i++)
        if (pool_has_owners(&link->pools.items[pools[i]]))
            count_pool(&counting, pools[i]);
    add_in_order(shares, &counting);
    vector_free(&counting.shares);
    number_table_free(&counting.rows);
}

void shares_by_section(share_list *shares, const struct link *link, const row_list *pools)
{
    for (uint32_t first = 0, end = 0; first < pools->count; first = end) {
        const char *name = link->pools.items[pools->items[first]].name;
        while (end < pools->count && text_equals(link->pools.items[pools->items[end]].name, name))
            end++;
        shares_of_pools(shares, link, pools->items + first, end - first);
    }
}
