/* An object on its way into rows.
 *
 * With subsections via symbols, each symbol starts an *atom*, which the linker moves, strips and folds by
 * itself. Each atom gets a row, and so does a section that is not cut. Rows of no section follow: the groups
 * of weak definitions, the atoms' relocations, and last the commons. */
#ifndef SECMAP_READ_MACHO_OBJECT_H
#define SECMAP_READ_MACHO_OBJECT_H

#include "core/base/sort.h"
#include "core/read/macho/macho_file.h"

struct macho_object {
    struct macho_file file;
    struct input *input;
    struct input_section *rows; /* the input's */
    struct symbol *symbols;     /* by the file's index; labels that the reader makes follow */
    struct arena *arena;
    uint32_t next_row, next_label;
    keyed_list atoms;     /* the offset in its section, and the index in `rows` */
    row_list first_atoms; /* by section, and one past the last */
};

bool macho_measure_object(struct input *input, struct bytes bytes, struct error *error);
bool macho_read_object(struct link *link, uint32_t row, struct bytes bytes, struct arena *arena,
                       struct error *error);
bool macho_read_relocations(const struct link *link, const struct input_section *section,
                            struct relocation_list *list);

/* The index of an unused one of `rows`, or 0 with the error set. */
uint32_t object_take_row(struct macho_object *object);
/* The atom of the section that holds the offset; at the section's end, its last. */
struct keyed_row object_atom_at(const struct macho_object *object, uint32_t section, uint64_t offset);

/* Whether the section's relocations are read, and how many labels they can take. */
bool section_is_relocated(const struct macho_section *section);
uint64_t section_label_count(const struct macho_section *section);
/* After the atoms and the symbols. */
bool object_read_relocations(struct macho_object *object);

/* A pointer of __eh_frame to a function or an exception table, which counts from its own place. */
struct frame_pointer {
    uint64_t offset;
    unsigned width;
};

typedef VECTOR(struct frame_pointer) frame_pointer_list;

frame_pointer_list frame_pointers_find(struct bytes eh_frame);

#endif
