#include "cmd/failure.h"
#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/show.h"
#include "core/analyze/footprint.h"
#include "ui/json/results.h"

enum {
    DEFAULT_ROWS = 20
};

static const struct option_spec options[] = {
    {"page-size", "SIZE", "count pages of this size, a power of two (default: 4K)", 0},
    {"top", "N", "show N rows of each list (default: 20)", 0},
    {"all", NULL, "show every row", 0},
    {0}};

static enum status report(struct invocation *invocation, const struct profile *profile, uint64_t page_size,
                          uint32_t limit)
{
    struct link *link = load_side(invocation, 0, PROFILE_NEEDS);
    if (!link)
        return STATUS_ERROR;
    if (profile->warning) {
        print_warning(profile->warning);
        link_warn(link, "%s", profile->warning);
    }
    struct profile_audit audit = {0};
    profile_audit(&audit, link, profile, page_size);
    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, link);
        json_profile(&invocation->json, &audit);
        json_close_object(&invocation->json);
    } else {
        struct sheet sheet = sheet_for(invocation, link, limit);
        describe_audit(&sheet, &audit);
        show_sheet(invocation, &sheet);
    }
    profile_audit_free(&audit);
    return STATUS_DONE;
}

static enum status run(struct invocation *invocation)
{
    uint32_t limit = DEFAULT_ROWS;
    uint64_t page_size = DEFAULT_PAGE_SIZE;
    if (!option_row_limit(invocation, &limit) || !option_page_size(invocation, &page_size))
        return STATUS_ERROR;
    struct profile profile = {0};
    const bool is_read = profile_read_file(&profile, invocation->operand, &invocation->error);
    const enum status status = is_read ? report(invocation, &profile, page_size, limit) : STATUS_ERROR;
    profile_free(&profile);
    return status;
}

const struct command profile_command = {
    .name = "profile",
    .usage = "[OPTION]... PROFILE FILE...",
    .summary = "hold the prefixes against a MemProf profile",
    .description =
        "PROFILE is the YAML of `llvm-profdata show --memory`, or - for standard input. For each variable "
        "and string literal, prints what the profile says, the prefix that the compiler gave and the "
        "output section, and which step lost a label. It also shows how well each family is "
        "partitioned, how stale the profile is, and heap contexts that disagree. JSON has every row. To "
        "fail a build, use `secmap check --profile`.",
    .example = "secmap profile memprof.yaml app build/*.o\n"
               "llvm-profdata show --memory memprof.profdata | secmap profile - app --deps app.d",
    .operand = "PROFILE",
    .options = options,
    .run = run};
