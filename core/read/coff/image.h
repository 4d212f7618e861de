/* A linked file, which PE calls an image, into rows. Its tables hold addresses relative to the image's base.
 */
#ifndef SECMAP_READ_COFF_IMAGE_H
#define SECMAP_READ_COFF_IMAGE_H

#include "core/read/coff/coff_file.h"

enum {
    DEBUG_ENTRY_SIZE = 28
};

enum directory {
    DIRECTORY_EXPORTS = 0,
    DIRECTORY_IMPORTS = 1,
    DIRECTORY_RESOURCES = 2,
    DIRECTORY_UNWINDING = 3,
    DIRECTORY_SIGNATURE = 4,
    DIRECTORY_BASE_RELOCATIONS = 5,
    DIRECTORY_DEBUG = 6,
    DIRECTORY_LOAD_CONFIGURATION = 10,
    DIRECTORY_DELAYED_IMPORTS = 13
};

/* Offsets in the optional header of PE32+. */
enum {
    AT_LINKER_VERSION = 2,
    AT_ENTRY = 16,
    AT_IMAGE_BASE = 24,
    AT_SECTION_ALIGNMENT = 32,
    AT_DIRECTORY_COUNT = 108,
    AT_DIRECTORIES = 112
};

struct image_table {
    uint32_t address, size;
};

struct image_table image_directory(const struct coff_file *file, enum directory directory);
/* The row of the section that holds a relative address, or NO_ROW. */
uint32_t image_section_at(const struct link *link, uint64_t address);
/* From a relative address to the end of what the file stores of its section. */
struct bytes image_bytes_at(const struct link *link, uint64_t address);

bool image_read_headers(struct link *link, const struct coff_file *file);

/* What a walk through the tables is for. */
struct table_walk {
    struct link *link;
    const struct coff_file *file;
    bool wants_symbols, wants_headers;
    uint64_t bytes_left; /* tables that overlap could multiply a small file without end */
};

/* Appends the COFF symbol table, which few linked files have. */
bool image_read_symbols(struct link *link, const struct coff_file *file);
/* A function's size is in the table for unwinding, unless it calls nothing. */
void image_size_functions(struct link *link, const struct coff_file *file);
/* Imports and exports. False if they are damaged. */
bool image_read_dynamic_tables(struct table_walk *walk);
/* The debug directory and the other tables that a linker writes among the inputs. Sorts `linker_ranges`. */
void image_find_other_ranges(struct link *link, const struct coff_file *file);
void image_add_range(struct link *link, uint64_t address, uint64_t size);
/* One thing that the loader is told. */
void image_add_header(struct link *link, const char *name, const char *value);
/* Sets the build ID, and blanks it and the times in the sections' bytes. */
void image_take_stamps(struct link *link, const struct coff_file *file);
void image_describe_headers(struct link *link, const struct coff_file *file);

#endif
