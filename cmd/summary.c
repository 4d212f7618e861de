#include "cmd/gate.h"
#include "cmd/show.h"
#include "ui/json/results.h"

static enum status run(struct invocation *invocation)
{
    const struct link *link = load_and_check(invocation, NEED_OUTPUT_POOLS);
    if (!link)
        return STATUS_ERROR;
    struct summary summary;
    summary_make(&summary, link, invocation->jobs);
    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, link);
        json_summary(&invocation->json, &summary);
        json_record(&invocation->json, link);
        json_regions(&invocation->json, link);
        json_pools(&invocation->json, link);
        json_gate(&invocation->json, link, &invocation->gate);
        json_close_object(&invocation->json);
    } else {
        struct sheet sheet = sheet_for(invocation, link, UINT32_MAX);
        describe_summary(&sheet, &summary);
        show_sheet(invocation, &sheet);
    }
    summary_free(&summary);
    return STATUS_DONE;
}

const struct command summary_command = {
    .name = "summary",
    .usage = "[OPTION]... FILE...",
    .summary = "the link on one screen",
    .description =
        "Prints the output and its linker, how much of it was placed, its layout, what merging saved, the "
        "largest sections and owners, and the findings of 'secmap check'. Findings do not change the exit "
        "status.",
    .example = "secmap summary app build/*.o libfoo.a",
    .formats = HAS_MARKDOWN,
    .gate_use = GATE_WHOLE,
    .run = run};
