/* Holds a map's output sections against the output's. Those that are loaded must agree. The others may have
 * been stripped, compressed or rewritten since the link, and then only their rows are of no use. */
#include <inttypes.h>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/read/map/map.h"

#define ADVICE "; the map is of another link, so link again with -Wl,-Map=FILE or leave --map out"

struct matcher {
    struct map *map;
    struct link *link;
    struct error *error;
    struct number_table first_by_key; /* the first section with that key that no row has taken */
    uint32_t *next_with_key;
    bool *taken;
    const struct map_output *changed; /* the first that is not loaded and has another size */
};

/* gold and mold may print .zdebug_x, which the model names .debug_x. */
static uint64_t section_key(const char *name, uint64_t address, uint64_t size)
{
    const char *stem = text_starts_with(name, ".zdebug") ? name + 2 : name + (name[0] == '.');
    return hash_combine(hash_combine(hash_string(stem), address), size);
}

/* lld and mold print the compressed size. */
static uint64_t printed_size(const struct map *map, const struct output_section *section, bool as_stored)
{
    return as_stored && map->linker != LINKER_BFD && section->stored_size ? section->stored_size
                                                                          : section->size;
}

/* A relocatable output can have many sections of one name, address and size. They are taken in order. */
static void match_by_key(struct matcher *matcher, bool as_stored)
{
    const struct link *link = matcher->link;
    for (uint32_t row = link->output_sections.count; row--;) {
        const struct output_section *section = &link->output_sections.items[row];
        if (matcher->taken[row])
            continue;
        const uint64_t size = printed_size(matcher->map, section, as_stored);
        uint32_t *first =
            number_table_slot(&matcher->first_by_key, section_key(section->name, section->address, size));
        matcher->next_with_key[row] = *first;
        *first = row;
    }
    vector_each (output, &matcher->map->outputs) {
        uint32_t *first = number_table_slot(&matcher->first_by_key,
                                            section_key(output->name, output->address, output->size));
        if (output->row != NO_ROW || *first == NO_ROW)
            continue;
        output->row = *first;
        matcher->taken[*first] = true;
        *first = matcher->next_with_key[*first];
    }
    number_table_free(&matcher->first_by_key);
}

static bool check_unmatched(struct matcher *matcher, const struct map_output *output, uint32_t row)
{
    const struct link *link = matcher->link;
    const char *path = matcher->map->lines.path;
    if (row == NO_ROW)
        return !output->address || text_has_stem(output->name, ".note") ||
               error_set(matcher->error, "%s:%u: the map has a section %.200s, and %s has none" ADVICE, path,
                         output->line, output->name, link->output.path);
    const struct output_section *section = &link->output_sections.items[row];
    if (section->flags & FLAG_LOADED)
        return error_set(matcher->error,
                         "%s:%u: the map has %.200s at 0x%" PRIx64 " with %" PRIu64
                         " bytes, and %s has it at 0x%" PRIx64 " with %" PRIu64 ADVICE,
                         path, output->line, output->name, output->address, output->size, link->output.path,
                         section->address, section->size);
    matcher->link->map_is_partial |= section->kind == SECTION_BYTES && !(section->flags & FLAG_MERGE);
    if (!matcher->changed && text_starts_with(section->name, ".debug"))
        matcher->changed = output;
    return true;
}

static bool check_map_rows(struct matcher *matcher)
{
    const struct link *link = matcher->link;
    struct text_table untaken = {0};
    for (uint32_t row = link->output_sections.count; row--;) {
        const char *name = link->output_sections.items[row].name;
        if (!matcher->taken[row])
            *text_table_slot(&untaken, 0, name, strlen(name)) = row;
    }
    bool agrees = true;
    vector_each (output, &matcher->map->outputs)
        if (agrees && output->row == NO_ROW && output->size)
            agrees = check_unmatched(matcher, output,
                                     text_table_find(&untaken, 0, output->name, strlen(output->name)));
    text_table_free(&untaken);
    return agrees;
}

static bool check_output_sections(const struct matcher *matcher)
{
    const struct link *link = matcher->link;
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        if (!matcher->taken[row] && section->size && (section->flags & FLAG_LOADED) &&
            section->kind != SECTION_NOTE)
            return error_set(matcher->error,
                             "%s: does not list %.200s, which %s has; the map is cut short or of another "
                             "link, so link again with -Wl,-Map=FILE or leave --map out",
                             matcher->map->lines.path, section->name, link->output.path);
    }
    return true;
}

bool map_match_outputs(struct map *map, struct link *link, struct error *error)
{
    if (map->is_of_pe)
        map_adapt_to_pe(map, link);
    const uint32_t count = link->output_sections.count;
    struct matcher matcher = {.map = map,
                              .link = link,
                              .error = error,
                              .next_with_key = memory_zeroed(count, sizeof(uint32_t)),
                              .taken = memory_zeroed(count, sizeof(bool))};
    match_by_key(&matcher, false);
    match_by_key(&matcher, true);
    /* A tool that rewrites an output moves some sections, and those that stayed can still be verified. */
    const bool is_rewritten = link->output.rewritten;
    /* gold -r leaves out all that is loaded. */
    link->map_is_partial =
        is_rewritten || (map->linker == LINKER_GOLD && link->output.kind == OUTPUT_RELOCATABLE);
    const bool lists_all = !link->map_is_partial;
    const bool agrees =
        (is_rewritten || check_map_rows(&matcher)) && (!lists_all || check_output_sections(&matcher));
    free(matcher.next_with_key);
    free(matcher.taken);
    if (agrees && matcher.changed)
        link_warn(link, "%s:%u: %s has another size in %s, so the map is not used for it", map->lines.path,
                  matcher.changed->line, matcher.changed->name, link->output.path);
    if (link->output.linker != map->linker && !link->output.linker_version)
        link->output.linker = map->linker;
    return agrees;
}
