/* The ELF reader's entries in `elf_format`. core/read/format.h describes them. */
#ifndef SECMAP_READ_ELF_READER_H
#define SECMAP_READ_ELF_READER_H

#include "core/read/debug_sections.h"
#include "core/read/format.h"

void elf_library_start(void);

bool elf_measure_object(struct input *input, struct bytes bytes, struct error *error);
bool elf_read_object(struct link *link, uint32_t row, struct bytes bytes, struct arena *arena,
                     struct error *error);
bool elf_read_relocations(const struct link *link, const struct input_section *section,
                          struct relocation_list *list);
bool elf_has_explicit_addends(const struct input_section *table);

uint64_t elf_program_digest(struct bytes bytes);
bool elf_shows_lto(const void *output, enum input_kind kind);
bool elf_is_other_output(struct link *link, const void *opened, const char *path);

/* For the reader of DWARF. */

struct debug_request {
    struct bytes bytes;
    const char *path;
    struct arena *arena; /* for what is unpacked or relocated */
    bool is_split;
    unsigned jobs;
};

bool elf_read_debug_sections(struct debug_sections *sections, struct debug_request request,
                             struct error *error);
/* The separate file that has the output's debug info. Without one, `bytes` is empty. False if all that there
 * is belongs to another build, or is damaged. */
bool elf_find_debug_info(struct link *link, const char **path, struct bytes *bytes, struct error *error);

/* An ELF file for libdw, which borrows the sections and lasts until its frame is closed. */
struct elf_frame;
struct Elf *elf_frame_open(struct elf_frame **frame, const struct debug_sections *sections);
void elf_frame_close(struct elf_frame *frame);

#endif
