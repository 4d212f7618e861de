#include "ui/view/results/trend.h"

#include "cmd/gate.h"
#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/show.h"
#include "cmd/size_options.h"
#include "ui/html/html.h"
#include "ui/json/results.h"

enum {
    DEFAULT_ROWS = 10
};

static const struct option_spec options[] = {
    {"by", "WHAT", "the dimensions of 'secmap size', joined by commas (default: section)", 0},
    {"measure", "WHAT", "memory, the loaded bytes (the default), or file", 0},
    {"section", "GLOB", "only these input or output sections; repeatable", 0},
    {"file", "GLOB", "only these objects, archives or members; repeatable", 0},
    {"top", "N", "show the N rows that moved most at each level, and the N largest jumps (default: 10)", 0},
    {"all", NULL, "show every row and every jump", 0},
    {0}};

/* Only a build and the one before it are in memory. */
static bool add_builds(struct invocation *invocation, struct trend *trend, const struct policy *policy)
{
    struct side side = invocation->sides[0];
    const text_list files = side.files;
    while (trend->builds.count < files.count) {
        const uint32_t build = trend->builds.count;
        struct link *link = &invocation->links[build % 2];
        link_free(link);
        gate_free(&invocation->gate);
        invocation->gate = (struct gate){0};
        side.files = (text_list){.items = &files.items[build], .count = 1};
        if (!load_request(
                invocation, link,
                request_for(invocation, &side, trend_needs(&trend->question) | policy_needs(policy))) ||
            !gate_check(&invocation->gate, link, policy, &invocation->error))
            return false;
        /* If one build cannot charge unwind entries and the like to their functions, none may. */
        if (!trend->question.skips_charges && !links_tell_charges(link, link)) {
            struct size_question question = trend->question;
            question.skips_charges = true;
            trend_free(trend);
            trend_start(trend, &question, files.count);
            if (build)
                continue;
        }
        if (!trend_add(trend, files.items[build], build ? &invocation->links[!(build % 2)] : NULL, link,
                       &invocation->gate, &invocation->error))
            return false;
    }
    trend_sort(trend);
    return true;
}

static void show(struct invocation *invocation, const struct trend *trend, uint32_t limit)
{
    const struct link *last = &invocation->links[(trend->build_count - 1) % 2];
    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, last);
        json_trend(&invocation->json, trend);
        json_close_object(&invocation->json);
        return;
    }
    struct sheet sheet = sheet_for(invocation, last, limit);
    if (invocation->format == FORMAT_HTML)
        html_trend(invocation->json.stream, sheet.scene, trend);
    else
        describe_trend(&sheet, trend);
    show_sheet(invocation, &sheet);
}

static enum status run(struct invocation *invocation)
{
    const struct side *side = &invocation->sides[0];
    if (side->map || side->deps || side->linked || side->debug_file)
        return command_error(invocation,
                             "each FILE of trend is a whole build; first make a snapshot of each, with "
                             "'secmap save FILE... -o SNAPSHOT'");
    struct size_question question;
    struct policy policy = {0};
    uint32_t limit = DEFAULT_ROWS;
    if (!size_question_from_options(invocation, &question) || !policy_from_options(invocation, &policy) ||
        !option_row_limit(invocation, &limit))
        return STATUS_ERROR;
    struct trend trend;
    trend_start(&trend, &question, side->files.count);
    const bool has_all = add_builds(invocation, &trend, &policy);
    if (has_all)
        show(invocation, &trend, limit);
    trend_free(&trend);
    return has_all ? STATUS_DONE : STATUS_ERROR;
}

const struct command trend_command = {
    .name = "trend",
    .usage = "[OPTION]... FILE...",
    .summary = "saved builds in a row: sizes, regions, hot pages and findings",
    .description = "Each FILE is one build, oldest first: a snapshot, a saved report or a linked file. Shows "
                   "how each row of "
                   "'secmap size' moved, and names the build, the object and the symbol behind each jump. "
                   "--data, --text and "
                   "--allow decide what counts as a finding. JSON has every row and jump.",
    .example = "secmap trend history/*.secmap\n"
               "secmap trend v1.secmap v2.secmap v3.secmap --by archive --format html -o trend.html",
    .formats = HAS_MARKDOWN | HAS_HTML,
    .gate_use = GATE_LAYOUTS,
    .options = options,
    .run = run};
