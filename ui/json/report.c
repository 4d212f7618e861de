/* There are millions of these rows, so a key that is 0, false or null is left out. */
#include "core/base/memory.h"
#include "core/model/origin.h"
#include "ui/json/results.h"

/* jq and JavaScript round integers past this. */
#define LARGEST_EXACT_NUMBER (UINT64_C(1) << 53)

struct model {
    struct json *json;
    const struct link *link;
    /* By row: the position in the report, or NO_ROW for one that is left out. */
    uint32_t *section_positions, *symbol_positions;
};

static void write_number(struct json *json, const char *key, uint64_t number)
{
    if (number > LARGEST_EXACT_NUMBER)
        json_address(json, key, number);
    else if (number)
        json_unsigned(json, key, number);
}

static void write_alignment(struct json *json, uint64_t alignment)
{
    if (alignment > 1)
        write_number(json, "alignment", alignment);
}

static void write_flag(struct json *json, const char *key, bool flag)
{
    if (flag)
        json_boolean(json, key, true);
}

static void write_text(struct json *json, const char *key, const char *text)
{
    if (text)
        json_string(json, key, text);
}

static void write_digest(struct json *json, const char *key, uint64_t digest)
{
    if (digest)
        json_address(json, key, digest);
}

static void write_index(struct json *json, const char *key, uint32_t index)
{
    if (index != NO_ROW)
        json_unsigned(json, key, index);
}

static void write_section_index(const struct model *model, const char *key, uint32_t row)
{
    if (row != NO_ROW)
        write_index(model->json, key, model->section_positions[row]);
}

/* Of the symbols, those that listed sections define, and the signatures of their groups. */
static void number_rows(struct model *model)
{
    const struct link *link = model->link;
    uint32_t *sections = model->section_positions = memory_zeroed(link->sections.count + 1, sizeof *sections);
    uint32_t *symbols = model->symbol_positions = memory_zeroed(link->symbols.count + 1, sizeof *symbols);
    for (uint32_t row = 0, position = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        sections[row] = section_is_listed(link, section) ? position++ : NO_ROW;
        if (sections[row] == NO_ROW || section->first_symbol == NO_ROW)
            continue;
        symbols[section->first_symbol] = true;
        each_defined_symbol (symbol, link, section)
            symbols[symbol] = true;
    }
    for (uint32_t row = 0, position = 0; row < link->symbols.count; row++)
        symbols[row] = symbols[row] ? position++ : NO_ROW;
}

static uint32_t count_kept(const uint32_t *positions, uint32_t first, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t row = first; row < first + count; row++)
        kept += positions[row] != NO_ROW;
    return kept;
}

static void write_link(struct json *json, const struct link *link)
{
    json_open_object(json, "link");
    write_flag(json, "has_relocation_table", link->has_relocation_table);
    write_flag(json, "has_all_inputs", link->has_all_inputs);
    write_flag(json, "linker_named_inputs", link->linker_named_inputs);
    write_flag(json, "debug_only", link->output.debug_only);
    write_flag(json, "listed_load_addresses", link->output.has_listed_load_addresses);
    write_flag(json, "saw_gc", link->saw_gc);
    write_flag(json, "saw_icf", link->saw_icf);
    write_number(json, "hashing", link->contents.is_known ? CONTENT_HASHING : 0);
    write_digest(json, "arrangement", link->contents.arrangement);
    write_digest(json, "files_digest", link_files_digest(link));
    write_text(json, "map", link->map_path);
    write_number(json, "elf_flags", link->output.native_flags);
    if (link->output.tls_address)
        json_address(json, "tls_address", link->output.tls_address);
    write_number(json, "tls_size", link->output.tls_size);
    write_number(json, "tls_alignment", link->output.tls_alignment);
    json_close_object(json);
}

static void write_input(const struct model *model, const struct input *input)
{
    struct json *json = model->json;
    write_text(json, "source", input->source);
    write_number(json, "machine", input->machine);
    json_unsigned(json, "bits", input->is_64 ? 64 : 32);
    write_flag(json, "big_endian", input->big_endian);
    write_flag(json, "optional", input->optional);
    write_flag(json, "made_by_lto", input->made_by_lto);
    write_flag(json, "has_temporaries", input->has_temporaries);
    write_number(json, "sections",
                 count_kept(model->section_positions, input->first_section, input->section_count));
    write_number(json, "symbols",
                 count_kept(model->symbol_positions, input->first_symbol, input->symbol_count));
}

static void write_output_section(struct json *json, const struct link *link,
                                 const struct output_section *section)
{
    write_number(json, "type", section->native_type);
    write_number(json, "flags", section->flags);
    json_unsigned(json, "stored_size", section->stored_size);
    write_alignment(json, section->alignment);
    write_number(json, "entsize", section->entsize);
    write_text(json, "family", family_words[section->family]);
    write_flag(json, "in_relro", section->in_relro);
    write_number(json, "segment", section->segment_number);
    write_text(json, "region", section->region);
    write_text(json, "load_region", section->load_region);
    write_number(json, "spans", section->span_count);
    if ((section->flags & FLAG_LOADED) && !output_lacks_bytes(&link->output))
        write_digest(json, "digest", section->digest);
}

