#include "core/place/bodies/source.h"

#include "core/base/text.h"
#include "core/model/identity.h"

enum {
    /* A reference goes by this much of a string. The rest is compared with its pool or section. */
    LONGEST_TEXT = 1024
};

/* Of two names for one location. */
static bool is_better_name(const struct symbol *a, const struct symbol *b)
{
    if (a->size != b->size)
        return a->size > b->size;
    if ((a->binding == BINDING_LOCAL) != (b->binding == BINDING_LOCAL))
        return b->binding == BINDING_LOCAL;
    return strcmp(a->name, b->name) < 0;
}

struct part part_slice(const struct part *part, uint64_t start, uint64_t end)
{
    struct part slice = *part;
    slice.data = bytes_at(part_bytes(part), start - part->start, end - start);
    slice.start = start;
    slice.end = end;
    return slice;
}

static void add_nameless(struct body_source *source, const struct part *whole, uint64_t start, uint64_t end)
{
    if (start < end)
        vector_push(&source->parts, part_slice(whole, start, end));
}

void source_add_section(struct body_source *source, struct source_section section)
{
    const struct part *whole = &section.whole;
    struct keyed_row *symbols = section.symbols->items;
    const uint32_t count = section.symbols->count;
    uint64_t reached = whole->start;
    sort_keyed_rows(symbols, count);
    for (uint32_t at = 0; at < count && symbols[at].key < whole->end - whole->start;) {
        const uint64_t start = whole->start + symbols[at].key;
        uint32_t best = symbols[at].row;
        while (++at < count && symbols[at].key == symbols[at - 1].key)
            best = is_better_name(&section.table[symbols[at].row], &section.table[best]) ? symbols[at].row
                                                                                         : best;
        if (start < reached)
            continue;
        add_nameless(source, whole, reached, start);
        const struct symbol *symbol = &section.table[best];
        const uint64_t size = symbol->size ? symbol->size
                              : at < count ? symbols[at].key - symbol->value
                                           : UINT64_MAX;
        reached = start + smaller_of(size, whole->end - start);
        struct part part = part_slice(whole, start, reached);
        part.symbol = symbol;
        part.source = section.sources ? section.sources[best] : 0;
        vector_push(&source->parts, part);
    }
    add_nameless(source, whole, reached, whole->end);
}

void source_add_mode(struct body_source *source, const struct symbol *symbol, uint32_t section)
{
    if (symbol->name[0] == '$' && !symbol_is_named(symbol) && symbol->section != NO_ROW)
        vector_push(&source->modes,
                    (struct keyed_row){location_at(section, symbol->value), (uint8_t)symbol->name[1]});
}

/* A nameless part goes by its section or the name before it. Statics, and the instances of a Rust generic,
 * may share a key. Those after the first are told apart by their source file and their order. */
void source_finish(struct body_source *source)
{
    struct number_table counts = {0};
    sort_keyed_rows(source->modes.items, source->modes.count);
    uint64_t key = 0;
    vector_each (part, &source->parts) {
        part->key = key =
            part->symbol || !location_offset(part->start)
                ? name_loose_identity(part->symbol ? part->symbol->name : part->section_name, NULL)
                : hash_combine(key, 1);
        if (!part->symbol ||
            (part->symbol->binding != BINDING_LOCAL && !name_has_rust_hash(part->symbol->name)))
            continue;
        if (++*number_table_slot(&counts, part->key)) {
            part->key = hash_combine(part->key, part->source + 1);
            part->key += ++*number_table_slot(&counts, part->key);
        }
    }
    number_table_free(&counts);
}

void source_clear(struct body_source *source)
{
    source->parts.count = source->modes.count = source->constant_starts.count = source->constants.count = 0;
}

void source_free(struct body_source *source)
{
    vector_free(&source->parts);
    vector_free(&source->modes);
    vector_free(&source->constant_starts);
    vector_free(&source->constants);
}

