/* One file's debug info, with the files that it leads to. */
#ifndef SECMAP_READ_DWARF_MODULE_H
#define SECMAP_READ_DWARF_MODULE_H

#include "core/base/hash.h"
#include "core/model/link.h"
#include "core/read/dwarf/handle.h"

/* A .dwp file: the .dwo files of a program in one. */
struct package {
    struct debug_sections sections;
    struct number_table rows; /* of its index, by the ID of a unit */
};

struct module {
    const char *path; /* of the file that is described, which need not hold the debug info */
    struct debug_sections sections;
    struct debug_sections shared; /* what dwz moved to a file for several programs */
    struct package package;
    struct link holder; /* of the other files, and of unpacked sections */
};

/* These fill a zeroed module, which is to be closed whatever the result. One without debug info is no error.
 */
bool module_open_output(struct module *module, struct link *link, unsigned jobs, struct error *error);
bool module_open_input(struct module *module, const struct input *input, struct error *error);
void module_close(struct module *module);

/* The other half of a skeleton unit. */
struct split_unit {
    struct handle handle;
    Dwarf_Die entry;
    struct link holder;
};

/* The name of its .dwo file; null if it is no skeleton. */
const char *skeleton_file_name(Dwarf_Die *unit);
/* What the unit has of .debug_addr. */
struct bytes unit_addresses(const struct module *module, Dwarf_Die *unit);

/* Any thread may call this. It fills a zeroed unit, which is to be closed whatever the result. */
bool split_unit_open(struct split_unit *split, const struct module *module, Dwarf_Die *skeleton,
                     struct error *error);
void split_unit_close(struct split_unit *split);

/* For the above: reads the sections of an ELF file, which `holder` keeps. */
bool debug_file_load(struct debug_sections *sections, struct link *holder, const char *path, bool is_split,
                     unsigned jobs, struct error *error);
/* Fills `rows`. */
bool package_index(struct package *package);

#endif
