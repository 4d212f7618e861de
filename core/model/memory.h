/* Where a linked file lies in memory: the segments that are loaded, and the regions of its linker script. */
#ifndef SECMAP_MODEL_MEMORY_H
#define SECMAP_MODEL_MEMORY_H

#include <stdint.h>

enum permission {
    MAY_EXECUTE = 1 << 0,
    MAY_WRITE = 1 << 1,
    MAY_READ = 1 << 2
};

/* A range that a loader maps, or that a programmer writes to flash. Those of an overlay share addresses. */
struct segment {
    const char *name; /* null where the format gives none */
    uint64_t address;
    uint64_t load_address; /* where its stored bytes lie until start-up code copies them; mostly `address` */
    uint64_t file_offset;
    uint64_t size;        /* in memory */
    uint64_t stored_size; /* the first bytes of it, which come from the file; the rest are zeros */
    uint64_t alignment;
    uint64_t relro_address, relro_size; /* the part that is made read-only once it is relocated, or zeros */
    uint32_t permissions;               /* enum permission */
};

/* A region of a linker script's MEMORY command. Regions may overlap. */
struct region {
    const char *name;
    uint64_t origin, length;
};

/* How much of an output section its statement in the script sets aside. */
enum reserve {
    RESERVE_NONE,
    RESERVE_SOME, /* beside input sections or data */
    RESERVE_ALL
};

#endif
