/* What dyld writes into a linked file: a *rebase* adds the load address to a pointer, and a *bind* stores a
 * symbol's address. Older files list them as programs of opcodes. With chained fixups, each pointer holds its
 * own fixup and the distance to the next. */
#include "core/base/hash.h"
#include "core/base/sort.h"
#include "core/read/macho/output.h"
#include "core/read/macho/relocation_types.h"

enum {
    POINTER_SIZE = 8,
    OPCODE_MASK = 0xf0,
    OPCODE_DONE = 0x00
};

enum rebase_opcode {
    REBASE_SET_TYPE = 0x10,
    REBASE_SET_SEGMENT = 0x20,
    REBASE_ADD_ADDRESS = 0x30,
    REBASE_ADD_SCALED = 0x40,
    REBASE_DO_IMMEDIATE_TIMES = 0x50,
    REBASE_DO_TIMES = 0x60,
    REBASE_DO_AND_ADD = 0x70,
    REBASE_DO_TIMES_SKIPPING = 0x80
};

enum bind_opcode {
    BIND_SET_LIBRARY = 0x10,
    BIND_SET_LONG_LIBRARY = 0x20,
    BIND_SET_SPECIAL_LIBRARY = 0x30,
    BIND_SET_SYMBOL = 0x40,
    BIND_SET_TYPE = 0x50,
    BIND_SET_ADDEND = 0x60,
    BIND_SET_SEGMENT = 0x70,
    BIND_ADD_ADDRESS = 0x80,
    BIND_DO = 0x90,
    BIND_DO_AND_ADD = 0xa0,
    BIND_DO_AND_ADD_SCALED = 0xb0,
    BIND_DO_TIMES_SKIPPING = 0xc0
};

enum {
    CHAINED_IMPORT = 1,
    CHAINED_IMPORT_ADDEND_64 = 3,
    CHAINED_POINTER_64 = 2,
    CHAINED_POINTER_64_OFFSET = 6,
    CHAINED_STRIDE = 4,
    CHAINED_NO_START = 0xffff,
    THREAD_VARIABLE_SIZE = 24 /* a function, a key, and an offset in the thread's data */
};

struct import {
    uint32_t symbol;
    uint64_t addend;
};

struct fixups {
    struct link *link;
    const struct macho_file *file;
    struct text_table symbols; /* the exports and the imports so far, by name */
    VECTOR(struct import) imports;
    /* The state of a program or a chain. */
    const struct macho_segment *segment;
    uint64_t offset;
    struct import target; /* a rebase has no symbol */
};

/* A weak definition of the file's own is bound by name too, since another file may override it. */
static uint32_t symbol_named(struct fixups *fixups, const char *name, bool is_weak)
{
    uint32_t *row = text_table_slot(&fixups->symbols, 0, name, strlen(name));
    if (*row == NO_ROW) {
        const struct macho_symbol symbol = {name, 0, NO_ROW, is_weak ? N_WEAK_REF : 0, N_EXT | N_UNDF};
        struct symbol import = macho_symbol_row(fixups->file, &symbol);
        import.exported = true;
        *row = fixups->link->output_symbols.count;
        vector_push(&fixups->link->output_symbols, import);
    }
    return *row;
}

static const uint8_t *pointer_here(const struct fixups *fixups)
{
    const struct macho_segment *segment = fixups->segment;
    return segment ? bytes_at(bytes_slice(fixups->file->bytes, segment->file_offset, segment->file_size),
                              fixups->offset, POINTER_SIZE)
                   : NULL;
}

/* Each changes a word of the file, so there cannot be many more than it has words. */
static bool add_fixup(struct fixups *fixups, struct import target)
{
    struct link *link = fixups->link;
    vector_push(&link->dynamic_relocations,
                (struct dynamic_relocation){fixups->segment->address + fixups->offset, target.addend,
                                            target.symbol == NO_ROW ? MACHO_REBASE : MACHO_ADDRESS_64,
                                            target.symbol, true});
    return link->dynamic_relocations.count <= fixups->file->bytes.size / 2;
}

static bool repeat(struct fixups *fixups, uint64_t times, uint64_t skip)
{
    for (; times; times--, fixups->offset += POINTER_SIZE + skip) {
        const uint8_t *pointer = pointer_here(fixups);
        if (!pointer || !add_fixup(fixups, fixups->target.symbol != NO_ROW
                                               ? fixups->target
                                               : (struct import){NO_ROW, load_unsigned(pointer, 8, false)}))
            return false;
    }
    return true;
}

