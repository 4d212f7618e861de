#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/show.h"
#include "ui/json/results.h"

enum {
    SHOWN_DESTINATIONS = 3
};

static const struct option_spec options[] = {
    {"page-size", "SIZE", "count pages of this size, a power of two (default: 4K)", 0},
    {"all", NULL, "show every output section that a prefix went to", 0},
    {0}};

static enum status run(struct invocation *invocation)
{
    uint64_t page_size = DEFAULT_PAGE_SIZE;
    if (!option_page_size(invocation, &page_size))
        return STATUS_ERROR;
    const struct link *link = load_side(invocation, 0, 0);
    if (!link)
        return STATUS_ERROR;
    struct prefixes prefixes;
    prefixes_make(&prefixes, link, page_size);
    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, link);
        json_prefixes(&invocation->json, link, &prefixes);
        json_close_object(&invocation->json);
    } else {
        struct sheet sheet =
            sheet_for(invocation, link, option_given(invocation, "all") ? UINT32_MAX : SHOWN_DESTINATIONS);
        sheet.scene->prefixes = &prefixes;
        describe_prefixes(&sheet);
        show_sheet(invocation, &sheet);
    }
    prefixes_free(&prefixes);
    return STATUS_DONE;
}

const struct command prefixes_command = {
    .name = "prefixes",
    .usage = "[OPTION]... FILE...",
    .summary = "where hot and unlikely sections went, and the pages they touch",
    .description = "Prints each family of sections by its prefixes, with the output sections that each went "
                   "to. The pages "
                   "that hot bytes touch, against the fewest they could, tell what partitioning would gain.",
    .example = "secmap prefixes app build/*.o --page-size 16K",
    .options = options,
    .run = run};
