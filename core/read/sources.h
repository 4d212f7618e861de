/* Gathers what a request names into one output and a list of objects, each once. */
#ifndef SECMAP_READ_SOURCES_H
#define SECMAP_READ_SOURCES_H

#include "core/base/hash.h"
#include "core/model/request.h"
#include "core/read/format.h"

/* How a file came up, which decides what to do with one that is no object. */
enum origin {
    ORIGIN_ARGUMENT, /* may be the output; anything unknown is refused */
    ORIGIN_LIST,     /* the same, but an output among the arguments comes first */
    ORIGIN_SCRIPT,   /* a linker script names it */
    ORIGIN_RECORD,   /* a map or a dependency file names it, and also what any script named */
    ORIGIN_DIRECTORY /* it may have nothing to do with the link */
};

/* An object, or bitcode, that has not been parsed yet. */
struct source {
    struct input input; /* its names, kind and `optional` */
    struct bytes bytes;
    uint32_t file; /* the row of the known_file that holds its bytes */
    uint32_t row;  /* among the link's inputs, once they are read; NO_ROW if it was left out */
    bool left_out;
};

/* A file or a directory, once for all the names that it has. */
struct known_file {
    const char *path, *name; /* to open it, and to show it */
    struct bytes bytes;
    uint64_t identity; /* a hash of its device, inode and time of change */
    enum origin origin;
    uint32_t first_source, source_count; /* the object itself, or an archive's members */
    uint32_t rank;                       /* in the linker's dependency file, from 1; else 0 */
    bool added, being_added;
    bool is_only_for_origins; /* nobody named it, so its machine code is no part of the link */
    bool is_recorded;         /* a map or a dependency file names it */
};

struct sources {
    struct link *link;
    const struct link_request *request;
    struct error *error;
    void *output; /* its format's own, while the inputs are read; null if there is none */
    VECTOR(struct source) objects;
    VECTOR(struct known_file) files;
    struct text_table files_by_identity;
    struct text_table moved_files; /* by the linker's name for them */
    row_list linked_files;         /* executables and shared objects that the user named */
    text_list scripts;             /* the linker scripts among the files that lay out memory */
    const char *debug_file;        /* or null */
    const char *arch;              /* as asked for, or else of the first thin Mach-O file; or null */
    uint32_t report;               /* the row of a saved report, or NO_ROW */
    unsigned nesting;
    struct arena scratch;
};

/* Adds the file or directory at `path`, to be shown as `name`. */
bool sources_add_path(struct sources *sources, const char *path, const char *name, enum origin origin);
/* The same for a word that may also be an @list. */
bool sources_add_argument(struct sources *sources, const char *argument, enum origin origin);
/* Loads a file that is not to become an input, under any name. */
bool sources_reserve(struct sources *sources, const char *path, uint32_t *file);
/* Sets the error for a file whose format is not that of `other`, which is of the same link. */
bool sources_refuse_format(const struct sources *sources, const char *name, struct bytes bytes,
                           const char *other, const struct format *others);
void sources_free(struct sources *sources);

/* For the readers of files that name other files. */

/* Finds or makes the row of whatever is at `path`, without loading it. */
bool sources_identify(struct sources *sources, const char *path, uint32_t *file);
/* The row of a file that has one already, or NO_ROW. */
uint32_t sources_find(const struct sources *sources, const char *path);
bool sources_load(struct sources *sources, const char *path, uint32_t *file);
void sources_add_object(struct sources *sources, struct source source);
/* Runs `add` on a file that names others, unless it has been added. Refuses cycles and deep nesting. */
bool sources_descend(struct sources *sources, uint32_t file, bool add(struct sources *, uint32_t file));

bool sources_add_archive(struct sources *sources, uint32_t file);
bool sources_add_directory(struct sources *sources, const char *path);
bool sources_add_list(struct sources *sources, const char *path);
bool sources_add_dependencies(struct sources *sources, const char *path);
/* A text file: a linker script, whose INPUT and GROUP commands are followed, or a mistake. */
bool sources_add_text(struct sources *sources, uint32_t file);
/* Sets the link's `script_path` if the text replaces the linker's built-in rules, and adds it to `scripts` if
 * it may lay out memory. */
void sources_note_script(struct sources *sources, uint32_t file);

#endif
