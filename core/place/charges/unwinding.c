#include "core/place/charges/passes.h"

#include "core/place/image/unwind_table.h"

enum {
    ENCODING_OMITTED = 0xff,
    /* The header of .eh_frame_hdr as every linker writes it, and the pairs of distances that follow. */
    INDEX_ENCODING = 0x3b,
    INDEX_START = 12,
    INDEX_ENTRY = 8,
    /* What a table's header does not measure: its alignment, and a list of the types that may be thrown. */
    LONGEST_TABLE_TAIL = 8
};

struct exception_table {
    uint64_t start, subject;
    bool is_arms;
};

struct unwinding {
    struct charging *charging;
    VECTOR(struct exception_table) tables;
    keyed_list frames; /* the row of each FDE's charge, by its location */
    uint32_t hint;
};

/* NO_LOCATION if the record covers another symbol too. Code without a name still has a source. */
static uint64_t subject_of(struct unwinding *unwinding, const struct unwind_record *record)
{
    const holder_list *holders = unwinding->charging->holders;
    const struct symbol_holder *holder = holder_at(holders, record->entry.function, &unwinding->hint);
    const uint32_t next = unwinding->hint + (holder != NULL);
    const uint64_t end = location_output(record->function_end) == location_output(record->entry.function)
                             ? record->function_end
                             : location_at(location_output(record->entry.function), LOCATION_OFFSET_MASK);
    if (next < holders->count && holders->items[next].start < end)
        return NO_LOCATION;
    const bool is_linkers =
        unwinding->charging->image.sections[location_output(record->entry.function)].linker_made;
    return holder ? holder->start : is_linkers ? NO_LOCATION : record->entry.function;
}

static void charge_record(void *context, const struct unwind_record *record)
{
    struct unwinding *unwinding = context;
    charge_list *charges = &unwinding->charging->charges;
    const uint64_t subject = subject_of(unwinding, record);
    if (record->entry.table)
        vector_push(&unwinding->tables,
                    (struct exception_table){record->entry.table, subject, record->entry.sequence == NO_ROW});
    if (!subject || !record->end)
        return;
    if (record->entry.sequence != NO_ROW)
        vector_push(&unwinding->frames, (struct keyed_row){record->start, charges->count});
    vector_push(charges, (struct charge){record->start, record->end, subject});
}

static void charge_index(struct unwinding *unwinding)
{
    struct charging *charging = unwinding->charging;
    const uint32_t output = link_find_output_section(charging->link, ".eh_frame_hdr");
    const struct bytes index = output == NO_ROW ? (struct bytes){0} : charging->image.sections[output].bytes;
    if (!bytes_at(index, 0, INDEX_START) || index.data[3] != INDEX_ENCODING)
        return;
    const keyed_list *frames = &unwinding->frames;
    uint32_t found = 0;
    for (uint64_t at = INDEX_START; bytes_at(index, at, INDEX_ENTRY); at += INDEX_ENTRY, found++) {
        const uint64_t distance = load_unsigned(index.data + at + 4, 4, charging->link->output.big_endian);
        const uint64_t frame =
            image_location(&charging->image,
                           charging->link->output_sections.items[output].address + sign_extend(distance, 32));
        if (found >= frames->count || frames->items[found].key != frame) /* both are mostly in one order */
            found = first_key_from(frames->items, frames->count, frame);
        if (found < frames->count && frames->items[found].key == frame)
            charge_add(&charging->charges, location_at(output, at), INDEX_ENTRY,
                       charging->charges.items[frames->items[found].row].subject);
    }
}

/* An entry of .ARM.extab starts with the personality, and with words of unwinding that the first of them
 * counts. False if no table of call sites follows, as with the personalities that the ABI defines. */
static bool skip_arm_unwinding(struct cursor *cursor)
{
    const uint64_t first = cursor_unsigned(cursor, 4);
    const bool is_compact = first >> 31;
    const uint64_t words =
        is_compact ? (first >> 24 & 15 ? first >> 16 & 0xff : 0) : cursor_unsigned(cursor, 4) >> 24;
    cursor->at += 4 * words;
    return !is_compact;
}

/* It ends with its types if it has any, and otherwise with its call sites. 0 if it cannot be read. */
static uint64_t table_size(const struct charging *charging, const struct exception_table *table)
{
    struct cursor cursor = {.bytes = image_bytes_from(&charging->image, table->start),
                            .big_endian = charging->link->output.big_endian};
    uint64_t rest = 0;
    if ((!table->is_arms || skip_arm_unwinding(&cursor)) && cursor_unsigned(&cursor, 1) == ENCODING_OMITTED) {
        if (cursor_unsigned(&cursor, 1) == ENCODING_OMITTED)
            cursor_unsigned(&cursor, 1);
        rest = cursor_uleb128(&cursor);
    } else if (!table->is_arms) {
        return 0;
    }
    return !cursor.failed && bytes_at(cursor.bytes, cursor.at, rest) ? cursor.at + rest : 0;
}

static void charge_tables(struct unwinding *unwinding)
{
    struct charging *charging = unwinding->charging;
    sort_largest_first(table, &unwinding->tables, ~table->start);
    for (uint32_t at = 0; at < unwinding->tables.count;) {
        struct exception_table table = unwinding->tables.items[at];
        while (++at < unwinding->tables.count && unwinding->tables.items[at].start == table.start)
            table.subject =
                unwinding->tables.items[at].subject == table.subject ? table.subject : NO_LOCATION;
        uint64_t room = image_bytes_from(&charging->image, table.start).size;
        if (at < unwinding->tables.count)
            room = smaller_of(room, unwinding->tables.items[at].start - table.start);
        const uint64_t size = table.subject ? table_size(charging, &table) : 0;
        if (size)
            charge_add(&charging->charges, table.start, room < size + LONGEST_TABLE_TAIL ? room : size,
                       table.subject);
    }
}

void charge_unwinding(struct charging *charging)
{
    struct unwinding unwinding = {.charging = charging};
    unwind_table_visit(&charging->image, charge_record, &unwinding);
    charge_index(&unwinding);
    charge_tables(&unwinding);
    vector_free(&unwinding.tables);
    vector_free(&unwinding.frames);
}
