/* A linked file's segments and sections, and the functions of the format. */
#include "core/read/macho/output.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/read/elf/section_types.h"
#include "core/read/macho/object.h"

enum {
    VM_PROT_READ = 1,
    VM_PROT_WRITE = 2,
    VM_PROT_EXECUTE = 4,
    SG_READ_ONLY = 0x10, /* once its fixups are applied */
    TOOL_LLD = 4,
    UUID_SIZE = 16
};

uint64_t macho_base_address(const struct macho_file *file)
{
    vector_each (segment, &file->segments)
        if (!segment->file_offset && segment->file_size)
            return segment->address;
    return 0;
}

static uint64_t entry_point(const struct macho_file *file)
{
    const struct bytes command = macho_file_command(file, LC_MAIN);
    return command.data ? macho_base_address(file) + number_at(command, 8, 8) : 0;
}

static const char *uuid_of(const struct macho_file *file, struct arena *arena)
{
    const uint8_t *uuid = bytes_at(macho_file_command(file, LC_UUID), 8, UUID_SIZE);
    return uuid ? arena_format(arena, "%016llx%016llx", (unsigned long long)load_unsigned(uuid, 8, true),
                               (unsigned long long)load_unsigned(uuid + 8, 8, true))
                : NULL;
}

/* A file for an old system has no list of tools, and then only a map names its linker. */
static void find_linker(struct link *link, const struct macho_file *file)
{
    const struct bytes command = macho_file_command(file, LC_BUILD_VERSION);
    for (uint64_t at = 24; bytes_at(command, at, 8); at += 8) {
        if (word_at(command, at) == TOOL_LLD) {
            link->output.linker = LINKER_LD64_LLD;
            link->output.linker_version = macho_version(&link->arena, word_at(command, at + 4));
        }
    }
}

/* __PAGEZERO only keeps addresses free, and __LINKEDIT holds the tables. */
static uint32_t add_segment(struct link *link, const struct macho_segment *segment)
{
    if (!segment->protection || text_equals(segment->name, "__LINKEDIT"))
        return 0;
    const bool is_relro = segment->flags & SG_READ_ONLY;
    link->output.has_relro |= is_relro;
    vector_push(&link->segments,
                (struct segment){.name = arena_copy_string(&link->arena, segment->name),
                                 .address = segment->address,
                                 .load_address = segment->address,
                                 .file_offset = segment->file_offset,
                                 .size = segment->size,
                                 .stored_size = segment->file_size,
                                 .alignment = link->output.machine == MACHINE_AARCH64 ? 16384 : 4096,
                                 .relro_address = is_relro ? segment->address : 0,
                                 .relro_size = is_relro ? segment->size : 0,
                                 .permissions = (segment->protection & VM_PROT_READ ? MAY_READ : 0U) |
                                                (segment->protection & VM_PROT_WRITE ? MAY_WRITE : 0U) |
                                                (segment->protection & VM_PROT_EXECUTE ? MAY_EXECUTE : 0U)});
    return link->segments.count;
}

static void add_sections(struct link *link, const struct macho_file *file)
{
    row_list numbers = {0};
    vector_each (segment, &file->segments) {
        const uint32_t number = add_segment(link, segment);
        vector_push(&numbers, number);
    }
    vector_each (section, &file->sections)
        vector_push(
            &link->output_sections,
            (struct output_section){.name = arena_copy_string(&link->arena, section->name),
                                    .data = section->bytes.data,
                                    .address = section->address,
                                    .size = section->size,
                                    .stored_size = section->bytes.size,
                                    .flags = section->flags,
                                    .alignment = UINT64_C(1) << section->alignment_log2,
                                    .entsize = section->entsize,
                                    .native_type = elf_section_type(section->kind),
                                    .segment_number = numbers.items ? numbers.items[section->segment] : 0,
                                    .kind = section->kind,
                                    .in_relro = file->segments.items[section->segment].flags & SG_READ_ONLY});
    vector_free(&numbers);
}

/* __LINKEDIT has no sections, so each table is given one. strip rewrites the segment, so they count as not
 * loaded. */
