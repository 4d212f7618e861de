#include "core/read/elf/output.h"

#include <inttypes.h>

#include "core/base/hash.h"
#include "core/base/memory.h"

enum {
    VERSION_INDEXES = 0x8000, /* the bit above them marks a version that is not the default */
    /* Far more than a linker writes. The rest show as bytes that differ. */
    MOST_ENTRIES = 4096,
    LONGEST_VALUE = 4096
};

enum value_kind {
    VALUE_SHIFTING, /* an address or a size */
    VALUE_TEXT,
    VALUE_NUMBER,
    VALUE_CODE
};

struct tag {
    int64_t number;
    const char *name;
    enum value_kind kind;
};

static void add(struct link *link, const char *name, enum value_kind kind, const char *value)
{
    const uint64_t digest = hash_string(value);
    vector_push(&link->headers, (struct header){name, value, 0, kind == VALUE_SHIFTING ? 0 : digest, digest});
}

static void add_number(struct link *link, const char *name, enum value_kind kind, uint64_t number)
{
    add(link, name, kind == VALUE_CODE ? VALUE_SHIFTING : kind,
        arena_format(&link->arena, "%#" PRIx64, number));
    if (kind == VALUE_CODE)
        link->headers.items[link->headers.count - 1].address = number;
}

static struct tag tag_of(const struct tag *tags, size_t count, int64_t number, struct arena *arena,
                         const char *table)
{
    for (size_t i = 0; i < count; i++)
        if (tags[i].number == number)
            return tags[i];
    return (struct tag){number, arena_format(arena, "%s %#" PRIx64, table, (uint64_t)number), VALUE_SHIFTING};
}

static void read_segment(struct link *link, const struct elf_file *file, const GElf_Phdr *segment)
{
    static const struct tag types[] = {
        {PT_LOAD, "LOAD segment", VALUE_TEXT},       {PT_DYNAMIC, "DYNAMIC segment", VALUE_TEXT},
        {PT_TLS, "TLS segment", VALUE_TEXT},         {PT_GNU_STACK, "stack", VALUE_TEXT},
        {PT_GNU_RELRO, "RELRO segment", VALUE_TEXT}, {PT_GNU_EH_FRAME, "GNU_EH_FRAME segment", VALUE_TEXT}};
    struct arena *arena = &link->arena;
    const struct tag type = tag_of(types, COUNT_OF(types), segment->p_type, arena, "segment of type");
    const char *permissions =
        arena_format(arena, "%c%c%c", segment->p_flags & PF_R ? 'r' : '-',
                     segment->p_flags & PF_W ? 'w' : '-', segment->p_flags & PF_X ? 'x' : '-');
    add(link, type.name, type.kind, permissions);
    add(link, arena_format(arena, "extent of %s", type.name), VALUE_SHIFTING,
        arena_format(
            arena, "%" PRIu64 " bytes at %#" PRIx64 ", %" PRIu64 " from %#" PRIx64 ", aligned to %" PRIu64,
            segment->p_memsz, segment->p_vaddr, segment->p_filesz, segment->p_paddr, segment->p_align));
    if (segment->p_type == PT_GNU_STACK && segment->p_memsz)
        add_number(link, "stack size", VALUE_NUMBER, segment->p_memsz);
    const char *interpreter =
        segment->p_type == PT_INTERP
            ? bytes_string(bytes_slice(file->bytes, segment->p_offset, segment->p_filesz), 0)
            : NULL;
    if (interpreter)
        add(link, "interpreter", VALUE_TEXT, arena_format(arena, "%.*s", LONGEST_VALUE, interpreter));
}

static void read_segments(struct link *link, const struct elf_file *file)
{
    bool saw_load = false;
    GElf_Phdr segment;
    for (int index = 0; index < MOST_ENTRIES && gelf_getphdr(file->elf, index, &segment); index++) {
        if (segment.p_type == PT_LOAD && !saw_load)
            add_number(link, "load address", VALUE_NUMBER, segment.p_vaddr);
        saw_load |= segment.p_type == PT_LOAD;
        read_segment(link, file, &segment);
    }
}

/* A section of the dynamic linker's, and the strings that it refers to. */
struct table {
    struct cursor entries;
    struct bytes strings;
};

static struct table table_of(const struct elf_file *file, uint32_t type)
{
    uint32_t index = 1;
    for (GElf_Shdr header; gelf_getshdr(elf_getscn(file->elf, index), &header) && header.sh_type != type;)
        index++;
    struct elf_section section;
    struct elf_section strings;
    if (!index || !elf_file_section(file, index, &section))
        return (struct table){0};
    const bool has_strings = section.header.sh_link < file->section_count &&
                             elf_file_section(file, section.header.sh_link, &strings);
    return (struct table){{.bytes = section.bytes, .big_endian = file->big_endian},
                          has_strings ? strings.bytes : (struct bytes){0}};
}

static const char *string_in(struct link *link, const struct table *table, uint64_t offset)
{
    const char *text = bytes_string(table->strings, offset);
    return arena_format(&link->arena, "%.*s", LONGEST_VALUE, text ? text : "");
}

