/* An object's relocations, dealt out to its atoms.
 *
 * A record may name a section in place of a symbol, and its field then holds the target's address in the
 * object. Such a target gets a label of its own. Every addend is taken out of its field, in a copy of the
 * section, so that equal code has equal bytes wherever it stands. */
#include "core/base/text.h"
#include "core/model/section_name.h"
#include "core/read/macho/object.h"
#include "core/read/macho/relocation_types.h"

enum x86_64_type {
    X86_64_UNSIGNED,
    X86_64_SIGNED,
    X86_64_BRANCH,
    X86_64_GOT_LOAD,
    X86_64_GOT,
    X86_64_SUBTRACTOR,
    X86_64_SIGNED_1,
    X86_64_SIGNED_2,
    X86_64_SIGNED_4,
    X86_64_TLV
};

enum arm64_type {
    ARM64_UNSIGNED,
    ARM64_SUBTRACTOR,
    ARM64_BRANCH26,
    ARM64_PAGE21,
    ARM64_PAGEOFF12,
    ARM64_GOT_LOAD_PAGE21,
    ARM64_GOT_LOAD_PAGEOFF12,
    ARM64_POINTER_TO_GOT,
    ARM64_TLVP_LOAD_PAGE21,
    ARM64_TLVP_LOAD_PAGEOFF12,
    ARM64_ADDEND
};

enum {
    RECORD_TYPES = 16,
    SHORTEST_FDE = 16,
    /* Optimization hints of three instructions, of which the last has no relocation. */
    HINT_ADRP_ADD_LDR = 3,
    HINT_ADRP_LDR_GOT_STR = 6
};

/* Of a word or a difference, the type for 64 bits. That for 32 follows it. */
static const uint8_t x86_64_types[RECORD_TYPES] = {
    [X86_64_UNSIGNED] = MACHO_ADDRESS_64, [X86_64_SIGNED] = MACHO_OPERAND,
    [X86_64_BRANCH] = MACHO_BRANCH,       [X86_64_GOT_LOAD] = MACHO_SLOT_LOAD,
    [X86_64_GOT] = MACHO_SLOT_DISTANCE,   [X86_64_SUBTRACTOR] = MACHO_DIFFERENCE_64,
    [X86_64_SIGNED_1] = MACHO_OPERAND,    [X86_64_SIGNED_2] = MACHO_OPERAND,
    [X86_64_SIGNED_4] = MACHO_OPERAND,    [X86_64_TLV] = MACHO_SLOT_LOAD};
static const uint8_t arm64_types[RECORD_TYPES] = {[ARM64_UNSIGNED] = MACHO_ADDRESS_64,
                                                  [ARM64_SUBTRACTOR] = MACHO_DIFFERENCE_64,
                                                  [ARM64_BRANCH26] = MACHO_BRANCH,
                                                  [ARM64_PAGE21] = MACHO_PAGE,
                                                  [ARM64_PAGEOFF12] = MACHO_PAGE_OFFSET,
                                                  [ARM64_GOT_LOAD_PAGE21] = MACHO_SLOT_PAGE,
                                                  [ARM64_GOT_LOAD_PAGEOFF12] = MACHO_SLOT_LOAD,
                                                  [ARM64_POINTER_TO_GOT] = MACHO_SLOT_DISTANCE,
                                                  [ARM64_TLVP_LOAD_PAGE21] = MACHO_SLOT_PAGE,
                                                  [ARM64_TLVP_LOAD_PAGEOFF12] = MACHO_SLOT_LOAD};

struct record {
    uint64_t offset;
    uint32_t target; /* a symbol's index, a section's number, or an addend */
    unsigned type, width;
    bool is_external;
};

struct reading {
    struct macho_object *object;
    const struct macho_section *section;
    uint32_t number;             /* of the section, from 0 */
    struct relocation_list list; /* with offsets in the section */
    uint8_t *copy;               /* of its bytes, once a field has been cleared */
    keyed_list hints;            /* the address of a hinted load, and how far ahead its address is made */
};

