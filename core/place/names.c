/* Names are spread over shards by their hash. Each thread walks all symbols in order and takes those of its
 * own shards, so the result is the same for any number of threads. */
#include "core/place/names.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#define WRAPPER_PREFIX "__wrap_"
/* Arm's secure entry functions have two names, and the linker gives the plain one to a veneer. */
#define SECURE_ENTRY_PREFIX "__acle_se_"

struct building {
    struct names *names;
    const struct link *link;
    unsigned parts;
    text_list *wrappers; /* by part */
    uint8_t part_of_shard[NAME_SHARDS];
};

enum {
    KEYS_AT_ONCE = 32
};

static uint32_t shard_of(uint32_t hash)
{
    return hash % NAME_SHARDS;
}

static struct text_key key_of(const char *text, uint32_t hash)
{
    return (struct text_key){
        .text = (const uint8_t *)text, .size = (uint32_t)strlen(text), .hash = hash / NAME_SHARDS};
}

struct name *names_find(const struct names *names, const char *text)
{
    const uint32_t hash = (uint32_t)hash_string(text);
    const struct name_shard *shard = &names->shards[shard_of(hash)];
    const struct text_key key = key_of(text, hash);
    uint32_t index = NO_ROW;
    text_table_find_all(&shard->by_text, &key, 1, &index);
    return index == NO_ROW ? NULL : &shard->names.items[index];
}

/* Returns its index in the shard. */
static uint32_t intern(struct name_shard *shard, struct text_key key)
{
    uint32_t *index = text_table_key_slot(&shard->by_text, key);
    if (*index == NO_ROW) {
        *index = shard->names.count;
        vector_push(&shard->names, (struct name){.text = (const char *)key.text,
                                                 .first_definition = NO_ROW,
                                                 .last_definition = NO_ROW,
                                                 .kept_definition = NO_ROW,
                                                 .output_symbol = NO_ROW,
                                                 .first_group = NO_ROW,
                                                 .kept_group = NO_ROW});
    }
    return *index;
}

/* Symbols of one shard, to be looked up together. */
struct lookups {
    struct text_key keys[KEYS_AT_ONCE];
    uint32_t rows[KEYS_AT_ONCE], count;
};

enum symbols_kind {
    INPUT_GLOBALS,
    OUTPUT_DEFINITIONS,
    INPUT_STATICS
};

