/* LLVM bitcode is a stream of bits that holds nested blocks of records. A block states its length, so all but
 * the module's own records and its constants are skipped. Names are ranges of a string table that comes last.
 */
#include "core/base/vector.h"
#include "core/read/bytecode/bytecode.h"

#define MAGIC UINT32_C(0xdec04342) /* too large for an enumeration */

enum entry {
    END_BLOCK,
    ENTER_BLOCK,
    DEFINE_ABBREVIATION,
    PLAIN_RECORD,
    FIRST_ABBREVIATION
};

enum block {
    BLOCK_INFO = 0,
    BLOCK_MODULE = 8,
    BLOCK_CONSTANTS = 11,
    BLOCK_STRING_TABLE = 23
};

enum code {
    INFO_SET_BLOCK = 1,
    MODULE_VERSION = 1,
    MODULE_VARIABLE = 7,
    MODULE_FUNCTION = 8,
    MODULE_ALIAS = 14,
    MODULE_IFUNC = 15,
    MODULE_SOURCE = 16,
    CONSTANT_STRING = 9
};

enum encoding {
    LITERAL,
    FIXED,
    VARIABLE,
    ARRAY,
    CHAR6,
    BLOB
};

enum {
    WRAPPER_MAGIC = 0x0b17c0de,
    TOP_WIDTH = 2,
    MAX_WIDTH = 32,
    MAX_OPERANDS = 64, /* of an abbreviation; those that take no bits would cost time for nothing */
    VERSION_WITH_STRING_TABLE = 2, /* LLVM 5 */
    /* The fields of a definition, after its code. */
    FIELD_NAME = 1,
    FIELD_NAME_SIZE = 2,
    FIELD_BODY = 5, /* a variable's initial value or 0; for a function, whether it lacks a body */
    FIELD_LINKAGE = 6,
    FIELDS
};

struct operand {
    enum encoding encoding;
    uint64_t value; /* or a width */
};

struct abbreviation {
    uint32_t first, count;
};

typedef VECTOR(struct abbreviation) abbreviation_list;

struct name {
    uint64_t offset, size;
    enum bytecode_item item;
};

struct reader {
    const struct bytecode_visitor *visitor;
    struct bytes bytes;
    uint64_t bit;
    bool failed;
    VECTOR(struct operand) operands;
    abbreviation_list of_constants; /* what BLOCK_INFO defines for every BLOCK_CONSTANTS */
    uint64_t described_block;
    VECTOR(struct name) names; /* that wait for the string table */

    /* The last record: its first numbers from the code on, all but the code as bytes, and its blob. */
    uint64_t fields[FIELDS];
    uint64_t field_count;
    VECTOR(uint8_t) text;
    struct bytes blob;
};

static uint64_t read_fixed(struct reader *reader, uint64_t width)
{
    const unsigned skipped = reader->bit % 8;
    const unsigned size = (unsigned)(skipped + width + 7) / 8;
    const uint8_t *at = bytes_at(reader->bytes, reader->bit / 8, size);
    reader->failed |= !at;
    if (reader->failed)
        return 0;
    reader->bit += width;
    return load_unsigned(at, size, false) >> skipped & ((UINT64_C(1) << width) - 1);
}

/* The top bit of each chunk says whether another follows. */
static uint64_t read_variable(struct reader *reader, uint64_t width)
{
    const uint64_t more = UINT64_C(1) << (width - 1);
    uint64_t value = 0;
    for (uint64_t shift = 0; shift < 64; shift += width - 1) {
        const uint64_t chunk = read_fixed(reader, width);
        value |= (chunk & (more - 1)) << shift;
        if (!(chunk & more))
            return value;
    }
    reader->failed = true;
    return 0;
}

/* The next `size` bytes from a boundary of 32 bits. */
static struct bytes read_aligned(struct reader *reader, uint64_t size)
{
    const uint64_t start = align_up(reader->bit, 32) / 8;
    const struct bytes bytes = bytes_slice(reader->bytes, start, size);
    reader->failed |= !bytes.data;
    reader->bit = align_up(start + bytes.size, 4) * 8;
    return bytes;
}

static void add_field(struct reader *reader, uint64_t value)
{
    if (reader->field_count < FIELDS)
        reader->fields[reader->field_count] = value;
    if (reader->field_count++ && reader->text.count < INT32_MAX)
        vector_push(&reader->text, (uint8_t)value);
}

