#include "core/read/elf/output.h"

#include "core/base/parallel.h"
#include "core/read/compression.h"
#include "core/read/elf/relocation_table.h"
#include "core/read/elf/section_types.h"

struct segments {
    GElf_Phdr tls, dynamic;
    GElf_Phdr relro; /* of several, loaders protect the last */
    bool has_interpreter, damaged;
};

static struct segments read_segments(const struct elf_file *file)
{
    struct segments segments = {0};
    size_t count = 0;
    /* libelf counts only the headers that fit in the file. */
    segments.damaged =
        file->header.e_phnum && (elf_getphdrnum(file->elf, &count) != 0 || count < file->header.e_phnum);
    for (size_t i = 0; i < count && !segments.damaged; i++) {
        GElf_Phdr segment = {0};
        segments.damaged = !gelf_getphdr(file->elf, (int)i, &segment);
        if (segment.p_type == PT_TLS)
            segments.tls = segment;
        else if (segment.p_type == PT_DYNAMIC)
            segments.dynamic = segment;
        else if (segment.p_type == PT_INTERP)
            segments.has_interpreter = true;
        else if (segment.p_type == PT_GNU_RELRO)
            segments.relro = segment;
    }
    return segments;
}

/* 0 if the table lacks the tag. */
static uint64_t dynamic_value(const struct elf_file *file, struct bytes table, uint64_t wanted)
{
    struct cursor entries = {.bytes = table, .big_endian = file->big_endian};
    const unsigned width = file->is_64 ? 8 : 4;
    for (uint64_t tag; (tag = cursor_unsigned(&entries, width)) != DT_NULL;) {
        const uint64_t value = cursor_unsigned(&entries, width);
        if (tag == wanted)
            return value;
    }
    return 0;
}

/* Some libraries, as libc.so.6, have an interpreter; some linkers leave DF_1_PIE out. */
static bool is_program(const struct elf_file *file, const struct segments *segments)
{
    const struct bytes table =
        bytes_slice(file->bytes, segments->dynamic.p_offset, segments->dynamic.p_filesz);
    return (dynamic_value(file, table, DT_FLAGS_1) & DF_1_PIE) ||
           (segments->has_interpreter && !dynamic_value(file, table, DT_SONAME));
}

enum output_kind output_kind_of(const struct elf_file *file)
{
    const struct segments segments = read_segments(file);
    if (file->header.e_type == ET_REL)
        return OUTPUT_RELOCATABLE;
    if (file->header.e_type == ET_EXEC)
        return segments.has_interpreter ? OUTPUT_EXECUTABLE : OUTPUT_STATIC;
    if (!is_program(file, &segments))
        return OUTPUT_SHARED;
    return segments.has_interpreter ? OUTPUT_PIE : OUTPUT_STATIC_PIE;
}

bool output_is_debug_only(const struct elf_file *file)
{
    bool lost_bytes = false;
    struct elf_section section;
    for (uint32_t index = 1; index < file->section_count && elf_file_section(file, index, &section);
         index++) {
        const GElf_Shdr *header = &section.header;
        if (!(header->sh_flags & SHF_ALLOC) || !section.size || header->sh_type == SHT_NOTE)
            continue;
        if (header->sh_type != SHT_NOBITS)
            return false;
        lost_bytes |= !(header->sh_flags & SHF_WRITE);
    }
    return lost_bytes;
}

static bool is_in_relro(const struct segments *segments, const struct output_section *section)
{
    const bool takes_no_room = section->native_type == SHT_NOBITS && (section->flags & SHF_TLS);
    const GElf_Phdr *relro = &segments->relro;
    return relro->p_type && (section->flags & SHF_ALLOC) && section->address >= relro->p_vaddr &&
           range_fits(section->address - relro->p_vaddr, takes_no_room ? 0 : section->size, relro->p_memsz);
}

static bool read_section(struct link *link, const struct elf_file *file, uint32_t index,
                         const struct segments *segments)
{
    struct elf_section section;
    if (!elf_file_section(file, index, &section))
        return false;
    const GElf_Shdr *header = &section.header;
    if (section.size && header->sh_addr + (section.size - 1) < header->sh_addr)
        return elf_file_damaged(file, "section %u runs past the last address", index);
    struct output_section row = {.name = elf_section_plain_name(&section, &link->arena),
                                 .data = section.compression ? NULL : section.bytes.data,
                                 .address = header->sh_addr,
                                 .size = section.size,
                                 .stored_size = section.bytes.data ? header->sh_size : 0,
                                 .flags = header->sh_flags & ~(uint64_t)SHF_COMPRESSED,
                                 .alignment = section.alignment,
                                 .entsize = header->sh_entsize,
                                 .native_type = header->sh_type,
                                 .kind = elf_section_kind(header->sh_type)};
    if (header->sh_type == SHT_DYNAMIC) {
        link->output.init = dynamic_value(file, section.bytes, DT_INIT);
        link->output.fini = dynamic_value(file, section.bytes, DT_FINI);
    }
    row.in_relro = is_in_relro(segments, &row);
    vector_push(&link->output_sections, row);
    return true;
}

