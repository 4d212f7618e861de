/* Names are spread over shards by their hash. Each thread walks all symbols in order and takes those of its
 * own shards, so the result is the same for any number of threads. */
#include "core/place/names.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#define WRAPPER_PREFIX "__wrap_"
/* Arm's secure entry functions have two names, and the linker gives the plain one to a veneer. */
#define SECURE_ENTRY_PREFIX "__acle_se_"

struct name_slot {
    uint32_t hash;
    uint32_t index_plus_one;
};

typedef VECTOR(const char *) wrapper_list;

struct building {
    struct names *names;
    const struct link *link;
    unsigned parts;
    wrapper_list *wrappers; /* by part */
    uint8_t part_of_shard[NAME_SHARDS];
};

enum {
    PREFETCH_DISTANCE = 8,
    CACHE_LINE = 64
};

static uint32_t shard_of(uint32_t hash)
{
    return hash % NAME_SHARDS;
}

static struct name_slot *home_slot(const struct name_shard *shard, uint32_t hash)
{
    return &shard->slots[hash / NAME_SHARDS & (shard->capacity - 1)];
}

static struct name_slot *next_slot(const struct name_shard *shard, struct name_slot *slot)
{
    return slot + 1 == shard->slots + shard->capacity ? shard->slots : slot + 1;
}

static void resize(struct name_shard *shard, uint32_t capacity)
{
    const struct name_shard old = *shard;
    shard->capacity = capacity;
    shard->slots = memory_zeroed(capacity, sizeof *shard->slots);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (!old.slots[i].index_plus_one)
            continue;
        struct name_slot *slot = home_slot(shard, old.slots[i].hash);
        while (slot->index_plus_one)
            slot = next_slot(shard, slot);
        *slot = old.slots[i];
    }
    free(old.slots);
}

static struct name_slot *find_slot(const struct name_shard *shard, const char *text, uint32_t hash)
{
    struct name_slot *slot = home_slot(shard, hash);
    while (slot->index_plus_one &&
           (slot->hash != hash || !text_equals(shard->names.items[slot->index_plus_one - 1].text, text)))
        slot = next_slot(shard, slot);
    return slot;
}

static struct name *find(const struct names *names, const char *text, uint32_t hash)
{
    const struct name_shard *shard = &names->shards[shard_of(hash)];
    const struct name_slot *slot = find_slot(shard, text, hash);
    return slot->index_plus_one ? &shard->names.items[slot->index_plus_one - 1] : NULL;
}

struct name *names_find(const struct names *names, const char *text)
{
    return find(names, text, (uint32_t)hash_string(text));
}

static uint32_t intern(struct names *names, const char *text, uint32_t hash)
{
    struct name_shard *shard = &names->shards[shard_of(hash)];
    if (shard->names.count >= shard->capacity / 2)
        resize(shard, shard->capacity * 2);
    struct name_slot *slot = find_slot(shard, text, hash);
    if (!slot->index_plus_one) {
        vector_push(&shard->names, (struct name){.text = text,
                                                 .first_definition = NO_ROW,
                                                 .last_definition = NO_ROW,
                                                 .kept_definition = NO_ROW,
                                                 .output_symbol = NO_ROW,
                                                 .first_group = NO_ROW,
                                                 .kept_group = NO_ROW});
        *slot = (struct name_slot){hash, shard->names.count};
    }
    return (slot->index_plus_one - 1) * NAME_SHARDS + shard_of(hash);
}

/* Only named symbols have a hash. */
static bool is_mine(const struct building *building, const struct symbol *symbol, uint32_t part)
{
    return symbol->name_hash && building->part_of_shard[shard_of(symbol->name_hash)] == part;
}

/* A look-up misses the cache three times over: at the slot, at the name and at its text. */
static void prefetch_ahead(const struct building *building, const struct symbol *symbol,
                           const struct symbol *end, uint32_t part)
{
    if (end - symbol <= 3 * (ptrdiff_t)PREFETCH_DISTANCE)
        return;
    for (unsigned stage = 0; stage < 3; stage++) {
        const struct symbol *ahead = symbol + (size_t)(3 - stage) * PREFETCH_DISTANCE;
        if (!is_mine(building, ahead, part))
            continue;
        const struct name_shard *shard = &building->names->shards[shard_of(ahead->name_hash)];
        const struct name_slot *slot = home_slot(shard, ahead->name_hash);
        if (!stage) {
            __builtin_prefetch(slot);
        } else if (slot->hash == ahead->name_hash) {
            const struct name *name = &shard->names.items[slot->index_plus_one - 1];
            __builtin_prefetch(stage == 1 ? (const void *)name : name->text);
            __builtin_prefetch(ahead->name + (stage == 1 ? 0 : CACHE_LINE));
        }
    }
}

static void add_input_symbols(const struct building *building, uint32_t part, row_list *statics)
{
    struct names *names = building->names;
    const struct symbol *symbols = building->link->symbols.items;
    const uint32_t count = building->link->symbols.count;
    for (uint32_t row = 0; row < count; row++) {
        const struct symbol *symbol = &symbols[row];
        prefetch_ahead(building, symbol, symbols + count, part);
        if (!is_mine(building, symbol, part))
            continue;
        if (symbol->binding == BINDING_LOCAL) {
            vector_push(statics, row);
            continue;
        }
        names->of_symbol[row] = intern(names, symbol->name, symbol->name_hash);
        if (symbol->section == NO_ROW)
            continue;
        struct name *name = name_at(names, names->of_symbol[row]);
        if (text_starts_with(symbol->name, WRAPPER_PREFIX) ||
            text_starts_with(symbol->name, SECURE_ENTRY_PREFIX))
            vector_push(&building->wrappers[part], symbol->name);
        names->next_definition[row] = NO_ROW;
        *(name->first_definition == NO_ROW ? &name->first_definition
                                           : &names->next_definition[name->last_definition]) = row;
        name->last_definition = row;
    }
}