static void read_field(struct reader *reader, struct operand operand)
{
    static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    add_field(reader, operand.encoding == FIXED      ? read_fixed(reader, operand.value)
                      : operand.encoding == VARIABLE ? read_variable(reader, operand.value)
                      : operand.encoding == CHAR6    ? (uint64_t)characters[read_fixed(reader, 6)]
                                                     : operand.value);
}

static void read_array(struct reader *reader, struct operand element)
{
    reader->failed |= element.encoding != FIXED && element.encoding != VARIABLE && element.encoding != CHAR6;
    for (uint64_t count = read_variable(reader, 6); count && !reader->failed; count--)
        read_field(reader, element);
}

static void read_record(struct reader *reader, uint64_t entry, const abbreviation_list *abbreviations)
{
    reader->field_count = reader->text.count = 0;
    reader->blob = (struct bytes){0};
    if (entry == PLAIN_RECORD) {
        add_field(reader, read_variable(reader, 6));
        read_array(reader, (struct operand){VARIABLE, 6});
        return;
    }
    reader->failed |= entry - FIRST_ABBREVIATION >= abbreviations->count;
    if (reader->failed)
        return;
    const struct abbreviation abbreviation = abbreviations->items[entry - FIRST_ABBREVIATION];
    for (uint32_t at = 0; at < abbreviation.count; at++) {
        const struct operand *operand = &reader->operands.items[abbreviation.first + at];
        if (operand->encoding == BLOB)
            reader->blob = read_aligned(reader, read_variable(reader, 6));
        else if (operand->encoding != ARRAY)
            read_field(reader, *operand);
        else
            read_array(reader, ++at < abbreviation.count ? operand[1] : *operand);
    }
    reader->failed |= !reader->field_count;
}

static struct operand read_operand(struct reader *reader)
{
    if (read_fixed(reader, 1))
        return (struct operand){LITERAL, read_variable(reader, 8)};
    const uint64_t encoding = read_fixed(reader, 3);
    const bool has_width = encoding == FIXED || encoding == VARIABLE;
    const uint64_t width = has_width ? read_variable(reader, 5) : 0;
    reader->failed |=
        !encoding || encoding > BLOB || width > MAX_WIDTH || (encoding == VARIABLE && width == 1);
    return reader->failed || (has_width && !width) ? (struct operand){LITERAL, 0}
                                                   : (struct operand){(enum encoding)encoding, width};
}

static struct abbreviation read_abbreviation(struct reader *reader)
{
    const uint64_t count = read_variable(reader, 5);
    const struct abbreviation abbreviation = {reader->operands.count, (uint32_t)count};
    reader->failed |= count > MAX_OPERANDS || reader->operands.count > INT32_MAX;
    for (uint64_t at = 0; at < count && !reader->failed; at++) {
        const struct operand operand = read_operand(reader);
        vector_push(&reader->operands, operand);
    }
    return abbreviation;
}

static enum bytecode_item item_of_linkage(uint64_t linkage)
{
    switch (linkage) {
    case 0:
        return ITEM_STRONG;
    case 3: /* internal */
    case 9: /* private */
        return ITEM_STATIC;
    case 8:
        return ITEM_COMMON;
    case 16: /* weak and linkonce, each with and without the one-definition rule */
    case 17:
    case 18:
    case 19:
        return ITEM_WEAK;
    default: /* such as a body that is there only to be inlined */
        return ITEM_UNDEFINED;
    }
}

static void visit_text(const struct reader *reader, enum bytecode_item item)
{
    if (reader->text.count)
        reader->visitor->visit(reader->visitor->context, item,
                               (struct bytes){reader->text.items, reader->text.count});
}

static void take_module_record(struct reader *reader)
{
    const uint64_t *fields = reader->fields;
    const uint64_t code = fields[0];
    if (code == MODULE_VERSION)
        reader->failed |= reader->field_count < 2 || fields[1] != VERSION_WITH_STRING_TABLE;
    if (code == MODULE_SOURCE)
        visit_text(reader, ITEM_SOURCE);
    if (code != MODULE_VARIABLE && code != MODULE_FUNCTION && code != MODULE_ALIAS && code != MODULE_IFUNC)
        return;
    reader->failed |= reader->field_count < FIELDS;
    const bool lacks_body =
        code == MODULE_VARIABLE ? !fields[FIELD_BODY] : code == MODULE_FUNCTION && fields[FIELD_BODY];
    if (!lacks_body)
        vector_push(&reader->names, (struct name){fields[FIELD_NAME], fields[FIELD_NAME_SIZE],
                                                  item_of_linkage(fields[FIELD_LINKAGE])});
}

