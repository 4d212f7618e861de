/* One object into rows. Section n of the file has row n. After those come the tables of relocations, which
 * are not listed, and the common symbols. Each record of the symbol table has a row, auxiliary ones too. */
#ifndef SECMAP_READ_COFF_OBJECT_H
#define SECMAP_READ_COFF_OBJECT_H

#include "core/read/coff/coff_file.h"

/* IMAGE_COMDAT_SELECT_ */
enum selection {
    SELECT_UNSTATED,
    SELECT_NO_DUPLICATES,
    SELECT_ANY,
    SELECT_SAME_SIZE,
    SELECT_EXACT_MATCH,
    SELECT_ASSOCIATIVE,
    SELECT_LARGEST
};

/* What the symbol table says of a section. */
struct coff_definition {
    uint32_t length;     /* without the padding that GNU as adds; 0 if it is not stated */
    uint32_t associate;  /* with SELECT_ASSOCIATIVE, a section's number */
    uint32_t key_symbol; /* an index: the first after the section's own, which names a COMDAT */
    enum selection selection;
    bool has_key;
};

struct object {
    struct coff_file file;
    struct input *input;
    struct input_section *sections; /* by the input's own index */
    struct symbol *symbols;
    struct coff_definition *definitions; /* by section number */
    struct arena *arena;
    uint32_t next_section; /* the index of the first row that is still free */
    bool collects_only_comdat;
};

bool coff_measure_object(struct input *input, struct bytes bytes, struct error *error);
bool coff_read_object(struct link *link, uint32_t row, struct bytes bytes, struct arena *arena,
                      struct error *error);
bool coff_read_relocations(const struct link *link, const struct input_section *section,
                           struct relocation_list *list);

/* The steps after the sections, in their order. */
bool object_read_symbols(struct object *object);
void object_size_symbols(struct object *object);
bool object_form_groups(struct object *object);

/* Takes a free row, or reports that the file has changed since it was measured and gives null. */
struct input_section *object_add_section(struct object *object);

static inline bool coff_symbol_is_common(const struct coff_symbol *symbol)
{
    return symbol->storage_class == CLASS_EXTERNAL && symbol->section == SECTION_UNDEFINED && symbol->value;
}

#endif
