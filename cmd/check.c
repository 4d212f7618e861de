#include <unistd.h>

#include "cmd/failure.h"
#include "cmd/gate.h"
#include "cmd/options.h"
#include "cmd/show.h"
#include "ui/ci/ci.h"
#include "ui/json/results.h"

enum {
    DEFAULT_ROWS = 10
};

static const struct option_spec options[] = {
    {"top", "N", "show N findings of each rule, and N causes of each (default: 10)", 0},
    {"all", NULL, "show every finding, cause and symbol", 0},
    {0}};

static void write_for_ci(struct invocation *invocation, const struct link *link, uint32_t limit)
{
    struct sheet sheet = sheet_for(invocation, link, limit);
    char *directory = getcwd(NULL, 0);
    if (invocation->format == FORMAT_SARIF)
        sarif_gate(&invocation->json, &sheet, directory);
    else
        junit_gate(invocation->json.stream, &sheet);
    free(directory);
    show_sheet(invocation, &sheet);
}

static enum status run(struct invocation *invocation)
{
    uint32_t limit = DEFAULT_ROWS;
    const unsigned needs = invocation->format == FORMAT_SARIF ? NEED_SOURCES | NEED_OUTPUT_SYMBOLS : 0;
    const struct link *link = option_row_limit(invocation, &limit) ? load_and_check(invocation, needs) : NULL;
    if (!link)
        return STATUS_ERROR;
    const struct gate *gate = &invocation->gate;
    const bool is_undecided = gate->outcome == OUTCOME_UNDECIDED;
    vector_each (doubt, &gate->doubts)
        (is_undecided ? print_error : print_warning)(*doubt);

    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, link);
        json_gate(&invocation->json, link, gate);
        json_close_object(&invocation->json);
    } else if (invocation->format == FORMAT_SARIF || invocation->format == FORMAT_JUNIT) {
        write_for_ci(invocation, link, limit);
    } else if (invocation->format == FORMAT_MARKDOWN || !is_undecided) {
        struct sheet sheet = sheet_for(invocation, link, limit);
        describe_gate(&sheet);
        show_sheet(invocation, &sheet);
    }
    return is_undecided ? STATUS_UNDECIDED : gate->outcome == OUTCOME_PASSED ? STATUS_DONE : STATUS_FAILED;
}

const struct command check_command = {
    .name = "check",
    .usage = "[OPTION]... FILE...",
    .summary = "the gate: fail on a leaked .hot section or a broken budget",
    .description =
        "Holds the link against a layout for data and one for code, and against size budgets. By default it "
        "fails if a hot section reached the output. Exits with 0 if the link passes, 1 if it fails, and 2 if "
        "these files cannot show which.",
    .example = "secmap check app build/*.o libfoo.a\n"
               "secmap check app --deps app.d --data=split --allow 'libc.a'\n"
               "secmap check app --deps app.d --baseline main.secmap --max-growth total=2%",
    .formats = HAS_MARKDOWN | HAS_CI_FORMATS,
    .gate_use = GATE_WHOLE,
    .options = options,
    .run = run};
