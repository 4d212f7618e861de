#include "core/place/digests.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/verify/section_buffer.h"

enum {
    MOST_OVERLAP = 4
};

struct hashing {
    const struct link *link;
    struct section_buffer *buffers;
};

/* Symbols may overlap, so there is a limit to how often a section is hashed. */
static void hash_symbols(const struct link *link, const struct input_section *section)
{
    uint64_t allowance = MOST_OVERLAP * section->size;
    each_defined_symbol (row, link, section) {
        const struct symbol *symbol = &link->symbols.items[row];
        const uint8_t *bytes = bytes_at(section_bytes(section), symbol->value, symbol->size);
        if (!bytes || !symbol->size || symbol->size == section->size || symbol->size > allowance)
            continue;
        link->symbol_digests.items[row] = hash_bytes(bytes, (size_t)symbol->size);
        allowance -= symbol->size;
    }
}

/* Saved reports hold digests, so they must never change. With explicit addends, the bytes of an input say
 * nothing of any address and are hashed whole. Implicit addends shift with other code, and are left out. */
static uint64_t hash_section(struct section_buffer *buffer, const struct link *link,
                             const struct input_section *section)
{
    const bool is_plain = relocations_are_explicit(link, section);
    if (!is_plain && !section_buffer_load(buffer, link, section))
        return 0;
    if (is_plain || buffer->relocations.has_addends) {
        hash_symbols(link, section);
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
    for (uint32_t row = input->first_section; row < input->first_section + input->section_count; row++) {
        const struct input_section *section = &link->sections.items[row];
        const bool is_wanted = (section->flags & FLAG_LOADED) && section_bytes(section).data &&
                               section->size && section->reason != REASON_COMDAT &&
                               input->used != USAGE_UNUSED;
        link->digests.items[row] = is_wanted ? hash_section(&hashing->buffers[worker], link, section) : 0;
    }
}

void digests_compute(struct link *link, unsigned jobs)
{
    struct hashing hashing = {link, section_buffers_create(jobs)};
    vector_reserve(&link->digests, link->sections.count);
    link->digests.count = link->sections.count;
    link->symbol_digests.items = memory_zeroed(link->symbols.count + 1, sizeof(uint64_t));
    link->symbol_digests.count = link->symbol_digests.capacity = link->symbols.count;
    parallel_for(jobs, link->inputs.count, hash_input, &hashing);
    section_buffers_destroy(hashing.buffers, jobs);
}
