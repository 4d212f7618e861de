/* libdw 0.188 cannot unpack zstd, relocate an object or read a package, and it unpacks zlib by writing to the
 * file's memory. So the sections are made ready here, and it gets them in an ELF file that is only a frame.
 */
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/read/compression.h"
#include "core/read/elf/debug_relocations.h"
#include "core/read/elf/output.h"
#include "core/read/elf/section_types.h"

enum {
    FIRST_MADE_UP_ADDRESS = 0x1000 /* clear of those that mark discarded code */
};

struct wanted {
    struct elf_section section;
    uint32_t index;
    uint8_t *copy; /* where it must be unpacked or relocated */
    bool is_damaged;
};

struct extraction {
    struct elf_file file;
    struct arena *arena;
    struct wanted wanted[DEBUG_SECTIONS];
};

/* Each type unit of an object has a .debug_info of its own: in a group or, in a .dwo, ahead of the real one.
 */
static bool find_wanted(struct extraction *extraction, bool is_split)
{
    for (uint32_t index = 1; index < extraction->file.section_count; index++) {
        struct elf_section section;
        if (!elf_file_section(&extraction->file, index, &section))
            return false;
        if (!section.bytes.size || (section.header.sh_flags & SHF_GROUP))
            continue;
        const enum debug_section which =
            debug_section_named(elf_section_plain_name(&section, extraction->arena), is_split);
        if (which != DEBUG_SECTIONS)
            extraction->wanted[which] = (struct wanted){.section = section, .index = index};
    }
    return true;
}

static void unpack(void *context, uint32_t which, unsigned worker)
{
    (void)worker;
    struct wanted *wanted = (struct wanted *)context + which;
    const struct elf_section *section = &wanted->section;
    wanted->is_damaged = section->compression &&
                         !decompress(section->compression, section->bytes, wanted->copy, section->size);
}

static bool unpack_wanted(struct extraction *extraction, unsigned jobs)
{
    struct wanted *const end = extraction->wanted + DEBUG_SECTIONS;
    for (struct wanted *wanted = extraction->wanted; wanted < end; wanted++)
        if (wanted->section.compression)
            wanted->copy = arena_allocate(extraction->arena, (size_t)wanted->section.size + 1, 1);
    parallel_for(jobs, DEBUG_SECTIONS, unpack, extraction->wanted);
    for (struct wanted *wanted = extraction->wanted; wanted < end; wanted++)
        if (wanted->is_damaged)
            return elf_file_damaged(&extraction->file, "%.200s does not decompress", wanted->section.name);
    return true;
}

/* By ELF index. The others stay at 0, so that a reference to one of them is an offset in it. */
static uint64_t *make_up_addresses(const struct extraction *extraction, struct debug_sections *sections)
{
    const struct elf_file *file = &extraction->file;
    uint64_t *by_index = arena_allocate(extraction->arena, file->section_count, sizeof *by_index);
    uint64_t *in_order = arena_allocate(extraction->arena, file->section_count, sizeof *in_order);
    uint64_t next = FIRST_MADE_UP_ADDRESS;
    struct elf_section section;
    for (uint32_t index = 1; index < file->section_count && elf_file_section(file, index, &section);
         index++) {
        if (!(section.header.sh_flags & SHF_ALLOC))
            continue;
        by_index[index] = in_order[sections->address_count++] = next;
        next = align_up(next + section.size + 1, 4);
    }
    sections->addresses = in_order;
    return by_index;
}

static bool relocate_wanted(struct extraction *extraction, struct debug_sections *sections)
{
    const struct elf_file *file = &extraction->file;
    const uint64_t *addresses = make_up_addresses(extraction, sections);
    struct elf_section table;
    for (uint32_t index = 1; index < file->section_count && elf_file_section(file, index, &table); index++) {
        if (elf_section_kind(table.header.sh_type) != SECTION_RELOCATIONS)
            continue;
        for (struct wanted *wanted = extraction->wanted; wanted < extraction->wanted + DEBUG_SECTIONS;
             wanted++) {
            if (!wanted->index || wanted->index != table.header.sh_info)
                continue;
            const size_t size = (size_t)wanted->section.size;
            if (!wanted->copy)
                wanted->copy = (uint8_t *)arena_copy(extraction->arena, wanted->section.bytes.data, size);
            if (!debug_relocations_apply(file, &table, addresses, wanted->copy, size))
                return false;
        }
    }
    return true;
}

