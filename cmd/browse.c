#include <unistd.h>

#include "cmd/gate.h"
#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/profiles.h"
#include "cmd/show.h"
#include "core/base/fatal.h"

#ifdef HAVE_NCURSES
#include "core/analyze/diff/findings.h"
#include "core/place/load.h"
#include "core/read/regions.h"
#include "ui/tui/session.h"

enum {
    ANALYSIS_PERCENT = 100
};

static bool can_browse(struct invocation *invocation)
{
    if (invocation->format != FORMAT_TEXT || option_given(invocation, "output"))
        return error_set(
            &invocation->error,
            "browse only draws on a terminal; to save what it shows, use 'secmap save FILE... -o SNAPSHOT'");
    if (!isatty(STDOUT_FILENO) || !isatty(STDIN_FILENO))
        return error_set(&invocation->error,
                         "browse needs a terminal, and standard %s is not one; for text, use 'secmap "
                         "summary' or 'secmap map'",
                         isatty(STDOUT_FILENO) ? "input" : "output");
    return true;
}

static bool load_with_progress(struct invocation *invocation, unsigned side, unsigned needs)
{
    static char side_words[DIFF_SIDES][4] = {"old", "new"};
    struct link_request request = request_for(invocation, &invocation->sides[side], needs);
    request.progress = session_progress;
    request.progress_context = invocation->side_count == DIFF_SIDES ? side_words[side] : NULL;
    return link_load(&invocation->links[side], &request, &invocation->error);
}

static bool goes_on(struct invocation *invocation, const char *stage)
{
    return session_progress(NULL, stage, ANALYSIS_PERCENT) || error_set(&invocation->error, "interrupted");
}

/* Budgets are for the new build alone. */
static void compare(struct invocation *invocation, const struct policy *policy, struct diff *diff,
                    struct gate *old_gate)
{
    struct policy unlimited = *policy;
    unlimited.budgets.count = unlimited.page_budgets.count = 0;
    diff_links(diff, &invocation->links[DIFF_OLD], &invocation->links[DIFF_NEW], invocation->jobs);
    if (gate_check(old_gate, &invocation->links[DIFF_OLD], &unlimited, &invocation->error))
        diff_findings(diff,
                      (const struct findings[DIFF_SIDES]){old_gate->findings, invocation->gate.findings});
}

static void explore(struct invocation *invocation, const struct link *link, const struct policy *policy,
                    const struct diff *diff)
{
    struct scene scene = {.link = link,
                          .gate = &invocation->gate,
                          .profile = policy->profile,
                          .diff = diff,
                          .jobs = invocation->jobs,
                          .exact_sizes = option_given(invocation, "bytes")};
    struct exploration exploration;
    exploration_open(&exploration, &scene, policy_page_size(policy));
    scene_explore(&scene);
    session_run(&scene);
    scene_free(&scene);
    exploration_close(&exploration);
}

static bool browse(struct invocation *invocation, const struct policy *policy)
{
    const bool has_two = invocation->side_count == DIFF_SIDES;
    const unsigned last = invocation->side_count - 1;
    const unsigned needs = policy_needs(policy) | (has_two ? DIFF_CONTENTS_NEEDS : 0);
    if ((has_two && !load_with_progress(invocation, DIFF_OLD, needs)) ||
        !load_with_progress(invocation, last, needs | SCENE_NEEDS) || !goes_on(invocation, "analysing"))
        return false;
    if (has_two)
        regions_share(&invocation->links[DIFF_OLD], &invocation->links[last]);
    if (policy->baseline)
        regions_share(&invocation->baseline, &invocation->links[last]);
    if (!load_samples(invocation, &invocation->links[last]) ||
        !gate_check(&invocation->gate, &invocation->links[last], policy, &invocation->error))
        return false;

    struct diff diff = {0};
    struct gate old_gate = {0};
    if (has_two)
        compare(invocation, policy, &diff, &old_gate);
    explore(invocation, &invocation->links[last], policy, has_two ? &diff : NULL);
    diff_free(&diff);
    gate_free(&old_gate);
    return true;
}

static enum status run(struct invocation *invocation)
{
    struct policy policy = {0};
    if (!can_browse(invocation) || !policy_load(invocation, &policy) ||
        !terminal_open(invocation->printer.colour, &invocation->error))
        return STATUS_ERROR;
    fatal_set_cleanup(terminal_abandon);
    const bool browsed = browse(invocation, &policy);
    terminal_close();
    return browsed ? STATUS_DONE : STATUS_ERROR;
}
#else
static enum status run(struct invocation *invocation)
{
    return command_error(invocation, "this secmap was configured --without-ncurses, so it has no browser; "
                                     "use 'secmap summary' or 'secmap map'");
}
#endif

const struct command browse_command = {
    .name = "browse",
    .usage = "[OPTION]... FILE...\n[OPTION]... FILE... --vs FILE...",
    .summary = "explore the link in the terminal",
    .description =
        "Opens seven views: sections, inputs, prefixes, strings, findings, size and, with --vs, the diff "
        "of two builds. Press ? for the keys. The options of check decide the findings, and with "
        "--profile, symbols show their sample counts and the strip shows where they fell.",
    .example = "secmap browse app build/*.o libfoo.a\nsecmap browse main.secmap --vs app --deps app.d",
    .sides = SIDES_ONE_OR_TWO,
    .gate_use = GATE_WHOLE,
    .run = run};
