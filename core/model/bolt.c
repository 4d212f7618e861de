#include "core/model/bolt.h"

#include "core/base/text.h"

bool link_has_bolt_code(const struct link *link)
{
    return link->output.rewritten && link_find_output_section(link, ".bolt.org.text") != NO_ROW;
}

/* 0 if there is no such symbol. */
static uint64_t address_of(const struct link *link, const char *name)
{
    vector_each (symbol, &link->output_symbols)
        if (!symbol->undefined && text_equals(symbol->name, name))
            return symbol->value +
                   (symbol->section == NO_ROW ? 0 : link->output_sections.items[symbol->section].address);
    return 0;
}

void link_label_bolt_code(struct link *link)
{
    if (!link_has_bolt_code(link))
        return;
    const uint64_t start = address_of(link, "__hot_start");
    const uint64_t end = address_of(link, "__hot_end");
    /* BOLT makes a cold section only from a profile, so that shows the hot one of a stripped file. */
    bool has_cold = false;
    vector_each (section, &link->output_sections)
        has_cold |= text_has_stem(section->name, ".text.cold");
    vector_each (section, &link->output_sections) {
        const bool is_in_range = start < end && section->address >= start &&
                                 range_fits(section->address - start, section->size, end - start);
        if (text_has_stem(section->name, ".text.cold"))
            section->prefix = PREFIX_UNLIKELY;
        else if (section->family == FAMILY_TEXT && !section->prefix &&
                 (is_in_range || (has_cold && text_equals(section->name, ".text"))))
            section->prefix = PREFIX_HOT;
    }
}

bool link_has_bolt_layout(const struct link *link)
{
    if (!link->output.rewritten)
        return false;
    vector_each (section, &link->output_sections)
        if (output_is_labelled_by_bolt(section))
            return true;
    return false;
}
