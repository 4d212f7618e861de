#include "ui/json/link.h"

#include "core/read/report/report.h"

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
    json_open_rows(json, "warnings");
    vector_each (warning, &link->warnings)
        json_string(json, NULL, *warning);
    json_close_array(json);
}

void json_input_name(struct json *json, const struct link *link, uint32_t input)
{
    const struct input *named = input == NO_ROW ? &(const struct input){0} : &link->inputs.items[input];
    json_string(json, "file", named->file);
    json_string(json, "member", named->member);
    if (named->namesake)
        json_unsigned(json, "namesake", named->namesake);
}

void json_output_name(struct json *json, const char *key, const struct link *link, uint32_t output)
{
    json_string(json, key, output == NO_ROW ? NULL : link->output_sections.items[output].name);
}
