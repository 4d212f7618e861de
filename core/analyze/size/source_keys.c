#include "core/analyze/size/source_keys.h"

#include "core/analyze/size/keys.h"
#include "core/base/text.h"
#include "core/model/linkers.h"
#include "core/model/source_map.h"

uint64_t bytes_of_one_source(const struct link *link, uint64_t location)
{
    const uint64_t offset = location_offset(location);
    const struct source_run *run = source_from(link, location_output(location), offset);
    return !run ? UINT64_MAX : run->offset > offset ? run->offset - offset : run->offset + run->size - offset;
}

const char *source_obstacle(const struct link *link)
{
    if (link->source_flaw)
        return "has debug info that cannot all be read, as the warning says";
    if (link->from_report)
        return "is a JSON report, which has no sources; use a snapshot from 'secmap save'";
    if (link->source_runs.count)
        return NULL;
    const char *obstacle = format_traits_of(link)->without_dwarf;
    return obstacle ? obstacle : "has no debug info in DWARF; compile with -g, or add --debug-file";
}

/* Debug info leaves out strings, jump tables and vtables. They belong to the file that their object is of. */
static const char *file_of(const struct link *link, const struct portion *portion)
{
    if (portion->kind == SPAN_PADDING)
        return NULL;
    const struct source_run *run = portion->subject ? source_at(link, location_output(portion->subject),
                                                                location_offset(portion->subject))
                                                    : NULL;
    return run ? run->file : portion->input == NO_ROW ? NULL : link->inputs.items[portion->input].unit;
}

struct node_key source_key(const struct rollup *rollup, const struct portion *portion)
{
    const char *file = file_of(rollup->link, portion);
    if (file)
        return (struct node_key){NODE_NAMED, NO_ROW, file};
    return portion->kind == SPAN_PADDING || portion->kind == SPAN_LINKER
               ? unknown_key(rollup, portion)
               : (struct node_key){NODE_REST, NO_ROW, "(no source)"};
}

struct node_key directory_key(const struct rollup *rollup, const struct portion *portion)
{
    struct node_key key = source_key(rollup, portion);
    if (key.kind == NODE_REST)
        return key;
    const size_t length = (size_t)(path_base_name(key.name) - key.name);
    key.name = length ? sizing_intern(rollup, key.name, length > 1 ? length - 1 : length) : ".";
    return key;
}
