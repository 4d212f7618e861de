/* A dimension is a function from a portion to the key of its node. One that gives a name needs no more to
 * work across two links. */
#include "core/analyze/size/keys.h"
#include "core/analyze/size/source_keys.h"
#include "core/model/section_name.h"

const char *section_group_name(struct arena *arena, const struct input_section *section)
{
    if (!section->family || section->name[0] == '_')
        return section_name_renamed(section->name) ? section_name_renamed(section->name) : section->name;
    return arena_format(arena, ".%s%s%s", family_words[section->family], section->prefix ? "." : "",
                        section->prefix ? prefix_words[section->prefix] : "");
}

static const struct input_section *section_of(const struct rollup *rollup, const struct portion *portion)
{
    static const struct input_section none = {.fate = FATE_PLACED};
    return portion->section == NO_ROW ? &none : &rollup->link->sections.items[portion->section];
}

static struct node_key by_output(const struct rollup *rollup, const struct portion *portion)
{
    if (portion->output != NO_ROW)
        return (struct node_key){.kind = NODE_OUTPUT, .row = portion->output};
    const struct input_section *section = section_of(rollup, portion);
    if (section->fate == FATE_DISCARDED || rollup->link->has_output)
        return (struct node_key){.kind = section->fate == FATE_DISCARDED ? NODE_DISCARDED : NODE_LOST};
    const char **name = &rollup->tree->group_names[section->family][section->prefix];
    if (!*name || !section->family)
        *name = section_group_name(&rollup->tree->arena, section);
    return (struct node_key){NODE_UNLINKED, portion->section, *name};
}

static struct node_key by_output_name(const struct rollup *rollup, const struct portion *portion)
{
    struct node_key key = by_output(rollup, portion);
    if (key.kind == NODE_OUTPUT)
        key.name = rollup->link->output_sections.items[key.row].name;
    return key;
}

static struct node_key by_kind(const struct rollup *rollup, const struct portion *portion)
{
    (void)rollup;
    return (struct node_key){.kind = NODE_PART, .row = portion->kind};
}

static struct node_key by_part(const struct rollup *rollup, const struct portion *portion)
{
    static const struct node_key parts[FATES] = {[FATE_UNKNOWN] = {.kind = NODE_PART, .row = SPAN_UNKNOWN},
                                                 [FATE_MERGED] = {.kind = NODE_PART, .row = SPAN_MERGED},
                                                 [FATE_REBUILT] = {.kind = NODE_PART, .row = SPAN_LINKER},
                                                 [FATE_FOLDED] = {.kind = NODE_FOLDED}};
    if (portion->kind != SPAN_INPUT)
        return by_kind(rollup, portion);
    return parts[portion->output == NO_ROW ? FATE_DISCARDED : section_of(rollup, portion)->fate];
}

static struct node_key by_owner(const struct rollup *rollup, const struct portion *portion)
{
    return portion->input == NO_ROW ? by_kind(rollup, portion)
                                    : (struct node_key){.kind = NODE_INPUT, .row = portion->input};
}

static struct node_key by_file(const struct rollup *rollup, const struct portion *portion)
{
    struct node_key key = by_owner(rollup, portion);
    if (key.kind == NODE_INPUT)
        key.name = rollup->link->inputs.items[key.row].file;
    return key;
}

static struct node_key by_section(const struct rollup *rollup, const struct portion *portion)
{
    return portion->section == NO_ROW ? by_kind(rollup, portion)
                                      : (struct node_key){.kind = NODE_SECTION, .row = portion->section};
}

static struct node_key by_fate(const struct rollup *rollup, const struct portion *portion)
{
    return (struct node_key){.kind = NODE_FATE, .row = section_of(rollup, portion)->fate};
}

static struct node_key by_family(const struct rollup *rollup, const struct portion *portion)
{
    return (struct node_key){.kind = NODE_FAMILY, .row = section_of(rollup, portion)->family};
}

static struct node_key by_prefix(const struct rollup *rollup, const struct portion *portion)
{
    return (struct node_key){.kind = NODE_PREFIX, .row = section_of(rollup, portion)->prefix};
}

dimension_key *const dimension_keys[DIMENSIONS] = {
    [DIMENSION_OUTPUT] = by_output,   [DIMENSION_OUTPUT_NAME] = by_output_name,
    [DIMENSION_PART] = by_part,       [DIMENSION_KIND] = by_kind,
    [DIMENSION_OWNER] = by_owner,     [DIMENSION_FILE] = by_file,
    [DIMENSION_SECTION] = by_section, [DIMENSION_FATE] = by_fate,
    [DIMENSION_FAMILY] = by_family,   [DIMENSION_PREFIX] = by_prefix,

    [BY_REGION] = region_key,         [BY_SEGMENT] = segment_key,

    [BY_SECTION] = section_key,       [BY_PREFIX] = prefix_key,
    [BY_ARCHIVE] = archive_key,       [BY_OWNER] = owner_key,

    [BY_DIRECTORY] = directory_key,   [BY_SOURCE] = source_key,

    [BY_NAMESPACE] = namespace_key,   [BY_TEMPLATE] = template_key,
    [BY_SYMBOL] = symbol_key,
};

const char *const dimension_words[DIMENSIONS] = {
    [BY_REGION] = "region",       [BY_SEGMENT] = "segment", [BY_SECTION] = "section",
    [BY_PREFIX] = "prefix",       [BY_ARCHIVE] = "archive", [BY_OWNER] = "owner",
    [BY_DIRECTORY] = "directory", [BY_SOURCE] = "source",   [BY_NAMESPACE] = "namespace",
    [BY_TEMPLATE] = "template",   [BY_SYMBOL] = "symbol"};
