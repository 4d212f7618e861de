/* Gathers what the columns of a link point to: names in the string table, and all else in the heap of bytes.
 * Each distinct string or range is stored once. */
#ifndef SECMAP_READ_SNAPSHOT_HEAPS_H
#define SECMAP_READ_SNAPSHOT_HEAPS_H

#include "core/base/hash.h"
#include "core/base/sort.h"
#include "core/model/link.h"

struct heap_entry {
    struct bytes bytes;
    uint64_t offset;
    uint32_t host; /* a longer entry that ends with this one, or NO_ROW */
};

struct heap {
    struct text_table rows;
    VECTOR(struct heap_entry) entries;
    /* The entries that are output sections, by their address in memory: a range inside one needs no entry. */
    keyed_list sections;
    uint8_t *data;
    uint64_t size;
    uint64_t referred_bytes; /* with each range counted as often as it was added */
};

/* The output's sections, which come first. */
void heap_add_sections(struct heap *heap, const struct link *link);
/* A name counts with its NUL. */
void heap_add(struct heap *heap, struct bytes bytes);
/* Stores _Z1f as the end of .text._Z1f, and that as the end of .rela.text._Z1f. */
void heap_share_tails(struct heap *heap);
/* Fills `data`. After this, any thread may ask where a range is. */
void heap_finish(struct heap *heap);
uint64_t heap_offset(const struct heap *heap, struct bytes bytes);
void heap_free(struct heap *heap);

#endif
