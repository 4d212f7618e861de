#include "core/read/coff/image.h"

#include <inttypes.h>

#include "core/base/hash.h"
#include "core/read/elf/section_types.h"

enum {
    PE32_PLUS = 0x20b,
    IS_DLL = 0x2000,
    /* The page that a section starts on is its segment's alignment. What its inputs needed is not kept. */
    USUAL_ALIGNMENT = 16,
    LLD_VERSION = 14,
    GNU_VERSION = 2
};

struct image_table image_directory(const struct coff_file *file, enum directory directory)
{
    const uint64_t at = AT_DIRECTORIES + UINT64_C(8) * directory;
    if (directory >= word_at(file->optional_header, AT_DIRECTORY_COUNT) ||
        !word_at(file->optional_header, at))
        return (struct image_table){0};
    return (struct image_table){word_at(file->optional_header, at), word_at(file->optional_header, at + 4)};
}

/* The loaded sections ascend, and others may lie among them. */
uint32_t image_section_at(const struct link *link, uint64_t address)
{
    address += link->output.image_base;
    uint32_t low = 0;
    for (uint32_t high = link->output_sections.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        uint32_t loaded = middle;
        while (loaded < high && !(link->output_sections.items[loaded].flags & FLAG_LOADED))
            loaded++;
        if (loaded < high && link->output_sections.items[loaded].address <= address)
            low = loaded + 1;
        else
            high = middle;
    }
    const struct output_section *section = low ? &link->output_sections.items[low - 1] : NULL;
    return section && address - section->address < section->size ? low - 1 : NO_ROW;
}

struct bytes image_bytes_at(const struct link *link, uint64_t address)
{
    const uint32_t row = image_section_at(link, address);
    if (row == NO_ROW)
        return (struct bytes){0};
    const struct output_section *section = &link->output_sections.items[row];
    const uint64_t offset = link->output.image_base + address - section->address;
    return bytes_slice((struct bytes){section->data, section->stored_size}, offset,
                       section->stored_size - offset);
}

static void add_segment(struct link *link, const struct coff_file *file, const struct coff_section *section,
                        struct output_section *row)
{
    const uint32_t own = section->characteristics;
    vector_push(&link->segments,
                (struct segment){.name = row->name,
                                 .address = row->address,
                                 .load_address = row->address,
                                 .file_offset = section->offset,
                                 .size = row->size,
                                 .stored_size = row->stored_size,
                                 .alignment = word_at(file->optional_header, AT_SECTION_ALIGNMENT),
                                 .permissions = (own & SCN_READ ? MAY_READ : 0U) |
                                                (own & SCN_WRITE ? MAY_WRITE : 0U) |
                                                (own & SCN_EXECUTE ? MAY_EXECUTE : 0U)});
    row->segment_number = link->segments.count;
}

/* The file pads a section, and leaves off any zeros at its end: lld puts .bss there. */
static void add_section(struct link *link, const struct coff_file *file, const struct coff_section *section)
{
    const uint64_t size = section->virtual_size ? section->virtual_size : section->raw_size;
    const uint64_t flags = coff_section_flags(section) & ~FLAG_EXCLUDE;
    const bool is_loaded = flags & FLAG_LOADED;
    const struct image_table fixups = image_directory(file, DIRECTORY_BASE_RELOCATIONS);
    struct output_section row = {.name = section->name,
                                 .data = section->bytes.data,
                                 .address = is_loaded ? link->output.image_base + section->address : 0,
                                 .size = size,
                                 .stored_size = smaller_of(size, section->bytes.size),
                                 .flags = flags,
                                 .alignment = is_loaded ? USUAL_ALIGNMENT : 1,
                                 .kind = section->bytes.data ? SECTION_BYTES : SECTION_ZEROS};
    if (row.data && fixups.size && fixups.address == section->address)
        row.kind = SECTION_RELATIVE_MAP;
    row.native_type = elf_section_type(row.kind);
    if (row.data && row.stored_size < size)
        row.data = memcpy(arena_allocate(&link->arena, (size_t)size, 1), row.data, (size_t)row.stored_size);
    if (is_loaded)
        add_segment(link, file, section, &row);
    vector_push(&link->output_sections, row);
}

static bool read_sections(struct link *link, const struct coff_file *file)
{
    uint64_t end = 0;
    for (uint32_t number = 1; number <= file->section_count; number++) {
        struct coff_section section;
        if (!coff_file_section(file, number, &link->arena, &section))
            return false;
        if (section.address < end)
            return coff_file_damaged(file, "section %u starts before the one ahead of it ends", number);
        end = (uint64_t)section.address + (section.virtual_size ? section.virtual_size : section.raw_size);
        if (end > INT32_MAX || link->output.image_base + end < end) /* Windows loads at most 2 GiB */
            return coff_file_damaged(file, "section %u runs past the last address", number);
        add_section(link, file, &section);
    }
    return true;
}

