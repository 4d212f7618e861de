/* All that the rest of secmap asks of a format of objects and linked files.
 *
 * A reader fills the model's rows in the model's terms, with the report's numbers for machines and section
 * types (kinds.h, elf/section_types.h). A row of `sections` is whatever the linker moves whole: a section, or
 * an atom of one. Rows of kind SECTION_NULL are never listed, so they can hold a table of relocations that
 * the file has no section for. */
#ifndef SECMAP_READ_FORMAT_H
#define SECMAP_READ_FORMAT_H

#include "core/model/request.h"
#include "core/read/file_kind.h"
#include "core/read/relocations.h"

enum linked_role {
    LINKED_LIBRARY,
    LINKED_PROGRAM,
    LINKED_DEBUG_FILE
};

struct format {
    enum binary_format id;
    /* From FILE_HEAD_SIZE bytes or more. Sets `description`, to follow "is", for any file of this format. */
    enum file_kind (*kind_of)(struct bytes file, const char **description);

    /* Objects are measured first, so that many can be read at once, each straight into its place. This sets
     * the input's kind, machine, class, byte order and counts. */
    bool (*measure_object)(struct input *input, struct bytes bytes, struct error *error);
    /* Writes the sections and symbols of the input at `row`, and touches no other's. */
    bool (*read_object)(struct link *link, uint32_t row, struct bytes bytes, struct arena *arena,
                        struct error *error);
    /* Into an empty list, in any order, for a section that has a table. */
    bool (*read_relocations)(const struct link *link, const struct input_section *section,
                             struct relocation_list *list);

    enum linked_role (*role_of)(struct bytes bytes, const char *path);
    /* A hash of what is loaded, which stripping does not change. Never 0. Records hold it, so it must stay.
     */
    uint64_t (*program_digest)(struct bytes bytes);
    /* Fills `output` and `output_sections`, which costs almost nothing. `file` is the reader's own, and is
     * closed whatever the result. Later failures are reported to the same `error`. */
    bool (*open_output)(void **file, struct link *link, struct bytes bytes, const char *path,
                        struct error *error);
    /* After the inputs: what they or the request need of its symbols, relocations and other tables. */
    bool (*read_output)(const void *file, struct link *link, const struct link_request *request,
                        const char *debug_file);
    void (*close_output)(void *file);

    /* These may be null, for no. */

    /* Whether the table leaves no addend in the bytes that it relocates. */
    bool (*has_explicit_addends)(const struct input_section *table);
    /* Whether the output's symbols show that inputs of that kind were compiled at link time. */
    bool (*shows_lto)(const void *file, enum input_kind kind);
    /* Whether `path` is a linked file that is neither the output nor a copy or a stripped form of it. */
    bool (*is_other_output)(struct link *link, const void *file, const char *path);
};

extern const struct format coff_format;
extern const struct format elf_format;
extern const struct format macho_format;

/* Call it before a file is opened. */
void formats_start(void);
/* Null for a file of none. */
const struct format *format_of_file(struct bytes file);
const struct format *format_of_link(const struct link *link);

#endif
