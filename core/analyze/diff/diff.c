#include "core/analyze/diff/diff.h"

#include "core/analyze/diff/comparison.h"
#include "core/base/parallel.h"
#include "core/place/bodies/bodies.h"

const char *const diff_basis_words[DIFF_BASES] = {"outputs", "inputs", "symbols"};
const char *const diff_status_words[DIFF_STATUSES] = {"changed", "added", "removed", "relinked"};
const char *const diff_owner_words[OWNER_KINDS] = {"shared",  "linker",   "padding",
                                                   "unknown", "reserved", "input"};

const char *diff_owner_label(struct arena *arena, struct diff_owner owner)
{
    static const char *const labels[OWNER_INPUT] = {"(shared)", "(linker)", "(padding)", "(unknown)"};
    return owner.kind == OWNER_INPUT ? input_label(arena, owner.input) : labels[owner.kind];
}

static const char *lacking_side(const bool has[DIFF_SIDES])
{
    return has[DIFF_OLD] ? "The new side has no" : has[DIFF_NEW] ? "The old side has no" : "Neither side has";
}

static void choose_basis(struct diff *diff)
{
    bool has_output[DIFF_SIDES];
    bool has_inputs[DIFF_SIDES];
    each_side (side) {
        has_output[side] = diff->links[side]->has_output;
        /* All is known of a link with nothing in it. */
        has_inputs[side] = diff->links[side]->inputs.count || !diff->links[side]->output_sections.count;
    }
    diff->compared.owners = diff->compared.strings = diff->compared.contents =
        has_inputs[DIFF_OLD] && has_inputs[DIFF_NEW];

    const char *note = NULL;
    if (has_output[DIFF_OLD] && has_output[DIFF_NEW]) {
        diff->basis = DIFF_OF_OUTPUTS;
        if (!diff->compared.owners)
            note = arena_format(&diff->arena,
                                "%s inputs, so owners and strings among other data are not listed. "
                                "Give each side its objects: secmap diff OLD INPUTS --vs NEW INPUTS.",
                                lacking_side(has_inputs));
    } else if (diff->compared.owners) {
        diff->basis = DIFF_OF_INPUTS;
        note = arena_format(
            &diff->arena, "%s linked file, so these are the sizes of the inputs, before linking.",
            has_output[DIFF_OLD] == has_output[DIFF_NEW] ? "Neither side has a" : lacking_side(has_output));
    } else {
        diff->basis = DIFF_OF_SYMBOLS;
        note = "One side is a linked file alone and the other is inputs alone, so only the sizes of symbols "
               "that "
               "both define are compared.";
    }
    if (note)
        vector_push(&diff->notes, note);
}

static bool linkers_differ(const struct output *old_output, const struct output *new_output)
{
    if (old_output->linker == LINKER_UNKNOWN || new_output->linker == LINKER_UNKNOWN)
        return false;
    return old_output->linker != new_output->linker ||
           (old_output->linker_version && new_output->linker_version &&
            strcmp(old_output->linker_version, new_output->linker_version) != 0);
}

static void comparison_free(struct comparison *comparison)
{
    each_side (side) {
        struct side *own = &comparison->sides[side];
        free(own->output_groups);
        free(own->input_owners);
        free(own->unchanged_inputs);
        vector_free(&own->other_sections);
        free(own->digests.sections);
        free(own->digests.symbols);
        free(own->section_partners);
        free(own->section_groups);
        free(own->section_owners);
        free(own->piece_owners);
        free(comparison->body_partners[side]);
        vector_free(&comparison->contents[side].bodies);
    }
    vector_free(&comparison->groups);
    vector_free(&comparison->owners);
    tree_free(&comparison->sizes);
    vector_free(&comparison->details);
    number_table_free(&comparison->group_by_name);
    number_table_free(&comparison->renamed);
}

/* These two write to different parts of the comparison and the result. Only the second uses the arena. */
static void compare_sizes(void *comparison)
{
    charge_sections(comparison);
    compare_strings(comparison);
    charge_pieces(comparison);
    compare_merging(comparison);
}

static void compare_contents(void *context)
{
    struct comparison *comparison = context;
    if (!contents_are_known(comparison->diff))
        return;
    pair_bodies(comparison);
    compare_order(comparison);
    compare_headers(comparison, false);
    compare_symbol_attributes(comparison);
}

static bool has_untraced_lto(const struct link *link)
{
    vector_each (input, &link->inputs)
        if (input->made_by_lto && input->used != USAGE_UNUSED)
            return !link->origins.count;
    return false;
}

/* Against temporaries without origins, bytes would seem to move from those to the objects. */
static void hide_one_sided_origins(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    each_side (side) {
        if (!diff->links[side]->origins.count || !has_untraced_lto(diff->links[other_side(side)]))
            continue;
        struct link *untraced = arena_allocate(&diff->arena, 1, sizeof *untraced);
        *untraced = *diff->links[side];
        untraced->origins.count = untraced->piece_origins.count = 0;
        comparison->sides[side].link = untraced;
        vector_push(&diff->notes, "Only one side's LTO temporaries can be traced to objects, so the "
                                  "temporaries count as the owners.");
    }
}

void diff_links(struct diff *diff, const struct link *old_link, const struct link *new_link, unsigned jobs)
{
    *diff = (struct diff){.links = {old_link, new_link}};
    struct comparison comparison = {
        .diff = diff, .jobs = jobs, .sides = {{.link = old_link}, {.link = new_link}}};
    for (unsigned kind = 0; kind < OWNER_INPUT; kind++)
        vector_push(&comparison.owners, (struct owner_pair){.inputs = {NO_ROW, NO_ROW}});

    choose_basis(diff);
    hide_one_sided_origins(&comparison);
    group_outputs(&comparison);
    if (diff->compared.owners) {
        pair_inputs(&comparison);
        find_unchanged_inputs(&comparison);
        pair_sections(&comparison);
        choose_owners(&comparison);
        list_input_changes(&comparison);
    }
    parallel_both(jobs, compare_sizes, compare_contents, &comparison);
    if (contents_are_known(diff)) {
        compare_bodies(&comparison);
        diff->has_pairs = diff->compared.contents = comparison.contents_are_alike;
    }
    compare_symbols(&comparison);
    list_sizes(&comparison);
    diff->linker_changed = linkers_differ(&old_link->output, &new_link->output);
    reach_verdict(&comparison);
    comparison_free(&comparison);
}

void diff_free(struct diff *diff)
{
    vector_free(&diff->notes);
    vector_free(&diff->sections);
    vector_free(&diff->parts);
    vector_free(&diff->details);
    vector_free(&diff->owners);
    vector_free(&diff->archives);
    vector_free(&diff->symbols);
    vector_free(&diff->strings_added);
    vector_free(&diff->strings_removed);
    vector_free(&diff->merging);
    vector_free(&diff->prefix_moves);
    vector_free(&diff->output_moves);
    vector_free(&diff->changed_contents);
    vector_free(&diff->unsure_contents);
    vector_free(&diff->pairs);
    vector_free(&diff->renames);
    vector_free(&diff->headers);
    vector_free(&diff->layout);
    vector_free(&diff->ranges);
    vector_free(&diff->members_added);
    vector_free(&diff->members_removed);
    each_side (side) {
        findings_free(&diff->findings[side]);
        free(diff->input_partners[side]);
        body_reader_close(diff->readers[side]);
    }
    arena_free(&diff->arena);
    *diff = (struct diff){0};
}