/* Names may overlap, so their sum is held to what a real table could give. */
static void visit_names(struct reader *reader)
{
    uint64_t room = 2 * reader->blob.size;
    vector_each (name, &reader->names) {
        struct bytes text = bytes_slice(reader->blob, name->offset, name->size);
        reader->failed |= !text.data || text.size > room;
        if (reader->failed)
            return;
        room -= text.size;
        if (text.size && text.data[0] == '\1') /* the mark of a name that is not to be mangled */
            text = bytes_slice(text, 1, text.size - 1);
        reader->visitor->visit(reader->visitor->context, name->item, text);
    }
    reader->names.count = 0;
}

static void take_record(struct reader *reader, uint64_t block)
{
    if (block == BLOCK_MODULE)
        take_module_record(reader);
    else if (block == BLOCK_STRING_TABLE)
        visit_names(reader);
    else if (block == BLOCK_CONSTANTS && reader->fields[0] == CONSTANT_STRING)
        visit_text(reader, ITEM_STRING);
    else if (block == BLOCK_INFO && reader->fields[0] == INFO_SET_BLOCK)
        reader->described_block = reader->fields[1];
}

/* After ENTER_BLOCK. */
static void read_block(struct reader *reader, unsigned depth)
{
    const uint64_t block = read_variable(reader, 8);
    const uint64_t width = read_variable(reader, 4);
    const struct bytes words = read_aligned(reader, 4);
    const bool is_wanted = depth == 0 ? block == BLOCK_MODULE || block == BLOCK_STRING_TABLE
                                      : depth == 1 && reader->visitor->wants_texts &&
                                            (block == BLOCK_INFO || block == BLOCK_CONSTANTS);
    reader->failed |= width < TOP_WIDTH || width > MAX_WIDTH;
    if (reader->failed)
        return;
    if (!is_wanted) {
        read_aligned(reader, 4 * load_unsigned(words.data, 4, false));
        return;
    }
    abbreviation_list abbreviations = {0};
    for (uint32_t at = 0; block == BLOCK_CONSTANTS && at < reader->of_constants.count; at++)
        vector_push(&abbreviations, reader->of_constants.items[at]);
    for (uint64_t entry; (entry = read_fixed(reader, width)) != END_BLOCK;) {
        if (entry == ENTER_BLOCK) {
            read_block(reader, depth + 1);
        } else if (entry == DEFINE_ABBREVIATION) {
            const struct abbreviation abbreviation = read_abbreviation(reader);
            if (block != BLOCK_INFO)
                vector_push(&abbreviations, abbreviation);
            else if (reader->described_block == BLOCK_CONSTANTS && reader->of_constants.count < MAX_OPERANDS)
                vector_push(&reader->of_constants, abbreviation);
        } else {
            read_record(reader, entry, &abbreviations);
            if (!reader->failed)
                take_record(reader, block);
        }
    }
    read_aligned(reader, 0);
    vector_free(&abbreviations);
}

static struct bytes unwrap(struct bytes bitcode)
{
    struct cursor header = {.bytes = bitcode};
    if (cursor_unsigned(&header, 4) != WRAPPER_MAGIC)
        return bitcode;
    cursor_unsigned(&header, 4);
    const uint64_t offset = cursor_unsigned(&header, 4);
    return bytes_slice(bitcode, offset, cursor_unsigned(&header, 4));
}

/* A file that is split for whole-program devirtualisation holds two modules. Padding may follow the last. */
bool bitcode_read(struct bytes bitcode, const struct bytecode_visitor *visitor)
{
    struct reader reader = {.visitor = visitor, .bytes = unwrap(bitcode)};
    const bool is_bitcode = read_fixed(&reader, 32) == MAGIC;
    while (is_bitcode && bytes_at(reader.bytes, reader.bit / 8, 8) &&
           read_fixed(&reader, TOP_WIDTH) == ENTER_BLOCK) {
        reader.of_constants.count = 0;
        read_block(&reader, 0);
    }
    const bool is_whole = is_bitcode && !reader.failed && !reader.names.count;
    vector_free(&reader.operands);
    vector_free(&reader.of_constants);
    vector_free(&reader.names);
    vector_free(&reader.text);
    return is_whole;
}