static bool repeat_skipping(struct fixups *fixups, struct cursor *program)
{
    const uint64_t times = cursor_uleb128(program);
    return repeat(fixups, times, cursor_uleb128(program));
}

static bool go_to(struct fixups *fixups, uint64_t segment, uint64_t offset)
{
    fixups->segment = segment < fixups->file->segments.count ? &fixups->file->segments.items[segment] : NULL;
    fixups->offset = offset;
    return fixups->segment;
}

static bool step_rebase(struct fixups *fixups, struct cursor *program, unsigned opcode, uint64_t immediate)
{
    switch (opcode) {
    case REBASE_SET_SEGMENT:
        return go_to(fixups, immediate, cursor_uleb128(program));
    case REBASE_ADD_ADDRESS:
        fixups->offset += cursor_uleb128(program);
        return true;
    case REBASE_ADD_SCALED:
        fixups->offset += immediate * POINTER_SIZE;
        return true;
    case REBASE_DO_IMMEDIATE_TIMES:
        return repeat(fixups, immediate, 0);
    case REBASE_DO_TIMES:
        return repeat(fixups, cursor_uleb128(program), 0);
    case REBASE_DO_AND_ADD:
        return repeat(fixups, 1, cursor_uleb128(program));
    case REBASE_DO_TIMES_SKIPPING:
        return repeat_skipping(fixups, program);
    default:
        return opcode == REBASE_SET_TYPE || opcode == OPCODE_DONE;
    }
}

static bool step_bind(struct fixups *fixups, struct cursor *program, unsigned opcode, uint64_t immediate)
{
    const char *name = NULL;
    switch (opcode) {
    case BIND_SET_LONG_LIBRARY:
        cursor_uleb128(program);
        return true;
    case BIND_SET_SYMBOL:
        name = cursor_string(program);
        fixups->target.symbol = name ? symbol_named(fixups, name, immediate & 1) : NO_ROW;
        return name;
    case BIND_SET_ADDEND:
        fixups->target.addend = cursor_sleb128(program);
        return true;
    case BIND_SET_SEGMENT:
        return go_to(fixups, immediate, cursor_uleb128(program));
    case BIND_ADD_ADDRESS:
        fixups->offset += cursor_uleb128(program);
        return true;
    case BIND_DO:
        return repeat(fixups, 1, 0);
    case BIND_DO_AND_ADD:
        return repeat(fixups, 1, cursor_uleb128(program));
    case BIND_DO_AND_ADD_SCALED:
        return repeat(fixups, 1, immediate * POINTER_SIZE);
    case BIND_DO_TIMES_SKIPPING:
        return repeat_skipping(fixups, program);
    default:
        return opcode <= BIND_SET_TYPE;
    }
}

/* The lazy binds are many short programs, so the end of one is no reason to stop. */
static bool run_program(struct fixups *fixups, enum macho_table table)
{
    struct cursor program = {.bytes = fixups->file->tables[table]};
    fixups->segment = NULL;
    fixups->target = (struct import){NO_ROW, 0};
    while (program.at < program.bytes.size) {
        const unsigned byte = (unsigned)cursor_unsigned(&program, 1);
        if (!(table == TABLE_REBASES ? step_rebase : step_bind)(fixups, &program, byte & OPCODE_MASK,
                                                                byte & ~(unsigned)OPCODE_MASK) ||
            program.failed)
            return false;
    }
    return true;
}

static bool read_chained_imports(struct fixups *fixups, struct bytes table)
{
    const uint32_t format = word_at(table, 20);
    if (format < CHAINED_IMPORT || format > CHAINED_IMPORT_ADDEND_64 || word_at(table, 24))
        return false;
    const unsigned width = format == CHAINED_IMPORT_ADDEND_64 ? 8 : 4;
    struct cursor entries = {.bytes = table, .at = word_at(table, 8)};
    for (uint32_t left = word_at(table, 16); left; left--) {
        const uint64_t bits = cursor_unsigned(&entries, width);
        const uint64_t addend = format == CHAINED_IMPORT ? 0 : cursor_unsigned(&entries, width);
        const char *name = bytes_string(table, word_at(table, 12) + (bits >> (width == 8 ? 32 : 9)));
        if (!name || entries.failed)
            return false;
        vector_push(&fixups->imports, (struct import){symbol_named(fixups, name, bits >> 2 * width & 1),
                                                      sign_extend(addend, 8 * width)});
    }
    return true;
}

