/* What an entry of the debug info says of a function or a variable. */
#ifndef SECMAP_READ_DWARF_ENTRY_H
#define SECMAP_READ_DWARF_ENTRY_H

#include "core/read/dwarf/handle.h"

struct declaration {
    const char *name, *linker_name; /* each may be null */
    Dwarf_CU *file_unit;            /* whose table `file` is a number of; null if no file is given */
    Dwarf_Word file, line;
};

/* Gathers it from the entry and those that it refines, which after LTO are in another unit. False on damage.
 */
bool entry_declaration(Dwarf_Die entry, struct declaration *declaration);

struct location {
    uint64_t address;
    uint64_t offset; /* from there, for a variable that the compiler has merged with others */
    uint64_t size;   /* of the first piece, for one that it has split; else 0 */
    bool is_tls;     /* `address` is an offset in the TLS block */
};

/* False unless the variable has a fixed place. `addresses` is its unit's share of .debug_addr. */
bool entry_location(Dwarf_Die *entry, struct cursor addresses, unsigned address_size,
                    struct location *location);
/* Of a variable's type, or 0. */
uint64_t entry_size(Dwarf_Die *entry);

#endif
