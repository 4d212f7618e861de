/* Tail merging makes "what removing an object would save" more than a sum. If a.o alone brings "error\0" and
 * b.o brings "or\0", the pool holds six bytes, and without a.o it holds three: a.o's exclusive bytes are 3.
 */
#include "core/analyze/strings/shares.h"

#include "core/analyze/strings/pieces.h"
#include "core/base/hash.h"
#include "core/base/sort.h"
#include "core/base/text.h"

/* In place of an input. */
static const uint32_t SEVERAL = NO_ROW - 1;

struct counting {
    const struct link *link;
    uint32_t first_pool;
    share_list shares;
    struct number_table rows; /* of `shares`, by input */
};

/* A piece among those that end alike. */
struct ending {
    const struct piece *piece;
    uint64_t key;   /* the last bytes, last first */
    uint32_t phase; /* a tail lies at an aligned offset, so only sizes equal modulo the alignment can share */
    uint32_t owner; /* its only one, or SEVERAL */
    uint32_t hosts_owner; /* the only owner of all the pieces that end in it, SEVERAL, or NO_ROW for none */
};

typedef VECTOR(struct ending) ending_list;

static struct file_share *share_of(struct counting *counting, uint32_t input)
{
    uint32_t *row = number_table_slot(&counting->rows, input);
    if (*row == NO_ROW) {
        *row = counting->shares.count;
        vector_push(&counting->shares, (struct file_share){.input = input, .pool = counting->first_pool});
    }
    return &counting->shares.items[*row];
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

static struct ending ending_of(const struct pool *pool, const struct piece *piece, const owner_list *owners)
{
    uint64_t key = 0;
    for (uint32_t i = 1; i <= sizeof key; i++)
        key = key << 8 | (i <= piece->size ? piece->data[piece->size - i] : 0);
    return (struct ending){.piece = piece,
                           .key = key,
                           .phase = (uint32_t)(piece->size % larger_of(pool->alignment, 1)),
                           .owner = owners->count == 1 ? owners->items[0].input : SEVERAL,
                           .hosts_owner = NO_ROW};
}

/* By the reversed bytes, so that a piece comes just before all those that end in it. */
static int compare_endings(const void *left, const void *right)
{
    const struct ending *a = left;
    const struct ending *b = right;
    if (a->phase != b->phase)
        return compare_numbers(a->phase, b->phase);
    if (a->key != b->key)
        return compare_numbers(a->key, b->key);
    const uint8_t *a_end = a->piece->data + a->piece->size;
    const uint8_t *b_end = b->piece->data + b->piece->size;
    for (uint64_t left_over = smaller_of(a->piece->size, b->piece->size); left_over; left_over--)
        if (*--a_end != *--b_end)
            return compare_numbers(*a_end, *b_end);
    return compare_numbers(a->piece->size, b->piece->size);
}

static bool ends_in(const struct ending *host, const struct ending *tail)
{
    const uint32_t size = tail->piece->size;
    return host->phase == tail->phase && host->piece->size > size &&
           memcmp(host->piece->data + host->piece->size - size, tail->piece->data, size) == 0;
}

static uint32_t common_owner(uint32_t a, uint32_t b)
{
    if (a == NO_ROW || b == NO_ROW)
        return a == NO_ROW ? b : a;
    return a == b ? a : SEVERAL;
}

/* A tail that outlives all its hosts would have to be stored by itself. */
static void charge_tails(struct counting *counting, ending_list *endings)
{
    vector_sort(endings, compare_endings);
    row_list open = {0};
    for (uint32_t row = endings->count; row--;) {
        struct ending *tail = &endings->items[row];
        while (open.count && ends_in(&endings->items[open.items[open.count - 1]], tail)) {
            const struct ending *host = &endings->items[open.items[--open.count]];
            tail->hosts_owner = common_owner(tail->hosts_owner, common_owner(host->owner, host->hosts_owner));
        }
        vector_push(&open, row);
        if (tail->piece->fate == PIECE_TAIL && tail->hosts_owner < SEVERAL &&
            tail->hosts_owner != tail->owner) {
            struct file_share *share = share_of(counting, tail->hosts_owner);
            share->exclusive_bytes -= smaller_of(share->exclusive_bytes, tail->piece->size);
        }
    }
    vector_free(&open);
}

static void count_pool(struct counting *counting, uint32_t row)
{
    const struct link *link = counting->link;
    const struct pool *pool = &link->pools.items[row];
    owner_list owners = {0};
    ending_list endings = {0};
    for (uint32_t i = pool->first_piece; i < pool->first_piece + pool->piece_count; i++) {
        const struct piece *piece = &link->pieces.items[i];
        piece_owners(link, (struct pooled_piece){row, i}, &owners);
        count_piece(counting, piece, &owners);
        if (pool->figures.tail_bytes && piece->fate != PIECE_DROPPED && piece->data)
            vector_push(&endings, ending_of(pool, piece, &owners));
    }
    charge_tails(counting, &endings);
    vector_free(&endings);
    vector_free(&owners);
}

struct named_share {
    const char *label;
    struct file_share share;
};

static int compare_shares(const void *left, const void *right)
{
    const struct named_share *a = left;
    const struct named_share *b = right;
    if (a->share.exclusive_bytes != b->share.exclusive_bytes)
        return compare_numbers(b->share.exclusive_bytes, a->share.exclusive_bytes);
    if (a->share.shared_bytes != b->share.shared_bytes)
        return compare_numbers(b->share.shared_bytes, a->share.shared_bytes);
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
    vector_sort(&named, compare_shares);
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
