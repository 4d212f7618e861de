#include "core/place/digests.h"

#include "core/base/hash.h"
#include "core/base/parallel.h"
#include "core/place/roles.h"
#include "core/place/workbench.h"

struct hashing {
    const struct link *link;
    struct workbench *benches;
};

static uint64_t digest_of(const struct workbench *bench)
{
    uint64_t digest = bench->view.input.size;
    for (struct plain_stretch stretch = {0}; workbench_next_plain(bench, &stretch);)
        digest = hash_combine(digest + stretch.start, hash_bytes(bench->view.input.data + stretch.start, (size_t)(stretch.end - stretch.start)));
    return digest ? digest : 1;
}

static void hash_input(void *context, uint32_t index, unsigned worker)
{
    const struct hashing *hashing = context;
    const struct link *link = hashing->link;
    const struct input *input = &link->inputs.items[index];
    for (uint32_t row = input->first_section; row < input->first_section + input->section_count; row++) {
        const struct input_section *section = &link->sections.items[row];
        const bool is_wanted = (section->flags & SHF_ALLOC) && section->data && section->fate != FATE_DISCARDED && input->used != USAGE_UNUSED &&
                               section_role(section) == ROLE_COPY;
        link->digests.items[row] = is_wanted && workbench_load(&hashing->benches[worker], link, section) ? digest_of(&hashing->benches[worker]) : 0;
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
