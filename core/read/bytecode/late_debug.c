/* What is wanted here are the relocations of an object's entries, and not their values. */
#include "core/read/bytecode/late_debug.h"

#include "core/base/hash.h"
#include "core/base/search.h"
#include "core/base/text.h"
#include "core/read/compression.h"
#include "core/read/relocations.h"

enum {
    TAG_SUBPROGRAM = 0x2e,
    TAG_VARIABLE = 0x34,
    AT_LOCATION = 0x02,
    AT_LOW_PC = 0x11,
    AT_ABSTRACT_ORIGIN = 0x31,
    AT_RANGES = 0x55,
    OP_ADDR = 0x03,
    RANGE_START_END = 0x06,
    RANGE_START_LENGTH = 0x07,
    MAX_ATTRIBUTES = 64
};

enum form {
    FORM_ADDR = 0x01,
    FORM_BLOCK2 = 0x03,
    FORM_BLOCK4 = 0x04,
    FORM_STRING = 0x08,
    FORM_BLOCK = 0x09,
    FORM_BLOCK1 = 0x0a,
    FORM_SDATA = 0x0d,
    FORM_STRP = 0x0e,
    FORM_UDATA = 0x0f,
    FORM_REF_ADDR = 0x10,
    FORM_SEC_OFFSET = 0x17,
    FORM_EXPRLOC = 0x18,
    FORM_FLAG_PRESENT = 0x19,
    FORM_LINE_STRP = 0x1f,
    FORM_IMPLICIT_CONST = 0x21
};

struct debug_section {
    struct cursor cursor;
    struct relocation_list relocations;
};

struct unit {
    const struct link *link;
    struct debug_section entries, ranges;
    struct bytes abbreviations;
    struct number_table by_code; /* where each abbreviation goes on after its code */
    unsigned version, offset_size, address_size;
};

struct attribute {
    uint64_t name, form;
};

static bool next_attribute(struct cursor *list, struct attribute *attribute)
{
    attribute->name = cursor_uleb128(list);
    attribute->form = cursor_uleb128(list);
    if (attribute->form == FORM_IMPLICIT_CONST)
        cursor_sleb128(list);
    return attribute->name && !list->failed;
}

static void index_abbreviations(struct unit *unit)
{
    struct cursor list = {.bytes = unit->abbreviations};
    for (uint64_t code; (code = cursor_uleb128(&list)) && list.at < NO_ROW;) {
        const uint32_t start = (uint32_t)list.at;
        cursor_uleb128(&list);
        cursor_unsigned(&list, 1);
        unsigned count = 0;
        for (struct attribute attribute; next_attribute(&list, &attribute);)
            count++;
        if (list.at - start <= MAX_ATTRIBUTES * 4 && count <= MAX_ATTRIBUTES)
            *number_table_slot(&unit->by_code, code) = start;
    }
}

/* Reads any length that comes first, and returns the size of what is left of the value. */
static uint64_t open_value(struct unit *unit, uint64_t form)
{
    static const uint8_t fixed_sizes[] = {
        [0x05] = 2, [0x06] = 4, [0x07] = 8, [0x0b] = 1,  [0x0c] = 1, [0x11] = 1,
        [0x12] = 2, [0x13] = 4, [0x14] = 8, [0x1e] = 16, [0x20] = 8};
    struct cursor *entries = &unit->entries.cursor;
    switch (form) {
    case FORM_ADDR:
        return unit->address_size;
    case FORM_REF_ADDR:
        return unit->version == 2 ? unit->address_size : unit->offset_size;
    case FORM_STRP:
    case FORM_LINE_STRP:
    case FORM_SEC_OFFSET:
        return unit->offset_size;
    case FORM_BLOCK1:
        return cursor_unsigned(entries, 1);
    case FORM_BLOCK2:
        return cursor_unsigned(entries, 2);
    case FORM_BLOCK4:
        return cursor_unsigned(entries, 4);
    case FORM_BLOCK:
    case FORM_EXPRLOC:
        return cursor_uleb128(entries);
    case FORM_STRING:
        cursor_string(entries);
        return 0;
    case FORM_SDATA:
        cursor_sleb128(entries);
        return 0;
    case FORM_UDATA:
        cursor_uleb128(entries);
        return 0;
    case FORM_FLAG_PRESENT:
    case FORM_IMPLICIT_CONST:
        return 0;
    default:
        entries->failed |= form >= COUNT_OF(fixed_sizes) || !fixed_sizes[form];
        return entries->failed ? 0 : fixed_sizes[form];
    }
}

static const struct relocation *relocation_at(const struct debug_section *section, uint64_t offset)
{
    const struct relocation_list *list = &section->relocations;
    const uint32_t at = count_below(list->items, list->count, offset, offset);
    return at < list->count && list->items[at].offset == offset && list->items[at].symbol != NO_ROW
               ? &list->items[at]
               : NULL;
}

/* Sets the section and offset of the place that a relocated field leads to. */
static void follow(const struct unit *unit, const struct debug_section *section, uint64_t offset,
                   unsigned width, struct described_place *place)
{
    const struct relocation *relocation = relocation_at(section, offset);
    if (!relocation)
        return;
    struct cursor field = section->cursor;
    field.at = offset;
    const struct symbol *symbol = &unit->link->symbols.items[relocation->symbol];
    place->section = symbol->section;
    place->offset = symbol->value +
                    (section->relocations.has_addends ? relocation->addend : cursor_unsigned(&field, width));
}

