#include "core/model/origin.h"
#include "ui/json/results.h"

static void write_input(struct json *json, const struct link *link, uint32_t row)
{
    const struct input *input = &link->inputs.items[row];
    json_input_name(json, link, row);
    json_string(json, "kind", input_kind_word(input->kind, link->format));
    if (input->used == USAGE_UNKNOWN)
        json_null(json, "used");
    else
        json_boolean(json, "used", input->used == USAGE_USED);
    json_boolean(json, "rebuilt", input->rebuilt);
}

static void write_output_section(struct json *json, const struct link *link, uint32_t row)
{
    const struct output_section *section = &link->output_sections.items[row];
    json_string(json, "name", section->name);
    json_address(json, "address", section->address);
    if (link_has_load_addresses(link))
        json_address(json, "load_address", output_load_address(section));
    else
        json_null(json, "load_address");
    json_unsigned(json, "size", section->size);
    json_boolean(json, "allocated", section->flags & FLAG_LOADED);
    json_string(json, "prefix", prefix_words[section->prefix]);
    json_open_object(json, "bytes");
    for (unsigned kind = 0; kind < SPAN_KINDS; kind++)
        json_unsigned(json, span_kind_words[kind], section->bytes[kind]);
    json_close_object(json);
}

static void write_origins(struct json *json, const struct link *link, struct origin_runs runs)
{
    json_each_object (run, json, "origins", &runs) {
        json_input_name(json, link, run->input);
        json_unsigned(json, "offset", run->offset);
        json_unsigned(json, "size", run->size);
    }
}

static void write_input_section(struct json *json, const struct link *link, uint32_t row)
{
    const struct input_section *section = &link->sections.items[row];
    json_holder_name(json, link, row, section_owner(link, row));
    json_unsigned(json, "index", section->index);
    json_string(json, "name", section->name);
    json_unsigned(json, "size", section->size);
    json_string(json, "prefix", prefix_words[section->prefix]);
    json_string(json, "fate", fate_words[section->fate]);
    json_string(json, "reason", reason_words[section->reason]);
    json_output_name(json, "output", link, section->output);
    json_unsigned_if(json, "offset", section->fate == FATE_PLACED || section->fate == FATE_FOLDED,
                     section->offset);
    json_string(json, "evidence", evidence_words[section->evidence]);
    if (section->shrunk_by)
        json_unsigned(json, "shrunk_by", section->shrunk_by);
    if (section_is_mixed(link, row))
        write_origins(json, link, section_origin_runs(link, row));
}

void json_map(struct json *json, const struct link *link, const struct selection *selection)
{
    json_each_row (row, json, "inputs", &selection->inputs)
        write_input(json, link, *row);
    json_each_row (row, json, "output_sections", &selection->output_sections)
        write_output_section(json, link, *row);
    json_each_row (row, json, "input_sections", &selection->sections)
        write_input_section(json, link, *row);
}
