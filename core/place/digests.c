#include "core/place/digests.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/bodies/input_source.h"

enum {
    MOST_OVERLAP = 4
};

struct hashing {
    const struct link *link;
    const bool *skipped;
    struct input_digests digests;
    struct input_source *sources; /* by worker */
    body_list *bodies;            /* by input, or null */
};

/* Symbols may overlap, so there is a limit to how often a section is hashed. */
static void hash_symbols(const struct link *link, const struct input_section *section, uint64_t *digests)
{
    uint64_t allowance = MOST_OVERLAP * section->size;
    each_defined_symbol (row, link, section) {
        const struct symbol *symbol = &link->symbols.items[row];
        const uint8_t *bytes = bytes_at(section_bytes(section), symbol->value, symbol->size);
        if (!bytes || !symbol->size || symbol->size == section->size || symbol->size > allowance)
            continue;
        digests[row] = hash_bytes(bytes, (size_t)symbol->size);
        allowance -= symbol->size;
    }
}

/* Saved reports hold digests, so they must never change. With explicit addends, the bytes of an input say
 * nothing of any address and are hashed whole. Implicit addends shift with other code, and are left out. */
static uint64_t hash_section(const struct hashing *hashing, struct section_buffer *buffer,
                             const struct input_section *section)
{
    const struct link *link = hashing->link;
    const bool is_plain = relocations_are_explicit(link, section);
    if (!is_plain && !section_buffer_load(buffer, link, section))
        return 0;
    if (is_plain || (buffer->relocations.has_addends && !buffer->relocations.fields_keep_addends)) {
        hash_symbols(link, section, hashing->digests.symbols);
        return hash_bytes(section->data, (size_t)section->size);
    }
    uint64_t digest = section->size;
    for (struct plain_stretch stretch = {0}; section_buffer_next_plain(buffer, &stretch);)
        digest = hash_combine(digest + stretch.start, hash_bytes(section->data + stretch.start,
                                                                 (size_t)(stretch.end - stretch.start)));
    return digest;
}

static void hash_input(void *context, uint32_t index, unsigned worker)
{
    const struct hashing *hashing = context;
    const struct link *link = hashing->link;
    const struct input *input = &link->inputs.items[index];
    struct input_source *source = &hashing->sources[worker];
    if (input->used == USAGE_UNUSED || (hashing->skipped && hashing->skipped[index]))
        return;
    each_section_of (row, input) {
        const struct input_section *section = &link->sections.items[row];
        if ((section->flags & FLAG_LOADED) && section_bytes(section).data && section->size &&
            section->reason != REASON_COMDAT)
            hashing->digests.sections[row] = hash_section(hashing, source->buffer, section);
    }
    if (hashing->bodies) {
        body_list bodies = {0}; /* neighbours in `bodies` would share a cache line */
        input_source_open(source, index, &bodies);
        hashing->bodies[index] = bodies;
    }
}

struct input_digests inputs_digest(const struct link *link, const bool *skipped, body_list *bodies,
                                   unsigned jobs)
{
    struct hashing hashing = {.link = link,
                              .skipped = skipped,
                              .digests = {memory_zeroed(link->sections.count, sizeof(uint64_t)),
                                          memory_zeroed(link->symbols.count, sizeof(uint64_t))},
                              .sources = memory_zeroed(jobs, sizeof(struct input_source)),
                              .bodies = bodies ? memory_zeroed(link->inputs.count, sizeof *bodies) : NULL};
    for (unsigned worker = 0; worker < jobs; worker++)
        input_source_init(&hashing.sources[worker], link);
    parallel_for(jobs, link->inputs.count, hash_input, &hashing);
    for (uint32_t index = 0; bodies && index < link->inputs.count; index++) {
        vector_each (body, &hashing.bodies[index])
            vector_push(bodies, *body);
        vector_free(&hashing.bodies[index]);
    }
    for (unsigned worker = 0; worker < jobs; worker++)
        input_source_free(&hashing.sources[worker]);
    free(hashing.sources);
    free(hashing.bodies);
    return hashing.digests;
}

void link_store_digests(struct link *link, bool with_contents, unsigned jobs)
{
    with_contents &= !link->has_output || !output_lacks_bytes(&link->output);
    const struct input_digests digests =
        inputs_digest(link, NULL, with_contents ? &link->contents.bodies : NULL, jobs);
    link->digests.items = digests.sections;
    link->digests.count = link->digests.capacity = link->sections.count;
    link->symbol_digests.items = digests.symbols;
    link->symbol_digests.count = link->symbol_digests.capacity = link->symbols.count;
    vector_each (section, &link->output_sections)
        section->digest =
            with_contents && (section->flags & FLAG_LOADED) ? output_section_digest(section) : 0;
}
