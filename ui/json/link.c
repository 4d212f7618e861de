#include "core/read/report/report.h"
#include "ui/json/results.h"

void json_output(struct json *json, const char *key, const struct link *link)
{
    const struct output *output = &link->output;
    if (!link->has_output) {
        json_null(json, key);
        return;
    }
    json_open_object(json, key);
    json_string(json, "file", output->path);
    json_string(json, "kind", output_kind_words[output->kind]);
    if (link->format != BINARY_ELF)
        json_string(json, "format", binary_format_words[link->format]);
    json_unsigned(json, "machine", output->machine);
    json_unsigned(json, "bits", output->is_64 ? 64 : 32);
    json_boolean(json, "big_endian", output->big_endian);
    json_unsigned(json, "size", output->file_size);
    json_address(json, "entry", output->entry);
    json_string(json, "linker", linker_words[output->linker]);
    json_string(json, "linker_version", output->linker_version);
    json_string(json, "build_id", output->build_id);
    json_string(json, "symbol_file", output->symbol_file);
    json_boolean(json, "has_symbol_table", output->has_symbol_table);
    json_boolean(json, "has_relro", output->has_relro);
    json_boolean(json, "rewritten", output->rewritten);
    if (output->from_map)
        json_boolean(json, "from_map", true);
    json_close_object(json);
}

void json_open_report(struct json *json, const struct link *link)
{
    json_open_object(json, NULL);
    json_unsigned(json, "schema", JSON_SCHEMA);
    json_output(json, "output", link);
    json_texts(json, "warnings", link->warnings.items, link->warnings.count);
}

void json_input(struct json *json, const struct input *input)
{
    json_string(json, "file", input ? input->file : NULL);
    json_string(json, "member", input ? input->member : NULL);
    if (input && input->namesake)
        json_unsigned(json, "namesake", input->namesake);
}

void json_input_name(struct json *json, const struct link *link, uint32_t input)
{
    json_input(json, input == NO_ROW ? NULL : &link->inputs.items[input]);
}

void json_holder_name(struct json *json, const struct link *link, uint32_t section, uint32_t owner)
{
    const uint32_t holder = section == NO_ROW ? owner : link->sections.items[section].input;
    json_input_name(json, link, holder);
    if (holder == owner)
        return;
    json_open_object(json, "origin");
    json_input_name(json, link, owner);
    json_close_object(json);
}

void json_output_name(struct json *json, const char *key, const struct link *link, uint32_t output)
{
    json_string(json, key, output == NO_ROW ? NULL : link->output_sections.items[output].name);
}
