#include "core/analyze/heat/labels.h"

#include "core/model/origin.h"

struct labeller labeller_for(const struct link *link)
{
    struct labeller labeller = {.link = link};
    vector_each (section, &link->output_sections)
        labeller.keeps_hot[section->family] |= section->prefix == PREFIX_HOT;
    return labeller;
}

struct holder_label label_of(const struct labeller *labeller, const struct holder *holder)
{
    const struct link *link = labeller->link;
    const struct output_section *output = &link->output_sections.items[holder->output];
    const struct input_section *input =
        holder->section == NO_ROW ? NULL : &link->sections.items[holder->section];
    const struct span *span = link_span_at(link, output, holder->address - output->address);
    const enum prefix prefix = input && input->prefix ? input->prefix : output->prefix;
    const enum family family = output->family || !input ? output->family : input->family;
    return (struct holder_label){
        .family = family || holder->is_data ? family : FAMILY_TEXT,
        .prefix = prefix,
        .is_known = input || prefix || labeller->keeps_hot[family] ||
                    (span && (span->kind == SPAN_LINKER || span->kind == SPAN_PADDING)),
        .is_cold = prefix_heat(prefix) == PREFIX_UNLIKELY || prefix_heat(output->prefix) == PREFIX_UNLIKELY};
}

uint32_t holder_owner(const struct link *link, const struct holder *holder)
{
    if (holder->section == NO_ROW)
        return NO_ROW;
    const struct input_section *section = &link->sections.items[holder->section];
    const uint64_t offset = holder->address - link->output_sections.items[holder->output].address;
    return section->fate == FATE_PLACED && !section->shrunk_by
               ? section_owner_at(link, holder->section, offset - section->offset)
               : section_owner(link, holder->section);
}
