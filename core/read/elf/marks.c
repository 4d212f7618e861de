#include "core/base/text.h"
#include "core/read/elf/output.h"

enum {
    MAX_VERSION_SIZE = 32
};

static struct bytes find_in_notes(struct cursor notes, uint64_t alignment, uint32_t wanted)
{
    while (notes.at < notes.bytes.size) {
        const uint64_t name_size = cursor_unsigned(&notes, 4);
        const uint64_t value_size = cursor_unsigned(&notes, 4);
        const uint64_t type = cursor_unsigned(&notes, 4);
        const uint8_t *name = bytes_at(notes.bytes, notes.at, name_size);
        if (notes.failed || !name)
            break;
        notes.at = align_up(notes.at + name_size, alignment);
        if (type == wanted && name_size == sizeof ELF_NOTE_GNU &&
            memcmp(name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
            return bytes_slice(notes.bytes, notes.at, value_size);
        notes.at = align_up(notes.at + value_size, alignment);
    }
    return (struct bytes){0};
}

/* Scripts gather notes under any name, so they are found by type. */
static struct bytes find_gnu_note(const struct elf_file *file, uint32_t type)
{
    struct bytes value = {0};
    for (uint32_t index = 1; index < file->section_count && !value.data; index++) {
        GElf_Shdr header;
        if (!gelf_getshdr(elf_getscn(file->elf, index), &header) || header.sh_type != SHT_NOTE)
            continue;
        const struct cursor notes = {.bytes = bytes_slice(file->bytes, header.sh_offset, header.sh_size),
                                     .big_endian = file->big_endian};
        value = find_in_notes(notes, header.sh_addralign == 8 ? 8 : 4, type);
    }
    return value;
}

const char *marks_build_id(const struct elf_file *file, struct arena *arena)
{
    return build_id_in_hex(arena, find_gnu_note(file, NT_GNU_BUILD_ID));
}

static const char *version_at(const char *text, uint64_t room, struct arena *arena)
{
    size_t size = 0;
    while (size < room && size < MAX_VERSION_SIZE && text[size] && strchr("0123456789.", text[size]))
        size++;
    return size ? arena_copy(arena, text, size) : NULL;
}

/* lld writes "Linker: Debian LLD 22.1.8" into .comment, and mold "mold 1.10.1 (compatible with GNU ld)". */
static void read_comments(struct bytes comments, struct output *output, struct arena *arena, bool *has_other)
{
    for (struct cursor cursor = {.bytes = comments}; cursor.at < comments.size && !cursor.failed;) {
        const char *comment = cursor_string(&cursor);
        const bool names_linker = text_starts_with(comment, "Linker: ");
        const char *lld = names_linker ? strstr(comment, "LLD ") : NULL;
        if (lld) {
            output->linker = LINKER_LLD;
            output->linker_version = version_at(lld + strlen("LLD "), MAX_VERSION_SIZE, arena);
        } else if (text_starts_with(comment, "mold ")) {
            output->linker = LINKER_MOLD;
            output->linker_version = version_at(comment + strlen("mold "), MAX_VERSION_SIZE, arena);
        }
        *has_other |= names_linker;
    }
}

/* The BFD library enters these names before all others, and the first two only if it writes symbols. */
static bool was_written_by_bfd(const struct elf_file *file)
{
    struct cursor names = {.bytes = file->section_names, .at = 1};
    const char *name = cursor_string(&names);
    if (text_equals(name, ".symtab") && text_equals(cursor_string(&names), ".strtab"))
        name = cursor_string(&names);
    return text_equals(name, ".shstrtab");
}

/* It writes a table of names of its own, and keeps the marks of the linkers. */
static bool was_written_by_bolt(const struct elf_file *file)
{
    return elf_file_find_name(file, ".note.bolt_info") || elf_file_find_name(file, ".bolt.org.text") ||
           elf_file_find_name(file, ".bolt.org.eh_frame");
}

void marks_find_linker(const struct elf_file *file, struct output *output, struct arena *arena)
{
    const size_t skipped = strlen("gold ");
    const struct bytes gold = find_gnu_note(file, NT_GNU_GOLD_VERSION);
    if (gold.size > skipped && memcmp(gold.data, "gold ", skipped) == 0) { /* BOLT's note has the same type */
        output->linker = LINKER_GOLD;
        output->linker_version = version_at((const char *)gold.data + skipped, gold.size - skipped, arena);
        return;
    }
    bool has_other = false;
    const struct bytes comments = elf_file_named_bytes(file, ".comment");
    read_comments(comments, output, arena, &has_other);
    /* GNU ld is the one that leaves no mark, which shows only where the marks of the others would be kept. */
    if (!output->linker && !has_other && comments.size && output->kind != OUTPUT_RELOCATABLE &&
        (was_written_by_bfd(file) || was_written_by_bolt(file)))
        output->linker = LINKER_BFD;
}

static bool is_in_data_segment(const struct elf_file *file, const char *name)
{
    struct elf_section section;
    const uint32_t index = elf_file_find_name(file, name);
    if (!index || !elf_file_section(file, index, &section) || (section.header.sh_flags & SHF_WRITE))
        return false;
    GElf_Phdr segment;
    for (int i = 0; i < file->header.e_phnum && gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags == (PF_R | PF_W) &&
            section.header.sh_addr - segment.p_vaddr < segment.p_memsz)
            return true;
    return false;
}

const char *marks_rewriter(const struct elf_file *file)
{
    if (was_written_by_bolt(file))
        return "BOLT";
    /* patchelf moves what it enlarges to a new writable segment, where no linker puts these. */
    const bool moved = is_in_data_segment(file, ".interp") || is_in_data_segment(file, ".dynstr");
    return moved ? "patchelf or a tool like it" : NULL;
}

/* GCC's file symbol for a partition is "<artificial>", or empty. GNU ld writes an empty one too, but last.
 * LLVM's full LTO makes one file, ld-temp.o, and ThinLTO gives an ending to the statics that it shares. */
bool elf_shows_lto(const void *output, enum input_kind kind)
{
    struct elf_symbols table;
    struct elf_symbol symbol;
    bool after_empty = false;
    if (!elf_file_symbols(output, SHT_SYMTAB, &table))
        return false;
    for (uint32_t index = 0; index < table.count && elf_file_symbol(output, &table, index, &symbol);
         index++) {
        const char *name = symbol.row.name;
        const bool is_file = symbol.row.type == SYMBOL_FILE;
        if (kind == INPUT_SLIM_LTO ? is_file && (after_empty || text_equals(name, "<artificial>"))
            : is_file              ? text_equals(name, "ld-temp.o")
                                   : !!strstr(name, ".llvm."))
            return true;
        after_empty = is_file ? !name[0] : after_empty;
    }
    return false;
}
