#include "core/analyze/diff/comparison.h"

#include "core/base/text.h"
#include "core/model/identity.h"

uint32_t group_named(struct comparison *comparison, const char *name)
{
    const uint32_t group = slot_keep_first(number_table_slot(&comparison->group_by_name, name_identity(name)),
                                           comparison->groups.count);
    if (group == comparison->groups.count)
        vector_push(&comparison->groups, (struct group){.name = name});
    return group;
}

uint32_t part_of(struct comparison *comparison, uint32_t group, uint32_t owner)
{
    const uint32_t parent =
        tree_node(&comparison->sizes, ROOT_NODE, (struct node_key){.kind = NODE_OUTPUT, .row = group});
    return tree_node(&comparison->sizes, parent, (struct node_key){.kind = NODE_INPUT, .row = owner});
}

struct diff_owner owner_named(const struct comparison *comparison, uint32_t owner)
{
    if (owner < OWNER_INPUT)
        return (struct diff_owner){(enum diff_owner_kind)owner, NULL};
    const struct owner_pair *pair = &comparison->owners.items[owner];
    return (struct diff_owner){
        OWNER_INPUT, owner_input(comparison, pair, pair->inputs[DIFF_NEW] == NO_ROW ? DIFF_OLD : DIFF_NEW)};
}

const struct input_section *partner_section(const struct comparison *comparison, enum diff_side side,
                                            uint32_t row)
{
    const uint32_t partner = comparison->sides[side].section_partners[row];
    return partner == NO_ROW ? NULL : &comparison->sides[other_side(side)].link->sections.items[partner];
}

bool section_has_content(const struct link *link, const struct input_section *section)
{
    /* A file of split debug info excludes all its sections from links. */
    return !kind_is_format_table(section->kind) && section->size &&
           (!(section->flags & FLAG_EXCLUDE) ||
            (!link->has_output && text_ends_with(section->name, ".dwo"))) &&
           section_is_listed(link, section);
}

const char *section_first_name(const struct link *link, const struct input_section *section)
{
    each_defined_symbol (row, link, section)
        return link->symbols.items[row].name;
    return NULL;
}

bool is_symbol_table(const char *section_name)
{
    return text_equals(section_name, ".symtab") || text_equals(section_name, ".strtab") ||
           text_equals(section_name, ".shstrtab");
}

bool holds_only_names(const char *section_name)
{
    static const char *const names[] = {".strtab", ".shstrtab", ".debug_str", ".debug_line",
                                        ".debug_line_str"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_has_stem(section_name, names[i]))
            return true;
    return false;
}
