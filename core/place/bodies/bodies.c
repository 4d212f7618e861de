#include "core/place/bodies/bodies.h"

#include "core/base/memory.h"
#include "core/model/identity.h"
#include "core/place/bodies/input_source.h"
#include "core/place/bodies/output_source.h"
#include "core/place/roles.h"

struct body_reader {
    const struct link *link;
    unsigned jobs;
    struct input_source input;
    struct output_source output;
    struct renames renames;
    bool output_is_open;
};

static uint64_t hash_range(const struct output_section *section, uint64_t offset, uint64_t size)
{
    const struct bytes bytes = bytes_slice(output_bytes(section), offset, size);
    return bytes.data ? hash_combine(hash_bytes(bytes.data, (size_t)bytes.size), offset) : 0;
}

/* What no input accounts for. The padding is one body, so that another fill is seen. */
static void add_rest_of_section(const struct output_source *source, uint32_t row, struct contents *contents,
                                body_list *fills)
{
    const struct link *link = source->source.link;
    const struct output_section *section = &link->output_sections.items[row];
    struct body fill = {.size = 1, .section = NO_ROW, .output = row, .is_derived = true};
    for (uint32_t at = section->first_span; at < section->first_span + section->span_count; at++) {
        const struct span *span = &link->spans.items[at];
        const uint8_t *first = bytes_at(output_bytes(section), span->offset, 1);
        if (span->kind == SPAN_MERGED)
            contents->arrangement += hash_range(section, span->offset, span->size);
        else if (span->kind == SPAN_PADDING && first && !(section->flags & FLAG_CODE))
            fill.literal_digest = fill.digest |= *first;
        else if (span->kind == SPAN_UNKNOWN || span->kind == SPAN_RESERVED ||
                 (span->kind == SPAN_INPUT && !section_has_bodies(link, &link->sections.items[span->row])))
            output_source_list(source, location_at(row, span->offset),
                               location_at(row, span->offset + span->size), &contents->bodies);
    }
    if (fill.digest)
        vector_push(fills, fill);
}

static void add_bodies_of_output(struct output_source *source, bool uses_inputs, unsigned jobs,
                                 struct contents *contents)
{
    const struct link *link = source->source.link;
    const uint32_t first = contents->bodies.count;
    body_list fills = {0};
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        if (!(section->flags & FLAG_LOADED) || !location_at(row, section->size))
            continue;
        if (source->image.sections[row].is_plt || output_is_got(section) ||
            source->image.sections[row].holds_tables)
            contents->arrangement += hash_range(section, 0, section->size);
        if (source->image.sections[row].linker_made || source->image.sections[row].holds_tables)
            continue;
        if (uses_inputs)
            add_rest_of_section(source, row, contents, &fills);
        else
            output_source_list(source, location_at(row, 0), location_at(row, section->size),
                               &contents->bodies);
    }
    if (contents->bodies.count > first)
        output_source_digest(source, contents->bodies.items + first, contents->bodies.count - first, jobs);
    for (uint32_t row = first; row < contents->bodies.count; row++) {
        const struct body *body = &contents->bodies.items[row];
        if (!body->name && output_source_range(source, body).is_constant)
            contents->arrangement +=
                hash_range(&link->output_sections.items[body->output], body->offset, body->size);
    }
    vector_each (fill, &fills)
        vector_push(&contents->bodies, *fill);
    vector_free(&fills);
}

void link_find_contents(struct link *link, unsigned jobs)
{
    if (link->has_output && output_lacks_bytes(&link->output))
        return;
    link->contents.is_known = true;
    if (!link->has_output) {
        headers_of_inputs(link);
        return;
    }
    struct output_source source;
    output_source_open(&source, link, NAMING_BEST);
    add_bodies_of_output(&source, link->inputs.count, jobs, &link->contents);
    headers_of_output(link, &source);
    output_source_free(&source);
}