static struct record record_at(const struct macho_section *section, uint64_t at)
{
    const uint32_t bits = word_at(section->relocations, at + 4);
    return (struct record){word_at(section->relocations, at), bits & 0xffffff, bits >> 28,
                           1U << (bits >> 25 & 3), bits >> 27 & 1};
}

bool section_is_relocated(const struct macho_section *section)
{
    const bool is_read = (section->flags & FLAG_LOADED) || section_name_is_compact_unwind(section->name);
    return is_read && (section->relocations.size || section_name_is_eh_frame(section->name));
}

uint64_t section_label_count(const struct macho_section *section)
{
    if (!section_is_relocated(section))
        return 0;
    uint64_t count =
        section_name_is_eh_frame(section->name) ? 2 * (section->bytes.size / SHORTEST_FDE + 1) : 0;
    for (uint64_t at = 0; at < section->relocations.size; at += MACHO_RELOCATION_SIZE)
        count += !record_at(section, at).is_external;
    return count;
}

static bool refuse(const struct reading *reading, const char *fault)
{
    return macho_file_damaged(&reading->object->file, "a relocation of section %u %s", reading->number + 1,
                              fault);
}

static uint64_t take_addend(struct reading *reading, uint64_t offset, unsigned width)
{
    const struct bytes bytes = reading->section->bytes;
    const uint64_t field = number_at(bytes, offset, width);
    if (!field)
        return 0;
    if (!reading->copy)
        reading->copy = (uint8_t *)arena_copy(reading->object->arena, bytes.data, (size_t)bytes.size);
    memset(reading->copy + offset, 0, width);
    return sign_extend(field, 8 * width);
}

/* Has the relocation refer to an address of the object, in that section. */
static bool aim_at_address(struct reading *reading, struct relocation *relocation, uint32_t section,
                           uint64_t address)
{
    struct macho_object *object = reading->object;
    if (section >= object->file.sections.count || object->next_label >= object->input->symbol_count)
        return refuse(reading, "names a section that does not exist");
    const struct macho_section *home = &object->file.sections.items[section];
    const uint64_t offset = address < home->address ? 0 : smaller_of(address - home->address, home->size);
    const struct keyed_row atom = object_atom_at(object, section, offset);
    struct symbol *label = &object->symbols[object->next_label];
    label->section = object->input->first_section + atom.row;
    label->value = offset - atom.key;
    relocation->symbol = object->input->first_symbol + object->next_label++;
    relocation->addend += address - home->address - offset;
    return true;
}

/* `field` is the addend of a symbol, or else an address that counts from `base`. */
static bool aim(struct reading *reading, struct relocation *relocation, struct record record, uint64_t field,
                uint64_t base)
{
    const struct macho_object *object = reading->object;
    if (!record.is_external)
        return aim_at_address(reading, relocation, record.target - 1, base + field);
    relocation->symbol = object->input->first_symbol + record.target;
    relocation->addend = field;
    return record.target < object->file.symbol_count || refuse(reading, "names a symbol that does not exist");
}

/* A - B, where B is usually the start of the field's own atom. */
static bool add_difference(struct reading *reading, struct relocation relocation, struct record subtrahend,
                           struct record minuend)
{
    const struct macho_object *object = reading->object;
    struct relocation base = relocation;
    if (minuend.offset != subtrahend.offset || minuend.width != subtrahend.width || minuend.type ||
        !subtrahend.is_external)
        return refuse(reading, "lacks the other half of its difference");
    if (!aim(reading, &base, subtrahend, 0, 0) ||
        !aim(reading, &relocation, minuend, take_addend(reading, minuend.offset, minuend.width), 0))
        return false;
    const struct keyed_row atom = object_atom_at(object, reading->number, relocation.offset);
    const struct symbol *from = &object->symbols[subtrahend.target];
    const bool is_own = from->section == object->input->first_section + atom.row;
    if (is_own) {
        relocation.type = minuend.width == 8 ? MACHO_DISTANCE_64 : MACHO_DISTANCE_32;
        relocation.addend += relocation.offset - atom.key - from->value;
    }
    vector_push(&reading->list, relocation);
    if (!is_own)
        vector_push(&reading->list, base);
    return true;
}

