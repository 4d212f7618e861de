/* What partitioning achieved in each family: samples in hot sections, bytes in unlikely ones, and pages. */
#include "core/analyze/footprint.h"
#include "core/analyze/profile/gather.h"
#include "core/analyze/rollup/rollup.h"
#include "core/model/section_name.h"

static enum family family_of(const struct link *link, const struct datum *datum)
{
    return datum->output != NO_ROW ? link->output_sections.items[datum->output].family
                                   : link->sections.items[datum->section].family;
}

static void add_samples(struct family_figures *figures, const struct tally *tally, uint64_t samples)
{
    figures->samples = saturating_sum(figures->samples, samples);
    if (tally->hot == tally->definitions)
        figures->hot_samples = saturating_sum(figures->hot_samples, samples);
    else if (tally->hot || tally->unfollowed)
        figures->undecided_samples = saturating_sum(figures->undecided_samples, samples);
}

/* An entry's samples count once, however many data it names. */
static void count_samples(struct gathering *gathering)
{
    struct profile_audit *audit = gathering->audit;
    vector_each (match, &gathering->matches)
        gathering->tallies[match->entry].family = family_of(audit->link, &audit->data.items[match->datum]);
    vector_each (match, &gathering->matches) {
        struct tally *tally = &gathering->tallies[match->entry];
        tally->several_families |= tally->family != family_of(audit->link, &audit->data.items[match->datum]);
    }
    for (uint32_t row = 0; row < audit->profile->entries.count; row++) {
        const struct tally *tally = &gathering->tallies[row];
        if (!tally->definitions)
            continue;
        add_samples(&audit->total, tally, audit->profile->entries.items[row].samples);
        if (!tally->several_families)
            add_samples(&audit->families[tally->family], tally, audit->profile->entries.items[row].samples);
    }
}

static void add_bytes(struct profile_audit *audit, enum family family, enum prefix prefix, uint64_t size)
{
    if (family == FAMILY_NONE || family_is_code(family))
        return;
    const uint64_t unlikely = prefix == PREFIX_UNLIKELY ? size : 0;
    audit->families[family].bytes += size;
    audit->families[family].unlikely_bytes += unlikely;
    audit->total.bytes += size;
    audit->total.unlikely_bytes += unlikely;
}

static void count_bytes(struct profile_audit *audit)
{
    const struct link *link = audit->link;
    struct tree tree = {0};
    rollup(&(struct rollup){
        .tree = &tree, .link = link, .by = DIMENSION_LIST(DIMENSION_OUTPUT), .measure = MEASURE_OUTPUT});
    vector_each (node, &tree.nodes) {
        if (node->kind == NODE_OUTPUT)
            add_bytes(audit, link->output_sections.items[node->row].family,
                      link->output_sections.items[node->row].prefix, node->bytes);
        else if (node->kind == NODE_UNLINKED)
            add_bytes(audit, link->sections.items[node->row].family, link->sections.items[node->row].prefix,
                      node->bytes);
    }
    tree_free(&tree);
}

static void count_pages(struct profile_audit *audit)
{
    const struct link *link = audit->link;
    keyed_list sampled = {0};
    for (uint32_t row = 0; row < audit->data.count; row++) {
        const struct datum *datum = &audit->data.items[row];
        if (datum->samples && datum->located &&
            !(link->output_sections.items[datum->output].flags & FLAG_TLS))
            vector_push(
                &sampled,
                (struct keyed_row){link->output_sections.items[datum->output].address + datum->offset, row});
    }
    sort_keyed_rows(sampled.items, sampled.count);

    struct footprint families[FAMILIES] = {0};
    vector_each (item, &sampled) {
        const struct datum *datum = &audit->data.items[item->row];
        footprint_cover(&families[family_of(link, datum)], item->key, datum->size, audit->page_size);
    }
    for (unsigned family = 0; family < FAMILIES; family++) {
        audit->families[family].pages = families[family].pages;
        audit->families[family].ideal_pages = footprint_ideal_pages(&families[family], audit->page_size);
        audit->total.pages += audit->families[family].pages;
        audit->total.ideal_pages += audit->families[family].ideal_pages;
    }
    vector_free(&sampled);
}

void count_figures(struct gathering *gathering)
{
    const struct link *link = gathering->link;
    count_samples(gathering);
    count_bytes(gathering->audit);
    gathering->audit->has_pages = link->has_output && link->output.kind != OUTPUT_RELOCATABLE;
    if (gathering->audit->has_pages)
        count_pages(gathering->audit);
}