static void add_input_global(const struct building *building, uint32_t part, uint32_t row, uint32_t id)
{
    struct names *names = building->names;
    const struct symbol *symbol = &building->link->symbols.items[row];
    names->of_symbol[row] = id;
    if (symbol->section == NO_ROW)
        return;
    struct name *name = name_at(names, id);
    if (text_starts_with(symbol->name, WRAPPER_PREFIX) || text_starts_with(symbol->name, SECURE_ENTRY_PREFIX))
        vector_push(&building->wrappers[part], symbol->name);
    names->next_definition[row] = NO_ROW;
    *(name->first_definition == NO_ROW ? &name->first_definition
                                       : &names->next_definition[name->last_definition]) = row;
    name->last_definition = row;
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

static void look_up(const struct building *building, uint32_t shard_row, enum symbols_kind kind,
                    struct lookups *lookups)
{
    struct name_shard *shard = &building->names->shards[shard_row];
    const uint32_t part = building->part_of_shard[shard_row];
    const struct symbol *outputs = building->link->output_symbols.items;
    uint32_t found[KEYS_AT_ONCE];
    text_table_find_all(&shard->by_text, lookups->keys, lookups->count, found);
    for (uint32_t at = 0; at < lookups->count; at++) {
        const uint32_t row = lookups->rows[at];
        struct name *name = found[at] == NO_ROW ? NULL : &shard->names.items[found[at]];
        if (kind == INPUT_GLOBALS)
            add_input_global(building, part, row,
                             (name ? found[at] : intern(shard, lookups->keys[at])) * NAME_SHARDS + shard_row);
        else if (name && kind == OUTPUT_DEFINITIONS)
            adopt_output_symbol(name, outputs, row);
        else if (name && name->output_symbol != NO_ROW)
            name->is_doubtful |= outputs[name->output_symbol].binding == BINDING_LOCAL;
        if (kind == OUTPUT_DEFINITIONS && text_starts_with(outputs[row].name, WRAPPER_PREFIX))
            vector_push(&building->wrappers[part], outputs[row].name);
    }
    lookups->count = 0;
}

static void add_symbols(const struct building *building, uint32_t part, enum symbols_kind kind)
{
    const struct link *link = building->link;
    const struct symbol *symbols =
        kind == OUTPUT_DEFINITIONS ? link->output_symbols.items : link->symbols.items;
    const uint32_t count = kind == OUTPUT_DEFINITIONS ? link->output_symbols.count : link->symbols.count;
    struct lookups pending[NAME_SHARDS] = {0};
    for (uint32_t row = 0; row < count; row++) {
        const struct symbol *symbol = &symbols[row];
        const uint32_t shard = shard_of(symbol->name_hash); /* only named symbols have a hash */
        if (count - row > KEYS_AT_ONCE)
            __builtin_prefetch(symbol[KEYS_AT_ONCE].name);
        if (!symbol->name_hash || building->part_of_shard[shard] != part ||
            (kind == OUTPUT_DEFINITIONS ? symbol->section == NO_ROW
                                        : (symbol->binding == BINDING_LOCAL) != (kind == INPUT_STATICS)))
            continue;
        struct lookups *lookups = &pending[shard];
        lookups->keys[lookups->count] = key_of(symbol->name, symbol->name_hash);
        lookups->rows[lookups->count++] = row;
        if (lookups->count == KEYS_AT_ONCE)
            look_up(building, shard, kind, lookups);
    }
    for (uint32_t shard = part; shard < NAME_SHARDS; shard += building->parts)
        look_up(building, shard, kind, &pending[shard]);
}

static void build_part(void *context, uint32_t part, unsigned worker)
{
    (void)worker;
    add_symbols(context, part, INPUT_GLOBALS);
    add_symbols(context, part, OUTPUT_DEFINITIONS);
    add_symbols(context, part, INPUT_STATICS);
}

/* Backward, so that each chain is in the order of the inputs. */
static void chain_groups(struct names *names, const struct link *link)
{
    for (uint32_t row = link->sections.count; row--;) {
        const struct input_section *group = &link->sections.items[row];
        if ((group->kind != SECTION_GROUP && group->group != row) || group->first_symbol == NO_ROW)
            continue;
        const char *text = link->symbols.items[group->first_symbol].name;
        if (names->of_symbol[group->first_symbol] == NO_ROW) {
            const uint32_t hash = (uint32_t)hash_string(text);
            names->of_symbol[group->first_symbol] =
                intern(&names->shards[shard_of(hash)], key_of(text, hash)) * NAME_SHARDS + shard_of(hash);
        }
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

/* MinGW's libraries define these for linkers that do not, and those that do override them. */
static void mark_overridden(const struct names *names)
{
    static const char *const texts[] = {"__CTOR_LIST__", "__DTOR_LIST__", "__RUNTIME_PSEUDO_RELOC_LIST__",
                                        "__RUNTIME_PSEUDO_RELOC_LIST_END__"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct name *name = names_find(names, texts[i]);
        if (name)
            name->is_wrapped = name->is_doubtful = true;
    }
}

static void mark_copied(const struct names *names, const struct link *link, uint32_t copy_type)
{
    vector_each (relocation, &link->dynamic_relocations) {
        if (!copy_type || relocation->type != copy_type || relocation->symbol == NO_ROW)
            continue;
        struct name *name = names_find(names, link->output_symbols.items[relocation->symbol].name);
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
    text_list wrappers[NAME_SHARDS] = {0};
    struct building building = {names, link, jobs < NAME_SHARDS ? jobs : NAME_SHARDS, wrappers, {0}};
    for (unsigned shard = 0; shard < NAME_SHARDS; shard++)
        building.part_of_shard[shard] = (uint8_t)(shard % building.parts);
    parallel_for(jobs, building.parts, build_part, &building);
    chain_groups(names, link);
    mark_wrapped(&building);
    if (link->format == BINARY_COFF)
        mark_overridden(names);
    mark_copied(names, link, copy_type);
}

void global_names_free(struct names *names)
{
    for (unsigned shard = 0; shard < NAME_SHARDS; shard++) {
        vector_free(&names->shards[shard].names);
        text_table_free(&names->shards[shard].by_text);
    }
    free(names->of_symbol);
    free(names->next_definition);
    free(names->next_group);
}

static const char *without_wrapping(const char *name)
{
    return text_starts_with(name, "__wrap_") || text_starts_with(name, "__real_") ? name + strlen("__wrap_")
                                                                                  : name;
}

/* The linkers' own helpers come in variants. */
bool names_are_akin(const char *a, const char *b)
{
    if (text_equals(a, b))
        return true;
    a = without_wrapping(a);
    b = without_wrapping(b);
    const size_t length = strcspn(a, "@");
    return (length == strcspn(b, "@") && memcmp(a, b, length) == 0) ||
           (strstr(a, "__morestack") && strstr(b, "__morestack")) ||
           (strstr(a, "__tls_get_addr") && strstr(b, "__tls_get_addr"));
}