/* Reads one relocation, of one record or two. */
static bool read_relocation(struct reading *reading, uint64_t *at)
{
    const struct macho_section *section = reading->section;
    const bool is_arm64 = reading->object->file.machine == MACHINE_AARCH64;
    struct record record = record_at(section, *at);
    uint64_t addend = 0;
    if (is_arm64 && record.type == ARM64_ADDEND) {
        addend = sign_extend(record.target, 24);
        record = record_at(section, *at += MACHO_RELOCATION_SIZE);
    }
    struct relocation relocation = {record.offset,
                                    .type = (is_arm64 ? arm64_types : x86_64_types)[record.type]};
    const bool is_word = relocation.type == MACHO_ADDRESS_64 || relocation.type == MACHO_DIFFERENCE_64;
    if (!relocation.type || (record.width != 4 && !(is_word && record.width == 8)))
        return refuse(reading, "has an unknown type or width");
    if (!bytes_at(section->bytes, record.offset, record.width))
        return refuse(reading, "lies outside it");
    const bool is_difference = relocation.type == MACHO_DIFFERENCE_64;
    relocation.type += is_word && record.width == 4;
    if (is_difference)
        return add_difference(reading, relocation, record, record_at(section, *at += MACHO_RELOCATION_SIZE));
    if (is_word || !is_arm64)
        addend = take_addend(reading, record.offset, record.width);
    else if (relocation.type == MACHO_SLOT_DISTANCE)
        take_addend(reading, record.offset, record.width); /* which lld ignores */
    /* An x86 instruction may end some bytes after its field. */
    const bool has_tail = !is_arm64 && record.type >= X86_64_SIGNED_1 && record.type <= X86_64_SIGNED_4;
    const uint64_t tail = has_tail ? UINT64_C(1) << (record.type - X86_64_SIGNED_1) : 0;
    relocation.addend = -tail;
    if (!aim(reading, &relocation, record, addend, is_word ? 0 : section->address + record.offset + 4 + tail))
        return false;
    vector_push(&reading->list, relocation);
    return true;
}

/* In the sorted part of the list, which is its first `count`. */
static const struct relocation *relocation_at(const struct reading *reading, uint32_t count, uint64_t offset)
{
    const uint32_t at = count_below(reading->list.items, count, offset, offset);
    return at < count && reading->list.items[at].offset == offset ? &reading->list.items[at] : NULL;
}

static void add_hinted_loads(struct reading *reading)
{
    const struct macho_section *section = reading->section;
    const keyed_list *hints = &reading->hints;
    const uint32_t count = reading->list.count;
    for (uint32_t at = first_key_from(hints->items, hints->count, section->address);
         at < hints->count && bytes_at(section->bytes, hints->items[at].key - section->address, 4); at++) {
        const uint64_t offset = hints->items[at].key - section->address;
        const struct relocation *low =
            relocation_at(reading, count, offset - sign_extend(hints->items[at].row, 32));
        if (!low || relocation_at(reading, count, offset))
            continue;
        const struct relocation load = {offset, low->addend, low->symbol, MACHO_HINTED_LOAD};
        vector_push(&reading->list, load);
    }
}

static bool add_frame_pointers(struct reading *reading)
{
    const struct macho_file *file = &reading->object->file;
    keyed_list by_address = {0};
    for (uint32_t section = 0; section < file->sections.count; section++)
        if (file->sections.items[section].size)
            vector_push(&by_address, (struct keyed_row){file->sections.items[section].address, section});
    sort_keyed_rows(by_address.items, by_address.count);
    frame_pointer_list pointers = frame_pointers_find(reading->section->bytes);
    const uint32_t count = reading->list.count;
    bool sound = true;
    vector_each (pointer, &pointers) {
        if (!sound || relocation_at(reading, count, pointer->offset))
            continue;
        struct relocation relocation = {pointer->offset,
                                        .type = pointer->width == 8 ? MACHO_DISTANCE_64 : MACHO_DISTANCE_32};
        const uint64_t address = reading->section->address + pointer->offset +
                                 take_addend(reading, pointer->offset, pointer->width);
        const uint32_t after = count_through(by_address.items, by_address.count, key, address);
        sound = aim_at_address(reading, &relocation,
                               after && by_address.items ? by_address.items[after - 1].row : NO_ROW, address);
        vector_push(&reading->list, relocation);
    }
    vector_free(&pointers);
    vector_free(&by_address);
    return sound;
}

