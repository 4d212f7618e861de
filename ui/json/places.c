#include "core/analyze/offsets.h"
#include "ui/json/results.h"

void json_section_name(struct json *json, const struct link *link, uint32_t row, uint32_t owner)
{
    const struct input_section *section =
        row == NO_ROW ? &(const struct input_section){.input = NO_ROW} : &link->sections.items[row];
    json_holder_name(json, link, row, owner);
    json_string(json, "section", section->name);
    json_unsigned_if(json, "index", row != NO_ROW, section->index);
}

void json_place(struct json *json, const struct link *link, bool located, uint32_t output, uint64_t offset)
{
    json_unsigned_if(json, "offset", located, offset);
    if (located && output_has_address(link, output))
        json_address(json, "address", link->output_sections.items[output].address + offset);
    else
        json_null(json, "address");
}
