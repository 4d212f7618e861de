#include "core/place/workbench.h"

#include "core/base/memory.h"
#include "core/read/compression.h"

static bool unpack(struct workbench *bench, const struct input_section *section)
{
    if (section->size > bench->unpacked_capacity) {
        free(bench->unpacked);
        bench->unpacked_capacity = (size_t)section->size;
        bench->unpacked = memory_resize(NULL, bench->unpacked_capacity, 1);
    }
    bench->view.input.data = bench->unpacked;
    return decompress(section->compression, (struct bytes){section->data, section->stored_size},
                      bench->unpacked, section->size);
}

bool workbench_load(struct workbench *bench, const struct link *link, const struct input_section *section)
{
    if (bench->section == section)
        return bench->is_sound;
    const struct input *input = &link->inputs.items[section->input];
    bench->section = section;
    bench->arch = arch_for_machine(input->machine);
    bench->view = (struct relocated_section){.relocations = &bench->relocations,
                                             .symbols = link->symbols.items,
                                             .input = section_bytes(section),
                                             .is_code = section->flags & FLAG_CODE,
                                             .is_64 = input->is_64,
                                             .big_endian = input->big_endian};
    bench->is_sound = (!section->compression || unpack(bench, section)) &&
                      relocations_read(link, section, &bench->relocations);
    if (bench->is_sound && !bench->relocations.has_addends) {
        vector_each (relocation, &bench->relocations)
            relocation->addend = arch_implicit_addend(bench->arch, &bench->view, relocation);
    }
    return bench->is_sound;
}

bool workbench_next_plain(const struct workbench *bench, struct plain_stretch *stretch)
{
    while (stretch->next_relocation < bench->relocations.count) {
        const struct field field =
            arch_field(bench->arch, &bench->view, &bench->relocations.items[stretch->next_relocation++]);
        stretch->start = stretch->resume;
        stretch->end = field.start;
        stretch->resume = larger_of(stretch->resume, field.end);
        if (stretch->start < stretch->end)
            return true;
    }
    stretch->start = stretch->resume;
    stretch->end = stretch->resume = bench->view.input.size;
    return stretch->start < stretch->end;
}

struct workbench *workbenches_create(unsigned jobs)
{
    return memory_zeroed(jobs, sizeof(struct workbench));
}

void workbenches_destroy(struct workbench *benches, unsigned jobs)
{
    for (struct workbench *bench = benches; bench < benches + jobs; bench++) {
        vector_free(&bench->relocations);
        vector_free(&bench->deletions);
        free(bench->unpacked);
    }
    free(benches);
}
