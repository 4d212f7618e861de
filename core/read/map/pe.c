/* The maps of PE files. Those of GNU ld and lld read like their maps of ELF files, with these differences. */
#include "core/base/text.h"
#include "core/model/section_name.h"
#include "core/read/map/map.h"

enum {
    LARGEST_FILE_ALIGNMENT = 1 << 16
};

static bool is_debug_name(const char *name)
{
    return text_starts_with(name, ".debug") || text_starts_with(name, ".zdebug") ||
           text_starts_with(name, ".stab");
}

/* GNU ld pads a section's size as it does the file, and gives the whole of a name that the file cuts short.
 */
static void adapt_gnu_output(struct map_output *output, const struct output_section *section)
{
    const uint64_t alignment = smaller_of(output->size & -output->size, LARGEST_FILE_ALIGNMENT);
    if (section->size <= output->size && output->size - section->size < alignment)
        output->size = section->size;
    if (strlen(section->name) == PE_NAME_LENGTH && text_starts_with(output->name, section->name))
        output->name = section->name;
}

static uint64_t output_key(const char *name, uint64_t address)
{
    return address ? address : hash_string(name);
}

/* lld leaves out the image's base. Both give addresses to debug sections, which have none in the model. */
void map_adapt_to_pe(struct map *map, const struct link *link)
{
    const uint64_t base = map->linker == LINKER_LLD ? link->output.image_base : 0;
    vector_each (entry, &map->entries) {
        const struct map_output *output = &map->outputs.items[entry->output];
        entry->address += is_debug_name(output->name) ? -output->address : base;
    }
    struct number_table sections = {0};
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        *number_table_slot(&sections, output_key(section->name, section->address)) = row;
    }
    vector_each (output, &map->outputs) {
        output->load_address = output->address = is_debug_name(output->name) ? 0 : output->address + base;
        const uint32_t row = number_table_find(&sections, output_key(output->name, output->address));
        if (map->linker == LINKER_BFD && row != NO_ROW)
            adapt_gnu_output(output, &link->output_sections.items[row]);
    }
    number_table_free(&sections);
}

enum {
    AS_MEMBER,
    AS_OBJECT,
    SEVERAL = NO_ROW - 1
};

static bool is_of_archive_of(const struct sources *sources, uint32_t earlier, const struct source *source)
{
    return earlier < SEVERAL && sources->objects.items[earlier].input.file == source->input.file;
}

/* lld names a member without its archive, so only an archive that was given can supply it. If several files
 * could be meant, the rows are of no use. */
void map_find_bare_members(struct map *map, const struct sources *sources)
{
    struct text_table by_name = {0};
    for (uint32_t row = 0; row < sources->objects.count; row++) {
        const struct source *source = &sources->objects.items[row];
        const struct input *input = &source->input;
        const char *name = input->member ? input->member : path_base_name(input->file);
        uint32_t *slot = text_table_slot(&by_name, input->member ? AS_MEMBER : AS_OBJECT, name, strlen(name));
        if (!is_of_archive_of(sources, *slot, source))
            *slot = *slot == NO_ROW && !source->left_out ? row : SEVERAL;
    }
    vector_each (file, &map->files) {
        const char *name = file->printed;
        const char *base_name = path_base_name(name);
        const uint32_t member = text_table_find(&by_name, AS_MEMBER, name, strlen(name));
        const uint32_t object = text_table_find(&by_name, AS_OBJECT, base_name, strlen(base_name));
        file->is_bare_member = member != NO_ROW;
        if (member < SEVERAL && object == NO_ROW)
            file->source = member;
    }
    text_table_free(&by_name);
}
