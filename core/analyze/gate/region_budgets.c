/* Budgets that name memory regions. They count what ld --print-memory-usage does. */
#include "core/analyze/gate/passes.h"
#include "core/analyze/regions.h"
#include "core/base/text.h"

#define GIVE_REGIONS                                                                                         \
    "give the linker script with --script, GNU ld's map with --map, or --region NAME=ORIGIN:LENGTH"

static bool matches_region(const struct link *link, const char *glob)
{
    vector_each (region, &link->regions)
        if (pattern_matches(glob, region->name))
            return true;
    return false;
}

/* A bare name is a section's first, as it was before there were regions. */
static bool names_region(const struct link *link, const struct budget *budget, const struct row_pattern *part)
{
    if (part->dimension || budget_is_share(budget))
        return !part->dimension || part->dimension == BY_REGION;
    vector_each (section, &link->output_sections)
        if (pattern_matches(part->glob, section->name))
            return false;
    return !text_equals(part->glob, "total") && !text_equals(part->glob, "loaded") &&
           matches_region(link, part->glob);
}

bool budget_names_regions(const struct link *link, const struct budget *budget)
{
    vector_each (part, &budget->rows)
        if (names_region(link, budget, part))
            return true;
    return budget_is_share(budget);
}

static bool covers(const struct budget *budget, const char *region)
{
    vector_each (part, &budget->rows)
        if (pattern_matches(part->glob, region))
            return true;
    return false;
}

const char *region_advice(struct arena *arena, const struct link *link)
{
    const char *names = NULL;
    vector_each (region, &link->regions)
        names = arena_format(arena, "%.1000s%s%.100s", names ? names : "", names ? ", " : "", region->name);
    return names ? arena_format(arena, "its regions are %s", names) : "for a memory region, " GIVE_REGIONS;
}

static bool can_see(struct arena *arena, const struct link *link, const struct budget *budget,
                    const char *role, struct error *error)
{
    const char *option = budget_kind_words[budget->kind];
    vector_each (part, &budget->rows)
        if (!matches_region(link, part->glob))
            return error_set(error, "--%s: '%s' is no memory region of %s%s%s; %s", option, part->glob, role,
                             link->output.path,
                             budget_is_share(budget) ? ", and only a region's size can be a percentage" : "",
                             region_advice(arena, link));
    return link_has_load_addresses(link) ||
           error_set(error, "--%s: '%s' cannot be measured in %s%s: %s", option, budget->pattern, role,
                     link->output.path, link_load_address_advice(link));
}

struct figures {
    uint64_t length, used;
    uint64_t taken;    /* by sections, without the gaps between them */
    uint64_t contents; /* the same without a stack or heap, which may fill whatever is left */
    const char *doubt; /* that it counts all that it should */
    const char *ambiguous;
};

/* The two links may not have come with the same evidence, so either tells. */
static struct text_table find_reserved(const struct link *link, const struct link *baseline)
{
    struct text_table names = {0};
    for (const struct link *each = link; each; each = each == link && baseline != link ? baseline : NULL)
        vector_each (section, &each->output_sections)
            if (section->bytes[SPAN_RESERVED] > section->size / 2)
                *text_table_slot(&names, 0, section->name, strlen(section->name)) = 0;
    return names;
}

/* A script of another build, or a mistyped origin, must not leave a region looking empty. */
static const char *find_stray(const struct link *link, const struct memory_use *use,
                              const struct region_use *region)
{
    vector_each (occupant, &use->occupants) {
        const struct output_section *section = &link->output_sections.items[occupant->output];
        const char *assigned = occupant->is_load_image ? section->load_region : section->region;
        const bool runs_into =
            occupant->address < region->origin && occupant->size > region->origin - occupant->address;
        if (occupant->region == NO_ROW && occupant->size &&
            (!region->used || runs_into || (assigned && text_equals(assigned, region->name))))
            return section->name;
    }
    return NULL;
}

