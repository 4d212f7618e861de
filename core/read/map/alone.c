/* A map without its linked file. It gives the output's sections and what went into each, but no flags: those
 * come from the inputs or, where there are none, from the name. */
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/section_name.h"
#include "core/read/elf/section_types.h"
#include "core/read/limits.h"
#include "core/read/map/map.h"

enum {
    KIND_FLAGS = FLAG_LOADED | FLAG_WRITABLE | FLAG_CODE | FLAG_TLS
};

static struct output_section section_by_name(const char *name, const struct map_output *output)
{
    const enum family family = section_name_parse(name).family;
    const bool is_zeros =
        family == FAMILY_BSS || family == FAMILY_TBSS || family == FAMILY_SBSS || family == FAMILY_LBSS;
    uint64_t flags = output->address || family ? FLAG_LOADED : 0;
    if (family)
        flags |= family_is_code(family) ? FLAG_CODE : family_has_pools(family) ? 0 : FLAG_WRITABLE;
    if (family == FAMILY_TDATA || family == FAMILY_TBSS)
        flags |= FLAG_TLS;
    return (struct output_section){.name = name,
                                   .address = output->address,
                                   .load_offset = output->load_address - output->address,
                                   .size = output->size,
                                   .flags = flags,
                                   .alignment = 1,
                                   .kind = is_zeros ? SECTION_ZEROS : SECTION_BYTES};
}

bool map_make_outputs(struct map *map, struct link *link)
{
    if (map->linker == LINKER_LD64_LLD)
        link->format = BINARY_MACHO;
    if (map->is_of_pe) {
        link->format = BINARY_COFF;
        map_adapt_to_pe(map, link);
    }
    vector_each (output, &map->outputs) {
        if (!output->size || output->size > (uint64_t)MAX_SECTION_TIB << 40 ||
            output->address + output->size < output->address)
            continue;
        output->row = link->output_sections.count;
        vector_push(&link->output_sections,
                    section_by_name(arena_copy_string(&link->arena, output->name), output));
    }
    return true;
}

static void take_flags_of_inputs(struct link *link)
{
    bool *is_known = memory_zeroed(link->output_sections.count, sizeof *is_known);
    vector_each (row, &link->map_rows) {
        if (row->section == NO_ROW || !row->size || link->inputs.items[row->input].kind != INPUT_OBJECT)
            continue;
        const struct input_section *section = &link->sections.items[row->section];
        struct output_section *output = &link->output_sections.items[row->output];
        if (!is_known[row->output]) {
            output->flags = 0;
            output->kind = SECTION_ZEROS;
        }
        is_known[row->output] = true;
        output->flags |= section->flags & KIND_FLAGS;
        output->alignment = larger_of(output->alignment, section_alignment(section));
        if (section->kind != SECTION_ZEROS)
            output->kind = SECTION_BYTES;
    }
    free(is_known);
}

/* GNU ld gives a load address also to a section of zeros or a NOLOAD one, but then gives it to the next too.
 */
static void find_unstored(const struct map *map, struct link *link)
{
    vector_each (output, &map->outputs) {
        const bool is_last = output == &map->outputs.items[map->outputs.count - 1];
        if (output->row != NO_ROW && output->load_address != output->address &&
            ((output->has_zeros && !output->has_contents) ||
             (!is_last && output[1].load_address == output->load_address)))
            link->output_sections.items[output->row].kind = SECTION_ZEROS;
    }
}

void map_finish_outputs(const struct map *map, struct link *link)
{
    take_flags_of_inputs(link);
    find_unstored(map, link);
    vector_each (section, &link->output_sections) {
        section->stored_size = section->kind == SECTION_ZEROS ? 0 : section->size;
        section->native_type = elf_section_type(section->kind);
    }
    link->has_output = true;
    link->output = (struct output){
        .path = map->output_name ? arena_copy_string(&link->arena, map->output_name) : link->map_path,
        .kind = OUTPUT_UNKNOWN,
        .linker = map->linker,
        .from_map = true,
        .has_listed_load_addresses = true};
    vector_each (input, &link->inputs) {
        if (input->kind == INPUT_OBJECT && !link->output.machine) {
            link->output.machine = input->machine;
            link->output.is_64 = input->is_64;
            link->output.big_endian = input->big_endian;
        }
    }
}
