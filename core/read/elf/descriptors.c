#include "core/read/elf/descriptors.h"

#include "core/base/sort.h"
#include "core/base/text.h"
#include "core/read/elf/relocation_table.h"

void descriptors_read(struct descriptors *descriptors, const struct elf_file *file,
                      const struct input_section *sections, uint32_t first_row)
{
    descriptors->section = file->header.e_machine == EM_PPC64 ? elf_file_find_name(file, ".opd") : 0;
    if (!descriptors->section || sections[descriptors->section].relocations == NO_ROW)
        return;
    const struct input_section *rows = &sections[sections[descriptors->section].relocations - first_row];
    const struct relocation_table table = {section_bytes(rows), rows->native_type, MACHINE_PPC64, file->is_64,
                                           file->big_endian};
    if (!table.bytes.data || !relocation_table_decode(&table, &descriptors->relocations))
        descriptors->relocations.count = 0;
    sort_largest_first(relocation, &descriptors->relocations, ~relocation->offset);
}

void descriptors_find_code(const struct descriptors *descriptors, const struct elf_file *file,
                           const struct elf_symbols *table, struct symbol *symbol)
{
    const struct relocation_list *list = &descriptors->relocations;
    if (symbol->section != descriptors->section || !symbol_names_function(symbol))
        return;
    const uint32_t at = count_below(list->items, list->count, offset, symbol->value);
    const struct relocation *relocation = at < list->count ? &list->items[at] : NULL;
    struct elf_symbol code;
    if (relocation && relocation->offset == symbol->value && relocation->type == R_PPC64_ADDR64 &&
        relocation->symbol < table->count && elf_file_symbol(file, table, relocation->symbol, &code) &&
        code.row.section != NO_ROW) {
        symbol->section = code.row.section;
        symbol->value = code.row.value + relocation->addend;
    }
}

uint64_t descriptor_code(const struct link *link, uint32_t output, uint64_t offset)
{
    const struct output_section *section = &link->output_sections.items[output];
    const uint8_t *word = link->output.machine == MACHINE_PPC64 && link->output.kind != OUTPUT_RELOCATABLE &&
                                  text_equals(section->name, ".opd")
                              ? bytes_at(output_bytes(section), offset, 8)
                              : NULL;
    return word ? load_unsigned(word, 8, link->output.big_endian) : 0;
}

void descriptors_pass_entry_points(struct link *link)
{
    const uint32_t output =
        link->output.machine == MACHINE_PPC64 ? link_find_output_section(link, ".opd") : NO_ROW;
    uint64_t *const addresses[] = {&link->output.entry, &link->output.init, &link->output.fini};
    for (size_t at = 0; at < COUNT_OF(addresses) && output != NO_ROW; at++) {
        const uint64_t code =
            descriptor_code(link, output, *addresses[at] - link->output_sections.items[output].address);
        *addresses[at] = code ? code : *addresses[at];
    }
}
