#include "core/place/verify/section_buffer.h"

#include "core/base/memory.h"
#include "core/read/compression.h"

static bool unpack(struct section_buffer *buffer, const struct input_section *section)
{
    if (section->size > buffer->unpacked_capacity) {
        free(buffer->unpacked);
        buffer->unpacked_capacity = (size_t)section->size;
        buffer->unpacked = memory_resize(NULL, buffer->unpacked_capacity, 1);
    }
    buffer->view.input.data = buffer->unpacked;
    return decompress(section->compression, (struct bytes){section->data, section->stored_size},
                      buffer->unpacked, section->size);
}

bool section_buffer_load(struct section_buffer *buffer, const struct link *link,
                         const struct input_section *section)
{
    if (buffer->section == section)
        return buffer->is_sound;
    const struct input *input = &link->inputs.items[section->input];
    buffer->section = section;
    buffer->arch = arch_for(link->format, input->machine, input->big_endian);
    buffer->entry_uses.count = 0;
    buffer->view = (struct relocated_section){.relocations = &buffer->relocations,
                                              .symbols = link->symbols.items,
                                              .name = section->name,
                                              .row = (uint32_t)(section - link->sections.items),
                                              .input = section_bytes(section),
                                              .is_code = section->flags & FLAG_CODE,
                                              .is_64 = input->is_64,
                                              .big_endian = input->big_endian};
    buffer->is_sound = (!section->compression || unpack(buffer, section)) &&
                       relocations_read(link, section, &buffer->relocations);
    if (buffer->is_sound && !buffer->relocations.has_addends) {
        vector_each (relocation, &buffer->relocations)
            relocation->addend = arch_implicit_addend(buffer->arch, &buffer->view, relocation);
    }
    buffer->relocations.fields_keep_addends |= buffer->arch->word_with_stored_addend != 0;
    add_stored_addends(buffer->arch, section, input->big_endian, &buffer->relocations);
    if (buffer->is_sound && buffer->arch->type_past_entry && (section->flags & FLAG_LOADED))
        section_buffer_pass_entries(buffer, link);
    return buffer->is_sound;
}

bool section_buffer_next_plain(const struct section_buffer *buffer, struct plain_stretch *stretch)
{
    while (stretch->next_relocation < buffer->relocations.count) {
        const struct field field =
            arch_field(buffer->arch, &buffer->view, &buffer->relocations.items[stretch->next_relocation++]);
        stretch->start = stretch->resume;
        stretch->end = field.start;
        stretch->resume = larger_of(stretch->resume, field.end);
        if (stretch->start < stretch->end)
            return true;
    }
    stretch->start = stretch->resume;
    stretch->end = stretch->resume = buffer->view.input.size;
    return stretch->start < stretch->end;
}

struct section_buffer *section_buffers_create(unsigned jobs)
{
    return memory_zeroed(jobs, sizeof(struct section_buffer));
}

void section_buffers_destroy(struct section_buffer *buffers, unsigned jobs)
{
    for (struct section_buffer *buffer = buffers; buffer < buffers + jobs; buffer++) {
        vector_free(&buffer->relocations);
        vector_free(&buffer->deletions);
        vector_free(&buffer->entry_uses);
        for (size_t at = 0; at < COUNT_OF(buffer->tables); at++)
            vector_free(&buffer->tables[at].relocations);
        free(buffer->unpacked);
    }
    free(buffers);
}