static void write_input_section(const struct model *model, uint32_t row)
{
    struct json *json = model->json;
    const struct input_section *section = &model->link->sections.items[row];
    json_open_object(json, NULL);
    write_number(json, "type", section->native_type);
    write_number(json, "flags", section->flags);
    write_alignment(json, section_alignment(section));
    write_number(json, "entsize", section->entsize);
    write_text(json, "family", family_words[section->family]);
    write_index(json, "output", section->output);
    write_section_index(model, "relocations", section->relocations);
    write_section_index(model, "group", section->group);
    if (section->kind == SECTION_GROUP && section->first_symbol != NO_ROW)
        write_index(json, "signature", model->symbol_positions[section->first_symbol]);
    if (section_is_mergeable(section))
        write_index(json, "pool", section->pool);
    else
        write_section_index(model, "twin", section->twin);
    write_digest(json, "digest", section_digest(model->link, row));
    json_close_object(json);
}

static void write_symbol(struct json *json, const struct symbol *symbol, uint32_t section, uint64_t digest,
                         const char *version)
{
    json_open_object(json, NULL);
    json_string(json, "name", symbol->name);
    write_index(json, "section", section);
    write_number(json, "value", symbol->value);
    write_number(json, "size", symbol->size);
    write_number(json, "type", symbol->type);
    write_number(json, "binding", symbol->binding);
    write_flag(json, "undefined", symbol->undefined);
    write_flag(json, "exported", symbol->exported);
    write_number(json, "visibility", symbol->visibility);
    write_flag(json, "absolute", symbol->absolute);
    write_text(json, "version", version);
    write_digest(json, "digest", digest);
    json_close_object(json);
}

static void write_symbols(const struct model *model)
{
    const struct link *link = model->link;
    json_open_rows(model->json, "symbols");
    for (uint32_t row = 0; row < link->symbols.count; row++) {
        const struct symbol *symbol = &link->symbols.items[row];
        if (model->symbol_positions[row] != NO_ROW)
            write_symbol(model->json, symbol,
                         symbol->section == NO_ROW ? NO_ROW : model->section_positions[symbol->section],
                         symbol_digest(link, row), NULL);
    }
    json_close_array(model->json);

    json_open_rows(model->json, "output_symbols");
    vector_each (symbol, &link->output_symbols)
        if (symbol_is_named(symbol) || symbol->type == SYMBOL_FILE)
            write_symbol(model->json, symbol, symbol->section, 0,
                         symbol_version(link, (uint32_t)(symbol - link->output_symbols.items)));
    json_close_array(model->json);
}

static uint32_t saved_piece_count(const struct pool *pool)
{
    return pool_is_compared(pool) ? pool->piece_count : 0;
}

static void write_pool(struct json *json, const struct pool *pool)
{
    const struct pool_figures *figures = &pool->figures;
    json_string(json, "name", pool->name);
    write_index(json, "output", pool->output);
    write_number(json, "entsize", pool->entsize);
    write_alignment(json, pool->alignment);
    write_number(json, "offset", pool->offset);
    write_number(json, "end", pool->end);
    write_flag(json, "strings", pool->is_strings);
    write_flag(json, "allocated", pool->allocated);
    json_string(json, "basis", pool_basis_words[pool->basis]);
    write_number(json, "input_pieces", figures->input_pieces);
    write_number(json, "input_bytes", figures->input_bytes);
    write_number(json, "unique_pieces", figures->unique_pieces);
    write_number(json, "unique_bytes", figures->unique_bytes);
    write_number(json, "dropped_bytes", figures->dropped_bytes);
    write_number(json, "duplicate_bytes", figures->duplicate_bytes);
    write_number(json, "tail_bytes", figures->tail_bytes);
    write_number(json, "added_bytes", figures->added_bytes);
    write_number(json, "output_bytes", figures->output_bytes);
    write_number(json, "repeated_bytes", pool->repeated_bytes);
    write_number(json, "possible_tail_bytes", pool->possible_tail_bytes);
    write_number(json, "pieces", saved_piece_count(pool));
}

static void write_hex(struct json *json, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    char *hex = memory_zeroed(size + 1, 2);
    for (size_t i = 0; i < size; i++) {
        hex[2 * i] = digits[bytes[i] >> 4];
        hex[2 * i + 1] = digits[bytes[i] & 15];
    }
    json_string(json, "hex", hex);
    free(hex);
}

static void write_piece_bytes(struct json *json, const struct pool *pool, const struct piece *piece)
{
    if (pool->is_strings && pool->entsize == 1 &&
        strnlen((const char *)piece->data, piece->size) == piece->size - 1)
        json_bytes(json, "text", piece->data, piece->size - 1);
    else
        write_hex(json, piece->data, piece->size);
}

