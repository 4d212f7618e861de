/* Limits on what is read, far above what real links bring. docs/inputs.md states them. */
#ifndef SECMAP_READ_LIMITS_H
#define SECMAP_READ_LIMITS_H

enum {
    MAX_NESTING = 16, /* of lists, thin archives and linker scripts */
    MAX_DIRECTORY_DEPTH = 256,
    MAX_REGIONS = 1024,
    MAX_SCRIPT_INCLUDES = 4096,
    MAX_SCRIPT_MIB = 64,  /* with each file counted as often as it is included */
    MAX_SCRIPT_FLAWS = 8, /* that are told */
    MAX_EXPRESSION_DEPTH = 200,
    MAX_OVERLAP = 4, /* the stored sizes of a file's sections, over its own size */
    MAX_FILE_SECTIONS = 1 << 24,
    MAX_LINK_SECTIONS = 1 << 28,
    MAX_LINK_SYMBOLS = 1 << 30,
    MAX_DECOMPRESSED_GIB = 4, /* one section, or one file */
    MAX_UNPACKED_RATIO = 128, /* a compressed file may hold so many times its size, and the slack */
    MAX_UNPACKED_SLACK_MIB = 64,
    MAX_SECTION_TIB = 64, /* one section without bytes, so that sums of sizes stay far from overflow */
    MAX_TEXT_GIB = 4
};

#endif
