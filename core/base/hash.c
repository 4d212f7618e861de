#include "core/base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/base/memory.h"

enum {
    FIRST_CAPACITY = 16
};

struct number_slot {
    uint64_t key;
    uint32_t row;
    bool taken;
};

struct text_slot {
    const uint8_t *text;
    uint32_t size, scope, hash, row;
};

uint64_t hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

uint64_t hash_string(const char *text)
{
    return hash_bytes(text, strlen(text));
}

static size_t capacity_for(size_t count)
{
    size_t capacity = FIRST_CAPACITY;
    while (capacity / 4 * 3 < count)
        capacity *= 2;
    return capacity;
}

static size_t home_of(uint64_t key)
{
    return (size_t)hash_combine(key >> 32, key);
}

void number_table_prefetch(const struct number_table *table, uint64_t key)
{
    if (table->slots)
        __builtin_prefetch(&table->slots[home_of(key) & (table->capacity - 1)]);
}

static struct number_slot *probe_number(const struct number_table *table, uint64_t key)
{
    for (size_t at = home_of(key);; at++) {
        struct number_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->taken || slot->key == key)
            return slot;
    }
}

uint32_t number_table_find(const struct number_table *table, uint64_t key)
{
    const struct number_slot *slot = table->count ? probe_number(table, key) : NULL;
    return slot && slot->taken ? slot->row : NO_ROW;
}

void number_table_reserve(struct number_table *table, size_t count)
{
    if (table->slots && count <= table->capacity / 4 * 3)
        return;
    const struct number_table old = *table;
    table->capacity = capacity_for(count);
    table->slots = memory_zeroed(table->capacity, sizeof *table->slots);
    for (size_t i = 0; old.slots && i < old.capacity; i++)
        if (old.slots[i].taken)
            *probe_number(table, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint32_t *number_table_slot(struct number_table *table, uint64_t key)
{
    number_table_reserve(table, table->count + 1);
    struct number_slot *slot = probe_number(table, key);
    if (!slot->taken) {
        *slot = (struct number_slot){key, NO_ROW, true};
        table->count++;
    }
    return &slot->row;
}

void number_table_free(struct number_table *table)
{
    free(table->slots);
    *table = (struct number_table){0};
}

struct text_key text_key(uint32_t scope, const void *text, size_t size)
{
    const uint32_t kept = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
    return (struct text_key){text, kept, scope, (uint32_t)hash_combine(XXH3_64bits(text, kept), scope)};
}

/* From `at` on, the first slot that is empty or has the hash. */
static struct text_slot *probe_hash(const struct text_table *table, size_t at, uint32_t hash)
{
    for (;; at++) {
        struct text_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (slot->hash == hash || !slot->text)
            return slot;
    }
}

static struct text_slot *probe_text(const struct text_table *table, size_t at, const struct text_key *key)
{
    struct text_slot *slot = probe_hash(table, at, key->hash);
    while (slot->text && (slot->scope != key->scope || slot->size != key->size ||
                          memcmp(slot->text, key->text, key->size) != 0))
        slot = probe_hash(table, (size_t)(slot - table->slots) + 1, key->hash);
    return slot;
}

uint32_t text_table_find(const struct text_table *table, uint32_t scope, const void *text, size_t size)
{
    if (!table->count)
        return NO_ROW;
    const struct text_key key = text_key(scope, text, size);
    const struct text_slot *slot = probe_text(table, key.hash, &key);
    return slot->text ? slot->row : NO_ROW;
}

void text_table_find_all(const struct text_table *table, const struct text_key *keys, uint32_t count,
                         uint32_t *rows)
{
    if (!table->count) {
        memset(rows, 0xff, count * sizeof *rows);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct text_slot *home = &table->slots[keys[i].hash & (table->capacity - 1)];
        __builtin_prefetch(home);
        __builtin_prefetch(&home->row); /* which may lie in the next cache line */
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct text_slot *slot = probe_hash(table, keys[i].hash, keys[i].hash);
        rows[i] = (uint32_t)(slot - table->slots);
        if (slot->text) {
            __builtin_prefetch(slot->text);
            __builtin_prefetch(slot->text + slot->size / 2);
            __builtin_prefetch(slot->text + slot->size);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct text_slot *slot = probe_text(table, rows[i], &keys[i]);
        rows[i] = slot->text ? slot->row : NO_ROW;
    }
}

static void grow_text_table(struct text_table *table)
{
    const struct text_table old = *table;
    table->capacity = capacity_for(table->count + 1);
    table->slots = memory_zeroed(table->capacity, sizeof *table->slots);
    for (const struct text_slot *slot = old.slots; slot && slot < old.slots + old.capacity; slot++)
        if (slot->text)
            *probe_text(table, slot->hash,
                        &(struct text_key){slot->text, slot->size, slot->scope, slot->hash}) = *slot;
    free(old.slots);
}

uint32_t *text_table_key_slot(struct text_table *table, struct text_key key)
{
    if (table->count >= table->capacity / 4 * 3)
        grow_text_table(table);
    struct text_slot *slot = probe_text(table, key.hash, &key);
    if (!slot->text) {
        *slot = (struct text_slot){key.text, key.size, key.scope, key.hash, NO_ROW};
        table->count++;
    }
    return &slot->row;
}

void text_table_free(struct text_table *table)
{
    free(table->slots);
    *table = (struct text_table){0};
}
