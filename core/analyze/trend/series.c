#include "core/analyze/trend/series.h"

#include "core/analyze/prefixes.h"
#include "core/analyze/regions.h"
#include "core/analyze/strings/pools.h"
#include "core/base/text.h"

static struct series *set_value(struct trend *trend, enum series_kind kind, const char *name, uint64_t value)
{
    uint32_t row = text_table_find(&trend->series_rows, kind, name, strlen(name));
    if (row == NO_ROW) {
        const struct series series = {
            .kind = kind,
            .name = arena_copy_string(&trend->rows.arena, name),
            .values = arena_allocate(&trend->rows.arena, trend->build_count, sizeof(uint64_t))};
        for (uint32_t build = 0; build < trend->build_count; build++)
            series.values[build] = NOT_KNOWN;
        row = *text_table_slot(&trend->series_rows, kind, series.name, strlen(name)) = trend->series.count;
        vector_push(&trend->series, series);
    }
    trend->series.items[row].values[trend->builds.count - 1] = value;
    return &trend->series.items[row];
}

static void add_regions(struct trend *trend, const struct link *link)
{
    struct memory_use use;
    memory_use_make(&use, link);
    vector_each (region, &use.regions)
        set_value(trend, SERIES_REGION, region->name, region->used)->limit = region->length;
    memory_use_free(&use);
}

/* A linked file alone hides the hot sections that the linker mixed with others. */
static void add_hot_pages(struct trend *trend, const struct link *link)
{
    if (!link->has_output || !link->inputs.count)
        return;
    struct prefixes prefixes;
    prefixes_make(&prefixes, link, DEFAULT_PAGE_SIZE);
    for (enum family family = FAMILY_NONE + 1; family < FAMILIES; family++)
        set_value(trend, SERIES_HOT_PAGES, family_words[family], 0);
    vector_each (cell, &prefixes.cells)
        if (cell->family && cell->prefix == PREFIX_HOT && cell->input_bytes > cell->discarded_bytes)
            set_value(trend, SERIES_HOT_PAGES, family_words[cell->family],
                      cell->has_pages && !cell->unknown_bytes ? cell->pages : NOT_KNOWN);
    prefixes_free(&prefixes);
}

void series_add_build(struct trend *trend, const struct link *link, const struct gate *gate)
{
    add_regions(trend, link);
    add_hot_pages(trend, link);
    const struct pool_totals pools = pools_total_loaded(link);
    if (link->inputs.count && (!pools.pools || pools.basis != POOL_OUTPUT_ONLY))
        set_value(trend, SERIES_MERGING, "saved", pool_saved_bytes(&pools.figures));
    for (enum severity severity = SEVERITY_ERROR; severity < SEVERITIES; severity++)
        set_value(trend, SERIES_FINDINGS, severity_words[severity],
                  gate->outcome == OUTCOME_UNDECIDED ? NOT_KNOWN : findings_count(&gate->findings, severity));
}

/* That there was no error is worth a line. */
static bool says_something(const struct trend *trend, const struct series *series)
{
    for (uint32_t build = 0; build < trend->build_count; build++)
        if (series->values[build] && series->values[build] != NOT_KNOWN)
            return true;
    return series->kind == SERIES_REGION ||
           (series->kind == SERIES_FINDINGS && text_equals(series->name, severity_words[SEVERITY_ERROR]));
}

void series_finish(struct trend *trend)
{
    uint32_t count = 0;
    vector_each (series, &trend->series)
        if (says_something(trend, series))
            trend->series.items[count++] = *series;
    trend->series.count = count;
    sort_largest_first(series, &trend->series, SERIES_KINDS - series->kind);
}
