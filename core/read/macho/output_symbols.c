/* The symbols of a linked file. strip leaves the exports, which the loader reads from a trie. */
#include "core/base/memory.h"
#include "core/base/sort.h"
#include "core/read/macho/output.h"

enum {
    EXPORT_KIND = 0x03,
    EXPORT_ABSOLUTE = 0x02,
    EXPORT_WEAK = 0x04,
    EXPORT_REEXPORT = 0x08,
    /* A trie stores a shared start once, so a small one could spell names without end. */
    MAX_NAME_BYTES_PER_BYTE = 256
};

struct trie_node {
    uint64_t offset;
    const char *name;
};

struct trie_walk {
    struct link *link;
    const struct macho_file *file;
    keyed_list sections; /* by address */
    VECTOR(struct trie_node) waiting;
    bool *is_seen; /* by offset */
    uint64_t name_bytes;
};

/* The header's own symbol is filed under the first section, which it lies ahead of. */
static bool lies_in_section(const struct macho_file *file, const struct macho_symbol *symbol)
{
    const struct macho_section *section =
        symbol->section == NO_ROW ? NULL : &file->sections.items[symbol->section];
    return section && symbol->value - section->address <= section->size;
}

static void add_symbol(struct link *link, const struct macho_file *file, const struct macho_symbol *symbol,
                       bool is_exported)
{
    struct symbol row = macho_symbol_row(file, symbol);
    row.exported = is_exported;
    row.value = symbol->value;
    if (lies_in_section(file, symbol)) {
        row.section = symbol->section;
        row.value -= file->sections.items[symbol->section].address;
    }
    vector_push(&link->output_symbols, row);
}

bool macho_has_symbols(const struct macho_file *file)
{
    struct macho_symbol symbol;
    for (uint32_t index = 0; index < file->symbol_count && macho_file_symbol(file, index, &symbol); index++)
        if (lies_in_section(file, &symbol))
            return true;
    return false;
}

static void add_export(struct trie_walk *walk, const char *name, struct cursor terminal)
{
    const uint64_t flags = cursor_uleb128(&terminal);
    const bool is_absolute = (flags & EXPORT_KIND) == EXPORT_ABSOLUTE;
    struct macho_symbol symbol = {
        .name = name, .section = NO_ROW, .description = flags & EXPORT_WEAK ? N_WEAK_DEF : 0, .type = N_EXT};
    if (!(flags & EXPORT_REEXPORT)) {
        symbol.type |= is_absolute ? N_ABS : N_SECT;
        symbol.value = cursor_uleb128(&terminal) + (is_absolute ? 0 : macho_base_address(walk->file));
        const uint32_t after = count_through(walk->sections.items, walk->sections.count, key, symbol.value);
        if (after && walk->sections.items && !is_absolute)
            symbol.section = walk->sections.items[after - 1].row;
    }
    add_symbol(walk->link, walk->file, &symbol, true);
}

static bool visit(struct trie_walk *walk, struct trie_node node)
{
    struct cursor cursor = {.bytes = walk->file->tables[TABLE_EXPORTS], .at = node.offset};
    if (node.offset >= cursor.bytes.size || walk->is_seen[node.offset])
        return false;
    walk->is_seen[node.offset] = true;
    const uint64_t terminal_size = cursor_uleb128(&cursor);
    if (!bytes_at(cursor.bytes, cursor.at, terminal_size))
        return false;
    if (terminal_size)
        add_export(walk, node.name, cursor);
    cursor.at += terminal_size;
    for (uint64_t edges = cursor_unsigned(&cursor, 1); edges; edges--) {
        const char *label = cursor_string(&cursor);
        const uint64_t child = cursor_uleb128(&cursor);
        if (!label || cursor.failed)
            return false;
        walk->name_bytes += strlen(node.name) + strlen(label) + 1;
        if (walk->name_bytes > MAX_NAME_BYTES_PER_BYTE * cursor.bytes.size)
            return false;
        vector_push(&walk->waiting,
                    (struct trie_node){child, arena_format(&walk->link->arena, "%s%s", node.name, label)});
    }
    return !cursor.failed;
}

static bool read_exports(struct link *link, const struct macho_file *file)
{
    const struct bytes trie = file->tables[TABLE_EXPORTS];
    if (!trie.size)
        return true;
    struct trie_walk walk = {link, file, .is_seen = memory_zeroed((size_t)trie.size, sizeof(bool))};
    for (uint32_t row = 0; row < file->sections.count; row++)
        if (file->sections.items[row].size)
            vector_push(&walk.sections, (struct keyed_row){file->sections.items[row].address, row});
    sort_keyed_rows(walk.sections.items, walk.sections.count);
    bool sound = visit(&walk, (struct trie_node){0, ""});
    while (sound && walk.waiting.count)
        sound = visit(&walk, walk.waiting.items[--walk.waiting.count]);
    vector_free(&walk.sections);
    vector_free(&walk.waiting);
    free(walk.is_seen);
    return sound || macho_file_damaged(file, "cannot read its exports");
}

/* A symbol is given the bytes up to the next symbol or function, which may be more than are its own. */
static void find_sizes(struct link *link, const struct macho_file *file)
{
    keyed_list starts = {0};
    struct cursor distances = {.bytes = file->tables[TABLE_FUNCTION_STARTS]};
    for (uint64_t address = macho_base_address(file), distance; (distance = cursor_uleb128(&distances));)
        vector_push(&starts, (struct keyed_row){address += distance, NO_ROW});
    vector_each (symbol, &link->output_symbols)
        if (symbol->section != NO_ROW)
            vector_push(&starts,
                        (struct keyed_row){file->sections.items[symbol->section].address + symbol->value,
                                           (uint32_t)(symbol - link->output_symbols.items)});
    sort_keyed_rows(starts.items, starts.count);
    uint64_t next = UINT64_MAX;
    for (uint32_t at = starts.count; at--;) {
        const struct keyed_row start = starts.items[at];
        if (at + 1 < starts.count && starts.items[at + 1].key > start.key)
            next = starts.items[at + 1].key;
        struct symbol *symbol = start.row == NO_ROW ? NULL : &link->output_symbols.items[start.row];
        if (symbol)
            symbol->size =
                smaller_of(next - start.key, file->sections.items[symbol->section].size - symbol->value);
    }
    vector_free(&starts);
}

bool macho_read_symbols(struct link *link, const struct macho_file *file)
{
    for (uint32_t index = 0; index < file->symbol_count; index++) {
        struct macho_symbol symbol;
        if (!macho_file_symbol(file, index, &symbol))
            return false;
        if (link->output.has_symbol_table && !(symbol.type & N_STAB))
            add_symbol(link, file, &symbol, false);
    }
    if (!read_exports(link, file))
        return false;
    find_sizes(link, file);
    return true;
}
