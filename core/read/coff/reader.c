/* The entries of `coff_format` that are about linked files. */
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/read/coff/image.h"
#include "core/read/coff/object.h"
#include "core/read/limits.h"

static bool open_output(void **file, struct link *link, struct bytes bytes, const char *path,
                        struct error *error)
{
    *file = memory_zeroed(1, sizeof(struct coff_file));
    if (!coff_file_open(*file, bytes, path, NULL, error))
        return false;
    return ((struct coff_file *)*file)->kind == COFF_IMAGE
               ? image_read_headers(link, *file)
               : error_set(error,
                           "%s: is a PE/COFF object; in that format, only an EXE or a DLL can be the output",
                           path);
}

static bool read_output(const void *opened, struct link *link, const struct link_request *request,
                        const char *debug_file)
{
    const struct coff_file *file = opened;
    if (debug_file)
        return error_set(
            file->error,
            "%s: secmap reads neither a PDB nor another debug file of a PE file; give the objects "
            "instead, which have the symbols",
            debug_file);
    link->has_optional_symbols = !link->inputs.count;
    struct table_walk walk = {
        link, file, .wants_symbols = link->inputs.count || (request->needs & NEED_OUTPUT_SYMBOLS),
        .wants_headers = request->needs & NEED_CONTENTS, .bytes_left = MAX_OVERLAP * file->bytes.size};
    if (walk.wants_headers)
        image_describe_headers(link, file);
    if ((walk.wants_symbols && !image_read_symbols(link, file)) || !image_read_dynamic_tables(&walk))
        return false;
    image_size_functions(link, file);
    image_find_other_ranges(link, file);
    return true;
}

/* Reads the headers into a link of their own, which is to be freed whatever the result. */
static bool peek(struct link *link, struct bytes bytes)
{
    struct error ignored;
    void *file = NULL;
    const bool sound = open_output(&file, link, bytes, "", &ignored);
    free(file);
    return sound;
}

static enum linked_role role_of(struct bytes bytes, const char *path)
{
    (void)path;
    struct link link = {0};
    const bool is_program = peek(&link, bytes) && link.output.kind != OUTPUT_SHARED;
    link_free(&link);
    return is_program ? LINKED_PROGRAM : LINKED_LIBRARY;
}

static uint64_t program_digest(struct bytes bytes)
{
    struct link link = {0};
    uint64_t digest = 0;
    if (peek(&link, bytes)) {
        vector_each (section, &link.output_sections)
            if (section->flags & FLAG_LOADED)
                digest =
                    hash_combine(hash_combine(digest + section->flags, section->address), section->size) +
                    (section->data ? hash_bytes(section->data, (size_t)section->size) : 0);
        digest = hash_combine(digest, link.output.entry);
    } else {
        digest = hash_bytes(bytes.data, (size_t)bytes.size);
    }
    link_free(&link);
    return digest | 1;
}

const struct format coff_format = {.id = BINARY_COFF,
                                   .kind_of = coff_kind_of,
                                   .measure_object = coff_measure_object,
                                   .read_object = coff_read_object,
                                   .read_relocations = coff_read_relocations,
                                   .role_of = role_of,
                                   .program_digest = program_digest,
                                   .open_output = open_output,
                                   .read_output = read_output,
                                   .close_output = free};
