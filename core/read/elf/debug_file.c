#include "core/read/elf/output.h"

#include <zlib.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/read/file.h"
#include "core/read/file_kind.h"
#include "core/read/packed.h"

/* .gnu_debuglink holds a file name, padding to four bytes, and the CRC-32 of that file. */
struct debug_link {
    const char *name;
    uint32_t checksum;
};

static struct debug_link read_debug_link(const struct elf_file *output)
{
    struct cursor cursor = {.bytes = elf_file_named_bytes(output, ".gnu_debuglink"),
                            .big_endian = output->big_endian};
    const char *name = cursor_string(&cursor);
    cursor.at = align_up(cursor.at, 4);
    const uint32_t checksum = (uint32_t)cursor_unsigned(&cursor, 4);
    return cursor.failed || !name[0] ? (struct debug_link){0} : (struct debug_link){name, checksum};
}

static uint64_t layout_key(const char *name, uint64_t address, uint64_t size)
{
    return hash_combine(hash_combine(hash_string(name), address), size);
}

/* The first loaded section of the output that the file has not, or has with other bytes. Null if none. */
static const char *find_difference(const struct link *link, const struct elf_file *file)
{
    struct number_table indexes = {0};
    struct elf_section section;
    for (uint32_t index = 1; index < file->section_count && elf_file_section(file, index, &section); index++)
        *number_table_slot(&indexes, layout_key(section.name, section.header.sh_addr, section.size)) = index;
    const char *different = NULL;
    vector_each (own, &link->output_sections) {
        if (different || !(own->flags & SHF_ALLOC) || !own->size)
            continue;
        const uint32_t index = number_table_find(&indexes, layout_key(own->name, own->address, own->size));
        if (index == NO_ROW || !elf_file_section(file, index, &section) ||
            (own->data && section.bytes.size == own->size &&
             memcmp(own->data, section.bytes.data, (size_t)own->size) != 0))
            different = own->name;
    }
    number_table_free(&indexes);
    return different;
}

/* Null if the file belongs to the output. */
static const char *find_mismatch(struct link *link, const struct elf_file *output,
                                 const struct elf_file *file)
{
    const char *own_id = link->output.build_id;
    const char *id = marks_build_id(file, &link->arena);
    if (own_id && id)
        return text_equals(own_id, id) ? NULL
                                       : arena_format(&link->arena, "its build ID is %s, not %s", id, own_id);
    const char *different = find_difference(link, file);
    if (different || file->header.e_machine != output->header.e_machine)
        return arena_format(&link->arena, "its %.200s differs", different ? different : "machine");
    /* The unstripped output has the same bytes, which shows more than the checksum of another file would. */
    const struct debug_link debug_link = read_debug_link(output);
    if (debug_link.name && output_is_debug_only(file) &&
        crc32_z(0, file->bytes.data, (size_t)file->bytes.size) != debug_link.checksum)
        return "its checksum is not the one in .gnu_debuglink";
    return NULL;
}

/* It refuses a file of another link. Close it whatever the result. */
static bool open_debug_file(struct elf_file *file, struct link *link, const struct elf_file *output,
                            const char *path, struct error *error)
{
    struct bytes bytes;
    *file = (struct elf_file){0};
    if (!file_load(link, path, &bytes, error) || !file_unpack(link, path, &bytes, error))
        return false;
    if (file_kind_of(bytes) != FILE_LINKED && file_kind_of(bytes) != FILE_OBJECT)
        return error_set(error, "%s: is %s, not an ELF debug file", path, file_describe(bytes));
    if (!elf_file_open(file, bytes, arena_copy_string(&link->arena, path), NULL, error))
        return false;
    const char *mismatch = find_mismatch(link, output, file);
    return !mismatch ||
           error_set(error, "%s: does not belong to %s: %s; give the debug file of this very link", path,
                     output->path, mismatch);
}

