/* A linker's map. It is parsed, held against the output's section headers, asked for its inputs, and once
 * those are read it becomes the link's map_rows. */
#ifndef SECMAP_READ_MAP_MAP_H
#define SECMAP_READ_MAP_MAP_H

#include "core/read/lines.h"
#include "core/read/sources.h"

struct map_output {
    const char *name;
    uint64_t address, size;
    uint32_t line;
    uint32_t row; /* of the output's section; NO_ROW if its entries cannot be used */
    uint64_t load_address;
    bool has_contents, has_zeros; /* as far as the rows of a GNU map show */
};

struct map_entry {
    const char *name;
    const char *symbol; /* in a map of symbols, and then `name` is its output section's; else null */
    uint64_t address, size;
    uint32_t file, output;
    uint32_t line;
    bool is_run; /* some records of an .eh_frame, not a whole section */
};

/* An object, a member or an archive, as the map prints it. */
struct map_file {
    const char *printed;
    uint32_t source;      /* NO_ROW if it is no object */
    uint32_t entry_count; /* that can be used */
    bool is_bare_member;  /* see map_find_bare_members() */
    bool has_sections;    /* kept or discarded; false if only a LOAD line names it */
    bool is_stand_in;     /* `source` is the first of the LTO temporaries that were given in its place */
};

struct map {
    struct lines lines; /* holds every name */
    enum linker linker;
    bool is_of_pe;
    const char *output_name; /* or null */
    VECTOR(struct map_output) outputs, regions;
    VECTOR(struct map_entry) entries;
    VECTOR(struct map_skip) skips; /* with an address for `offset`, and a row of `outputs` */
    VECTOR(struct map_file) files;
    struct text_table files_by_name;
    row_list loaded;    /* the files of GNU ld's LOAD lines, in link order */
    row_list stand_ins; /* sources */
};

/* Whose map the text is, in any locale; LINKER_UNKNOWN if it is none. */
enum linker map_recognise(const char *text);

/* Free it whatever the result. */
bool map_parse(struct map *map, const char *path, struct error *error);
void map_free(struct map *map);

/* Refuses the map of another link. */
bool map_match_outputs(struct map *map, struct link *link, struct error *error);
/* Without a linked file, the map stands in for it. The first always succeeds, and the second follows
 * map_make_rows(). */
bool map_make_outputs(struct map *map, struct link *link);
void map_finish_outputs(const struct map *map, struct link *link);
bool map_add_inputs(struct map *map, struct sources *sources);
/* Gives the link the regions, and the bytes that the script skipped. */
void map_add_memory(const struct map *map, struct link *link);
/* After the inputs are read. */
void map_make_rows(const struct map *map, const struct sources *sources);

/* For the parsers and the steps above. */

void map_parse_columns(struct map *map);
void map_parse_gnu(struct map *map);
void map_parse_ld64(struct map *map);
/* Brings the addresses and sizes into the model's terms. */
void map_adapt_to_pe(struct map *map, const struct link *link);
/* Sets is_bare_member, and the `source` of those that are certain. */
void map_find_bare_members(struct map *map, const struct sources *sources);
uint32_t map_name_file(struct map *map, const char *printed);
/* Adds a section of `file` to the last output, at the current line. */
void map_add_entry(struct map *map, struct map_entry entry, const char *file);
/* Adds the bytes of the last output that the text skips, if that assigns to the location counter. */
void map_add_skip(struct map *map, const char *text, uint64_t address, uint64_t size);
/* Skips spaces and takes a number, which must end at a space or at the end of the line. */
bool map_take_number(char **at, int radix, uint64_t *number);
/* GNU ld credits the sections that it makes itself to some input. */
bool map_entry_may_be_synthetic(const struct map *map, const struct map_entry *entry);

#endif