/* Linkers make hidden globals local, and mold all that an executable does not export. */
static void adopt_output_symbol(struct name *name, const struct symbol *symbols, uint32_t row)
{
    const bool had_local =
        name->output_symbol != NO_ROW && symbols[name->output_symbol].binding == BINDING_LOCAL;
    if (name->output_symbol != NO_ROW && !had_local)
        return;
    name->is_doubtful = had_local && symbols[row].binding == BINDING_LOCAL;
    name->output_symbol = row;
}

static void add_output_symbols(const struct building *building, uint32_t part)
{
    const struct symbol *symbols = building->link->output_symbols.items;
    const uint32_t count = building->link->output_symbols.count;
    for (uint32_t row = 0; row < count; row++) {
        prefetch_ahead(building, &symbols[row], symbols + count, part);
        if (!is_mine(building, &symbols[row], part) || symbols[row].section == NO_ROW)
            continue;
        if (text_starts_with(symbols[row].name, WRAPPER_PREFIX))
            vector_push(&building->wrappers[part], symbols[row].name);
        struct name *name = find(building->names, symbols[row].name, symbols[row].name_hash);
        if (name)
            adopt_output_symbol(name, symbols, row);
    }
}

static void build_part(void *context, uint32_t part, unsigned worker)
{
    (void)worker;
    const struct building *building = context;
    const struct link *link = building->link;
    row_list statics = {0};
    add_input_symbols(building, part, &statics);
    add_output_symbols(building, part);
    vector_each (row, &statics) {
        const struct symbol *symbol = &link->symbols.items[*row];
        struct name *name = find(building->names, symbol->name, symbol->name_hash);
        if (name && name->output_symbol != NO_ROW &&
            link->output_symbols.items[name->output_symbol].binding == BINDING_LOCAL)
            name->is_doubtful = true;
    }
    vector_free(&statics);
}

/* Backward, so that each chain is in the order of the inputs. */
static void chain_groups(struct names *names, const struct link *link)
{
    for (uint32_t row = link->sections.count; row--;) {
        const struct input_section *group = &link->sections.items[row];
        if (group->kind != SECTION_GROUP || group->first_symbol == NO_ROW)
            continue;
        const char *text = link->symbols.items[group->first_symbol].name;
        if (names->of_symbol[group->first_symbol] == NO_ROW)
            names->of_symbol[group->first_symbol] = intern(names, text, (uint32_t)hash_string(text));
        struct name *signature = signature_of(names, link, row);
        names->next_group[row] = signature->first_group;
        signature->first_group = row;
    }
}

static void mark_wrapped(const struct building *building)
{
    for (unsigned part = 0; part < building->parts; part++) {
        vector_each (wrapper, &building->wrappers[part]) {
            const char *text = *wrapper;
            const bool is_secure = text_starts_with(text, SECURE_ENTRY_PREFIX);
            struct name *name =
                names_find(building->names, text + strlen(is_secure ? SECURE_ENTRY_PREFIX : WRAPPER_PREFIX));
            if (name) {
                name->is_wrapped = true;
                name->is_doubtful |= is_secure;
            }
        }
        vector_free(&building->wrappers[part]);
    }
}

static void mark_copied(const struct names *names, const struct link *link, uint32_t copy_type)
{
    vector_each (relocation, &link->dynamic_relocations) {
        if (!copy_type || relocation->type != copy_type || relocation->symbol == NO_ROW)
            continue;
        const struct symbol *symbol = &link->output_symbols.items[relocation->symbol];
        struct name *name = find(names, symbol->name, symbol->name_hash);
        if (name)
            name->is_copied = true;
    }
}

void global_names_init(struct names *names, const struct link *link, uint32_t copy_type, unsigned jobs)
{
    *names = (struct names){.of_symbol = memory_resize(NULL, link->symbols.count, sizeof(uint32_t)),
                            .next_definition = memory_resize(NULL, link->symbols.count, sizeof(uint32_t)),
                            .next_group = memory_resize(NULL, link->sections.count, sizeof(uint32_t))};
    memset(names->of_symbol, 0xff, link->symbols.count * sizeof(uint32_t));
    uint32_t capacity = 16;
    while (capacity < link->symbols.count / NAME_SHARDS / 2)
        capacity *= 2;
    for (unsigned shard = 0; shard < NAME_SHARDS; shard++)
        resize(&names->shards[shard], capacity);

    wrapper_list wrappers[NAME_SHARDS] = {0};
    struct building building = {names, link, jobs < NAME_SHARDS ? jobs : NAME_SHARDS, wrappers, {0}};
    for (unsigned shard = 0; shard < NAME_SHARDS; shard++)
        building.part_of_shard[shard] = (uint8_t)(shard % building.parts);
    parallel_for(jobs, building.parts, build_part, &building);
    chain_groups(names, link);
    mark_wrapped(&building);
    mark_copied(names, link, copy_type);
}

void global_names_free(struct names *names)
{
    for (unsigned shard = 0; shard < NAME_SHARDS; shard++) {
        vector_free(&names->shards[shard].names);
        free(names->shards[shard].slots);
    }
    free(names->of_symbol);
    free(names->next_definition);
    free(names->next_group);
}
