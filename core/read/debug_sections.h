/* The sections of one file that say where its functions and variables are defined. */
#ifndef SECMAP_READ_DEBUG_SECTIONS_H
#define SECMAP_READ_DEBUG_SECTIONS_H

#include "core/base/arena.h"
#include "core/base/bytes.h"

#define DEBUG_ROOT "/usr/lib/debug"

enum debug_section {
    DEBUG_INFO,
    DEBUG_ABBREV,
    DEBUG_ADDR,
    DEBUG_LINE,
    DEBUG_LINE_STR,
    DEBUG_RANGES,
    DEBUG_RNGLISTS,
    DEBUG_STR,
    DEBUG_STR_OFFSETS,
    /* libdw does not get these, so it opens no file by itself. */
    DEBUG_CU_INDEX,
    DEBUG_ALTLINK,
    DEBUG_SECTIONS
};

extern const char *const debug_section_names[DEBUG_SECTIONS];

struct debug_sections {
    struct bytes of[DEBUG_SECTIONS]; /* decompressed and relocated */
    const char *build_id;            /* in hex, or null */
    /* Of a relocatable file: the address that each loaded section was given, in the order of the file. */
    const uint64_t *addresses;
    uint32_t address_count;
    bool big_endian;
};

/* DEBUG_SECTIONS if it is none of them. The sections of split debug info have names that end in .dwo. */
enum debug_section debug_section_named(const char *name, bool is_split);

/* In hex; null if it is empty, or too long to be one. */
const char *build_id_in_hex(struct arena *arena, struct bytes id);
/* Where a distribution installs the debug file of that ID. */
const char *build_id_path(struct arena *arena, const char *id);

#endif