static bool follow_chain(struct fixups *fixups, uint64_t base)
{
    for (uint64_t step = 1; step; fixups->offset += step * CHAINED_STRIDE) {
        const uint8_t *pointer = pointer_here(fixups);
        if (!pointer)
            return false;
        const uint64_t bits = load_unsigned(pointer, POINTER_SIZE, false);
        struct import target = {NO_ROW, base + (bits & 0xfffffffff) + (bits >> 36 << 56)};
        if (bits >> 63) {
            if ((bits & 0xffffff) >= fixups->imports.count)
                return false;
            target = fixups->imports.items[bits & 0xffffff];
            target.addend += bits >> 24 & 0xff;
        }
        if (!add_fixup(fixups, target))
            return false;
        step = bits >> 51 & 0xfff;
    }
    return true;
}

/* Each page of a segment has a chain of its own. */
static bool read_chains(struct fixups *fixups, struct bytes table)
{
    const uint64_t starts = word_at(table, 4);
    uint64_t all_pages = 0;
    for (uint64_t segment = 0; segment < word_at(table, starts); segment++) {
        const uint64_t at = starts + word_at(table, starts + 4 + 4 * segment);
        if (!go_to(fixups, segment, 0))
            return false;
        if (at == starts)
            continue;
        const uint64_t format = number_at(table, at + 6, 2);
        const uint64_t pages = number_at(table, at + 20, 2);
        const uint64_t base = format == CHAINED_POINTER_64_OFFSET ? macho_base_address(fixups->file) : 0;
        if ((format != CHAINED_POINTER_64 && format != CHAINED_POINTER_64_OFFSET) ||
            !bytes_at(table, at + 22, 2 * pages) || (all_pages += pages) > table.size)
            return false;
        for (uint64_t page = 0; page < pages; page++) {
            const uint64_t start = number_at(table, at + 22 + 2 * page, 2);
            fixups->offset = page * number_at(table, at + 4, 2) + start;
            if (start != CHAINED_NO_START && !follow_chain(fixups, base))
                return false;
        }
    }
    return true;
}

/* A thread-local variable's descriptor ends in the offset of its initial value. As a rebase it leads there.
 */
static void add_thread_variables(struct link *link, const struct macho_file *file)
{
    uint64_t start = UINT64_MAX;
    vector_each (section, &file->sections)
        if (section->type == S_THREAD_LOCAL_REGULAR || section->type == S_THREAD_LOCAL_ZEROFILL)
            start = smaller_of(start, section->address);
    vector_each (section, &file->sections)
        for (uint64_t at = THREAD_VARIABLE_SIZE - POINTER_SIZE;
             section->type == S_THREAD_LOCAL_VARIABLES && bytes_at(section->bytes, at, POINTER_SIZE);
             at += THREAD_VARIABLE_SIZE)
            vector_push(&link->dynamic_relocations,
                        (struct dynamic_relocation){section->address + at,
                                                    start + word_at(section->bytes, at), MACHO_REBASE, NO_ROW,
                                                    true});
}

/* A lazy or weak pointer is first rebased, and then bound. */
static void keep_last_of_each_address(struct link *link)
{
    sort_largest_first(relocation, &link->dynamic_relocations, ~relocation->address);
    struct dynamic_relocation *items = link->dynamic_relocations.items;
    uint32_t kept = 0;
    vector_each (relocation, &link->dynamic_relocations) {
        kept -= kept && items[kept - 1].address == relocation->address;
        items[kept++] = *relocation;
    }
    link->dynamic_relocations.count = kept;
}

bool macho_read_fixups(struct link *link, const struct macho_file *file, bool wants_relocations)
{
    struct fixups fixups = {.link = link, .file = file};
    vector_each (symbol, &link->output_symbols)
        if (symbol->exported)
            *text_table_slot(&fixups.symbols, 0, symbol->name, strlen(symbol->name)) =
                (uint32_t)(symbol - link->output_symbols.items);
    const struct bytes chained = file->tables[TABLE_CHAINED_FIXUPS];
    bool sound = !chained.size || (read_chained_imports(&fixups, chained) &&
                                   (!wants_relocations || read_chains(&fixups, chained)));
    for (enum macho_table table = wants_relocations ? TABLE_REBASES : TABLE_BINDS; table <= TABLE_LAZY_BINDS;
         table++)
        sound = sound && run_program(&fixups, table);
    if (wants_relocations) {
        add_thread_variables(link, file);
        keep_last_of_each_address(link);
    } else {
        link->dynamic_relocations.count = 0;
    }
    text_table_free(&fixups.symbols);
    vector_free(&fixups.imports);
    return sound || macho_file_damaged(file, "cannot read its fixups");
}