/* A table is an array of struct relocation, with the symbols counted from the input's first. So the tables of
 * equal objects are equal. */
static bool deal_out(struct reading *reading)
{
    struct macho_object *object = reading->object;
    struct relocation *next = arena_allocate(object->arena, reading->list.count, sizeof *next);
    vector_each (relocation, &reading->list) {
        const struct keyed_row atom = object_atom_at(object, reading->number, relocation->offset);
        struct input_section *row = &object->rows[atom.row];
        if (row->relocations == NO_ROW) {
            const uint32_t index = object_take_row(object);
            if (!index)
                return false;
            row->relocations = object->input->first_section + index;
            object->rows[index].data = (const uint8_t *)next;
        }
        *next++ = (struct relocation){relocation->offset - atom.key, relocation->addend,
                                      relocation->symbol - object->input->first_symbol, relocation->type};
        struct input_section *table = &object->rows[row->relocations - object->input->first_section];
        table->stored_size = table->size += sizeof *next;
    }
    for (uint32_t at = object->first_atoms.items[reading->number];
         reading->copy && at < object->first_atoms.items[reading->number + 1]; at++)
        object->rows[object->atoms.items[at].row].data = reading->copy + object->atoms.items[at].key;
    return true;
}

static bool read_section(struct reading *reading)
{
    for (uint64_t at = 0; at < reading->section->relocations.size; at += MACHO_RELOCATION_SIZE)
        if (!read_relocation(reading, &at))
            return false;
    sort_largest_first(relocation, &reading->list, ~relocation->offset);
    const uint32_t count = reading->list.count;
    if (reading->section->flags & FLAG_CODE)
        add_hinted_loads(reading);
    else if (section_name_is_eh_frame(reading->section->name) && !add_frame_pointers(reading))
        return false;
    if (reading->list.count > count)
        sort_largest_first(relocation, &reading->list, ~relocation->offset);
    return deal_out(reading);
}

static keyed_list read_hints(const struct macho_file *file)
{
    keyed_list hints = {0};
    struct cursor cursor = {.bytes = file->tables[TABLE_HINTS]};
    for (uint64_t kind; (kind = cursor_uleb128(&cursor));) {
        uint64_t addresses[2] = {0};
        for (uint64_t left = cursor_uleb128(&cursor); left && !cursor.failed; left--) {
            addresses[0] = addresses[1];
            addresses[1] = cursor_uleb128(&cursor);
        }
        if (kind >= HINT_ADRP_ADD_LDR && kind <= HINT_ADRP_LDR_GOT_STR)
            vector_push(&hints, (struct keyed_row){addresses[1], (uint32_t)(addresses[1] - addresses[0])});
    }
    sort_keyed_rows(hints.items, hints.count);
    return hints;
}

bool object_read_relocations(struct macho_object *object)
{
    struct reading reading = {.object = object, .hints = read_hints(&object->file)};
    bool sound = true;
    for (; sound && reading.number < object->file.sections.count; reading.number++) {
        reading.section = &object->file.sections.items[reading.number];
        reading.list.count = 0;
        reading.copy = NULL;
        sound = !section_is_relocated(reading.section) || read_section(&reading);
    }
    vector_free(&reading.list);
    vector_free(&reading.hints);
    return sound;
}

bool macho_read_relocations(const struct link *link, const struct input_section *section,
                            struct relocation_list *list)
{
    const struct input_section *table = &link->sections.items[section->relocations];
    const uint32_t count = (uint32_t)(table->size / sizeof *list->items);
    if (link->is_saved || !table->data)
        return false;
    vector_reserve(list, count);
    memcpy(list->items, table->data, count * sizeof *list->items);
    list->count = count;
    list->has_addends = true;
    vector_each (relocation, list)
        relocation->symbol += link->inputs.items[section->input].first_symbol;
    return true;
}
