#include "core/analyze/heat/heat.h"

#include "core/analyze/lacking_inputs.h"
#include "core/analyze/prefixes.h"
#include "core/base/memory.h"

sampled_symbol_list sampled_symbols(const struct samples *samples)
{
    const struct labeller labeller = labeller_for(samples->link);
    struct sampled_call *chief_calls = memory_zeroed(samples->holders.count, sizeof *chief_calls);
    vector_each (call, &samples->calls)
        if (call->count > chief_calls[call->callee].count)
            chief_calls[call->callee] = *call;
    sampled_symbol_list symbols = {0};
    vector_each (holder, &samples->holders) {
        const struct sampled_call *call = &chief_calls[holder - samples->holders.items];
        if (holder->count)
            vector_push(&symbols,
                        (struct sampled_symbol){holder, label_of(&labeller, holder),
                                                call->count ? &samples->holders.items[call->caller] : NULL});
    }
    free(chief_calls);
    sort_largest_first(symbol, &symbols, symbol->holder->count);
    return symbols;
}

static void sum_prefixes(struct heat_report *report, enum domain which)
{
    struct domain_heat *domain = &report->domains[which];
    uint64_t counts[FAMILIES][PREFIXES + 1] = {0}; /* the last is for those that are not known */
    vector_each (symbol, &report->symbols) {
        if (holder_domain(symbol->holder) != which)
            continue;
        counts[symbol->label.family][symbol->label.is_known ? symbol->label.prefix : PREFIXES] +=
            symbol->holder->count;
        domain->samples += symbol->holder->count;
        domain->cold_samples += symbol->label.is_cold ? symbol->holder->count : 0;
    }
    for (unsigned turn = 1; turn <= FAMILIES; turn++) {
        const enum family family = turn % FAMILIES;
        for (unsigned prefix = 0; prefix <= PREFIXES; prefix++)
            if (counts[family][prefix])
                vector_push(&report->prefixes,
                            (struct prefix_samples){which, family, prefix % PREFIXES, prefix < PREFIXES,
                                                    counts[family][prefix]});
    }
}

static void find_idle(struct heat_report *report, struct domain_heat *domain,
                      const struct address_index *index, const sample_list *labelled)
{
    vector_each (range, labelled) {
        struct holder_walk walk = {.index = index, .at = range->address, .end = range->address + range->size};
        while (holder_walk_next(&walk)) {
            if (holder_is_padding(index->link, &walk.holder))
                continue;
            domain->hot_bytes += walk.bytes;
            if (samples_holder_at(report->samples, walk.holder.address) != NO_ROW)
                continue;
            domain->idle_bytes += walk.bytes;
            walk.holder.size = walk.bytes;
            vector_push(&report->idle, walk.holder);
        }
    }
}

static void note_limits(struct heat_report *report)
{
    const struct link *link = report->samples->link;
    bool has_unlabelled = false;
    bool has_spread = false;
    vector_each (row, &report->prefixes)
        has_unlabelled |= !row->is_known;
    for (enum domain domain = 0; domain < DOMAINS; domain++)
        vector_each (sample, samples_of(report->samples, domain))
            has_spread |= sample->is_spread;
    if (!link->inputs.count && !link->output.has_symbol_table)
        vector_push(&report->limits,
                    "The linked file is stripped, so only exported symbols were found: add the "
                    "objects, or give --debug-file.");
    if (!link->inputs.count)
        vector_push(&report->limits, "Add the objects to see the prefixes that the linker merged away.");
    else if (has_unlabelled && lacking_inputs(link))
        vector_push(&report->limits, lacking_inputs(link));
    if (has_spread)
        vector_push(&report->limits, "The list does not say where in a symbol its samples fell, so they are "
                                     "spread evenly over its bytes.");
}

void heat_report_make(struct heat_report *report, const struct samples *samples, uint64_t page_size)
{
    report->samples = samples;
    report->paging = paging_of(samples->link, page_size);
    report->symbols = sampled_symbols(samples);
    sum_prefixes(report, DOMAIN_TEXT);
    sum_prefixes(report, DOMAIN_DATA);

    struct address_index index;
    struct prefixes prefixes;
    address_index_make(&index, samples->link);
    prefixes_make(&prefixes, samples->link, DEFAULT_PAGE_SIZE);
    for (enum domain which = 0; which < DOMAINS; which++) {
        struct domain_heat *domain = &report->domains[which];
        if (!domain->samples)
            continue;
        find_idle(report, domain, &index, &prefixes.hot_ranges[which]);
        domain->needs = samples_count_pages(samples_of(samples, which), report->paging);
        report->maps[which] = (struct hot_map){.is_measured = true, .page_size = page_size};
        hot_map_make(&report->maps[which], &index, samples_of(samples, which));
    }
    sort_largest_first(holder, &report->idle, holder->size);
    note_limits(report);
    prefixes_free(&prefixes);
    address_index_free(&index);
}

void heat_report_free(struct heat_report *report)
{
    for (enum domain domain = 0; domain < DOMAINS; domain++)
        hot_map_free(&report->maps[domain]);
    vector_free(&report->prefixes);
    vector_free(&report->symbols);
    vector_free(&report->idle);
    vector_free(&report->limits);
}
