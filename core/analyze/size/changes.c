#include "core/analyze/size/changes.h"

#include "core/analyze/diff/pair_inputs.h"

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

void sizes_add_both(struct tree *tree, const struct diff *diff, struct size_question question)
{
    const struct link *const *links = diff->links;
    question.spans_builds = true;
    question.skips_charges = !links_tell_charges(links[DIFF_OLD], links[DIFF_NEW]);
    sizes_add(tree, links[DIFF_NEW], &question, false);
    struct input *named =
        inputs_named_after(links[DIFF_OLD], diff->input_partners[DIFF_OLD], links[DIFF_NEW]->inputs.items);
    question.named_inputs = named;
    sizes_add(tree, links[DIFF_OLD], &question, true);
    free(named);
}

bool size_changes_find(struct size_changes *changes, const struct diff *diff, struct error *error)
{
    if (!can_compare(diff, &changes->question, error))
        return false;
    sizes_add_both(&changes->tree, diff, changes->question);
    tree_sort_changes(&changes->tree);
    return true;
}
