#include "core/place/digests.h"

#include "core/base/hash.h"
#include "core/base/parallel.h"
#include "core/place/workbench.h"

struct hashing {
    const struct link *link;
    struct workbench *benches;
};

/* Saved reports hold digests, so they must never change. With explicit addends, the bytes of an input say
 * nothing of any address and are hashed whole. Implicit addends shift with other code, and are left out. */
static uint64_t digest_of(struct workbench *bench, const struct link *link,
                          const struct input_section *section)
{
    if (section->relocations == NO_ROW || link->sections.items[section->relocations].type == SHT_RELA)
        return hash_bytes(section->data, (size_t)section->size);
    if (!workbench_load(bench, link, section))
        return 0;
    if (bench->relocations.has_addends)
        return hash_bytes(section->data, (size_t)section->size);
    uint64_t digest = section->size;
    for (struct plain_stretch stretch = {0}; workbench_next_plain(bench, &stretch);)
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
        const bool is_wanted = (section->flags & SHF_ALLOC) && section_bytes(section).data && section->size &&
                               section->reason != REASON_COMDAT && input->used != USAGE_UNUSED;
        link->digests.items[row] = is_wanted ? digest_of(&hashing->benches[worker], link, section) : 0;
    }
}

void digests_compute(struct link *link, unsigned jobs)
{
    struct hashing hashing = {link, workbenches_create(jobs)};
    vector_reserve(&link->digests, link->sections.count);
    link->digests.count = link->sections.count;
    parallel_for(jobs, link->inputs.count, hash_input, &hashing);
    workbenches_destroy(hashing.benches, jobs);
}