static void add_tables(struct link *link, const struct macho_file *file)
{
    static const char *const names[MACHO_TABLES] = {
        "__LINKEDIT,chained_fixups",  "__LINKEDIT,rebases",          "__LINKEDIT,binds",
        "__LINKEDIT,weak_binds",      "__LINKEDIT,lazy_binds",       "__LINKEDIT,exports",
        "__LINKEDIT,function_starts", "__LINKEDIT,data_in_code",     "__LINKEDIT,hints",
        "__LINKEDIT,symbols",         "__LINKEDIT,indirect_symbols", "__LINKEDIT,names",
        "__LINKEDIT,signature"};
    for (enum macho_table table = 0; table < MACHO_TABLES; table++) {
        const struct bytes bytes = file->tables[table];
        const enum section_kind kind = table == TABLE_SYMBOLS ? SECTION_SYMBOLS
                                       : table == TABLE_NAMES ? SECTION_NAMES
                                                              : SECTION_LOADER_TABLE;
        if (bytes.size)
            vector_push(&link->output_sections, (struct output_section){.name = names[table],
                                                                        .data = bytes.data,
                                                                        .size = bytes.size,
                                                                        .stored_size = bytes.size,
                                                                        .alignment = 1,
                                                                        .native_type = elf_section_type(kind),
                                                                        .kind = kind});
    }
}

static bool open_output(void **opened, struct link *link, struct bytes bytes, const char *path,
                        struct error *error)
{
    struct macho_file *file = *opened = memory_zeroed(1, sizeof *file);
    if (!macho_file_open(file, bytes, path, NULL, error))
        return false;
    if (file->type == MH_OBJECT)
        return error_set(error,
                         "%s: is a Mach-O object, and secmap does not map partial links of Mach-O; give it "
                         "as an input, without --linked",
                         path);
    link->has_output = true;
    link->output = (struct output){.path = path,
                                   .build_id = uuid_of(file, &link->arena),
                                   .data = bytes.data,
                                   .file_size = bytes.size,
                                   .entry = entry_point(file),
                                   .image_base = macho_base_address(file),
                                   .kind = file->type != MH_EXECUTE ? OUTPUT_SHARED
                                           : file->flags & MH_PIE   ? OUTPUT_PIE
                                                                    : OUTPUT_EXECUTABLE,
                                   .machine = file->machine,
                                   .native_flags = file->flags,
                                   .is_64 = true,
                                   .has_symbol_table = macho_has_symbols(file)};
    find_linker(link, file);
    add_sections(link, file);
    add_tables(link, file);
    return true;
}

static bool read_output(const void *opened, struct link *link, const struct link_request *request,
                        const char *debug_file)
{
    const struct macho_file *file = opened;
    if (debug_file)
        return error_set(
            file->error,
            "%s: secmap does not read a dSYM or another debug file for Mach-O; give %s as it was "
            "before strip, or give its objects",
            debug_file, file->path);
    link->has_optional_symbols = !link->inputs.count;
    if (link->has_optional_symbols && !(request->needs & NEED_OUTPUT_SYMBOLS))
        return true;
    const bool needs_contents = request->needs & NEED_CONTENTS;
    if (needs_contents)
        macho_read_headers(link, file);
    return macho_read_symbols(link, file) &&
           macho_read_fixups(link, file, link->inputs.count || needs_contents);
}

static void close_output(void *file)
{
    macho_file_close(file);
    free(file);
}

static enum linked_role role_of(struct bytes bytes, const char *path)
{
    (void)path;
    return word_at(bytes, 12) == MH_EXECUTE ? LINKED_PROGRAM : LINKED_LIBRARY;
}

static uint64_t program_digest(struct bytes bytes)
{
    struct error ignored;
    struct macho_file file;
    uint64_t digest = 0;
    if (!macho_file_open(&file, bytes, "", NULL, &ignored) || file.type == MH_OBJECT) {
        digest = hash_bytes(bytes.data, (size_t)bytes.size);
    } else {
        digest = hash_combine(entry_point(&file), file.machine);
        vector_each (section, &file.sections)
            digest = hash_combine(
                hash_combine(digest + hash_string(section->name), section->address + section->size),
                section->bytes.data ? hash_bytes(section->bytes.data, (size_t)section->bytes.size) : 0);
    }
    macho_file_close(&file);
    return digest | 1;
}

/* The reader takes them out of the fields. */
static bool has_explicit_addends(const struct input_section *table)
{
    (void)table;
    return true;
}

const struct format macho_format = {.id = BINARY_MACHO,
                                    .kind_of = macho_kind_of,
                                    .measure_object = macho_measure_object,
                                    .read_object = macho_read_object,
                                    .read_relocations = macho_read_relocations,
                                    .role_of = role_of,
                                    .program_digest = program_digest,
                                    .open_output = open_output,
                                    .read_output = read_output,
                                    .close_output = close_output,
                                    .has_explicit_addends = has_explicit_addends};
