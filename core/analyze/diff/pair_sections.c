/* Finds each input section's other self, within a pair of inputs. */
#include "core/analyze/diff/comparison.h"
#include "core/analyze/diff/match.h"
#include "core/base/text.h"
#include "core/model/identity.h"

enum section_pass {
    BY_NAME_AND_CONTENT,
    BY_LOOSE_NAME_AND_CONTENT, /* it was renumbered, or got another prefix */
    BY_NAME_AND_SYMBOL,
    BY_NAME,
    BY_LOOSE_NAME_AND_SYMBOL,
    SECTION_PASSES
};

static uint64_t section_key(const void *context, unsigned pass, enum diff_side side, uint32_t row)
{
    const struct side *own = &((const struct comparison *)context)->sides[side];
    const struct link *link = own->link;
    const struct input_section *section = &link->sections.items[row];
    const bool loose = pass == BY_LOOSE_NAME_AND_CONTENT || pass == BY_LOOSE_NAME_AND_SYMBOL;
    const char *symbol = pass == BY_NAME ? NULL : section_first_name(link, section);
    uint64_t key = loose ? name_loose_identity(section->name, prefix_words[section->prefix])
                         : name_identity(section->name);
    if (symbol)
        key = hash_combine(key, loose ? name_loose_identity(symbol, NULL) : name_identity(symbol));
    if (pass == BY_NAME_AND_CONTENT || pass == BY_LOOSE_NAME_AND_CONTENT)
        key = hash_combine(hash_combine(key, section->size), side_section_digest(own, row));
    return key;
}

static bool same_content(const struct comparison *comparison, uint32_t old_row, uint32_t new_row)
{
    const struct side *was = &comparison->sides[DIFF_OLD];
    const struct side *is = &comparison->sides[DIFF_NEW];
    const struct input_section *old_section = &was->link->sections.items[old_row];
    const struct input_section *new_section = &is->link->sections.items[new_row];
    /* A COMDAT copy that lost has no digest. */
    return old_section->size == new_section->size &&
           (side_section_digest(was, old_row) == side_section_digest(is, new_row) ||
            old_section->reason == REASON_COMDAT || new_section->reason == REASON_COMDAT);
}

/* Most objects did not change, and their sections pair up in order without any hashing. */
static bool pair_in_order(const struct comparison *comparison, struct matching *matching)
{
    const row_list *old_rows = &matching->waiting[DIFF_OLD];
    const row_list *new_rows = &matching->waiting[DIFF_NEW];
    if (old_rows->count != new_rows->count)
        return false;
    const struct input_section *old_sections = comparison->sides[DIFF_OLD].link->sections.items;
    const struct input_section *new_sections = comparison->sides[DIFF_NEW].link->sections.items;
    for (uint32_t i = 0; i < old_rows->count; i++)
        if (!same_content(comparison, old_rows->items[i], new_rows->items[i]) ||
            !text_equals(old_sections[old_rows->items[i]].name, new_sections[new_rows->items[i]].name))
            return false;
    for (uint32_t i = 0; i < old_rows->count; i++) {
        matching->partners[DIFF_OLD][old_rows->items[i]] = new_rows->items[i];
        matching->partners[DIFF_NEW][new_rows->items[i]] = old_rows->items[i];
    }
    return true;
}

/* Whether the partner is known to have all of this input's sections, with the same bytes if they are loaded
 * and the same size otherwise. */
static bool partner_has_it_all(const struct comparison *comparison, enum diff_side side, uint32_t input_row)
{
    const struct link *link = comparison->sides[side].link;
    const struct input *input = &link->inputs.items[input_row];
    each_section_of (row, input) {
        const struct input_section *section = &link->sections.items[row];
        if (!section_has_content(link, section) ||
            (!(section->flags & FLAG_LOADED) && holds_only_names(section->name)))
            continue;
        const uint32_t partner = comparison->sides[side].section_partners[row];
        const bool needs_digest = (section->flags & FLAG_LOADED) && section->kind != SECTION_ZEROS &&
                                  section->reason != REASON_COMDAT;
        if (partner == NO_ROW || (needs_digest && !side_section_digest(&comparison->sides[side], row)))
            return false;
        if (side == DIFF_OLD && !same_content(comparison, row, partner))
            return false;
    }
    return input->kind == INPUT_OBJECT;
}

static void list_sections(const struct link *link, uint32_t input_row, row_list *rows)
{
    const struct input *input = &link->inputs.items[input_row];
    rows->count = 0;
    each_section_of (row, input)
        if (section_has_content(link, &link->sections.items[row]))
            vector_push(rows, row);
}

static uint64_t owned_section_key(const void *context, unsigned pass, enum diff_side side, uint32_t row)
{
    const struct side *own = &((const struct comparison *)context)->sides[side];
    return hash_combine(section_key(context, pass, side, row),
                        own->input_owners[section_owner(own->link, row)]);
}

/* With LTO an object's section may lie in the object on one side, and in any temporary on the other. */
static void pair_by_origin(struct comparison *comparison, struct matching *matching)
{
    each_side (side) {
        const struct side *own = &comparison->sides[side];
        matching->waiting[side].count = 0;
        vector_each (row, &own->other_sections)
            if (own->section_partners[*row] == NO_ROW &&
                section_has_content(own->link, &own->link->sections.items[*row]))
                vector_push(&matching->waiting[side], *row);
    }
    match_rows(matching, SECTION_PASSES, owned_section_key, comparison);
}

void pair_sections(struct comparison *comparison)
{
    struct matching matching = {.partners = {comparison->sides[DIFF_OLD].section_partners,
                                             comparison->sides[DIFF_NEW].section_partners}};
    vector_each (owner, &comparison->owners) {
        if (!owner_is_on_both_sides(owner) || owner->status != DIFF_CHANGED)
            continue;
        each_side (side)
            list_sections(comparison->sides[side].link, owner->inputs[side], &matching.waiting[side]);
        if (!pair_in_order(comparison, &matching))
            match_rows(&matching, SECTION_PASSES, section_key, comparison);
        if (partner_has_it_all(comparison, DIFF_OLD, owner->inputs[DIFF_OLD]) &&
            partner_has_it_all(comparison, DIFF_NEW, owner->inputs[DIFF_NEW]))
            owner->status = DIFF_RELINKED;
    }
    if (comparison->sides[DIFF_OLD].link->origins.count || comparison->sides[DIFF_NEW].link->origins.count)
        pair_by_origin(comparison, &matching);
    matching_free(&matching);
}
