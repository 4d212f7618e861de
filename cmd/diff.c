#include "cmd/gate.h"
#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/show.h"
#include "cmd/size_options.h"
#include "core/analyze/diff/findings.h"
#include "core/analyze/listing/listing.h"
#include "core/analyze/size/changes.h"
#include "core/base/parallel.h"
#include "core/place/load.h"
#include "ui/html/html.h"
#include "ui/json/results.h"

static const struct option_spec options[] = {
    {"by", "WHAT", "sum the changes by the dimensions of 'secmap size', joined by commas; or by string", 0},
    {"measure", "WHAT", "memory, the loaded bytes (the default), or file", 0},
    {"section", "GLOB", "sum only these input or output sections; repeatable", 0},
    {"file", "GLOB", "sum only these objects, archives or members; repeatable", 0},
    {"top", "N", "show the N largest changes of each list, and at each level of the tree", 0},
    {"all", NULL, "show every change", 0},
    {"code", NULL, "list the instructions and data that changed", 0},
    {"symbol", "NAME", "show only that listing; a glob, raw or demangled; repeatable", 0},
    {"strict", NULL, "count every byte of the files, and explain each range that differs", 0},
    {"exit-code", NULL, "exit with 1 if the builds differ, and 2 if these files cannot tell", 0},
    {0}};

/* A dimension that has a flat list, with more in it than sizes, prints that where nothing else is asked. The
 * question is left empty if there is none to answer. */
static bool read_listing(struct invocation *invocation, struct diff_options *view,
                         struct size_question *question)
{
    const char *by = option_text(invocation, "by");
    unsigned listing = LIST_OVERVIEW;
    if (option_given(invocation, "measure") || option_given(invocation, "section") ||
        option_given(invocation, "file") ||
        (by && !term_from_word(diff_listing_words, DIFF_LISTINGS, by, &listing)))
        listing = LIST_DIMENSIONS;
    view->listing = listing;
    const bool has_question =
        listing == LIST_DIMENSIONS || (by && listing != LIST_STRINGS && invocation->format == FORMAT_JSON);
    return !has_question || size_question_besides(invocation, diff_listing_words[LIST_STRINGS], question);
}

static bool read_options(struct invocation *invocation, struct diff_options *view,
                         struct size_question *question)
{
    if (!read_listing(invocation, view, question))
        return false;
    view->has_limit = option_given(invocation, "top") || option_given(invocation, "all");
    view->symbols = option_texts(invocation, "symbol");
    view->shows_code = view->symbols.count || option_given(invocation, "code");
    return option_row_limit(invocation, &view->limit);
}

/* A record knows the owners and the regions, and only the linked file beside it has the instructions. */
static void write_page(struct invocation *invocation, struct scene *scene)
{
    struct link files[DIFF_SIDES] = {0};
    struct diff listed = {0};
    bool has_files = invocation->links[DIFF_OLD].command.count || invocation->links[DIFF_NEW].command.count;
    each_side (side) {
        struct link_request request = request_for(invocation, &invocation->sides[side], DIFF_CONTENTS_NEEDS);
        request.uses_record = false;
        has_files = has_files && link_load(&files[side], &request, &(struct error){0});
    }
    if (has_files)
        diff_links(&listed, &files[DIFF_OLD], &files[DIFF_NEW], invocation->jobs);
    html_diff(invocation->json.stream, scene, has_files ? &listed : scene->diff);
    if (has_files)
        diff_free(&listed);
    each_side (side)
        link_free(&files[side]);
}

static void show(struct invocation *invocation, const struct diff *diff, struct diff_options view)
{
    if (invocation->format == FORMAT_JSON) {
        row_list listed = view.shows_code ? listed_pairs(diff, &view.symbols) : (row_list){0};
        json_diff(&invocation->json, diff, view.shows_code ? &listed : NULL);
        vector_free(&listed);
    } else {
        struct sheet sheet = sheet_for(invocation, diff->links[DIFF_NEW], view.limit);
        sheet.scene->diff = diff;
        if (invocation->format == FORMAT_HTML)
            write_page(invocation, sheet.scene);
        else
            describe_diff(&sheet, view);
        show_sheet(invocation, &sheet);
    }
}