/* lld passes for release 14.0 of Microsoft's linker, which lists its tools in a "Rich" header. */
static void find_linker(struct link *link, const struct coff_file *file)
{
    const uint64_t major = field_at(file->optional_header, AT_LINKER_VERSION, 1);
    const uint64_t minor = field_at(file->optional_header, AT_LINKER_VERSION + 1, 1);
    const size_t stub_size = (size_t)(file->optional_header.data - file->bytes.data);
    if (major == LLD_VERSION && !minor && !memmem(file->bytes.data, stub_size, "Rich", 4)) {
        link->output.linker = LINKER_LLD;
    } else if (major == GNU_VERSION) {
        link->output.linker = LINKER_BFD;
        link->output.linker_version = arena_format(&link->arena, "%" PRIu64 ".%" PRIu64, major, minor);
    }
}

bool image_read_headers(struct link *link, const struct coff_file *file)
{
    const struct bytes header = file->optional_header;
    if (field_at(header, 0, 2) != PE32_PLUS || header.size < AT_DIRECTORIES)
        return coff_file_damaged(file, "it has no header for 64 bits");
    const uint64_t base = field_at(header, AT_IMAGE_BASE, 8);
    link->has_output = true;
    link->output = (struct output){.path = file->path,
                                   .data = file->bytes.data,
                                   .file_size = file->bytes.size,
                                   .entry = word_at(header, AT_ENTRY) ? base + word_at(header, AT_ENTRY) : 0,
                                   .image_base = base,
                                   .kind = file->characteristics & IS_DLL ? OUTPUT_SHARED : OUTPUT_EXECUTABLE,
                                   .machine = file->machine,
                                   .is_64 = true,
                                   .has_symbol_table = file->symbol_count};
    if (!read_sections(link, file))
        return false;
    vector_each (section, &link->output_sections) {
        if ((section->flags & FLAG_TLS) && !link->output.tls_size) {
            link->output.tls_address = section->address;
            link->output.tls_size = section->size;
        }
    }
    find_linker(link, file);
    image_take_stamps(link, file);
    return true;
}

void image_add_header(struct link *link, const char *name, const char *value)
{
    const uint64_t digest = hash_string(value);
    vector_push(&link->headers, (struct header){name, value, 0, digest, digest});
}

static void add_resources(struct link *link, const struct coff_file *file)
{
    const struct image_table directory = image_directory(file, DIRECTORY_RESOURCES);
    const struct bytes bytes = bytes_slice(image_bytes_at(link, directory.address), 0, directory.size);
    if (bytes.size)
        image_add_header(link, "resources",
                         arena_format(&link->arena, "%" PRIu64 " bytes with the hash %016" PRIx64, bytes.size,
                                      hash_bytes(bytes.data, (size_t)bytes.size)));
}

void image_describe_headers(struct link *link, const struct coff_file *file)
{
    static const struct {
        const char *name;
        unsigned offset, width;
    } fields[] = {{"image base", AT_IMAGE_BASE, 8}, {"section alignment", AT_SECTION_ALIGNMENT, 4},
                  {"system version", 40, 4},        {"image version", 44, 4},
                  {"subsystem version", 48, 4},     {"subsystem", 68, 2},
                  {"DLL characteristics", 70, 2},   {"stack size", 72, 8},
                  {"committed stack", 80, 8},       {"heap size", 88, 8},
                  {"committed heap", 96, 8}};
    /* Of the file's flags, the others only say what was stripped. */
    const uint32_t meaningful_flags = ~UINT32_C(0x20c);
    struct arena *arena = &link->arena;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        image_add_header(link, fields[i].name,
                         arena_format(arena, "%#" PRIx64,
                                      field_at(file->optional_header, fields[i].offset, fields[i].width)));
    image_add_header(link, "characteristics",
                     arena_format(arena, "%#x", file->characteristics & meaningful_flags));
    if (image_directory(file, DIRECTORY_SIGNATURE).size)
        image_add_header(link, "signature", "present");
    add_resources(link, file);
    const char *entry = arena_format(arena, "%#" PRIx64, link->output.entry);
    vector_push(&link->headers,
                (struct header){"entry point", entry, link->output.entry, 0, hash_string(entry)});
}
