#include "cmd/gate.h"
#include "cmd/show.h"
#include "ui/html/html.h"
#include "ui/json/results.h"

static void write_overview(struct json *json, const struct link *link, unsigned jobs)
{
    struct summary summary;
    summary_make(&summary, link, jobs);
    json_summary(json, &summary);
    summary_free(&summary);
    json_regions(json, link);

    struct prefixes prefixes;
    prefixes_make(&prefixes, link, DEFAULT_PAGE_SIZE);
    json_prefixes(json, link, &prefixes);
    prefixes_free(&prefixes);
}

static enum status write_page(struct invocation *invocation)
{
    const struct link *link = load_and_check(invocation, HTML_LINK_NEEDS | cube_needs());
    if (!link)
        return STATUS_ERROR;
    struct sheet sheet = sheet_for(invocation, link, 0);
    struct exploration exploration;
    exploration_open(&exploration, sheet.scene, DEFAULT_PAGE_SIZE);
    html_link(invocation->json.stream, sheet.scene, profile_samples(&invocation->profile));
    show_sheet(invocation, &sheet);
    exploration_close(&exploration);
    return STATUS_DONE;
}

static enum status run(struct invocation *invocation)
{
    if (invocation->format == FORMAT_HTML)
        return write_page(invocation);
    const struct link *link = load_and_check(invocation, REPORT_NEEDS);
    if (!link)
        return STATUS_ERROR;
    struct json *json = &invocation->json;
    struct selection everything;
    selection_make(&everything, link, &(struct filter){0});
    json_open_report(json, link);
    json_map(json, link, &everything);
    write_overview(json, link, invocation->jobs);
    json_pools(json, link);
    json_gate(json, link, &invocation->gate);
    json_model(json, link);
    json_close_object(json);
    selection_free(&everything);
    return STATUS_DONE;
}

/* It has no name to type: --json or --format html without a command runs it. */
const struct command report_command = {.name = "--json",
                                       .usage = "[OPTION]... FILE...",
                                       .formats = HAS_HTML,
                                       .gate_use = GATE_WHOLE,
                                       .run = run};
