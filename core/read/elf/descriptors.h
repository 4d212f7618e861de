/* On PowerPC64 ELFv1 a function's symbol has the size of its code and the address of its descriptor, an entry
 * of .opd that starts with the code's address. In the model, a function is its code. */
#ifndef SECMAP_READ_ELF_DESCRIPTORS_H
#define SECMAP_READ_ELF_DESCRIPTORS_H

#include "core/read/elf/elf_file.h"
#include "core/read/relocations.h"

/* Those of an object. Zeroed, it has none. */
struct descriptors {
    uint32_t section; /* an ELF index */
    struct relocation_list relocations;
};

/* `sections` are the object's rows, of which the first has that number in the link. */
void descriptors_read(struct descriptors *descriptors, const struct elf_file *file,
                      const struct input_section *sections, uint32_t first_row);
/* Moves the symbol, if it names one of them. Its section is an ELF index. */
void descriptors_find_code(const struct descriptors *descriptors, const struct elf_file *file,
                           const struct elf_symbols *table, struct symbol *symbol);

/* The address in the descriptor at that offset of an output section, or 0 if there is none. */
uint64_t descriptor_code(const struct link *link, uint32_t output, uint64_t offset);
void descriptors_pass_entry_points(struct link *link);

/* Assembly code may leave a function's symbol without a type. */
static inline bool symbol_names_function(const struct symbol *symbol)
{
    return symbol->type == SYMBOL_FUNCTION || symbol->type == SYMBOL_INDIRECT ||
           (symbol->type == SYMBOL_LABEL && symbol->binding != BINDING_LOCAL);
}

#endif
