/* A first pass finds the keys, so that their order and the spacing do not matter: a report that went through
 * jq still loads. Keys that hold results, such as `findings`, are not read; they are worked out again. */
#include "core/read/report/report.h"

#include <inttypes.h>

#include "core/base/text.h"
#include "core/model/request.h"
#include "core/read/file_kind.h"
#include "core/read/lines.h"
#include "core/read/report/reader.h"
#include "core/read/report/scan.h"
#include "core/read/saved.h"

enum key {
    KEY_SCHEMA,
    KEY_MODEL,
    KEY_OUTPUT,
    KEY_WARNINGS,
    KEY_INPUTS,
    KEY_OUTPUT_SECTIONS,
    KEY_INPUT_SECTIONS,
    MODEL_LINK,
    MODEL_INPUTS,
    MODEL_OUTPUT_SECTIONS,
    MODEL_INPUT_SECTIONS,
    MODEL_SYMBOLS,
    MODEL_OUTPUT_SYMBOLS,
    MODEL_POOLS,
    MODEL_PIECES,
    MODEL_SPANS,
    MODEL_BODIES, /* from here on, a report may lack them */
    MODEL_HEADERS,
    MODEL_ORIGINS,
    MODEL_SEGMENTS,
    MODEL_REGIONS,
    KEYS
};

static const char *const key_paths[KEYS] = {"schema",
                                            "model",
                                            "output",
                                            "warnings",
                                            "inputs",
                                            "output_sections",
                                            "input_sections",
                                            "model.link",
                                            "model.inputs",
                                            "model.output_sections",
                                            "model.input_sections",
                                            "model.symbols",
                                            "model.output_symbols",
                                            "model.pools",
                                            "model.pieces",
                                            "model.spans",
                                            "model.bodies",
                                            "model.headers",
                                            "model.origins",
                                            "model.segments",
                                            "model.regions"};

/* Finds the keys that are `parent` and one name more. */
static struct scan find_keys(struct reader *reader, struct bytes text, const char *parent,
                             struct bytes *values)
{
    struct scan scan = {.text = text, .link = reader->link};
    const size_t skipped = strlen(parent);
    struct bytes name;
    struct bytes value;
    while (scan_member(&scan, &name, &value)) {
        for (unsigned key = 0; key < KEYS; key++) {
            const char *path = key_paths[key];
            if ((key >= MODEL_LINK) != (skipped > 0) || strlen(path + skipped) != name.size ||
                memcmp(path + skipped, name.data, (size_t)name.size) != 0)
                continue;
            reader->table = path;
            insist(reader, !values[key].data, "the key is there twice");
            values[key] = value;
        }
    }
    return scan;
}

static bool scan_is_whole(struct reader *reader, const struct scan *scan)
{
    if (scan->state == SCAN_CUT_SHORT)
        return error_set(reader->error,
                         "%s: the report is cut short after %" PRIu64 " bytes; save it again with "
                         "'secmap --json -o FILE', which never leaves half a file",
                         reader->path, reader->text.size);
    if (scan->state == SCAN_MALFORMED)
        return error_set(reader->error,
                         "%s: is not valid JSON at byte %" PRIu64 "; save it again with 'secmap --json'",
                         reader->path, (uint64_t)(scan->text.data - reader->text.data) + scan->at);
    return !reader->failed;
}

static void read_schema(struct reader *reader)
{
    const json_int_t schema = json_integer_value(reader->row);
    if (!insist(reader, schema > 0, "this is not a version number") || schema <= JSON_SCHEMA)
        return;
    reader->failed = true;
    error_set(reader->error,
              "%s: the report has schema %" JSON_INTEGER_FORMAT ", and this secmap reads up to schema %d; "
              "use a newer secmap, or save the report again with this one",
              reader->path, schema, JSON_SCHEMA);
}

