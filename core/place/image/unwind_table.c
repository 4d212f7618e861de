#include "core/place/image/unwind_table.h"

/* DW_EH_PE_ pointer encodings. */
enum {
    POINTER_WORD = 0x00,
    POINTER_ULEB128 = 0x01,
    POINTER_SLEB128 = 0x09,
    POINTER_SIGNED = 0x08,
    POINTER_FORMAT = 0x0f,
    POINTER_PC_RELATIVE = 0x10,
    POINTER_BASE = 0x70,
    POINTER_OMITTED = 0xff
};

enum {
    EXIDX_CANNOT_UNWIND = 1,
    UNWIND_INDEX_FIELD = 20,
    UNWIND_INDEX_ENTRY_SIZE = 12
};

struct cie {
    uint64_t personality;
    uint8_t function_encoding, table_encoding;
    bool has_data;
};

struct frame_reader {
    const struct image *image;
    struct cursor cursor;
    uint64_t address;
    VECTOR(struct cie) cies;
    struct number_table cie_at;
};

bool frame_record_next(struct cursor *cursor, struct frame_record *record)
{
    uint64_t length = 0;
    while (!length && !cursor->failed)
        length = cursor_unsigned(cursor, 4);
    if (length == UINT32_MAX)
        length = cursor_unsigned(cursor, 8);
    if (length < 4 || !bytes_at(cursor->bytes, cursor->at, length))
        return false;
    *record = (struct frame_record){.body = cursor->at, .end = cursor->at + length};
    const uint64_t distance = cursor_unsigned(cursor, 4);
    record->is_cie = !distance;
    record->cie = record->body - distance;
    return !cursor->failed;
}

static uint64_t read_number(struct frame_reader *reader, unsigned encoding)
{
    const unsigned format = encoding & POINTER_FORMAT;
    if (format == POINTER_ULEB128 || format == POINTER_SLEB128)
        return format == POINTER_ULEB128 ? cursor_uleb128(&reader->cursor) : cursor_sleb128(&reader->cursor);
    const unsigned size_code = format & ~(unsigned)POINTER_SIGNED;
    const unsigned word = reader->image->link->output.is_64 ? 8 : 4;
    const unsigned width = size_code >= 2 && size_code <= 4 ? 1U << (size_code - 1) : word;
    const uint64_t value = cursor_unsigned(&reader->cursor, width);
    return format & POINTER_SIGNED ? sign_extend(value, 8 * width) : value;
}

static uint64_t read_pointer(struct frame_reader *reader, unsigned encoding)
{
    if (encoding == POINTER_OMITTED)
        return NO_LOCATION;
    const uint64_t here = reader->address + reader->cursor.at;
    const uint64_t value = read_number(reader, encoding);
    const unsigned base = encoding & POINTER_BASE;
    if (!value || base > POINTER_PC_RELATIVE)
        return NO_LOCATION;
    return image_location(reader->image, base ? here + value : value);
}

static struct cie read_cie(struct frame_reader *reader)
{
    struct cursor *cursor = &reader->cursor;
    struct cie cie = {NO_LOCATION, POINTER_WORD, POINTER_OMITTED, false};
    const uint64_t version = cursor_unsigned(cursor, 1);
    const char *augmentation = cursor_string(cursor);
    if (!augmentation || augmentation[0] != 'z')
        return cie;
    cie.has_data = true;
    cursor_uleb128(cursor); /* the code alignment, */
    cursor_sleb128(cursor); /* the data alignment, the return register and the length of what follows */
    (void)(version == 1 ? cursor_unsigned(cursor, 1) : cursor_uleb128(cursor));
    cursor_uleb128(cursor);
    for (const char *letter = augmentation + 1; *letter; letter++) {
        if (*letter == 'R')
            cie.function_encoding = (uint8_t)cursor_unsigned(cursor, 1);
        else if (*letter == 'L')
            cie.table_encoding = (uint8_t)cursor_unsigned(cursor, 1);
        else if (*letter == 'P')
            cie.personality = read_pointer(reader, (uint8_t)cursor_unsigned(cursor, 1));
    }
    return cie;
}

static struct unwind_record read_fde(struct frame_reader *reader, uint32_t cie_row)
{
    const struct cie *cie = &reader->cies.items[cie_row];
    struct unwind_record fde = {
        .entry = {read_pointer(reader, cie->function_encoding), NO_LOCATION, cie->personality, cie_row}};
    fde.function_end = location_after(fde.entry.function, read_number(reader, cie->function_encoding));
    if (cie->has_data && cursor_uleb128(&reader->cursor))
        fde.entry.table = read_pointer(reader, cie->table_encoding);
    return fde;
}

static void read_eh_frame(const struct image *image, uint32_t output, unwind_visitor *visit, void *context)
{
    struct frame_reader reader = {
        .image = image,
        .cursor = {.bytes = image->sections[output].bytes, .big_endian = image->link->output.big_endian},
        .address = image->link->output_sections.items[output].address};
    for (struct frame_record record; frame_record_next(&reader.cursor, &record);
         reader.cursor.at = record.end) {
        if (record.is_cie) {
            const struct cie cie = read_cie(&reader);
            *number_table_slot(&reader.cie_at, record.body - 4) = reader.cies.count;
            vector_push(&reader.cies, cie);
        } else if (number_table_find(&reader.cie_at, record.cie) != NO_ROW) {
            struct unwind_record fde = read_fde(&reader, number_table_find(&reader.cie_at, record.cie));
            fde.start = location_at(output, record.body - 4);
            fde.end = location_at(output, record.end);
            if (fde.entry.function && !reader.cursor.failed)
                visit(context, &fde);
        }
    }
    vector_free(&reader.cies);
    number_table_free(&reader.cie_at);
}

