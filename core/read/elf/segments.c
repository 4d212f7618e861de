/* The PT_LOAD headers, and through them the load address of each section, which no section header gives. */
#include "core/base/sort.h"
#include "core/read/elf/output.h"

_Static_assert(MAY_EXECUTE == PF_X && MAY_WRITE == PF_W && MAY_READ == PF_R, "numbered as in ELF");

static struct segment segment_of(const GElf_Phdr *header, const GElf_Phdr *relro)
{
    struct segment segment = {.address = header->p_vaddr,
                              .load_address = header->p_paddr,
                              .file_offset = header->p_offset,
                              .size = smaller_of(header->p_memsz, UINT64_MAX - header->p_vaddr),
                              .stored_size = header->p_filesz,
                              .alignment = header->p_align,
                              .permissions = header->p_flags & (PF_R | PF_W | PF_X)};
    const uint64_t start = larger_of(segment.address, relro->p_vaddr);
    const uint64_t end = smaller_of(segment.address + segment.size, relro->p_vaddr + relro->p_memsz);
    if (start < end) {
        segment.relro_address = start;
        segment.relro_size = end - start;
    }
    return segment;
}

static void add_segments(struct link *link, const struct elf_file *file, const GElf_Phdr *relro)
{
    bool has_physical_addresses = false;
    GElf_Phdr header;
    for (int index = 0; index < file->header.e_phnum && gelf_getphdr(file->elf, index, &header); index++) {
        if (header.p_type != PT_LOAD)
            continue;
        vector_push(&link->segments, segment_of(&header, relro));
        has_physical_addresses |= header.p_paddr != 0;
    }
    /* Some linkers leave p_paddr 0 throughout. */
    if (!has_physical_addresses && link->segments.count > 1)
        vector_each (segment, &link->segments)
            segment->load_address = segment->address;
}

/* The segment that starts last at or before the key, or null. */
static const struct segment *segment_before(const struct link *link, const keyed_list *index, uint64_t key)
{
    const uint32_t count = count_through(index->items, index->count, key, key);
    return count && index->items ? &link->segments.items[index->items[count - 1].row] : NULL;
}

static bool holds(const struct segment *segment, const struct output_section *section)
{
    return segment &&
           range_fits(section->address - segment->address, output_memory_size(section), segment->size);
}

void segments_read(struct link *link, const struct elf_file *file, const GElf_Phdr *relro)
{
    add_segments(link, file, relro);
    keyed_list by_address = {0};
    keyed_list by_offset = {0};
    for (uint32_t row = 0; row < link->segments.count; row++) {
        const struct segment *segment = &link->segments.items[row];
        if (segment->size)
            vector_push(&by_address, (struct keyed_row){segment->address, row});
        if (segment->stored_size)
            vector_push(&by_offset, (struct keyed_row){segment->file_offset, row});
    }
    sort_keyed_rows(by_address.items, by_address.count);
    sort_keyed_rows(by_offset.items, by_offset.count);
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        struct output_section *section = &link->output_sections.items[row];
        struct elf_section raw;
        if (!(section->flags & FLAG_LOADED) || !elf_file_section(file, row + 1, &raw))
            continue;
        /* The sections of an overlay have one address, so only the file tells them apart. */
        const struct segment *segment =
            section->stored_size ? segment_before(link, &by_offset, raw.header.sh_offset) : NULL;
        if (!holds(segment, section))
            segment = segment_before(link, &by_address, section->address);
        if (!holds(segment, section))
            continue;
        section->segment_number = (uint32_t)(segment - link->segments.items) + 1;
        section->load_offset = segment->load_address - segment->address;
    }
    vector_free(&by_address);
    vector_free(&by_offset);
}
