/* The pointers of an object's __eh_frame. On x86-64 they have no relocations: the assembler works them out
 * from the addresses in the object, and the linker reads the records to find them. */
#include "core/base/hash.h"
#include "core/read/macho/object.h"

enum {
    POINTER_SIZE_MASK = 0x07, /* of a DW_EH_PE_ encoding */
    POINTER_FOUR_BYTES = 0x03,
    POINTER_OMITTED = 0xff
};

static uint32_t width_of(uint64_t encoding)
{
    return encoding == POINTER_OMITTED ? 0 : (encoding & POINTER_SIZE_MASK) == POINTER_FOUR_BYTES ? 4 : 8;
}

/* The width of its FDEs' pointers to functions, and above that of those to exception tables. */
static uint32_t read_cie(struct cursor *cursor)
{
    uint32_t function = 8;
    uint32_t table = 0;
    cursor_unsigned(cursor, 1); /* the version */
    const char *augmentation = cursor_string(cursor);
    cursor_uleb128(cursor); /* the code alignment, */
    cursor_sleb128(cursor); /* the data alignment, the return register and the length of what follows */
    cursor_uleb128(cursor);
    cursor_uleb128(cursor);
    for (const char *letter = augmentation; letter && *letter; letter++) {
        if (*letter == 'R')
            function = width_of(cursor_unsigned(cursor, 1));
        else if (*letter == 'L')
            table = width_of(cursor_unsigned(cursor, 1));
        else if (*letter == 'P')
            cursor_unsigned(cursor, width_of(cursor_unsigned(cursor, 1)));
    }
    return table << 8 | function;
}

static void read_fde(struct cursor *cursor, uint32_t widths, frame_pointer_list *pointers)
{
    const struct frame_pointer function = {cursor->at, widths & 0xff};
    if (!function.width || !bytes_at(cursor->bytes, function.offset, function.width))
        return;
    vector_push(pointers, function);
    cursor->at += UINT64_C(2) * function.width;
    const bool has_data = cursor_uleb128(cursor);
    const struct frame_pointer table = {cursor->at, widths >> 8};
    if (has_data && table.width && number_at(cursor->bytes, table.offset, table.width))
        vector_push(pointers, table);
}

frame_pointer_list frame_pointers_find(struct bytes eh_frame)
{
    frame_pointer_list pointers = {0};
    struct number_table widths_of_cie = {0};
    for (uint64_t at = 0, end; (end = at + 4 + word_at(eh_frame, at)) > at + 8 && end <= eh_frame.size;
         at = end) {
        struct cursor cursor = {.bytes = bytes_slice(eh_frame, 0, end), .at = at + 8};
        const uint32_t distance = word_at(eh_frame, at + 4);
        const uint32_t widths = number_table_find(&widths_of_cie, at + 4 - distance);
        if (!distance)
            *number_table_slot(&widths_of_cie, at) = read_cie(&cursor);
        else if (widths != NO_ROW)
            read_fde(&cursor, widths, &pointers);
    }
    number_table_free(&widths_of_cie);
    return pointers;
}
