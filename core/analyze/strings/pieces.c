#include "core/analyze/strings/pieces.h"

#include "core/base/search.h"
#include "core/model/origin.h"

bool pool_has_owners(const struct pool *pool)
{
    return pool->copy_count > 0;
}

struct copy_range piece_copies(const struct link *link, struct pooled_piece which)
{
    const struct pool *pool = &link->pools.items[which.pool];
    if (!pool->copy_count)
        return (struct copy_range){0};
    const struct piece_copy *copies = &link->piece_copies.items[pool->first_copy];
    const uint32_t first = count_below(copies, pool->copy_count, piece, which.piece);
    uint32_t end = first;
    while (end < pool->copy_count && copies[end].piece == which.piece)
        end++;
    return (struct copy_range){copies + first, end - first};
}

void piece_owners(const struct link *link, struct pooled_piece which, owner_list *owners)
{
    const struct copy_range copies = piece_copies(link, which);
    owners->count = 0;
    for (uint32_t i = 0; i < copies.count; i++) {
        const uint32_t section = copies.items[i].section;
        const uint32_t input = copy_owner(link, copies.items[i]);
        if (owners->count && owners->items[owners->count - 1].input == input)
            owners->items[owners->count - 1].copies++;
        else
            vector_push(owners, (struct owner){input, section, 1});
    }
}

bool piece_is_located(const struct link *link, struct pooled_piece which)
{
    return link->pools.items[which.pool].output != NO_ROW &&
           link->pieces.items[which.piece].fate != PIECE_DROPPED;
}

static char *put_utf8(char *at, uint64_t character)
{
    if (character > 0x10ffff || (character >= 0xd800 && character <= 0xdfff))
        character = 0xfffd;
    if (character < 0x80) {
        *at++ = (char)character;
        return at;
    }
    unsigned following = 1U + (character >= 0x800) + (character >= 0x10000);
    *at++ = (char)(0xff80U >> following | character >> 6 * following);
    while (following--)
        *at++ = (char)(0x80 | (character >> 6 * following & 0x3f));
    return at;
}

/* Characters of two bytes are taken as UTF-16, and those of four as UTF-32. */
static const char *wide_text(struct arena *arena, const struct piece *piece, unsigned width, bool big_endian)
{
    char *text = arena_allocate(arena, (size_t)piece->size + 1, 2);
    char *end = text;
    for (uint64_t at = 0; at + width <= piece->size; at += width) {
        uint64_t character = load_unsigned(piece->data + at, width, big_endian);
        if (width == 2 && character >> 10 == 0xd800 >> 10 && at + 4 <= piece->size) {
            const uint64_t low = load_unsigned(piece->data + at + 2, 2, big_endian);
            if (low >> 10 == 0xdc00 >> 10) {
                character = 0x10000 + ((character & 0x3ff) << 10 | (low & 0x3ff));
                at += 2;
            }
        }
        end = put_utf8(end, character);
    }
    return text;
}

static const char *hex_text(struct arena *arena, const struct piece *piece)
{
    static const char digits[] = "0123456789abcdef";
    char *text = arena_allocate(arena, (size_t)piece->size + 1, 2);
    for (size_t i = 0; i < piece->size; i++) {
        text[2 * i] = digits[piece->data[i] >> 4];
        text[2 * i + 1] = digits[piece->data[i] & 15];
    }
    return text;
}

static bool link_is_big_endian(const struct link *link)
{
    return link->has_output ? link->output.big_endian
                            : link->inputs.count && link->inputs.items[0].big_endian;
}

const char *piece_text(struct arena *arena, const struct link *link, struct pooled_piece which)
{
    const struct pool *pool = &link->pools.items[which.pool];
    const struct piece *piece = &link->pieces.items[which.piece];
    if (!piece->data || !piece->size)
        return "";
    if (pool->is_strings && pool->entsize == 1)
        return piece->data[piece->size - 1] ? arena_copy(arena, piece->data, piece->size)
                                            : (const char *)piece->data;
    if (pool->is_strings && (pool->entsize == 2 || pool->entsize == 4))
        return wide_text(arena, piece, pool->entsize, link_is_big_endian(link));
    return hex_text(arena, piece);
}

void pool_visit_texts(const struct link *link, uint32_t pool, piece_visitor *visit, void *context)
{
    struct arena scratch = {0};
    for (uint32_t i = 0; i < link->pools.items[pool].piece_count; i++) {
        const struct pooled_piece which = {pool, link->pools.items[pool].first_piece + i};
        visit(context, which, piece_text(&scratch, link, which));
        if (i % 1024 == 1023)
            arena_free(&scratch);
    }
    arena_free(&scratch);
}
