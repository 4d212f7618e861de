/* The maps of PE files. Those of GNU ld and lld read like their maps of ELF files, with these differences. */
#include "core/base/text.h"
#include "core/read/map/map.h"

enum {
    LARGEST_FILE_ALIGNMENT = 1 << 16
};

static bool is_debug_name(const char *name)
{
    return text_starts_with(name, ".debug") || text_starts_with(name, ".zdebug") ||
           text_starts_with(name, ".stab");
}

/* GNU ld pads a section's size as it does the file. */
static uint64_t size_without_padding(const struct link *link, const struct text_table *sections,
                                     const struct map_output *output)
{
    const uint32_t row = text_table_find(sections, 0, output->name, strlen(output->name));
    const uint64_t size = row == NO_ROW ? output->size : link->output_sections.items[row].size;
    const uint64_t alignment = smaller_of(output->size & -output->size, LARGEST_FILE_ALIGNMENT);
    return size <= output->size && output->size - size < alignment ? size : output->size;
}

/* lld leaves out the image's base. Both give addresses to debug sections, which have none in the model. */
void map_adapt_to_pe(struct map *map, const struct link *link)
{
    const uint64_t base = map->linker == LINKER_LLD ? link->output.image_base : 0;
    vector_each (entry, &map->entries) {
        const struct map_output *output = &map->outputs.items[entry->output];
        entry->address += is_debug_name(output->name) ? -output->address : base;
    }
    struct text_table sections = {0};
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const char *name = link->output_sections.items[row].name;
        *text_table_slot(&sections, 0, name, strlen(name)) = row;
    }
    vector_each (output, &map->outputs) {
        output->load_address = output->address = is_debug_name(output->name) ? 0 : output->address + base;
        if (map->linker == LINKER_BFD)
            output->size = size_without_padding(link, &sections, output);
    }
    text_table_free(&sections);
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
