/* What a linker's command line says, as far as it bears on recording. */
#ifndef SECMAP_CMD_RECORD_LINK_LINE_H
#define SECMAP_CMD_RECORD_LINK_LINE_H

#include "core/model/link.h"

enum dialect {
    DIALECT_GNU,   /* and ld64's, which is near enough */
    DIALECT_MINGW, /* the same, with an emulation for PE */
    DIALECT_LINK   /* of Microsoft's link.exe */
};

struct link_line {
    enum dialect dialect;
    const char *emulation; /* or null */
    text_list words;       /* with each response file in its place */
    const char *output;
    const char *map, *deps; /* the files that the build itself asks for, or null */
    const char *unread;     /* a response file that only the linker may read, such as a pipe; or null */
    bool is_link;    /* it names an object, a library or a script, and asks for more than help or an index */
    bool prints_map; /* or a part of it, which a map file would take from standard output */
    bool is_incremental; /* gold then writes its options into the output */
    bool packs_itself;   /* into an archive from which to repeat the link */
    bool directs_lto;    /* it says itself what is to become of the LTO objects */
};

/* `words` ends with null, and starts with the linker's name. */
struct link_line link_line_read(struct arena *arena, char *const *words);

/* Whether it is an object, an archive or bitcode. */
bool file_is_linker_input(const char *path);

/* Whether it is a build system's test of the toolchain, which must see the linker as it is. */
bool link_line_is_trial(const struct link_line *line, const char *absolute_output);

#endif
