/* A literal has no symbol. It starts where something refers to it, and ends at its NUL, or else where the
 * next reference or symbol leads. It is charged if all that refer to it are one symbol, or literals of that
 * one. */
#include "core/place/charges/passes.h"

enum {
    /* Where statics have lost their names, more than a vector's worth may be several of them. */
    LONGEST_CONSTANT_AMONG_STATICS = 64,
    SHORTEST_SURE_TEXT = 3,
    SHORTEST_STRAY_TEXT = 6,
    /* Below these, numbers are too common to be taken for the address of a string, and of anything else. */
    LEAST_TEXT_ADDRESS = 0x1000,
    LEAST_CONSTANT_ADDRESS = 0x100000,
    LONGEST_CHAIN = 4 /* of literals that point to others, as Rust's pieces of a format do */
};

struct literal {
    uint64_t start, end;
    uint64_t subject; /* NO_LOCATION while it is not known */
    uint32_t first_use, use_count;
};

typedef VECTOR(struct literal) literal_list;

/* Of a printable character in UTF-8; 0 for anything else. */
static unsigned character_size(struct bytes bytes, uint64_t at)
{
    const uint8_t *first = bytes_at(bytes, at, 1);
    const uint8_t lead = first ? *first : 0;
    if (lead < 0x80)
        return (lead >= ' ' && lead != 0x7f) || (lead >= '\a' && lead <= '\r') || lead == 033;
    const unsigned size = lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (unsigned i = 1; i < size; i++)
        if (at + i >= bytes.size || bytes.data[at + i] >> 6 != 2)
            return 0;
    return size;
}

static uint64_t text_end(struct bytes bytes, uint64_t at)
{
    for (unsigned size; at < bytes.size && (size = character_size(bytes, at));)
        at += size;
    return at;
}

/* With its NUL, which a string of Rust lacks; 0 if the bytes do not start with a string. */
static uint64_t string_size(struct bytes bytes)
{
    const uint64_t length = text_end(bytes, 0);
    if (length == bytes.size || bytes.data[length])
        return length == bytes.size ? length : 0;
    const bool is_sure = length >= SHORTEST_SURE_TEXT ||
                         (length && is_all_zero(bytes.data + length, bytes.size - length)) ||
                         text_end(bytes, length + 1) > length + SHORTEST_SURE_TEXT;
    return is_sure ? length + 1 : 0;
}

/* A pool may still hold the strings of code that the linker dropped. */
static uint64_t size_before_stray_text(struct bytes bytes)
{
    for (uint64_t at = 1; at < bytes.size; at++) {
        const uint64_t end = text_end(bytes, at);
        if (end - at >= SHORTEST_STRAY_TEXT && end < bytes.size && !bytes.data[end])
            return at;
        at = end;
    }
    return bytes.size;
}

/* What lies from the location up to `limit`, within its span. */
static struct bytes room_at(const struct charging *charging, uint64_t start, uint64_t limit)
{
    const struct output_section *section = &charging->link->output_sections.items[location_output(start)];
    const struct span *span = link_span_at(charging->link, section, location_offset(start));
    const struct bytes rest = image_bytes_from(&charging->image, start);
    if (!span || span->kind == SPAN_PADDING || span->kind == SPAN_LINKER)
        return (struct bytes){0};
    /* A linked file alone has pools only if some command asked for them. */
    const uint64_t in_span =
        charging->link->inputs.count ? span->offset + span->size - location_offset(start) : rest.size;
    return bytes_slice(rest, 0, smaller_of(smaller_of(rest.size, in_span), limit - start));
}

static bool follows_text(const struct charging *charging, uint64_t start)
{
    const uint64_t before = location_before(start, location_offset(start) > 0);
    uint32_t hint = 0;
    return before != start && !holder_at(charging->holders, before, &hint) &&
           character_size(bytes_slice(image_bytes_from(&charging->image, before), 0, 1), 0);
}

/* 0 if there is no telling. */
static uint64_t literal_size(const struct charging *charging, struct bytes room, uint64_t start,
                             enum use_kind certainty, bool may_be_constant)
{
    const uint64_t address = image_address(&charging->image, start);
    const uint64_t string = room.size ? string_size(room) : 0;
    if (string && certainty == USE_NUMBER_IN_DATA && follows_text(charging, start))
        return 0;
    if (string)
        return certainty == USE_CERTAIN || address >= LEAST_TEXT_ADDRESS ? string : 0;
    if (!may_be_constant || certainty == USE_NUMBER_IN_DATA ||
        (certainty == USE_NUMBER_IN_CODE && (address < LEAST_CONSTANT_ADDRESS || address % 2)))
        return 0;
    return size_before_stray_text(room);
}

