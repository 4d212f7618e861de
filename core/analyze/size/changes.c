#include "core/analyze/size/changes.h"

#include "core/base/memory.h"

static bool can_compare(const struct diff *diff, const struct size_question *question, struct error *error)
{
    const struct link *const *links = diff->links;
    if (links[DIFF_OLD]->has_output != links[DIFF_NEW]->has_output)
        return error_set(error, "--by: only one side has a linked file, so their sizes do not compare");
    for (unsigned dimension = BY_REGION; dimension < DIMENSIONS && links[DIFF_NEW]->has_output; dimension++) {
        if (!size_question_depends_on(question, dimension))
            continue;
        const char *old_obstacle = size_obstacle(links[DIFF_OLD], dimension);
        const char *new_obstacle = size_obstacle(links[DIFF_NEW], dimension);
        if (!old_obstacle != !new_obstacle)
            return error_set(error, "cannot compare by %s, since the %s build, %s, %s",
                             dimension_words[dimension], old_obstacle ? "old" : "new",
                             links[old_obstacle ? DIFF_OLD : DIFF_NEW]->output.path,
                             old_obstacle ? old_obstacle : new_obstacle);
    }
    return true;
}

/* Two builds lie in two folders. An input that the diff paired goes by its new name, and a member that went
 * by the new path of its archive. */
static struct input *name_old_inputs(const struct diff *diff)
{
    const struct link *old = diff->links[DIFF_OLD];
    const uint32_t *partners = diff->input_partners[DIFF_OLD];
    struct input *named = memory_zeroed(old->inputs.count, sizeof *named);
    for (uint32_t first = 0, end; first < old->inputs.count; first = end) {
        const char *archive = old->inputs.items[first].file;
        end = link_end_of_file(old, first);
        for (uint32_t row = first; row < end && partners; row++)
            if (partners[row] != NO_ROW && diff->links[DIFF_NEW]->inputs.items[partners[row]].member)
                archive = diff->links[DIFF_NEW]->inputs.items[partners[row]].file;
        for (uint32_t row = first; row < end; row++) {
            named[row] = old->inputs.items[row];
            named[row].file = archive;
            if (partners && partners[row] != NO_ROW)
                named[row] = diff->links[DIFF_NEW]->inputs.items[partners[row]];
        }
    }
    return named;
}

bool size_changes_find(struct size_changes *changes, const struct diff *diff, struct error *error)
{
    struct size_question question = changes->question;
    if (!can_compare(diff, &question, error))
        return false;
    question.spans_builds = true;
    question.skips_charges = !links_tell_charges(diff->links[DIFF_OLD], diff->links[DIFF_NEW]);
    sizes_add(&changes->tree, diff->links[DIFF_NEW], &question, false);
    struct input *named = name_old_inputs(diff);
    question.named_inputs = named;
    sizes_add(&changes->tree, diff->links[DIFF_OLD], &question, true);
    free(named);
    tree_sort_changes(&changes->tree);
    return true;
}