static void read_dynamic_section(struct link *link, const struct elf_file *file)
{
    static const struct tag tags[] = {{DT_NEEDED, "NEEDED", VALUE_TEXT},
                                      {DT_SONAME, "SONAME", VALUE_TEXT},
                                      {DT_RPATH, "RPATH", VALUE_TEXT},
                                      {DT_RUNPATH, "RUNPATH", VALUE_TEXT},
                                      {DT_AUXILIARY, "AUXILIARY", VALUE_TEXT},
                                      {DT_FILTER, "FILTER", VALUE_TEXT},
                                      {DT_AUDIT, "AUDIT", VALUE_TEXT},
                                      {DT_DEPAUDIT, "DEPAUDIT", VALUE_TEXT},
                                      {DT_FLAGS, "FLAGS", VALUE_NUMBER},
                                      {DT_FLAGS_1, "FLAGS_1", VALUE_NUMBER},
                                      {DT_SYMBOLIC, "SYMBOLIC", VALUE_NUMBER},
                                      {DT_TEXTREL, "TEXTREL", VALUE_NUMBER},
                                      {DT_BIND_NOW, "BIND_NOW", VALUE_NUMBER},
                                      {DT_INIT, "INIT", VALUE_CODE},
                                      {DT_FINI, "FINI", VALUE_CODE}};
    struct table table = table_of(file, SHT_DYNAMIC);
    const unsigned width = file->is_64 ? 8 : 4;
    for (unsigned count = 0; count < MOST_ENTRIES; count++) {
        const uint64_t number = cursor_unsigned(&table.entries, width);
        const uint64_t value = cursor_unsigned(&table.entries, width);
        if (number == DT_NULL)
            break;
        const struct tag tag = tag_of(tags, COUNT_OF(tags), (int64_t)number, &link->arena, "dynamic entry");
        if (tag.kind == VALUE_TEXT)
            add(link, tag.name, tag.kind, string_in(link, &table, value));
        else
            add_number(link, tag.name, tag.kind, value);
    }
}

static uint64_t field_at(struct table *table, uint64_t offset, unsigned width)
{
    table->entries.at = offset;
    return cursor_unsigned(&table->entries, width);
}

/* The records of versions are the same in both classes. */
#define FIELD(table, start, type, member)                                                                    \
    field_at(table, (start) + offsetof(type, member), sizeof(((type *)0)->member))

static void read_defined_versions(struct link *link, const struct elf_file *file, const char **names)
{
    struct table table = table_of(file, SHT_GNU_verdef);
    uint64_t next = table.entries.bytes.size;
    for (uint64_t at = 0, count = 0; next && count < MOST_ENTRIES; at += next, count++) {
        const char *name =
            string_in(link, &table,
                      FIELD(&table, at + FIELD(&table, at, Elf64_Verdef, vd_aux), Elf64_Verdaux, vda_name));
        if (!(FIELD(&table, at, Elf64_Verdef, vd_flags) & VER_FLG_BASE)) {
            names[FIELD(&table, at, Elf64_Verdef, vd_ndx) % VERSION_INDEXES] =
                arena_format(&link->arena, "@@%s", name);
            add(link, arena_format(&link->arena, "version %s", name), VALUE_TEXT, "defined");
        }
        next = FIELD(&table, at, Elf64_Verdef, vd_next);
    }
}

static void read_needed_versions(struct link *link, const struct elf_file *file, const char **names)
{
    struct table table = table_of(file, SHT_GNU_verneed);
    uint64_t next_file = table.entries.bytes.size;
    for (uint64_t at = 0, count = 0; next_file && count < MOST_ENTRIES; at += next_file) {
        const char *library = string_in(link, &table, FIELD(&table, at, Elf64_Verneed, vn_file));
        uint64_t next = 1;
        for (uint64_t entry = at + FIELD(&table, at, Elf64_Verneed, vn_aux); next && count++ < MOST_ENTRIES;
             entry += next) {
            const char *name = string_in(link, &table, FIELD(&table, entry, Elf64_Vernaux, vna_name));
            names[FIELD(&table, entry, Elf64_Vernaux, vna_other) % VERSION_INDEXES] =
                arena_format(&link->arena, "@@%s", name);
            add(link, arena_format(&link->arena, "version %s of %s", name, library), VALUE_TEXT, "needed");
            next = FIELD(&table, entry, Elf64_Vernaux, vna_next);
        }
        next_file = FIELD(&table, at, Elf64_Verneed, vn_next);
    }
}

static void read_versions(struct link *link, const struct elf_file *file, uint32_t first_dynamic_symbol)
{
    const char **names = memory_zeroed(VERSION_INDEXES, sizeof *names);
    read_defined_versions(link, file, names);
    read_needed_versions(link, file, names);
    struct table indexes = table_of(file, SHT_GNU_versym);
    for (uint32_t row = 0; row < link->output_symbols.count && indexes.entries.bytes.size; row++) {
        const uint64_t index =
            row < first_dynamic_symbol ? 0 : cursor_unsigned(&indexes.entries, sizeof(Elf64_Versym));
        const char *name = index % VERSION_INDEXES > VER_NDX_GLOBAL ? names[index % VERSION_INDEXES] : NULL;
        const bool is_default = index < VERSION_INDEXES && !link->output_symbols.items[row].undefined;
        vector_push(&link->symbol_versions, name && !is_default ? name + 1 : name);
    }
    free(names);
}

void headers_read(struct link *link, const struct elf_file *file, uint32_t first_dynamic_symbol)
{
    const GElf_Ehdr *header = &file->header;
    add(link, "kind", VALUE_TEXT, output_kind_words[link->output.kind]);
    add(link, "target", VALUE_TEXT,
        arena_format(&link->arena, "machine %u, %d-bit, %s-endian, OS ABI %u.%u, flags %#x",
                     header->e_machine, file->is_64 ? 64 : 32, file->big_endian ? "big" : "little",
                     header->e_ident[EI_OSABI], header->e_ident[EI_ABIVERSION], header->e_flags));
    if (header->e_entry)
        add_number(link, "entry point", VALUE_CODE, header->e_entry);
    read_segments(link, file);
    read_dynamic_section(link, file);
    read_versions(link, file, first_dynamic_symbol);
}
