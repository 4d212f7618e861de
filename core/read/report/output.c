/* The output, its sections, and the spans that tile them. */
#include "core/read/elf/section_types.h"
#include "core/read/report/reader.h"

void read_output(struct reader *reader)
{
    struct link *link = reader->link;
    link->has_output = !json_is_null(reader->row);
    if (!link->has_output)
        return;
    struct output *output = &link->output;
    output->path = name_at(reader, "file");
    output->kind = word_at(reader, "kind", output_kind_words, OUTPUT_KINDS);
    output->machine = (uint16_t)number_at(reader, "machine", UINT16_MAX);
    if (json_object_get(reader->row, "format"))
        reader->link->format = word_at(reader, "format", binary_format_words, BINARY_FORMATS);
    output->is_64 = number_at(reader, "bits", 64) == 64;
    output->big_endian = flag_at(reader, "big_endian");
    output->file_size = size_at(reader, "size");
    output->entry = number_at(reader, "entry", UINT64_MAX);
    output->linker = word_at(reader, "linker", linker_words, LINKERS);
    output->linker_version = optional_name_at(reader, "linker_version");
    output->build_id = optional_name_at(reader, "build_id");
    output->symbol_file = optional_name_at(reader, "symbol_file");
    output->has_symbol_table = flag_at(reader, "has_symbol_table");
    output->has_relro = flag_at(reader, "has_relro");
    output->rewritten = flag_at(reader, "rewritten");
    output->from_map = flag_at(reader, "from_map");
}

void read_link_model(struct reader *reader)
{
    struct link *link = reader->link;
    insist(reader, json_is_object(reader->row), "this is not an object");
    link->has_relocation_table = flag_at(reader, "has_relocation_table");
    link->has_all_inputs = flag_at(reader, "has_all_inputs");
    link->linker_named_inputs = flag_at(reader, "linker_named_inputs");
    link->output.debug_only = flag_at(reader, "debug_only");
    link->output.has_listed_load_addresses = flag_at(reader, "listed_load_addresses");
    link->saw_gc = flag_at(reader, "saw_gc");
    link->saw_icf = flag_at(reader, "saw_icf");
    link->contents.is_known = small_number_at(reader, "hashing") == CONTENT_HASHING;
    link->contents.arrangement = number_at(reader, "arrangement", UINT64_MAX);
    link->saved.files_digest = number_at(reader, "files_digest", UINT64_MAX);
    link->map_path = optional_name_at(reader, "map");
    link->output.native_flags = small_number_at(reader, "elf_flags");
    link->output.tls_address = number_at(reader, "tls_address", UINT64_MAX);
    link->output.tls_size = number_at(reader, "tls_size", UINT64_MAX);
    link->output.tls_alignment = number_at(reader, "tls_alignment", UINT64_MAX);
}

void read_warning(struct reader *reader)
{
    vector_push(&reader->link->warnings, (const char *)text_of_value(reader, "warnings", reader->row).data);
}

void read_segment(struct reader *reader)
{
    struct segment segment = {.name = optional_name_at(reader, "name")};
    segment.address = number_at(reader, "address", UINT64_MAX);
    segment.load_address = number_at(reader, "load_address", UINT64_MAX);
    segment.file_offset = number_at(reader, "file_offset", UINT64_MAX);
    segment.size = number_at(reader, "size", UINT64_MAX);
    segment.stored_size = number_at(reader, "stored_size", UINT64_MAX);
    segment.alignment = number_at(reader, "alignment", UINT64_MAX);
    segment.relro_address = number_at(reader, "relro_address", UINT64_MAX);
    segment.relro_size = number_at(reader, "relro_size", UINT64_MAX);
    segment.permissions = small_number_at(reader, "permissions");
    vector_push(&reader->link->segments, segment);
}

void read_region(struct reader *reader)
{
    struct region region = {.name = name_at(reader, "name")};
    region.origin = number_at(reader, "origin", UINT64_MAX);
    region.length = number_at(reader, "length", UINT64_MAX);
    vector_push(&reader->link->regions, region);
}

void read_output_section(struct reader *reader)
{
    struct output_section section = {.name = name_at(reader, "name")};
    section.address = number_at(reader, "address", UINT64_MAX);
    if (has_key(reader, "load_address"))
        section.load_offset = number_at(reader, "load_address", UINT64_MAX) - section.address;
    section.size = size_at(reader, "size");
    section.prefix = word_at(reader, "prefix", prefix_words, PREFIXES);
    section.flags = flag_at(reader, "allocated") ? FLAG_LOADED : 0;
    reader->row = json_object_get(reader->row, "bytes");
    for (unsigned kind = 0; kind < SPAN_KINDS; kind++)
        if (kind != SPAN_RESERVED || has_key(reader, span_kind_words[kind]))
            section.bytes[kind] = size_at(reader, span_kind_words[kind]);
    vector_push(&reader->link->output_sections, section);
}

void read_output_section_model(struct reader *reader)
{
    struct output_section *section = &reader->link->output_sections.items[reader->position];
    const uint64_t flags = number_at(reader, "flags", UINT64_MAX);
    insist(reader, (flags & FLAG_LOADED) == section->flags, "`flags` disagree with `allocated`");
    section->flags = flags;
    section->native_type = small_number_at(reader, "type");
    section->kind = elf_section_kind(section->native_type);
    section->stored_size = size_at(reader, "stored_size");
    section->alignment = alignment_at(reader);
    section->entsize = number_at(reader, "entsize", UINT64_MAX);
    section->family = word_at(reader, "family", family_words, FAMILIES);
    section->digest = number_at(reader, "digest", UINT64_MAX);
    section->in_relro = flag_at(reader, "in_relro");
    section->segment_number = small_number_at(reader, "segment");
    section->region = optional_name_at(reader, "region");
    section->load_region = optional_name_at(reader, "load_region");
    section->span_count = small_number_at(reader, "spans");
    section->first_span = claim_rows(reader, &reader->span_count, section->span_count);
}

void read_span(struct reader *reader)
{
    struct link *link = reader->link;
    struct span span = {.size = size_at(reader, "size"), .row = NO_ROW};
    span.kind = word_at(reader, "kind", span_kind_words, SPAN_KINDS);
    if (span.kind == SPAN_INPUT)
        span.row = section_at(reader, "section");
    else if (span.kind == SPAN_MERGED)
        span.row = index_at(reader, "pool", link->pools.count);
    vector_push(&link->spans, span);
}