/* Labels, which have no size, name bytes that are no literal's. */
static keyed_list list_labels(const struct link *link)
{
    keyed_list labels = {0};
    vector_each (symbol, &link->output_symbols)
        if (!symbol->size && symbol->section != NO_ROW && symbol_is_named(symbol))
            vector_push(&labels, (struct keyed_row){location_at(symbol->section, symbol->value), 0});
    vector_push(&labels, (struct keyed_row){UINT64_MAX, 0});
    sort_keyed_rows(labels.items, labels.count);
    return labels;
}

static literal_list list_literals(const struct charging *charging, const literal_use_list *uses)
{
    const holder_list *holders = charging->holders;
    const bool names_statics = link_has_local_symbols(charging->link) || charging->link->symbols.count;
    keyed_list labels = list_labels(charging->link);
    const struct keyed_row *label = labels.items;
    literal_list literals = {0};
    for (uint32_t at = 0, holder = 0; at < uses->count;) {
        struct literal literal = {.start = uses->items[at].target, .first_use = at};
        enum use_kind certainty = USE_NUMBER_IN_DATA;
        for (; at < uses->count && uses->items[at].target == literal.start; at++, literal.use_count++)
            certainty = (enum use_kind)smaller_of(certainty, uses->items[at].certainty);
        bool is_labelled = false;
        for (; label->key <= literal.start; label++)
            is_labelled = label->key == literal.start;
        holder = range_from(holders, literal.start, holder);
        const uint64_t limit = smaller_of(holder < holders->count ? holders->items[holder].start : UINT64_MAX,
                                          at < uses->count ? uses->items[at].target : UINT64_MAX);
        const struct bytes room = room_at(charging, literal.start, smaller_of(limit, label->key));
        const bool is_code =
            charging->link->output_sections.items[location_output(literal.start)].flags & FLAG_CODE;
        const bool may_be_constant =
            !is_labelled && !is_code && (names_statics || room.size <= LONGEST_CONSTANT_AMONG_STATICS);
        literal.end = literal.start + literal_size(charging, room, literal.start, certainty, may_be_constant);
        if (literal.end > literal.start)
            vector_push(&literals, literal);
    }
    vector_free(&labels);
    return literals;
}

static uint64_t user_at(const struct charging *charging, const literal_list *literals, uint64_t location)
{
    uint32_t hint = 0;
    const struct symbol_holder *holder = holder_at(charging->holders, location, &hint);
    if (holder)
        return holder->start;
    const uint32_t at = count_through(literals->items, literals->count, end, location);
    return at < literals->count && literals->items[at].start <= location ? literals->items[at].subject
                                                                         : NO_LOCATION;
}

/* NO_LOCATION if there are several, or one that is not known yet. Then `is_shared` tells which. */
static uint64_t only_user(const struct charging *charging, const literal_list *literals,
                          const struct literal_use *uses, uint32_t count, bool *is_shared)
{
    uint64_t only = NO_LOCATION;
    for (uint32_t at = 0; at < count; at++) {
        const uint64_t user =
            at && uses[at].from == uses[at - 1].from ? only : user_at(charging, literals, uses[at].from);
        *is_shared = user && only && user != only;
        if (!user || *is_shared)
            return NO_LOCATION;
        only = user;
    }
    return only;
}

void charge_literals(struct charging *charging)
{
    literal_use_list uses = literal_uses_find(charging);
    literal_list literals = list_literals(charging, &uses);
    for (unsigned round = 0; round < LONGEST_CHAIN; round++) {
        vector_each (literal, &literals) {
            bool is_shared = false;
            if (!literal->subject)
                literal->subject = only_user(charging, &literals, uses.items + literal->first_use,
                                             literal->use_count, &is_shared);
            literal->use_count = is_shared ? 0 : literal->use_count;
        }
    }
    vector_each (literal, &literals)
        if (literal->subject)
            charge_add(&charging->charges, literal->start, literal->end - literal->start, literal->subject);
    vector_free(&literals);
    vector_free(&uses);
}