struct body_reader *body_reader_open(const struct link *link, unsigned jobs)
{
    struct body_reader *reader = memory_zeroed(1, sizeof *reader);
    *reader = (struct body_reader){.link = link, .jobs = jobs};
    input_source_init(&reader->input, link);
    reader->input.source.renames = &reader->renames;
    return reader;
}

void body_reader_close(struct body_reader *reader)
{
    if (!reader)
        return;
    input_source_free(&reader->input);
    output_source_free(&reader->output);
    number_table_free(&reader->renames.rows);
    vector_free(&reader->renames.keys);
    free(reader);
}

/* The bodies are read once more, to learn where the constants that they refer to begin and end. */
static struct contents open_output(struct body_reader *reader, enum naming naming)
{
    struct contents contents = {.is_known = true};
    output_source_open(&reader->output, reader->link, naming);
    reader->output.source.renames = &reader->renames;
    reader->output_is_open = true;
    add_bodies_of_output(&reader->output, naming == NAMING_BEST && reader->link->inputs.count, reader->jobs,
                         &contents);
    return contents;
}

struct contents body_reader_output_alone(struct body_reader *reader, bool as_stripped)
{
    return open_output(reader, as_stripped ? NAMING_EXPORTS : NAMING_OUTPUT);
}

struct contents contents_of_output_alone(const struct link *link, bool as_stripped, unsigned jobs)
{
    struct body_reader *reader = body_reader_open(link, jobs);
    const struct contents contents = body_reader_output_alone(reader, as_stripped);
    body_reader_close(reader);
    return contents;
}

static struct output_source *output_of(struct body_reader *reader)
{
    if (!reader->output_is_open) {
        struct contents contents = open_output(reader, NAMING_BEST);
        vector_free(&contents.bodies);
    }
    return &reader->output;
}

void body_reader_list(struct body_reader *reader, uint32_t input, bool is_exact, body_list *bodies)
{
    bodies->count = 0;
    input_source_list(&reader->input, input, bodies);
    bool may_be_derived = false;
    for (uint32_t at = 0; at < bodies->count; at++)
        may_be_derived |= !bodies->items[at].name && !bodies->items[at].is_derived &&
                          reader->input.ranges.items[at].is_constant;
    if (is_exact && may_be_derived) {
        bodies->count = 0;
        input_source_open(&reader->input, input, bodies);
    }
    reader->input.input = NULL;
}

void body_reader_move_to_output(struct body_reader *reader, struct body *bodies, uint32_t count)
{
    for (struct body *body = bodies; body < bodies + count; body++) {
        body->offset += body->section == NO_ROW ? 0 : reader->link->sections.items[body->section].offset;
        body->section = NO_ROW;
    }
    output_source_digest(output_of(reader), bodies, count, reader->jobs);
}

void body_reader_rename(struct body_reader *reader, const char *from, const char *to)
{
    *number_table_slot(&reader->renames.rows, name_loose_identity(from, NULL)) = reader->renames.keys.count;
    vector_push(&reader->renames.keys, name_loose_identity(to, NULL));
    reader->input.input = NULL;
}

static const struct body_source *find_body(struct body_reader *reader, const struct body *body,
                                           struct part *range)
{
    if (body->section == NO_ROW) {
        *range = output_source_range(output_of(reader), body);
        return &reader->output.source;
    }
    const uint32_t row = reader->link->sections.items[body->section].input;
    const struct input *input = &reader->link->inputs.items[row];
    if (reader->input.input != input) {
        body_list bodies = {0};
        input_source_open(&reader->input, row, &bodies);
        vector_free(&bodies);
    }
    *range = *source_part_at(&reader->input.source,
                             location_at(body->section - input->first_section, body->offset));
    return &reader->input.source;
}

void body_reader_read(struct body_reader *reader, const struct body *body, struct body_reading *reading)
{
    struct part range;
    const struct body_source *source = find_body(reader, body, &range);
    source_read(source, &range, reading);
}

uint64_t body_reader_digest(struct body_reader *reader, const struct body *body, struct body_reading *reading)
{
    struct part range;
    const struct body_source *source = find_body(reader, body, &range);
    return source_digest_again(source, &range, reading);
}
