#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/profiles.h"
#include "cmd/show.h"
#include "ui/json/results.h"

enum {
    SHOWN_DESTINATIONS = 3,
    SHOWN_PAGES = 20
};

static const struct option_spec options[] = {
    PAGE_SIZE_OPTION,
    {"pages", NULL, "list the runs of hot bytes, and what else is on each hot page", 0},
    {"all", NULL, "show every output section that a prefix went to, and every run and page", 0},
    {0}};

static void map_hot_bytes(struct hot_map *maps, const struct link *link, const struct prefixes *prefixes)
{
    struct address_index index;
    address_index_make(&index, link);
    for (unsigned domain = 0; domain < DOMAINS; domain++) {
        maps[domain].page_size = prefixes->page_size;
        hot_map_make(&maps[domain], &index, &prefixes->hot_ranges[domain]);
    }
    address_index_free(&index);
}

static enum status run(struct invocation *invocation)
{
    uint64_t page_size = DEFAULT_PAGE_SIZE;
    if (!option_page_size(invocation, &page_size))
        return STATUS_ERROR;
    const bool lists_pages = option_given(invocation, "pages");
    const bool shows_all = option_given(invocation, "all");
    const struct link *link = load_side(invocation, 0, lists_pages ? NEED_OUTPUT_SYMBOLS : 0);
    if (!link)
        return STATUS_ERROR;
    struct prefixes prefixes;
    prefixes_make(&prefixes, link, page_size);
    struct hot_map maps[DOMAINS] = {0};
    if (lists_pages)
        map_hot_bytes(maps, link, &prefixes);
    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, link);
        json_prefixes(&invocation->json, link, &prefixes);
        if (lists_pages)
            json_hot_maps(&invocation->json, link, maps);
        json_close_object(&invocation->json);
    } else {
        struct sheet sheet = sheet_for(invocation, link, shows_all ? UINT32_MAX : SHOWN_DESTINATIONS);
        sheet.scene->prefixes = &prefixes;
        describe_prefixes(&sheet);
        sheet.scene->limit = shows_all ? UINT32_MAX : SHOWN_PAGES;
        describe_hot_maps(&sheet, maps);
        show_sheet(invocation, &sheet);
    }
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        hot_map_free(&maps[domain]);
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
