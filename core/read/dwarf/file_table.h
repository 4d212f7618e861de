/* The files that the entries of a unit name by number. */
#ifndef SECMAP_READ_DWARF_FILE_TABLE_H
#define SECMAP_READ_DWARF_FILE_TABLE_H

#include "core/base/arena.h"
#include "core/read/dwarf/handle.h"

struct file_table {
    const char *directory; /* where the compiler ran, or null */
    const char *unit;      /* the path of the file that it was given, or null */
    struct handle handle;
    uint8_t *header;
    Dwarf_Files *files;
    const char **paths; /* those that have been asked for */
    size_t count;
};

/* A table that is missing or damaged has no files. Paths go in the arena. */
struct file_table *file_table_open(Dwarf_Die *unit, const struct debug_sections *sections,
                                   struct arena *arena);
void file_table_close(struct file_table *table);

/* Sets `unit`, from the entry that has the name. */
void file_table_name_unit(struct file_table *table, Dwarf_Die *unit, struct arena *arena);
/* False if there is no such number. The path is null for a number that stands for no file. */
bool file_table_path(struct file_table *table, uint64_t number, struct arena *arena, const char **path);

#endif
