#include "core/base/hash.h"
#include "core/read/elf/elf_file.h"

/* strip may drop an empty segment, and moves the others in the file. */
static uint64_t digest_segments(const struct elf_file *file)
{
    uint64_t digest = 0;
    GElf_Phdr segment;
    for (int i = 0; i < file->header.e_phnum && gelf_getphdr(file->elf, i, &segment); i++) {
        if (segment.p_type == PT_GNU_STACK || (segment.p_type == PT_GNU_RELRO && segment.p_memsz))
            digest += hash_combine(segment.p_type, segment.p_flags);
        else if (segment.p_type == PT_LOAD && segment.p_filesz)
            digest += hash_combine(segment.p_flags, segment.p_paddr - segment.p_vaddr);
    }
    return digest;
}

/* It also drops empty sections. */
static uint64_t digest_sections(const struct elf_file *file)
{
    uint64_t digest = 0;
    struct elf_section section;
    for (uint32_t index = 1; index < file->section_count && elf_file_section(file, index, &section);
         index++) {
        if (!(section.header.sh_flags & SHF_ALLOC) || !section.size)
            continue;
        const uint64_t place = hash_combine(hash_string(section.name), section.header.sh_addr);
        digest +=
            hash_combine(hash_combine(place, section.size),
                         section.bytes.data ? hash_bytes(section.bytes.data, (size_t)section.bytes.size) : 0);
    }
    return digest;
}

uint64_t elf_program_digest(struct bytes bytes)
{
    struct error ignored;
    struct elf_file file;
    uint64_t digest = 0;
    /* What a relocatable file means lies in its relocations and symbols too. */
    if (!elf_file_open(&file, bytes, "", NULL, &ignored) || file.header.e_type == ET_REL)
        digest = hash_bytes(bytes.data, (size_t)bytes.size);
    else
        digest = hash_combine(hash_combine(file.header.e_entry, file.header.e_machine),
                              digest_segments(&file) + digest_sections(&file));
    elf_file_close(&file);
    return digest | 1;
}