static enum status conclude(struct invocation *invocation, const struct diff *diff, struct diff_options view)
{
    vector_each (pattern, &view.symbols) {
        if (!diff_has_symbol(diff, *pattern)) {
            error_set(&invocation->error, "--symbol %s: neither build defines a symbol that matches",
                      *pattern);
            return STATUS_ERROR;
        }
    }
    show(invocation, diff, view);
    if (!option_given(invocation, "exit-code"))
        return STATUS_DONE;
    return diff->differs ? STATUS_FAILED : diff->doubt ? STATUS_UNDECIDED : STATUS_DONE;
}

struct judging {
    const struct link *links;
    struct policy policy;
    struct gate *gates;
    struct error errors[DIFF_SIDES];
    bool judged[DIFF_SIDES];
};

static void judge_side(void *context, uint32_t side, unsigned worker)
{
    (void)worker;
    struct judging *judging = context;
    judging->judged[side] =
        gate_check(&judging->gates[side], &judging->links[side], &judging->policy, &judging->errors[side]);
}

static bool load_and_judge(struct invocation *invocation, unsigned needs, struct gate gates[DIFF_SIDES])
{
    struct judging judging = {.links = invocation->links, .gates = gates};
    if (!policy_from_options(invocation, &judging.policy) ||
        !load_both_sides(invocation, DIFF_CONTENTS_NEEDS | needs |
                                         (invocation->format == FORMAT_HTML ? cube_needs() : 0)))
        return false;
    parallel_for(invocation->jobs, DIFF_SIDES, judge_side, &judging);
    each_side (side) {
        if (!judging.judged[side]) {
            invocation->error = judging.errors[side];
            return false;
        }
    }
    return true;
}

static enum status run(struct invocation *invocation)
{
    struct diff_options view = {0};
    struct gate gates[DIFF_SIDES] = {0};
    enum status status = STATUS_ERROR;
    struct size_changes changes = {0};
    if (read_options(invocation, &view, &changes.question) &&
        load_and_judge(invocation, size_needs(&changes.question), gates)) {
        struct diff diff;
        diff_links(&diff, &invocation->links[DIFF_OLD], &invocation->links[DIFF_NEW], invocation->jobs);
        if (option_given(invocation, "strict"))
            diff_strictly(&diff);
        diff_findings(&diff, (const struct findings[]){gates[DIFF_OLD].findings, gates[DIFF_NEW].findings});
        if (changes.question.by[0] && size_changes_find(&changes, &diff, &invocation->error))
            diff.by_dimensions = &changes;
        if (diff.by_dimensions || view.listing != LIST_DIMENSIONS)
            status = conclude(invocation, &diff, view);
        tree_free(&changes.tree);
        diff_free(&diff);
    }
    each_side (side)
        gate_free(&gates[side]);
    return status;
}

const struct command diff_command = {
    .name = "diff",
    .usage = "[OPTION]... OLD NEW\n[OPTION]... FILE... --vs FILE...",
    .summary = "what changed between two builds",
    .description =
        "Says which sections grew or shrank, and which objects, symbols and strings made them; and which "
        "functions, variables and headers changed, through all shifts of addresses. Each side "
        "is a linked file, with or without its inputs, inputs alone, a snapshot or a "
        "saved report. --deps, --map, --linked and --debug-file belong to the side on which they "
        "stand. --data, --text and --allow decide what counts as a finding. JSON always holds every change.",
    .example = "secmap diff old.secmap --vs app build/*.o\nsecmap diff old/app new/app --code\n"
               "secmap diff base.secmap head.secmap --format markdown",
    .sides = SIDES_TWO,
    .formats = HAS_MARKDOWN | HAS_HTML,
    .gate_use = GATE_LAYOUTS,
    .options = options,
    .run = run};