const struct part *source_part_at(const struct body_source *source, uint64_t location)
{
    const uint32_t before = count_through(source->parts.items, source->parts.count, start, location);
    return before && location <= source->parts.items[before - 1].end ? &source->parts.items[before - 1]
                                                                     : NULL;
}

/* Without mapping symbols, the entry point's mode is the best guess. */
static void mark_modes(const struct body_source *source, const struct part *range,
                       struct body_reading *reading)
{
    const struct keyed_row *modes = source->modes.items;
    uint32_t next = first_key_from(modes, source->modes.count, range->start + 1);
    uint32_t mode = next ? modes[next - 1].row : source->link->output.entry & 1 ? MODE_THUMB : MODE_ARM;
    vector_reserve(&reading->modes, reading->bytes.count);
    for (uint32_t at = 0; at < reading->bytes.count; at++) {
        while (next < source->modes.count && modes[next].key <= range->start + at)
            mode = modes[next++].row;
        reading->modes.items[at] = (uint8_t)mode;
    }
}

void reading_start(const struct body_source *source, const struct part *range, struct body_reading *reading,
                   struct code code)
{
    const uint64_t size = range->data ? range->end - range->start : 0;
    reading->bytes.count = reading->references.count = reading->operands.count = 0;
    vector_reserve(&reading->bytes, size);
    if (size)
        memcpy(reading->bytes.items, range->data, (size_t)size);
    reading->bytes.count = (uint32_t)size;
    reading->is_code = range->is_code;
    reading->is_opaque = false;
    reading->original = (struct bytes){range->data, size};
    if (code.machine == MACHINE_ARM && range->is_code)
        mark_modes(source, range, reading);
    code.bytes = (struct bytes){reading->bytes.items, size};
    code.modes = reading->modes.items;
    code.rewritable = reading->wants_all ? NULL : reading->bytes.items;
    reading->code = code;
}

void reading_clear_field(struct body_reading *reading, uint64_t offset, unsigned size, uint64_t mask)
{
    if (size && bytes_at(reading->code.bytes, offset, size)) {
        uint8_t *field = reading->bytes.items + offset;
        store_unsigned(field, size, false, load_unsigned(field, size, false) & ~mask);
    }
}

static uint64_t current_key(const struct body_source *source, uint64_t key)
{
    const uint32_t row = source->renames ? number_table_find(&source->renames->rows, key) : NO_ROW;
    return row == NO_ROW ? key : source->renames->keys.items[row];
}

struct referent referent_named(const struct body_source *source, const char *name, uint64_t offset)
{
    return (struct referent){REFERENT_NAME, current_key(source, name_loose_identity(name, NULL)), offset,
                             .name = name};
}

struct referent referent_in(const struct body_source *source, const struct part *range,
                            const struct part *part, uint64_t location)
{
    const bool is_nameless_constant = !part->symbol && part->is_constant && part->data;
    if (part->start <= range->start && range->end <= part->end && !is_nameless_constant &&
        (part->symbol || location - range->start < range->end - range->start))
        return (struct referent){REFERENT_SELF, .offset = location - range->start,
                                 .name = part->symbol ? part->symbol->name : part->section_name};
    if (is_nameless_constant && location - part->start < part->end - part->start)
        return (struct referent){REFERENT_CONSTANT, .location = location, .name = part->section_name};
    return (struct referent){REFERENT_NAME, current_key(source, part->key), location - part->start,
                             .name = part->symbol ? part->symbol->name : part->section_name};
}

struct referent referent_of_string(struct bytes bytes, uint32_t unit)
{
    const uint64_t most = smaller_of(bytes.size, LONGEST_TEXT);
    uint64_t size = unit == 1 && most ? strnlen((const char *)bytes.data, (size_t)most) : 0;
    while (unit > 1 && size + unit <= most && !is_all_zero(bytes.data + size, unit))
        size += unit;
    return (struct referent){unit == 1 ? REFERENT_TEXT : REFERENT_CONSTANT,
                             hash_bytes(bytes.data, (size_t)size), .bytes = {bytes.data, size}};
}