static bool read_symbols(struct link *link, const struct elf_file *file)
{
    if (!file->symbol_table)
        return error_set(file->error, "%s: has no symbol table; give the file from before strip removed it",
                         file->path);
    if (!output_read_symbols(link, file, SHT_SYMTAB)) {
        link->output_symbols.count = 0;
        return false;
    }
    link->output.symbol_file = file->path;
    link->output.has_symbol_table = true;
    return true;
}

static bool read_file(struct link *link, const struct elf_file *output, const char *path, struct error *error)
{
    struct elf_file file;
    const bool done = open_debug_file(&file, link, output, path, error) && read_symbols(link, &file);
    elf_file_close(&file);
    return done;
}

bool debug_file_read(struct link *link, const struct elf_file *output, const char *path)
{
    return read_file(link, output, path, output->error);
}

/* Those of the places where debuggers look that have a file. To be freed. */
static text_list find_candidates(struct link *link, const struct elf_file *output)
{
    struct arena *arena = &link->arena;
    const char *paths[6];
    unsigned count = 0;
    const char *id = link->output.build_id;
    const char *name = read_debug_link(output).name;
    char *real_path = name ? realpath(output->path, NULL) : NULL;
    if (real_path) {
        name = path_base_name(name);
        const char *hidden = arena_format(arena, ".debug/%s", name);
        const char *real = path_beside(arena, real_path, name);
        paths[count++] = path_beside(arena, output->path, name);
        paths[count++] = path_beside(arena, output->path, hidden);
        if (!file_is_same(paths[0], real) && !file_exists(paths[1])) { /* the output may be a symbolic link */
            paths[count++] = real;
            paths[count++] = path_beside(arena, real_path, hidden);
        }
        paths[count++] = arena_format(arena, DEBUG_ROOT "%s", real);
    }
    free(real_path);
    if (id)
        paths[count++] = build_id_path(arena, id);
    text_list found = {0};
    for (unsigned i = 0; i < count; i++)
        if (file_exists(paths[i]) && !file_is_same(paths[i], output->path))
            vector_push(&found, paths[i]);
    return found;
}

void debug_file_search(struct link *link, const struct elf_file *output)
{
    text_list paths = find_candidates(link, output);
    vector_each (path, &paths) {
        struct error error;
        if (!link->output.symbol_file && !read_file(link, output, *path, &error))
            link_warn(link, "%s", error.message);
    }
    vector_free(&paths);
}

/* strip -g leaves the symbols, so then there has been no search yet. Any other has given its warnings. */
bool elf_find_debug_info(struct link *link, const char **path, struct bytes *bytes, struct error *error)
{
    struct elf_file output;
    text_list paths = {0};
    bool is_sound = elf_file_open(&output, (struct bytes){link->output.data, link->output.file_size},
                                  link->output.path, NULL, error);
    if (is_sound && link->output.symbol_file)
        vector_push(&paths, link->output.symbol_file);
    else if (is_sound && link->output.has_symbol_table)
        paths = find_candidates(link, &output);
    *bytes = (struct bytes){0};
    for (uint32_t at = 0; at < paths.count && !bytes->data; at++) {
        struct elf_file file;
        is_sound = open_debug_file(&file, link, &output, paths.items[at], error);
        if (is_sound) {
            *path = file.path;
            *bytes = file.bytes;
        }
        elf_file_close(&file);
    }
    vector_free(&paths);
    elf_file_close(&output);
    return is_sound;
}

bool elf_is_other_output(struct link *link, const void *opened, const char *path)
{
    const struct elf_file *output = opened;
    struct error ignored;
    struct bytes bytes;
    if (link->output.rewritten || file_is_same(path, output->path) ||
        !file_load(link, path, &bytes, &ignored) || file_kind_of(bytes) != FILE_LINKED)
        return false;
    struct elf_file file;
    const bool differs = elf_file_open(&file, bytes, path, NULL, &ignored) && !marks_rewriter(&file) &&
                         find_mismatch(link, output, &file);
    elf_file_close(&file);
    return differs;
}