static uint64_t read_distant_place(const struct image *image, uint64_t location)
{
    const uint8_t *word = bytes_at(image_bytes_from(image, location), 0, 4);
    const uint64_t distance = word ? load_unsigned(word, 4, image->link->output.big_endian) : 0;
    return !word || distance == EXIDX_CANNOT_UNWIND || distance >> 31
               ? NO_LOCATION
               : image_location(image,
                                (image_address(image, location) + sign_extend(distance, 31)) & ~UINT64_C(1));
}

/* Pairs of 31-bit distances, sorted by address. The second word may hold the unwinding itself instead. An
 * entry holds up to the next, and linkers drop one that repeats the one before. */
static void read_exidx(const struct image *image, uint32_t output, unwind_visitor *visit, void *context)
{
    for (uint64_t at = 0; bytes_at(image->sections[output].bytes, at, 8); at += 8) {
        const struct unwind_record record = {{read_distant_place(image, location_at(output, at)),
                                              read_distant_place(image, location_at(output, at + 4)),
                                              NO_LOCATION, NO_ROW},
                                             location_at(output, at),
                                             location_at(output, at + 8),
                                             read_distant_place(image, location_at(output, at + 8))};
        if (record.entry.function)
            visit(context, &record);
    }
}

/* Mach-O's __unwind_info has a sorted list of the functions that have exception tables, those that __eh_frame
 * describes too. The first and last entries of its index point to the list's ends. */
static void read_unwind_info(const struct image *image, uint32_t output, unwind_visitor *visit, void *context)
{
    const uint64_t base = image->link->output.image_base;
    struct cursor cursor = {.bytes = image->sections[output].bytes, .at = UNWIND_INDEX_FIELD};
    const uint64_t index = cursor_unsigned(&cursor, 4);
    const uint64_t count = cursor_unsigned(&cursor, 4);
    cursor.at = index + count * UNWIND_INDEX_ENTRY_SIZE - 4;
    const uint64_t end = cursor_unsigned(&cursor, 4);
    cursor.at = index + UNWIND_INDEX_ENTRY_SIZE - 4;
    cursor.at = cursor_unsigned(&cursor, 4);
    while (count && cursor.at < end && bytes_at(cursor.bytes, cursor.at, 8)) {
        const uint64_t function = image_location(image, base + cursor_unsigned(&cursor, 4));
        const uint64_t table = image_location(image, base + cursor_unsigned(&cursor, 4));
        if (function)
            visit(context, &(struct unwind_record){.entry = {function, table, NO_LOCATION, NO_ROW}});
    }
}

/* PE's entries start with their function, and end with its .xdata, unless ARM64 has packed that into the
 * word.
 */
static void read_pdata(const struct image *image, uint32_t output, unwind_visitor *visit, void *context)
{
    const uint64_t base = image->link->output.image_base;
    const unsigned size = pdata_entry_size(image->link);
    const uint8_t *entry;
    for (uint64_t at = 0; (entry = bytes_at(image->sections[output].bytes, at, size)); at += size) {
        const uint64_t function = image_location(image, base + load_unsigned(entry, 4, false));
        const uint64_t last = load_unsigned(entry + size - 4, 4, false);
        const struct unwind_record record = {
            {function, last & 3 ? NO_LOCATION : image_location(image, base + last), NO_LOCATION, NO_ROW},
            location_at(output, at),
            location_at(output, at + size),
            location_after(function, 1)};
        if (function)
            visit(context, &record);
    }
}

void unwind_table_visit(const struct image *image, unwind_visitor *visit, void *context)
{
    const uint32_t pdata = link_find_output_section(image->link, ".pdata");
    if (pdata != NO_ROW && image->link->format == BINARY_COFF)
        read_pdata(image, pdata, visit, context);
    const uint32_t unwind_info = link_find_output_section(image->link, "__TEXT,__unwind_info");
    if (unwind_info != NO_ROW)
        read_unwind_info(image, unwind_info, visit, context);
    const uint32_t eh_frame = link_find_output_section(image->link, ".eh_frame");
    uint32_t exidx = link_find_output_section(image->link, ".ARM.exidx");
    if (exidx == NO_ROW) /* as ST's linker scripts name it */
        exidx = link_find_output_section(image->link, ".ARM");
    if (eh_frame != NO_ROW)
        read_eh_frame(image, eh_frame, visit, context);
    if (exidx != NO_ROW)
        read_exidx(image, exidx, visit, context);
}

static void add_entry(void *context, const struct unwind_record *record)
{
    struct placer *placer = context;
    if (record->entry.sequence != NO_ROW || record->entry.table || placer->link->format == BINARY_COFF)
        vector_push(&placer->unwind_entries, record->entry);
}

void unwind_table_read(struct placer *placer)
{
    unwind_table_visit(&placer->image, add_entry, placer);
    sort_largest_first(entry, &placer->unwind_entries, ~(uint64_t)entry->sequence);
    for (uint32_t row = 0; row < placer->unwind_entries.count; row++)
        vector_push(&placer->unwind_by_location,
                    (struct keyed_row){placer->unwind_entries.items[row].function, row});
    sort_keyed_rows(placer->unwind_by_location.items, placer->unwind_by_location.count);
}