/* A function with a cold part has a list of ranges, and starts where the first does. */
static void follow_ranges(const struct unit *unit, struct described_place *place)
{
    struct described_place list = {.section = NO_ROW};
    follow(unit, &unit->entries, unit->entries.cursor.at, unit->offset_size, &list);
    const uint8_t *kind = list.section == NO_ROW ? NULL : bytes_at(unit->ranges.cursor.bytes, list.offset, 1);
    if (kind && (unit->version < 5 || *kind == RANGE_START_END || *kind == RANGE_START_LENGTH))
        follow(unit, &unit->ranges, list.offset + (unit->version >= 5), unit->address_size, place);
}

static void read_entry(struct unit *unit, uint64_t code, described_place_list *places)
{
    struct cursor *entries = &unit->entries.cursor;
    struct cursor list = {.bytes = unit->abbreviations, .at = number_table_find(&unit->by_code, code)};
    const uint64_t tag = cursor_uleb128(&list);
    cursor_unsigned(&list, 1);
    struct described_place place = {.section = NO_ROW, .anchor = NO_ROW};
    for (struct attribute attribute; next_attribute(&list, &attribute);) {
        const uint64_t size = open_value(unit, attribute.form);
        const uint8_t *value = bytes_at(entries->bytes, entries->at, size);
        if (!value) {
            entries->failed = true;
            return;
        }
        const struct relocation *back =
            attribute.name == AT_ABSTRACT_ORIGIN ? relocation_at(&unit->entries, entries->at) : NULL;
        if (back && unit->link->symbols.items[back->symbol].undefined)
            place.anchor = back->symbol;
        else if (tag == TAG_SUBPROGRAM && attribute.name == AT_LOW_PC && attribute.form == FORM_ADDR)
            follow(unit, &unit->entries, entries->at, unit->address_size, &place);
        else if (tag == TAG_SUBPROGRAM && attribute.name == AT_RANGES)
            follow_ranges(unit, &place);
        else if (tag == TAG_VARIABLE && attribute.name == AT_LOCATION && size == 1 + unit->address_size &&
                 value[0] == OP_ADDR)
            follow(unit, &unit->entries, entries->at + 1, unit->address_size, &place);
        entries->at += size;
    }
    entries->failed |= list.failed;
    if (!entries->failed && place.section != NO_ROW && place.anchor != NO_ROW)
        vector_push(places, place);
}

/* A partition has one unit, with one table of abbreviations. */
static void read_unit(struct unit *unit, described_place_list *places)
{
    struct cursor *entries = &unit->entries.cursor;
    unit->offset_size = cursor_unsigned(entries, 4) == UINT32_MAX ? 8 : 4;
    entries->at = 0;
    if (unit->offset_size == 8)
        cursor_unsigned(entries, 4);
    const uint64_t length = cursor_unsigned(entries, unit->offset_size);
    if (!bytes_at(entries->bytes, entries->at, length))
        return;
    entries->bytes.size = entries->at + length;
    unit->version = (unsigned)cursor_unsigned(entries, 2);
    cursor_unsigned(entries, unit->version >= 5 ? 1 : unit->offset_size);
    unit->address_size = (unsigned)cursor_unsigned(entries, 1);
    if (unit->version >= 5)
        cursor_unsigned(entries, unit->offset_size);
    if (unit->version < 2 || unit->version > 5 || !unit->address_size || unit->address_size > 8)
        return;
    index_abbreviations(unit);
    while (entries->at < entries->bytes.size && !entries->failed) {
        const uint64_t code = cursor_uleb128(entries);
        if (code)
            read_entry(unit, code, places);
    }
}

static struct bytes plain_bytes(const struct input_section *section, struct arena *arena)
{
    const struct bytes stream = {section->data, section->stored_size};
    if (!section->compression || !compressed_size_is_plausible(section->compression, stream, section->size))
        return section_bytes(section);
    uint8_t *bytes = arena_allocate(arena, (size_t)section->size + 1, 1);
    return (struct bytes){decompress(section->compression, stream, bytes, section->size) ? bytes : NULL,
                          section->size};
}

static const struct input_section *find_section(const struct link *link, const struct input *input,
                                                const char *name)
{
    each_section_of (row, input)
        if (link->sections.items[row].group == NO_ROW && text_equals(link->sections.items[row].name, name))
            return &link->sections.items[row];
    return NULL;
}

/* Empty if the partition lacks it, or if it is damaged. */
static struct debug_section open_section(const struct link *link, const struct input *partition,
                                         const char *name, struct arena *arena)
{
    const struct input_section *section = find_section(link, partition, name);
    struct debug_section opened = {.cursor.big_endian = partition->big_endian};
    if (section && (section->relocations == NO_ROW || relocations_read(link, section, &opened.relocations)))
        opened.cursor.bytes = plain_bytes(section, arena);
    return opened;
}

void late_debug_read(const struct link *link, const struct input *partition, described_place_list *places)
{
    struct arena arena = {0};
    struct debug_section abbreviations = open_section(link, partition, ".debug_abbrev", &arena);
    const char *ranges =
        find_section(link, partition, ".debug_rnglists") ? ".debug_rnglists" : ".debug_ranges";
    struct unit unit = {.link = link,
                        .entries = open_section(link, partition, ".debug_info", &arena),
                        .ranges = open_section(link, partition, ranges, &arena),
                        .abbreviations = abbreviations.cursor.bytes};
    read_unit(&unit, places);
    vector_free(&abbreviations.relocations);
    vector_free(&unit.entries.relocations);
    vector_free(&unit.ranges.relocations);
    number_table_free(&unit.by_code);
    arena_free(&arena);
}