static bool find_all_keys(struct reader *reader, struct bytes *values)
{
    const struct scan outer = find_keys(reader, reader->text, "", values);
    reader->table = key_paths[KEY_SCHEMA];
    if (values[KEY_SCHEMA].data && !read_one_row(reader, values[KEY_SCHEMA], read_schema))
        return false;
    if (!scan_is_whole(reader, &outer))
        return false;
    if (!values[KEY_SCHEMA].data || !values[KEY_MODEL].data)
        return error_set(reader->error,
                         "%s: is %s, not a saved report; make one with 'secmap --json FILE...'", reader->path,
                         values[KEY_SCHEMA].data ? "the JSON of one command" : "some other JSON");
    const struct scan inner = find_keys(reader, values[KEY_MODEL], "model.", values);
    if (!scan_is_whole(reader, &inner))
        return false;
    for (unsigned key = 0; key < MODEL_BODIES; key++) {
        reader->table = key_paths[key];
        insist(reader, values[key].data, "the key is missing");
    }
    return !reader->failed;
}

static bool read_tables(struct reader *reader, const struct bytes *values)
{
    static const uint32_t any = NO_ROW;
    const struct link *link = reader->link;
    const struct {
        enum key key;
        row_reader *read;
        const uint32_t *count; /* as it is when the table's turn comes; null for a single row */
    } tables[] = {{KEY_OUTPUT, read_output, NULL},
                  {MODEL_LINK, read_link_model, NULL},
                  {KEY_WARNINGS, read_warning, &any},
                  {MODEL_SEGMENTS, read_segment, &any},
                  {MODEL_REGIONS, read_region, &any},
                  {KEY_OUTPUT_SECTIONS, read_output_section, &any},
                  {MODEL_OUTPUT_SECTIONS, read_output_section_model, &link->output_sections.count},
                  {KEY_INPUTS, read_input, &any},
                  {MODEL_INPUTS, read_input_model, &link->inputs.count},
                  {MODEL_POOLS, read_pool, &any},
                  {MODEL_INPUT_SECTIONS, read_input_section_model, &reader->section_count},
                  {KEY_INPUT_SECTIONS, read_input_section, &reader->section_count},
                  {MODEL_ORIGINS, read_origin, &any},
                  {MODEL_SYMBOLS, read_symbol, &reader->symbol_count},
                  {MODEL_OUTPUT_SYMBOLS, read_output_symbol, &any},
                  {MODEL_PIECES, read_piece, &reader->piece_count},
                  {MODEL_SPANS, read_span, &reader->span_count},
                  {MODEL_BODIES, read_body, &any},
                  {MODEL_HEADERS, read_header, &any}};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const struct bytes text = values[tables[i].key];
        reader->table = key_paths[tables[i].key];
        if (tables[i].key >= MODEL_ORIGINS ? !text.data
                                           : tables[i].key >= MODEL_BODIES && !link->contents.is_known)
            continue;
        if (!insist(reader, text.data, "the key is missing") ||
            !(tables[i].count ? read_rows(reader, text, *tables[i].count, tables[i].read)
                              : read_one_row(reader, text, tables[i].read)))
            return false;
    }
    return true;
}

static bool complete(struct reader *reader)
{
    const struct flaw flaw = saved_link_complete(reader->link, NEED_ALL, reader->jobs);
    if (!flaw.complaint)
        return true;
    reader->table = arena_format(&reader->link->arena, "model.%s", flaw.table);
    reader->position = flaw.row;
    if (text_equals(flaw.table, "sections")) {
        reader->table = key_paths[KEY_INPUT_SECTIONS];
        reader->position = 0;
        vector_each (row, &reader->section_rows)
            reader->position += *row < flaw.row;
    }
    return refuse(reader, "%s", flaw.complaint);
}

/* As PowerShell's > and some editors save it. */
static bool decode_marked(struct link *link, const char *path, struct bytes *bytes, struct error *error)
{
    struct lines lines;
    const bool sound = lines_open(&lines, path, "a JSON report", error);
    if (sound)
        *bytes =
            (struct bytes){(const uint8_t *)arena_copy(&link->arena, lines.text, lines.size), lines.size};
    lines_close(&lines);
    return sound;
}

bool report_read(struct link *link, const char *path, struct bytes bytes, unsigned jobs, struct error *error)
{
    if (file_byte_order_mark(bytes) && !decode_marked(link, path, &bytes, error))
        return false;
    struct reader reader = {
        .link = link, .path = path, .text = bytes, .jobs = jobs, .error = error, .position = NO_ROW};
    struct bytes values[KEYS] = {0};
    link->is_saved = link->from_report = true;
    const bool sound = find_all_keys(&reader, values) && read_tables(&reader, values) && complete(&reader);
    vector_free(&reader.section_rows);
    return sound;
}
