#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/profiles.h"
#include "cmd/show.h"
#include "ui/json/results.h"

enum {
    DEFAULT_ROWS = 20,
    DEFAULT_ROWS_OF_SAMPLES = 10
};

static const struct option_spec options[] = {
    PAGE_SIZE_OPTION,
    EVENT_OPTION,
    {"top", "N", "show N rows of each list (default: 10, and for MemProf 20)", 0},
    {"all", NULL, "show every row", 0},
    {0}};

static void show_audit(struct invocation *invocation, const struct link *link, uint64_t page_size,
                       uint32_t limit)
{
    struct profile_audit audit = {0};
    profile_audit(&audit, link, &invocation->profile, page_size);
    if (invocation->format == FORMAT_JSON) {
        json_profile(&invocation->json, &audit);
    } else {
        struct sheet sheet = sheet_for(invocation, link, limit);
        describe_audit(&sheet, &audit);
        show_sheet(invocation, &sheet);
    }
    profile_audit_free(&audit);
}

static void show_heat(struct invocation *invocation, const struct link *link, uint64_t page_size,
                      uint32_t limit)
{
    struct heat_report report = {0};
    heat_report_make(&report, &invocation->profile.samples, page_size);
    if (invocation->format == FORMAT_JSON) {
        json_heat(&invocation->json, &report);
    } else {
        struct sheet sheet = sheet_for(invocation, link, limit);
        describe_heat(&sheet, &report);
        show_sheet(invocation, &sheet);
    }
    heat_report_free(&report);
}

static enum status run(struct invocation *invocation)
{
    const struct profile *profile = &invocation->profile;
    uint64_t page_size = DEFAULT_PAGE_SIZE;
    if (!option_page_size(invocation, &page_size) || !open_profile(invocation, invocation->operand))
        return STATUS_ERROR;
    const bool has_samples = profile_holds_samples(profile);
    uint32_t limit = has_samples ? DEFAULT_ROWS_OF_SAMPLES : DEFAULT_ROWS;
    struct link *link = option_row_limit(invocation, &limit)
                            ? load_side(invocation, 0, has_samples ? SAMPLES_NEEDS : PROFILE_NEEDS)
                            : NULL;
    if (!link || !load_samples(invocation, link))
        return STATUS_ERROR;
    if (profile->warning)
        link_warn(link, "%s", profile->warning);
    vector_each (warning, &profile->samples.warnings)
        link_warn(link, "%s", *warning);
    if (invocation->format == FORMAT_JSON)
        json_open_report(&invocation->json, link);
    (has_samples ? show_heat : show_audit)(invocation, link, page_size, limit);
    if (invocation->format == FORMAT_JSON)
        json_close_object(&invocation->json);
    return STATUS_DONE;
}

const struct command profile_command = {
    .name = "profile",
    .usage = "[OPTION]... PROFILE FILE...",
    .summary = "hold the layout against perf's samples or a MemProf profile",
    .description =
        "PROFILE is a perf.data, a list with ADDRESS COUNT or SYMBOL COUNT on each line, or the YAML of "
        "`llvm-profdata show --memory`; - is standard input. Of samples, prints how many each prefix holds, "
        "what is "
        "busy and labelled cold, what is labelled hot and was never sampled, and the pages that hold them "
        "beside "
        "the fewest possible. Of MemProf, prints each variable's and string literal's label and which step "
        "lost it, how stale the profile is, and heap contexts that disagree. JSON has every row. To fail a "
        "build, use `secmap check --profile`.",
    .example = "secmap profile perf.data app build/*.o\n"
               "llvm-profdata show --memory memprof.profdata | secmap profile - app --deps app.d",
    .operand = "PROFILE",
    .options = options,
    .run = run};
