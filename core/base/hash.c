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
    const void *text;
    size_t size;
    uint32_t hash, scope, row;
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

static struct text_slot text_key(uint32_t scope, const void *text, size_t size)
{
    return (struct text_slot){text, size, (uint32_t)hash_combine(hash_bytes(text, size), scope), scope,
                              NO_ROW};
}

static struct text_slot *probe_text(const struct text_table *table, const struct text_slot *key)
{
    for (size_t at = key->hash;; at++) {
        struct text_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->text || (slot->hash == key->hash && slot->scope == key->scope && slot->size == key->size &&
                            memcmp(slot->text, key->text, key->size) == 0))
            return slot;
    }
}

uint32_t text_table_find(const struct text_table *table, uint32_t scope, const void *text, size_t size)
{
    if (!table->count)
        return NO_ROW;
    const struct text_slot key = text_key(scope, text, size);
    const struct text_slot *slot = probe_text(table, &key);
    return slot->text ? slot->row : NO_ROW;
}

static void grow_text_table(struct text_table *table)
{
    const struct text_table old = *table;
    table->capacity = capacity_for(table->count + 1);
    table->slots = memory_zeroed(table->capacity, sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].text)
            *probe_text(table, &old.slots[i]) = old.slots[i];
    free(old.slots);
}

uint32_t *text_table_slot(struct text_table *table, uint32_t scope, const void *text, size_t size)
{
    if (table->count >= table->capacity / 4 * 3)
        grow_text_table(table);
    const struct text_slot key = text_key(scope, text, size);
    struct text_slot *slot = probe_text(table, &key);
    if (!slot->text) {
        *slot = key;
        table->count++;
    }
    return &slot->row;
}

void text_table_free(struct text_table *table)
{
    free(table->slots);
    *table = (struct text_table){0};
}
