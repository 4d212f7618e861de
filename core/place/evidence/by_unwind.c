/* Only the unwind tables refer to a function's exception table, and to the pointer to its personality
 * routine. Linkers rebuild those tables, so an input's entry and the output's are paired by their function.
 */
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/model/section_name.h"
#include "core/place/evidence/evidence.h"
#include "core/place/image/unwind_table.h"
#include "core/place/verify/section_buffer.h"

enum {
    COMPACT_UNWIND_SIZE = 32
};

struct gathering {
    const struct placer *placer;
    unwind_reference_list *by_input;
};

static void add_reference(const struct link *link, const struct relocation *function,
                          const struct relocation *target, bool is_personality,
                          unwind_reference_list *references)
{
    if (function->symbol == NO_ROW || target->symbol == NO_ROW)
        return;
    const struct symbol *symbol = &link->symbols.items[function->symbol];
    if (symbol->section != NO_ROW && link->symbols.items[target->symbol].section != symbol->section)
        vector_push(references, (struct unwind_reference){symbol->section, target->symbol,
                                                          symbol->value + function->addend, target->addend,
                                                          is_personality});
}

static void gather_pdata(const struct link *link, const struct section_buffer *buffer,
                         unwind_reference_list *references)
{
    const unsigned size = pdata_entry_size(link);
    const struct relocation *function = NULL;
    vector_each (relocation, &buffer->relocations) {
        if (relocation->offset % size == 0)
            function = relocation;
        else if (function && relocation->offset == function->offset + size - 4)
            add_reference(link, function, relocation, false, references);
    }
}

/* A section that is kept with another counts as referred to by it, from nowhere in particular. */
static void gather_associates(const struct placer *placer, const struct input *input,
                              unwind_reference_list *references)
{
    each_symbol_of (row, input) {
        const struct symbol *symbol = &placer->link->symbols.items[row];
        const struct input_section *section = symbol->type == SYMBOL_SECTION && symbol->section != NO_ROW
                                                  ? placer_section(placer, symbol->section)
                                                  : NULL;
        if (section && section->leader != NO_ROW && (section->flags & FLAG_LOADED) &&
            placer->sections[symbol->section].role == ROLE_COPY)
            vector_push(references, (struct unwind_reference){section->leader, row, UINT64_MAX, 0, false});
    }
}

/* An FDE's first relocation is of its function. RISC-V adds more against the same section. */
static void gather_eh_frame(const struct placer *placer, const struct section_buffer *buffer,
                            unwind_reference_list *references)
{
    const struct link *link = placer->link;
    const struct relocation *relocations = buffer->relocations.items;
    struct cursor cursor = {.bytes = buffer->view.input, .big_endian = buffer->view.big_endian};
    struct number_table personality_of = {0};
    uint32_t next = 0;
    for (struct frame_record record; frame_record_next(&cursor, &record); cursor.at = record.end) {
        const uint32_t first = next;
        while (next < buffer->relocations.count && relocations[next].offset < record.end)
            next++;
        if (first == next)
            continue;
        if (record.is_cie) {
            *number_table_slot(&personality_of, record.body - 4) = first;
            continue;
        }
        if (relocations[first].symbol == NO_ROW)
            continue;
        const struct symbol *function = &link->symbols.items[relocations[first].symbol];
        if (function->section != NO_ROW && function->value + relocations[first].addend == 0)
            placer->starts_with_fde[function->section] = true;
        for (uint32_t at = first + 1; at < next; at++)
            add_reference(link, &relocations[first], &relocations[at], false, references);
        const uint32_t personality = number_table_find(&personality_of, record.cie);
        if (personality != NO_ROW)
            add_reference(link, &relocations[first], &relocations[personality], true, references);
    }
    number_table_free(&personality_of);
}

