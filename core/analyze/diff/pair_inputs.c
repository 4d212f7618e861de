#include "core/analyze/diff/pair_inputs.h"

#include "core/analyze/diff/comparison.h"
#include "core/analyze/diff/match.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/identity.h"

enum {
    DEEPEST_PATH = 24
};

enum input_pass {
    BY_MEMBER_AND_GLOBAL, /* an archive may have several members of one name */
    BY_WHOLE_PATH,
    BY_LONGEST_ENDING, /* one pass for each number of directories, down to none */
    BY_LOOSE_NAMES = BY_LONGEST_ENDING + DEEPEST_PATH,
    BY_OBJECT_NAME, /* it moved into an archive, or to another */
    BY_FIRST_GLOBAL,
    BY_SOURCE_NAME,
    BY_BEING_ALONE,
    INPUT_PASSES
};

/* The last `depth` names of a path, or null if it has fewer. */
static const char *path_ending(const char *path, unsigned depth)
{
    for (const char *at = path + strlen(path); at > path; at--)
        if (at[-1] == '/' && --depth == 0)
            return at;
    return depth == 1 ? path : NULL;
}

static uint64_t path_key(const char *path, const struct input *input)
{
    return path ? hash_combine(hash_string(path), input->member ? hash_string(input->member) : 0) : NO_KEY;
}

/* A link has one strong definition of a name, so that name tells the object. */
static uint64_t first_global_key(const struct link *link, const struct input *input)
{
    for (uint32_t i = 0; i < input->section_count && input->used != USAGE_UNUSED; i++) {
        const struct input_section *section = &link->sections.items[input->first_section + i];
        each_defined_symbol (row, link, section)
            if (link->symbols.items[row].binding == BINDING_GLOBAL && !(section->flags & FLAG_GROUP))
                return name_identity(link->symbols.items[row].name);
    }
    return NO_KEY;
}

static uint64_t input_key(const void *context, unsigned pass, enum diff_side side, uint32_t row)
{
    const struct link *link = ((const struct link *const *)context)[side];
    const struct input *input = &link->inputs.items[row];
    switch (pass) {
    case BY_MEMBER_AND_GLOBAL: {
        const uint64_t global = input->member ? first_global_key(link, input) : NO_KEY;
        return global == NO_KEY ? NO_KEY : hash_combine(path_key(path_base_name(input->file), input), global);
    }
    case BY_WHOLE_PATH:
        return path_key(input->file, input);
    case BY_LOOSE_NAMES:
        return hash_combine(file_loose_identity(input->file),
                            input->member ? file_loose_identity(input->member) : 0);
    case BY_OBJECT_NAME:
        return input->used == USAGE_UNUSED
                   ? NO_KEY
                   : hash_string(path_base_name(input->member ? input->member : input->file));
    case BY_FIRST_GLOBAL:
        return first_global_key(link, input);
    case BY_SOURCE_NAME:
        return input->source && input->used != USAGE_UNUSED ? hash_string(path_base_name(input->source))
                                                            : NO_KEY;
    case BY_BEING_ALONE:
        return link->inputs.count == 1 && !link->has_output ? 1 : NO_KEY;
    default:
        return path_key(path_ending(input->file, BY_LOOSE_NAMES - pass), input);
    }
}

void inputs_find_partners(const struct link *old, const struct link *new, uint32_t *partners[DIFF_SIDES])
{
    struct matching matching = matching_of_all(old->inputs.count, new->inputs.count);
    match_rows(&matching, INPUT_PASSES, input_key, (const struct link *const[DIFF_SIDES]){old, new});
    each_side (side)
        partners[side] = matching.partners[side];
    matching_free(&matching);
}

struct input *inputs_named_after(const struct link *link, const uint32_t *partners,
                                 const struct input *others)
{
    struct input *named = memory_zeroed(link->inputs.count, sizeof *named);
    for (uint32_t first = 0, end; first < link->inputs.count; first = end) {
        const char *archive = link->inputs.items[first].file;
        end = link_end_of_file(link, first);
        for (uint32_t row = first; row < end && partners; row++)
            if (partners[row] != NO_ROW && others[partners[row]].member)
                archive = others[partners[row]].file;
        for (uint32_t row = first; row < end; row++) {
            named[row] = link->inputs.items[row];
            named[row].file = archive;
            if (partners && partners[row] != NO_ROW)
                named[row] = others[partners[row]];
        }
    }
    return named;
}

static void add_owner(struct comparison *comparison, uint32_t old_input, uint32_t new_input)
{
    struct owner_pair owner = {.inputs = {old_input, new_input}};
    bool linked[DIFF_SIDES] = {false, false};
    each_side (side) {
        if (owner.inputs[side] == NO_ROW)
            continue;
        comparison->sides[side].input_owners[owner.inputs[side]] = comparison->owners.count;
        linked[side] = comparison->sides[side].link->inputs.items[owner.inputs[side]].used != USAGE_UNUSED;
    }
    owner.status = status_of(linked[DIFF_OLD], linked[DIFF_NEW]);
    each_side (side) { /* bytecode that owns nothing neither comes nor goes */
        const struct link *link = comparison->sides[side].link;
        if (linked[side] && input_is_bytecode(owner_input(comparison, &owner, side)) &&
            !link->origins.count && comparison->diff->links[side]->origins.count)
            owner.status = DIFF_CHANGED;
    }
    vector_push(&comparison->owners, owner);
}

void pair_inputs(struct comparison *comparison)
{
    struct side *sides = comparison->sides;
    uint32_t **partners = comparison->diff->input_partners;
    inputs_find_partners(sides[DIFF_OLD].link, sides[DIFF_NEW].link, partners);
    each_side (side)
        sides[side].input_owners = no_rows(sides[side].link->inputs.count);
    for (uint32_t row = 0; row < sides[DIFF_NEW].link->inputs.count; row++)
        add_owner(comparison, partners[DIFF_NEW][row], row);
    for (uint32_t row = 0; row < sides[DIFF_OLD].link->inputs.count; row++)
        if (partners[DIFF_OLD][row] == NO_ROW)
            add_owner(comparison, row, NO_ROW);
}