bool elf_read_debug_sections(struct debug_sections *sections, struct debug_request request,
                             struct error *error)
{
    struct extraction extraction = {.arena = request.arena};
    struct elf_file *file = &extraction.file;
    *sections = (struct debug_sections){0};
    const bool done = elf_file_open(file, request.bytes, request.path, NULL, error) &&
                      find_wanted(&extraction, request.is_split) &&
                      unpack_wanted(&extraction, request.jobs) &&
                      (file->header.e_type != ET_REL || relocate_wanted(&extraction, sections));
    for (unsigned which = 0; done && which < DEBUG_SECTIONS; which++) {
        const struct wanted *wanted = &extraction.wanted[which];
        sections->of[which] =
            (struct bytes){wanted->copy ? wanted->copy : wanted->section.bytes.data, wanted->section.size};
    }
    sections->big_endian = file->big_endian;
    sections->build_id = done ? marks_build_id(file, request.arena) : NULL;
    elf_file_close(file);
    return done;
}

enum {
    FRAMED_SECTIONS = DEBUG_CU_INDEX,
    NAMES_INDEX = FRAMED_SECTIONS + 1,
    NAME_SIZE = 32
};

struct elf_frame {
    Elf64_Ehdr header;
    Elf64_Shdr sections[NAMES_INDEX + 1];
    char names[NAMES_INDEX][NAME_SIZE];
    Elf *elf;
};

#define STORE(field, value) store_unsigned((uint8_t *)&(field), sizeof(field), big_endian, value)

static void fill_frame(struct elf_frame *frame, bool big_endian)
{
    Elf64_Ehdr *header = &frame->header;
    memcpy(header->e_ident, ELFMAG, SELFMAG);
    header->e_ident[EI_CLASS] = ELFCLASS64;
    header->e_ident[EI_DATA] = big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    header->e_ident[EI_VERSION] = EV_CURRENT;
    STORE(header->e_shoff, offsetof(struct elf_frame, sections));
    STORE(header->e_shentsize, sizeof(Elf64_Shdr));
    STORE(header->e_shnum, NAMES_INDEX + 1);
    STORE(header->e_shstrndx, NAMES_INDEX);
    for (unsigned index = 1; index <= FRAMED_SECTIONS; index++) {
        const char *name = debug_section_names[index - 1];
        memcpy(frame->names[index], name, strlen(name) + 1);
        STORE(frame->sections[index].sh_name, (uint64_t)index * NAME_SIZE);
        STORE(frame->sections[index].sh_type, SHT_PROGBITS);
    }
    STORE(frame->sections[NAMES_INDEX].sh_type, SHT_STRTAB);
    STORE(frame->sections[NAMES_INDEX].sh_offset, offsetof(struct elf_frame, names));
    STORE(frame->sections[NAMES_INDEX].sh_size, sizeof frame->names);
}

struct Elf *elf_frame_open(struct elf_frame **frame, const struct debug_sections *sections)
{
    *frame = memory_zeroed(1, sizeof **frame);
    fill_frame(*frame, sections->big_endian);
    Elf *elf = (*frame)->elf = elf_memory((char *)*frame, offsetof(struct elf_frame, elf));
    for (unsigned which = 0; which < FRAMED_SECTIONS; which++) {
        Elf_Data *data = elf_getdata(elf_getscn(elf, which + 1), NULL);
        if (!data)
            memory_exhausted();
        data->d_buf = (void *)sections->of[which].data; /* only read, whatever its type says */
        data->d_size = (size_t)sections->of[which].size;
    }
    return elf;
}

void elf_frame_close(struct elf_frame *frame)
{
    if (frame)
        elf_end(frame->elf);
    free(frame);
}