static void gather_exidx(const struct link *link, const struct section_buffer *buffer,
                         unwind_reference_list *references)
{
    const struct relocation *function = NULL;
    vector_each (relocation, &buffer->relocations) {
        if (relocation->type != arch_arm.relative_word)
            continue;
        if (function && relocation->offset % 8 == 4 && relocation->offset == function->offset + 4)
            add_reference(link, function, relocation, false, references);
        function = relocation;
    }
}

/* A record of compact unwind has the pointer to its function first, and that to its exception table last. */
static void gather_compact_unwind(const struct link *link, const struct section_buffer *buffer,
                                  unwind_reference_list *references)
{
    const struct relocation *function = NULL;
    vector_each (relocation, &buffer->relocations) {
        const uint64_t offset = relocation->offset % COMPACT_UNWIND_SIZE;
        if (!offset)
            function = relocation;
        else if (function && relocation->offset == function->offset + offset)
            add_reference(link, function, relocation, offset != COMPACT_UNWIND_SIZE - 8, references);
    }
}

static void gather_input(void *context, uint32_t index, unsigned worker)
{
    const struct gathering *gathering = context;
    const struct link *link = gathering->placer->link;
    const struct input *input = &link->inputs.items[index];
    struct section_buffer *buffer = &gathering->placer->buffers[worker];
    if (link->format == BINARY_COFF)
        gather_associates(gathering->placer, input, &gathering->by_input[index]);
    each_section_of (row, input) {
        const struct input_section *section = &link->sections.items[row];
        if (section->relocations == NO_ROW || section->family != FAMILY_NONE)
            continue;
        if (section_name_is_eh_frame(section->name) && section_buffer_load(buffer, link, section))
            gather_eh_frame(gathering->placer, buffer, &gathering->by_input[index]);
        else if (link->format == BINARY_COFF && text_starts_with(section->name, ".pdata") &&
                 section_buffer_load(buffer, link, section))
            gather_pdata(link, buffer, &gathering->by_input[index]);
        else if (text_has_stem(section->name, ".ARM.exidx") && section_buffer_load(buffer, link, section))
            gather_exidx(link, buffer, &gathering->by_input[index]);
        else if (section_name_is_compact_unwind(section->name) && section_buffer_load(buffer, link, section))
            gather_compact_unwind(link, buffer, &gathering->by_input[index]);
    }
}

void gather_unwind_references(const struct placer *placer, unwind_reference_list *references)
{
    const struct link *link = placer->link;
    const unsigned jobs = placer->jobs;
    struct gathering gathering = {placer, memory_zeroed(link->inputs.count, sizeof(unwind_reference_list))};
    parallel_for(jobs, link->inputs.count, gather_input, &gathering);
    for (uint32_t index = 0; index < link->inputs.count; index++) {
        vector_each (reference, &gathering.by_input[index])
            vector_push(references, *reference);
        vector_free(&gathering.by_input[index]);
    }
    free(gathering.by_input);
}

void propose_by_unwind(struct placer *placer, unwind_reference_list *references)
{
    uint32_t kept = 0;
    vector_each (reference, references) {
        /* Functions are folded only along with their associates. */
        const enum fate fate = placer_section(placer, reference->function)->fate;
        const uint32_t home = placer->link->symbols.items[reference->symbol].section;
        if (fate != FATE_PLACED && !(fate == FATE_FOLDED && home != NO_ROW &&
                                     placer_section(placer, home)->leader == reference->function)) {
            references->items[kept++] = *reference;
            continue;
        }
        const uint32_t row = placer_unwind_entry(
            placer, placer_location_in(placer, reference->function, reference->function_offset));
        const struct unwind_entry *entry = row == NO_ROW ? NULL : &placer->unwind_entries.items[row];
        const uint64_t location = !entry                      ? NO_LOCATION
                                  : reference->is_personality ? entry->personality
                                                              : entry->table;
        const bool is_in_plt = location && placer->image.sections[location_output(location)].linker_made;
        placer->referrer = reference->function;
        propose_symbol_at(placer, reference->symbol,
                          location && !is_in_plt ? location_before(location, reference->addend)
                                                 : NO_LOCATION);
    }
    references->count = kept;
}