static void warn_of_later_changes(struct link *link, const struct elf_file *file)
{
    const char *tool = marks_rewriter(file);
    link->output.rewritten = tool;
    if (tool)
        link_warn(
            link,
            "%s: was rewritten after the link, by %s, so what was moved cannot be placed; give the file "
            "that the linker wrote",
            file->path, tool);
    link->output.debug_only = output_is_debug_only(file);
    if (link->output.debug_only)
        link_warn(link,
                  "%s: is a debug-only file, without the code and data that verify a placement; give the "
                  "stripped program too",
                  file->path);
}

bool output_read_headers(struct link *link, const struct elf_file *file)
{
    const struct segments segments = read_segments(file);
    if (segments.damaged)
        return elf_file_damaged(file, "cannot read its program headers");
    link->has_output = true;
    link->output = (struct output){.path = file->path,
                                   .build_id = marks_build_id(file, &link->arena),
                                   .data = file->bytes.data,
                                   .file_size = file->bytes.size,
                                   .entry = file->header.e_entry,
                                   .tls_address = segments.tls.p_vaddr,
                                   .tls_size = segments.tls.p_memsz,
                                   .tls_alignment = segments.tls.p_align & -segments.tls.p_align,
                                   .kind = output_kind_of(file),
                                   .machine = file->header.e_machine,
                                   .native_flags = file->header.e_flags,
                                   .is_64 = file->is_64,
                                   .big_endian = file->big_endian,
                                   .has_symbol_table = file->symbol_table,
                                   .has_relro = segments.relro.p_type};
    for (uint32_t index = 1; index < file->section_count; index++)
        if (!read_section(link, file, index, &segments))
            return false;
    segments_read(link, file, &segments.relro);
    marks_find_linker(file, &link->output, &link->arena);
    warn_of_later_changes(link, file);
    return true;
}

struct unpacking {
    struct elf_section packed;
    uint8_t *to;
    bool sound;
};

static void unpack(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    struct unpacking *task = (struct unpacking *)context + index;
    task->sound = decompress(task->packed.compression, task->packed.bytes, task->to, task->packed.size);
}

bool output_decompress(struct link *link, const struct elf_file *file, unsigned jobs)
{
    VECTOR(struct unpacking) tasks = {0};
    bool sound = true;
    for (uint32_t row = 0; sound && row < link->output_sections.count; row++) {
        struct output_section *section = &link->output_sections.items[row];
        struct unpacking task = {0};
        if (section->data || !section->stored_size ||
            !(sound = elf_file_section(file, row + 1, &task.packed)))
            continue;
        task.packed.size = section->size;
        section->data = task.to = arena_allocate(&link->arena, (size_t)section->size, 1);
        vector_push(&tasks, task);
    }
    parallel_for(jobs, tasks.count, unpack, tasks.items);
    vector_each (task, &tasks)
        sound =
            sound && (task->sound || elf_file_damaged(file, "%.200s does not decompress", task->packed.name));
    vector_free(&tasks);
    return sound;
}

static bool add_relocations(struct link *link, struct relocation_list *list, uint32_t first_symbol)
{
    const uint32_t symbol_count = link->output_symbols.count - first_symbol;
    vector_reserve(&link->dynamic_relocations, list->count);
    vector_each (entry, list) {
        if (entry->symbol && entry->symbol >= symbol_count)
            return false;
        const uint32_t symbol = entry->symbol ? first_symbol + entry->symbol : NO_ROW;
        vector_push(&link->dynamic_relocations,
                    (struct dynamic_relocation){entry->offset, entry->addend, entry->type, symbol,
                                                list->has_addends});
    }
    return true;
}

static bool is_packed(const struct output_section *section)
{
    return section->native_type == SHT_ANDROID_REL || section->native_type == SHT_ANDROID_RELA;
}

static bool decode_relocations(const struct elf_file *file, const struct output_section *section,
                               struct relocation_list *list)
{
    const struct relocation_table table = {output_bytes(section), section->native_type,
                                           file->header.e_machine, file->is_64, file->big_endian};
    /* Each relocation changes a word of the file. */
    return is_packed(section) ? relocation_table_unpack(&table, file->bytes.size / 4, list)
                              : relocation_table_decode(&table, list);
}

bool output_read_relocations(struct link *link, const struct elf_file *file, uint32_t first_symbol)
{
    struct relocation_list list = {0};
    bool sound = true;
    vector_each (section, &link->output_sections) {
        if (!sound || !(section->kind == SECTION_RELOCATIONS || is_packed(section)) ||
            !(section->flags & SHF_ALLOC) || link->output.kind == OUTPUT_RELOCATABLE)
            continue;
        /* Tables that overlap could multiply a small file without end. */
        if (!decode_relocations(file, section, &list) || !add_relocations(link, &list, first_symbol) ||
            link->dynamic_relocations.count > file->bytes.size)
            sound = elf_file_damaged(file, "cannot read the relocations in %.200s", section->name);
    }
    vector_free(&list);
    return sound;
}
