#include "core/read/regions.h"

#include <sys/stat.h>

#include "core/base/text.h"
#include "core/read/elf/section_types.h"
#include "core/read/limits.h"
#include "core/read/script/script.h"

#define UNPROCESSED "; it has lines for the C preprocessor, so give the script that the build made of it"

static struct region *find_region(const struct link *link, const char *name)
{
    vector_each (region, &link->regions)
        if (text_equals(region->name, name))
            return region;
    return NULL;
}

static void add_region(struct link *link, struct region region, bool overrides)
{
    struct region *earlier = find_region(link, region.name);
    region.name = arena_copy_string(&link->arena, region.name);
    if (earlier && overrides)
        *earlier = region;
    else if (!earlier && link->regions.count < MAX_REGIONS)
        vector_push(&link->regions, region);
}

static bool is_requested(const struct region_request *request, const char *name)
{
    for (size_t i = 0; i < request->region_count; i++)
        if (text_equals(request->regions[i].name, name))
            return true;
    return false;
}

static const char *flaw_of(const struct script *script, const struct script_region *region)
{
    if (region->is_redeclared && script->has_directives)
        return "it is declared twice";
    return region->values[0].flaw ? region->values[0].flaw : region->values[1].flaw;
}

static void add_regions(struct script *script, const struct region_request *request, bool overrides)
{
    struct link *link = script->link;
    unsigned warnings = 0;
    script_evaluate(script);
    vector_each (region, &script->regions) {
        const char *flaw = flaw_of(script, region);
        if (!flaw)
            add_region(link,
                       (struct region){region->name, region->values[0].number, region->values[1].number},
                       overrides);
        else if (!find_region(link, region->name) && !is_requested(request, region->name) &&
                 warnings++ < MAX_SCRIPT_FLAWS)
            link_warn(link, "%s: region %.200s is left out, since %s%s", scan_position(&region->bounds[0]),
                      region->name, flaw,
                      script->has_directives ? UNPROCESSED
                                             : "; give GNU ld's map, or --region NAME=ORIGIN:LENGTH");
    }
}

static const char *region_name(const struct script *script, const char *written)
{
    const struct script_region *region = written ? script_find_region(script, written) : NULL;
    const char *name = region ? region->name : written;
    return name ? arena_copy_string(&script->link->arena, name) : NULL;
}

static void apply_statement(const struct script *script, const struct script_section *statement,
                            struct output_section *section)
{
    section->region = region_name(script, statement->region);
    section->load_region = region_name(script, statement->load_region);
    if (statement->reserves)
        section->reserve = statement->has_contents ? RESERVE_SOME : RESERVE_ALL;
    if (!script->link->output.from_map || script->link->is_saved)
        return;
    /* A map does not show these. */
    if (statement->is_noload) {
        section->kind = SECTION_ZEROS;
        section->native_type = elf_section_type(SECTION_ZEROS);
        section->stored_size = 0;
    }
    if (statement->is_unallocated)
        section->flags &= ~(uint64_t)FLAG_LOADED;
}

/* Of two statements for one name, neither is known to be a section's. */
static void apply_statements(const struct script *script, bool overrides)
{
    struct text_table by_name = {0};
    const uint32_t several = script->sections.count;
    for (uint32_t row = 0; row < script->sections.count; row++) {
        const char *name = script->sections.items[row].name;
        uint32_t *slot = text_table_slot(&by_name, 0, name, strlen(name));
        *slot = *slot == NO_ROW ? row : several;
    }
    vector_each (section, &script->link->output_sections) {
        const uint32_t row = text_table_find(&by_name, 0, section->name, strlen(section->name));
        if (row < several && (overrides || !section->region))
            apply_statement(script, &script->sections.items[row], section);
    }
    text_table_free(&by_name);
}

static void read_found_scripts(struct link *link, const struct region_request *request,
                               const text_list *found)
{
    struct script script = {.link = link};
    const bool has_regions = link->regions.count;
    script_read(&script, found->items, found->count);
    if (!has_regions && script.regions.count)
        vector_each (flaw, &script.flaws)
            link_warn(link, "%s", *flaw);
    add_regions(&script, request, false);
    apply_statements(&script, false);
    script_free(&script);
}

/* The folders among the scripts, then those of a record's -L options. */
static void sort_out_paths(const struct link *link, const struct region_request *request, text_list *files,
                           text_list *folders)
{
    for (size_t i = 0; i < request->script_count; i++) {
        struct stat status;
        text_list *list =
            stat(request->scripts[i], &status) == 0 && S_ISDIR(status.st_mode) ? folders : files;
        vector_push(list, request->scripts[i]);
    }
    for (uint32_t at = 0; at < link->command.count; at++) {
        const char *word = link->command.items[at];
        if (text_starts_with(word, "-L") && (word[2] || at + 1 < link->command.count))
            vector_push(folders, word[2] ? word + 2 : link->command.items[at + 1]);
    }
}

static void read_given_scripts(struct link *link, const struct region_request *request)
{
    struct script script = {.link = link};
    text_list files = {0};
    sort_out_paths(link, request, &files, &script.folders);
    script_read(&script, files.items, files.count);
    for (uint32_t row = 0; row < script.flaws.count && row < MAX_SCRIPT_FLAWS && !request->is_borrowed; row++)
        link_warn(link, "%s%s", script.flaws.items[row], script.has_directives ? UNPROCESSED : "");
    if (!script.flaws.count && !script.regions.count && !link->regions.count && !request->region_count &&
        !request->is_borrowed)
        link_warn(link, "%s: %s; give the script that has the MEMORY command, or --region NAME=ORIGIN:LENGTH",
                  request->scripts[0], files.count ? "declares no memory region" : "is a folder");
    add_regions(&script, request, !request->is_borrowed);
    apply_statements(&script, !request->is_borrowed);
    vector_free(&files);
    vector_free(&script.folders);
    script_free(&script);
}

void regions_read(struct link *link, const struct region_request *request, const text_list *found)
{
    if (found->count && !request->script_count)
        read_found_scripts(link, request, found);
    if (request->script_count)
        read_given_scripts(link, request);
    for (size_t i = 0; i < request->region_count; i++)
        add_region(link, request->regions[i], !request->is_borrowed);
    if (link->regions.count && !link_has_load_addresses(link) && !request->is_borrowed &&
        (request->script_count || request->region_count))
        link_warn(link, "the regions cannot be measured: %s", link_load_address_advice(link));
}

void regions_share(struct link *one, struct link *other)
{
    struct link *lacking = one->regions.count ? other : one;
    if (!lacking->regions.count)
        vector_each (region, lacking == one ? &other->regions : &one->regions)
            add_region(lacking, *region, false);
}