static struct figures measure(struct arena *arena, const struct link *link, const struct budget *budget,
                              const struct text_table *reserved)
{
    struct figures figures = {0};
    struct memory_use use;
    memory_use_make(&use, link);
    vector_each (region, &use.regions) {
        if (!covers(budget, region->name))
            continue;
        figures.length += smaller_of(region->length, ~figures.length);
        figures.used += smaller_of(region->used, ~figures.used);
        figures.taken += region->used - region->gaps;
        for (uint32_t i = 0; i < region->occupant_count; i++) {
            const struct region_occupant *occupant = &use.occupants.items[region->first_occupant + i];
            const char *name = link->output_sections.items[occupant->output].name;
            if (text_table_find(reserved, 0, name, strlen(name)) == NO_ROW)
                figures.contents += occupant->size - occupant->shared;
        }
        const char *stray = find_stray(link, &use, region);
        if (stray)
            figures.doubt =
                arena_format(arena,
                             "%s may not be where it is said to be, since %s of %s lies in no region; "
                             "give the regions that it was linked with",
                             region->name, stray, link->output.path);
        if (region->is_ambiguous)
            figures.ambiguous =
                arena_format(arena,
                             "%s overlaps another region, and only the linker script says which "
                             "holds a section of %s; give it with --script",
                             region->name, link->output.path);
    }
    memory_use_free(&use);
    return figures;
}

/* A section at a fixed address, or a heap that takes the rest, keeps the use the same whatever grows. */
static bool grew_within(struct region_weighing *weighing, struct figures now, struct figures before)
{
    const uint64_t taken = now.taken - smaller_of(now.taken, before.taken);
    const uint64_t contents = now.contents - smaller_of(now.contents, before.contents);
    if (now.used != before.used || !(taken || contents))
        return false;
    weighing->size = taken > contents ? now.taken : now.contents;
    weighing->old_size = taken > contents ? before.taken : before.contents;
    return true;
}

bool region_budget_weigh(struct region_weighing *weighing, struct arena *arena, const struct link *link,
                         const struct link *baseline, const struct budget *budget, struct error *error)
{
    const bool is_growth = budget->kind == BUDGET_GROWTH;
    struct error ignored;
    vector_each (part, &budget->rows)
        if (!names_region(link, budget, part))
            return error_set(error, "--%s: '%s' joins regions with '%s', which is none; %s",
                             budget_kind_words[budget->kind], budget->pattern, part->glob,
                             region_advice(arena, link));
    if (!can_see(arena, link, budget, "", error) ||
        (is_growth && !can_see(arena, baseline, budget, "the baseline ", error)))
        return false;
    if (baseline && (!baseline->has_output || !can_see(arena, baseline, budget, "", &ignored)))
        baseline = NULL;
    struct text_table reserved = find_reserved(link, baseline);
    const struct figures now = measure(arena, link, budget, &reserved);
    const struct figures before =
        baseline ? measure(arena, baseline, budget, &reserved) : (struct figures){0};
    text_table_free(&reserved);
    *weighing = (struct region_weighing){.size = now.used,
                                         .old_size = before.used,
                                         .whole = is_growth ? before.used : now.length,
                                         .doubt = now.doubt   ? now.doubt
                                                  : is_growth ? before.doubt
                                                              : NULL,
                                         .overcount = now.ambiguous};
    if (is_growth) {
        weighing->overcount = now.ambiguous ? now.ambiguous : before.ambiguous;
        weighing->doubt = weighing->doubt ? weighing->doubt : weighing->overcount;
        weighing->is_of_contents = grew_within(weighing, now, before);
    }
    return true;
}

void region_budget_add_causes(struct findings *findings, const struct link *link, const struct link *baseline,
                              const struct budget *budget)
{
    struct row_pattern *parts = arena_allocate(&findings->arena, budget->rows.count, sizeof *parts);
    for (uint32_t i = 0; i < budget->rows.count; i++)
        parts[i] = (struct row_pattern){BY_REGION, budget->rows.items[i].glob};
    const struct size_question question = {.by = {BY_SYMBOL},
                                           .rows = {parts, budget->rows.count},
                                           .skips_charges = true,
                                           .spans_builds = true,
                                           .jobs = 1};
    struct tree tree = {0};
    sizes_add(&tree, link, &question, false);
    if (baseline)
        sizes_add(&tree, baseline, &question, true);
    row_budget_add_causes(findings, &tree, baseline);
    tree_free(&tree);
}
