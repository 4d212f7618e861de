/* The inputs and their sections. */
#include "core/read/elf/section_types.h"
#include "core/read/report/reader.h"

void read_input(struct reader *reader)
{
    struct input input = {.file = name_at(reader, "file")};
    input.member = optional_name_at(reader, "member");
    input.namesake = small_number_at(reader, "namesake");
    const char *kind = optional_name_at(reader, "kind");
    unsigned format = BINARY_ELF;
    if (kind && term_from_word(binary_format_words, BINARY_FORMATS, kind, &format))
        reader->link->format = format;
    else
        input.kind = word_at(reader, "kind", input_kind_words, INPUT_KINDS);
    input.rebuilt = flag_at(reader, "rebuilt");
    if (has_key(reader, "used"))
        input.used = flag_at(reader, "used") ? USAGE_USED : USAGE_UNUSED;
    /* The members of an archive share its name, as they do when it is read. */
    const struct link *link = reader->link;
    if (link->inputs.count && strcmp(link->inputs.items[link->inputs.count - 1].file, input.file) == 0)
        input.file = link->inputs.items[link->inputs.count - 1].file;
    vector_push(&reader->link->inputs, input);
}

static void add_sections(struct reader *reader, struct input *input, uint32_t count)
{
    struct link *link = reader->link;
    struct input_section blank = section_blank();
    blank.input = reader->position;
    input->first_section = link->sections.count;
    input->section_count = count ? count + 1 : 0;
    for (uint32_t i = 0; i < input->section_count; i++) {
        if (i)
            vector_push(&reader->section_rows, link->sections.count);
        vector_push(&link->sections, blank);
        vector_push(&link->digests, 0);
    }
}

void read_input_model(struct reader *reader)
{
    struct input *input = &reader->link->inputs.items[reader->position];
    input->source = optional_name_at(reader, "source");
    input->machine = (uint16_t)number_at(reader, "machine", UINT16_MAX);
    input->is_64 = number_at(reader, "bits", 64) == 64;
    input->big_endian = flag_at(reader, "big_endian");
    input->optional = flag_at(reader, "optional");
    input->made_by_lto = flag_at(reader, "made_by_lto");
    input->has_temporaries = flag_at(reader, "has_temporaries");
    input->symbol_count = small_number_at(reader, "symbols");
    input->first_symbol = claim_rows(reader, &reader->symbol_count, input->symbol_count);
    const uint32_t count = small_number_at(reader, "sections");
    claim_rows(reader, &reader->section_count, count);
    if (insist(reader, !count || input->used != USAGE_UNUSED, "an unused input has sections"))
        add_sections(reader, input, count);
}

static struct input_section *section_at_hand(const struct reader *reader)
{
    return &reader->link->sections.items[reader->section_rows.items[reader->position]];
}

void read_input_section_model(struct reader *reader)
{
    struct link *link = reader->link;
    struct input_section *section = section_at_hand(reader);
    section->native_type = small_number_at(reader, "type");
    section->kind = elf_section_kind(section->native_type);
    insist(reader, section->kind != SECTION_NULL, "`type` is missing");
    section->flags = small_number_at(reader, "flags");
    section->entsize = small_number_at(reader, "entsize");
    section->alignment_log2 = (uint8_t)__builtin_ctzll(alignment_at(reader));
    section->family = (enum family)word_at(reader, "family", family_words, FAMILIES);
    section->output = index_at(reader, "output", link->output_sections.count);
    section->relocations = section_at(reader, "relocations");
    section->group = section_at(reader, "group");
    if (section->kind == SECTION_GROUP)
        section->first_symbol = index_at(reader, "signature", reader->symbol_count);
    link->digests.items[section - link->sections.items] = number_at(reader, "digest", UINT64_MAX);

    /* Which of the two it may be depends on its fate, which comes with the public row. */
    const bool has_pool = has_key(reader, "pool");
    section->twin = has_pool ? index_at(reader, "pool", link->pools.count) : section_at(reader, "twin");
    section->fate = has_pool ? FATE_MERGED : FATE_FOLDED;
}

void read_origin(struct reader *reader)
{
    struct origin_run run = {.section = section_at(reader, "section")};
    run.input = index_at(reader, "input", reader->link->inputs.count);
    run.offset = number_at(reader, "offset", UINT64_MAX);
    run.size = number_at(reader, "size", UINT64_MAX);
    run.shrunk_by = number_at(reader, "shrunk_by", UINT64_MAX);
    insist(reader, run.section != NO_ROW && run.input != NO_ROW, "`section` or `input` is missing");
    vector_push(&reader->link->origins, run);
}

void read_input_section(struct reader *reader)
{
    struct input_section *section = section_at_hand(reader);
    const struct input *input = &reader->link->inputs.items[section->input];
    const bool has_pool = section->fate == FATE_MERGED;
    insist(reader, name_is(reader, "file", input->file) && name_is(reader, "member", input->member),
           "`file` and `member` disagree with .inputs");
    section->index = small_number_at(reader, "index");
    section->name = name_at(reader, "name");
    section->size = size_at(reader, "size");
    section->stored_size = section->kind == SECTION_ZEROS ? 0 : section->size;
    section->shrunk_by = (uint32_t)number_at(reader, "shrunk_by", smaller_of(section->size, UINT32_MAX));
    section->offset = number_at(reader, "offset", UINT64_MAX);
    section->prefix = (enum prefix)word_at(reader, "prefix", prefix_words, PREFIXES);
    section->fate = (enum fate)word_at(reader, "fate", fate_words, FATES);
    section->reason = (enum reason)word_at(reader, "reason", reason_words, REASONS);
    section->evidence = (enum evidence)word_at(reader, "evidence", evidence_words, EVIDENCES);
    insist(reader, section->twin == NO_ROW || has_pool == section_is_mergeable(section),
           "its `fate` does not go with its pool or twin");
    const char *output =
        section->output == NO_ROW ? NULL : reader->link->output_sections.items[section->output].name;
    insist(reader, name_is(reader, "output", output), "`output` disagrees with .model.input_sections");
    insist(reader,
           has_key(reader, "offset") || !output ||
               (section->fate != FATE_PLACED && section->fate != FATE_FOLDED),
           "`offset` is missing");
}
