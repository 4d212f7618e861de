/* The functions and variables of one compilation unit. */
#ifndef SECMAP_READ_DWARF_UNIT_H
#define SECMAP_READ_DWARF_UNIT_H

#include <stdatomic.h>

#include "core/read/dwarf/addresses.h"
#include "core/read/dwarf/file_table.h"
#include "core/read/dwarf/module.h"
#include "core/read/dwarf/runs.h"

struct unit_result {
    stated_runs runs; /* none if there is a flaw */
    const char *flaw; /* the cause and the way out, or null */
    /* What shows the top of the source tree: where the compiler ran, and on which file. Each may be null. */
    const char *directory, *file;
    bool has_main;
};

/* What one thread keeps from unit to unit. Set the first three members, and zero the rest. */
struct unit_reader {
    const struct module *module;
    const struct debug_addresses *addresses;
    atomic_llong
        *ranges_left; /* of the module: entries that all share one long list would take no end of time */
    struct handle own, shared;
    struct number_table table_rows; /* by the address of libdw's unit */
    VECTOR(struct file_table *) tables;
    struct arena arena; /* of the results' texts */
};

struct unit_header {
    uint64_t offset, first_entry; /* in .debug_info */
    uint8_t address_size;
};

struct unit_result unit_read(struct unit_reader *reader, struct unit_header header);
/* Leaves the arena. */
void unit_reader_close(struct unit_reader *reader);

#endif
