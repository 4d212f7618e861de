/* Hashing, and two hash tables that give a row for a key. A zeroed table is empty. */
#ifndef SECMAP_BASE_HASH_H
#define SECMAP_BASE_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "core/base/vector.h"

/* XXH3: the same on every machine, so a saved report may hold it. */
uint64_t hash_bytes(const void *bytes, size_t size);
uint64_t hash_string(const char *text);

static inline uint64_t hash_combine(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* For a slot of either table: stores the row if its key is new, and returns what the slot then holds. */
static inline uint32_t slot_keep_first(uint32_t *slot, uint32_t row)
{
    return *slot = *slot == NO_ROW ? row : *slot;
}

struct number_table {
    struct number_slot *slots;
    size_t count, capacity;
};

/* NO_ROW if the key is absent. */
uint32_t number_table_find(const struct number_table *table, uint64_t key);
/* Where the key's row is kept, until the next call. A new key's row is NO_ROW. */
uint32_t *number_table_slot(struct number_table *table, uint64_t key);
/* Says that the key is about to be looked up. */
void number_table_prefetch(const struct number_table *table, uint64_t key);
void number_table_reserve(struct number_table *table, size_t count);
void number_table_free(struct number_table *table);

/* Keys are byte strings, borrowed and never null, within a `scope`: any number that keeps equal strings
 * apart, such as the row of their file. */
struct text_table {
    struct text_slot *slots;
    size_t count, capacity;
};

/* A key with its hash, for one who looks up many at once or one in several tables. */
struct text_key {
    const uint8_t *text;
    uint32_t size, scope, hash;
};

/* A string of 4 GiB or more goes by its start. */
struct text_key text_key(uint32_t scope, const void *text, size_t size);

uint32_t text_table_find(const struct text_table *table, uint32_t scope, const void *text, size_t size);
/* It waits for the memory of all the keys at once, so a few dozen are several times as fast as one by one. */
void text_table_find_all(const struct text_table *table, const struct text_key *keys, uint32_t count,
                         uint32_t *rows);
uint32_t *text_table_key_slot(struct text_table *table, struct text_key key);

static inline uint32_t *text_table_slot(struct text_table *table, uint32_t scope, const void *text,
                                        size_t size)
{
    return text_table_key_slot(table, text_key(scope, text, size));
}

void text_table_free(struct text_table *table);

#endif
