#include "core/analyze/size/places.h"

#include "core/analyze/size/keys.h"
#include "core/base/memory.h"

void places_init(struct places *places, const struct link *link, enum measure measure, bool by_region)
{
    *places = (struct places){.segment_names = memory_zeroed(link->segments.count, sizeof(char *))};
    if (!by_region || !link->regions.count)
        return;
    memory_use_make(&places->use, link);
    places->first = memory_zeroed(link->output_sections.count, sizeof *places->first);
    for (uint32_t row = 0; row < link->output_sections.count; row++)
        places->first[row] = NO_ROW;
    vector_each (occupant, &places->use.occupants) {
        const struct output_section *section = &link->output_sections.items[occupant->output];
        const bool is_stored = occupant->is_load_image || !output_has_load_image(section);
        if (measure == MEASURE_FILE && !is_stored)
            continue;
        const struct region_place place = {
            occupant->region == NO_ROW ? NULL : places->use.regions.items[occupant->region].name,
            measure == MEASURE_FILE ? 0 : section->size - occupant->size + occupant->shared,
            places->first[occupant->output]};
        places->first[occupant->output] = places->list.count;
        vector_push(&places->list, place);
    }
}

void places_free(struct places *places)
{
    memory_use_free(&places->use);
    vector_free(&places->list);
    free(places->first);
    free(places->segment_names);
}

bool places_next(struct places *places, const struct portion *portion, unsigned *count, uint64_t *bytes)
{
    const bool is_first = (*count)++ == 0;
    const uint32_t row = !places->first || portion->output == NO_ROW ? NO_ROW
                         : is_first                                  ? places->first[portion->output]
                         : places->current                           ? places->current->next
                                                                     : NO_ROW;
    *bytes = portion->bytes;
    static const struct region_place nowhere = {.next = NO_ROW};
    if (row == NO_ROW) {
        places->current = is_first ? &nowhere : NULL;
        return is_first;
    }
    struct region_place *place = &places->list.items[row];
    const uint64_t left_out = smaller_of(place->uncounted, portion->bytes);
    place->uncounted -= left_out;
    *bytes -= left_out;
    places->current = place;
    return true;
}

void places_add_gaps(const struct places *places, const struct rollup *rollup)
{
    vector_each (region, &places->use.regions) {
        if (!region->gaps)
            continue;
        uint32_t node = ROOT_NODE;
        for (const enum dimension *dimension = rollup->by; *dimension; dimension++)
            node = tree_node(rollup->tree, node,
                             *dimension == BY_REGION ? (struct node_key){NODE_NAMED, NO_ROW, region->name}
                                                     : (struct node_key){NODE_REST, NO_ROW, "(gaps)"});
        tree_add(rollup->tree, node, &(struct portion){.bytes = region->gaps, .is_loaded = true},
                 rollup->is_old);
    }
}

struct node_key region_key(const struct rollup *rollup, const struct portion *portion)
{
    const struct sizing *sizing = rollup->context;
    const struct region_place *place = sizing->places.current;
    if (!place && sizing->question->counts_in_both_ways)
        return (struct node_key){NODE_REST, NO_ROW, ANY_REGION};
    if (place && place->region)
        return (struct node_key){NODE_NAMED, NO_ROW, place->region};
    return (struct node_key){NODE_REST, NO_ROW, portion->is_loaded ? "(no region)" : "(not loaded)"};
}

/* ELF's segments have no names, so they are numbered from 0, among those that are loaded. */
struct node_key segment_key(const struct rollup *rollup, const struct portion *portion)
{
    const struct link *link = rollup->link;
    const struct segment *segment = portion->output == NO_ROW
                                        ? NULL
                                        : output_segment(link, &link->output_sections.items[portion->output]);
    if (!segment)
        return (struct node_key){NODE_REST, NO_ROW, portion->is_loaded ? "(no segment)" : "(not loaded)"};
    const uint32_t row = (uint32_t)(segment - link->segments.items);
    const char **name = &((struct sizing *)rollup->context)->places.segment_names[row];
    if (!*name)
        *name = segment->name ? segment->name
                              : arena_format(&rollup->tree->arena, "LOAD %u %c%c%c", row,
                                             segment->permissions & MAY_READ ? 'r' : '-',
                                             segment->permissions & MAY_WRITE ? 'w' : '-',
                                             segment->permissions & MAY_EXECUTE ? 'x' : '-');
    return (struct node_key){NODE_NAMED, NO_ROW, *name};
}
