/* Between two builds most inputs keep their bytes, and the linker does the same with each of their sections.
 * Such an input is *unchanged*: it has nothing to report but its position, so it is neither hashed nor
 * searched. */
#include "core/analyze/diff/comparison.h"
#include "core/analyze/diff/match.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"

static bool have_same_bytes(const struct comparison *comparison, const struct input *was,
                            const struct input *is)
{
    if (was->bytes.size != is->bytes.size)
        return false;
    if (was->disk_key == is->disk_key)
        return true;
    const bool are_equal = memcmp(was->bytes.data, is->bytes.data, (size_t)is->bytes.size) == 0;
    link_release_pages(comparison->sides[DIFF_OLD].link, was->bytes);
    link_release_pages(comparison->sides[DIFF_NEW].link, is->bytes);
    return are_equal;
}

static uint32_t output_group(const struct side *own, const struct input_section *section)
{
    return section->output == NO_ROW ? NO_ROW : own->output_groups[section->output];
}

static void examine_owner(void *context, uint32_t row, unsigned worker)
{
    (void)worker;
    const struct comparison *comparison = context;
    const struct side *old_side = &comparison->sides[DIFF_OLD];
    const struct side *new_side = &comparison->sides[DIFF_NEW];
    struct owner_pair *owner = &comparison->owners.items[row];
    if (!owner_is_on_both_sides(owner) || owner->status != DIFF_CHANGED)
        return;
    const struct input *was = owner_input(comparison, owner, DIFF_OLD);
    const struct input *is = owner_input(comparison, owner, DIFF_NEW);
    if (!was->bytes.data || !is->bytes.data || was->kind != INPUT_OBJECT || is->kind != INPUT_OBJECT ||
        was->section_count != is->section_count)
        return;
    const struct input_section *old_sections = old_side->link->sections.items + was->first_section;
    const struct input_section *new_sections = new_side->link->sections.items + is->first_section;
    for (uint32_t index = 0; index < is->section_count; index++) {
        const struct input_section *a = &old_sections[index];
        const struct input_section *b = &new_sections[index];
        if (a->size != b->size || a->fate != b->fate || a->reason != b->reason ||
            a->shrunk_by != b->shrunk_by || output_group(old_side, a) != output_group(new_side, b))
            return;
    }
    if (is->used != USAGE_UNUSED && !have_same_bytes(comparison, was, is))
        return;
    owner->status = DIFF_RELINKED;
    each_side (side)
        comparison->sides[side].unchanged_inputs[owner->inputs[side]] = true;
    for (uint32_t index = 0; index < is->section_count; index++) {
        if (!section_has_content(new_side->link, &new_sections[index]))
            continue;
        old_side->section_partners[was->first_section + index] = is->first_section + index;
        new_side->section_partners[is->first_section + index] = was->first_section + index;
    }
}

void find_unchanged_inputs(struct comparison *comparison)
{
    each_side (side) {
        struct side *own = &comparison->sides[side];
        own->unchanged_inputs = memory_zeroed(own->link->inputs.count, sizeof *own->unchanged_inputs);
        own->section_partners = no_rows(own->link->sections.count);
    }
    if (comparison->sides[DIFF_OLD].link->has_output == comparison->sides[DIFF_NEW].link->has_output)
        parallel_for(comparison->jobs, comparison->owners.count, examine_owner, comparison);
    each_side (side) {
        struct side *own = &comparison->sides[side];
        for (uint32_t row = 0; row < own->link->inputs.count; row++) {
            const struct input *input = &own->link->inputs.items[row];
            for (uint32_t index = 0; !own->unchanged_inputs[row] && index < input->section_count; index++)
                vector_push(&own->other_sections, input->first_section + index);
        }
        body_list *bodies = contents_are_known(comparison->diff) ? &comparison->contents[side].bodies : NULL;
        if (!own->link->is_saved && !own->link->digests.count)
            own->digests = inputs_digest(own->link, own->unchanged_inputs, bodies, comparison->jobs);
    }
}
