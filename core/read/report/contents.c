/* The bodies and the headers. */
#include "core/read/report/reader.h"

void read_body(struct reader *reader)
{
    struct link *link = reader->link;
    struct body body = {.name = optional_name_at(reader, "name")};
    body.section = section_at(reader, "section");
    body.output = index_at(reader, "output", link->output_sections.count);
    body.offset = number_at(reader, "offset", UINT64_MAX);
    body.size = number_at(reader, "size", UINT64_MAX);
    body.digest = number_at(reader, "digest", UINT64_MAX);
    body.literal_digest = body.digest ^ number_at(reader, "doubt", UINT64_MAX);
    body.source = number_at(reader, "source", UINT64_MAX);
    body.is_derived = flag_at(reader, "derived");
    vector_push(&link->contents.bodies, body);
}

void read_header(struct reader *reader)
{
    struct header header = {.name = name_at(reader, "name")};
    header.value = name_at(reader, "value");
    header.digest = number_at(reader, "digest", UINT64_MAX);
    header.literal_digest = number_at(reader, "literal_digest", UINT64_MAX);
    vector_push(&reader->link->headers, header);
}