static void write_pieces(const struct model *model, const struct pool *pool)
{
    struct json *json = model->json;
    const struct link *link = model->link;
    const uint32_t copies_end = pool->first_copy + (pool->allocated ? pool->copy_count : 0);
    uint32_t copy = pool->first_copy;
    for (uint32_t row = pool->first_piece; row < pool->first_piece + saved_piece_count(pool); row++) {
        const struct piece *piece = &link->pieces.items[row];
        json_open_object(json, NULL);
        write_piece_bytes(json, pool, piece);
        json_string(json, "fate", piece_fate_words[piece->fate]);
        write_number(json, "offset",
                     piece->fate == PIECE_DROPPED || pool->output == NO_ROW ? 0 : piece->offset);
        write_number(json, "copies", piece->copies);
        write_number(json, "times_stored", piece->times_stored);
        write_index(json, "origin", piece_origin(link, row));
        json_open_array(json, "sections");
        for (; copy < copies_end && link->piece_copies.items[copy].piece == row; copy++)
            write_section_index(model, NULL, link->piece_copies.items[copy].section);
        json_close_array(json);
        json_close_object(json);
    }
}

static void write_spans(const struct model *model, const struct output_section *section)
{
    for (uint32_t row = section->first_span; row < section->first_span + section->span_count; row++) {
        const struct span *span = &model->link->spans.items[row];
        json_open_object(model->json, NULL);
        json_string(model->json, "kind", span_kind_words[span->kind]);
        json_unsigned(model->json, "size", span->size);
        if (span->kind == SPAN_INPUT)
            write_section_index(model, "section", span->row);
        else
            write_index(model->json, "pool", span->row);
        json_close_object(model->json);
    }
}

static void write_sections(const struct model *model)
{
    struct json *json = model->json;
    const struct link *link = model->link;
    json_each_row (input, json, "inputs", &link->inputs)
        write_input(model, input);

    json_each_row (section, json, "output_sections", &link->output_sections)
        write_output_section(json, link, section);

    json_open_rows(json, "input_sections");
    for (uint32_t row = 0; row < link->sections.count; row++)
        if (model->section_positions[row] != NO_ROW)
            write_input_section(model, row);
    json_close_array(json);

    json_open_rows(json, "spans");
    vector_each (section, &link->output_sections)
        write_spans(model, section);
    json_close_array(json);
}

static void write_origins(const struct model *model)
{
    struct json *json = model->json;
    json_each_row (run, json, "origins", &model->link->origins) {
        write_section_index(model, "section", run->section);
        write_index(json, "input", run->input);
        write_number(json, "offset", run->offset);
        write_number(json, "size", run->size);
        write_number(json, "shrunk_by", run->shrunk_by);
    }
}

static void write_pools(const struct model *model)
{
    json_each_row (pool, model->json, "pools", &model->link->pools)
        write_pool(model->json, pool);

    json_open_rows(model->json, "pieces");
    vector_each (pool, &model->link->pools)
        write_pieces(model, pool);
    json_close_array(model->json);
}

static void write_body(const struct model *model, const struct body *body)
{
    struct json *json = model->json;
    write_text(json, "name", body->name);
    write_section_index(model, "section", body->section);
    write_index(json, "output", body->section == NO_ROW ? body->output : NO_ROW);
    write_number(json, "offset", body->offset);
    write_number(json, "size", body->size);
    write_digest(json, "digest", body->digest);
    write_digest(json, "doubt", body->digest ^ body->literal_digest);
    write_digest(json, "source", body->source);
    write_flag(json, "derived", body->is_derived);
}

static void write_contents(const struct model *model)
{
    struct json *json = model->json;
    json_each_row (body, json, "bodies", &model->link->contents.bodies)
        write_body(model, body);

    json_each_row (header, json, "headers", &model->link->headers) {
        json_string(json, "name", header->name);
        json_string(json, "value", header->value);
        write_digest(json, "digest", header->digest);
        write_digest(json, "literal_digest", header->literal_digest);
    }
}

static void write_memory(struct json *json, const struct link *link)
{
    json_each_row (segment, json, "segments", &link->segments) {
        write_text(json, "name", segment->name);
        write_number(json, "address", segment->address);
        write_number(json, "load_address", segment->load_address);
        write_number(json, "file_offset", segment->file_offset);
        write_number(json, "size", segment->size);
        write_number(json, "stored_size", segment->stored_size);
        write_number(json, "alignment", segment->alignment);
        write_number(json, "relro_address", segment->relro_address);
        write_number(json, "relro_size", segment->relro_size);
        write_number(json, "permissions", segment->permissions);
    }
    json_each_row (region, json, "regions", &link->regions) {
        json_string(json, "name", region->name);
        write_number(json, "origin", region->origin);
        write_number(json, "length", region->length);
    }
}

void json_model(struct json *json, const struct link *link)
{
    struct model model = {.json = json, .link = link};
    number_rows(&model);
    json_open_object(json, "model");
    write_link(json, link);
    write_memory(json, link);
    write_sections(&model);
    write_symbols(&model);
    if (link->origins.count)
        write_origins(&model);
    write_pools(&model);
    write_contents(&model);
    json_close_object(json);
    free(model.section_positions);
    free(model.symbol_positions);
}
