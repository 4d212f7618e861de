/* All that the rest of secmap asks of ELF files. */
#ifndef SECMAP_READ_ELF_READER_H
#define SECMAP_READ_ELF_READER_H

#include "core/model/link.h"
#include "core/model/request.h"
#include "core/read/format.h"

/* Call it before a file is opened. */
void elf_library_start(void);

/* For a file with ELF's magic number: an object, a linked file or, with `other` set to what it is, neither.
 */
enum format elf_format_of(struct bytes file, const char **other);

/* Objects are measured first, so that many can be read at once, each straight into its place. This sets the
 * input's kind, machine, class, byte order and counts. */
bool elf_measure_object(struct input *input, struct bytes bytes, struct error *error);
/* Writes the sections and symbols of the input at `row`, and touches no other's. */
bool elf_read_object(struct link *link, uint32_t row, struct bytes bytes, struct arena *arena,
                     struct error *error);

enum linked_role {
    LINKED_LIBRARY,
    LINKED_PROGRAM,
    LINKED_DEBUG_FILE
};

enum linked_role elf_role_of(struct bytes bytes, const char *path);
/* A hash of what is loaded, which stripping does not change. Never 0. Records hold it, so it must stay. */
uint64_t elf_program_digest(struct bytes bytes);

/* Fills `output` and `output_sections`, which costs almost nothing. Close the file whatever the result. Later
 * failures are reported to the same `error`. */
struct elf_file;
bool elf_open_output(struct elf_file **file, struct link *link, struct bytes bytes, const char *path,
                     struct error *error);
/* After the inputs: what they or the request need of its symbols, relocations and compressed sections. */
bool elf_read_output(const struct elf_file *file, struct link *link, const struct link_request *request,
                     const char *debug_file);
void elf_close_output(struct elf_file *file);

/* Whether the output's symbols show that inputs of that kind were compiled at link time. */
bool elf_shows_lto(const struct elf_file *output, enum input_kind kind);
/* Whether `path` is a linked file that is neither the output nor a copy or a stripped form of it. */
bool elf_is_other_output(struct link *link, const struct elf_file *output, const char *path);

#endif
