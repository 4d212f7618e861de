#include "ui/json/results.h"

static const enum domain domain_order[DOMAINS] = {DOMAIN_TEXT, DOMAIN_DATA};

void json_page_need(struct json *json, const struct page_need *need)
{
    json_unsigned(json, "pages", need->pages);
    json_unsigned(json, "least_pages", need->least_pages);
    json_unsigned(json, "aligned_pages", need->aligned_pages);
    json_unsigned(json, "ideal_pages", need->ideal_pages);
    json_real(json, "worst_percent", 100 * need->worst_odds);
}

static void write_holder(struct json *json, const struct link *link, const struct holder *holder)
{
    json_symbol(json, "name", holder->name);
    json_address(json, "address", holder->address);
    json_output_name(json, "output", link, holder->output);
    json_section_name(json, link, holder->section, holder_owner(link, holder));
}

static void write_run(struct json *json, const struct link *link, const struct hot_map *map,
                      const struct hot_run *run)
{
    json_address(json, "address", run->address);
    json_unsigned(json, "size", run->size);
    json_unsigned_if(json, "samples", map->is_measured, run->count);
    json_output_name(json, "output", link, run->first.output);
    json_string(json, "first", run->first.name);
    json_string(json, "last", run->last.name);
}

static void write_page(struct json *json, const struct link *link, const struct hot_map *map,
                       const struct hot_page *page)
{
    json_address(json, "address", page->heat.address);
    json_unsigned(json, "pages", page->heat.pages);
    if (map->is_measured)
        json_real(json, "samples", page->heat.count * (double)page->heat.pages);
    else
        json_null(json, "samples");
    json_unsigned(json, "hot_bytes", page->hot_bytes);
    json_unsigned(json, "cold_bytes", page->cold_bytes);
    json_unsigned(json, "other_bytes", page->other_bytes);
    json_open_array(json, "others");
    for (uint32_t i = 0; i < page->neighbour_count; i++) {
        const struct neighbour *neighbour = &map->neighbours.items[page->first_neighbour + i];
        json_open_object(json, NULL);
        write_holder(json, link, &neighbour->holder);
        json_unsigned(json, "bytes", neighbour->bytes);
        json_boolean(json, "cold", neighbour->is_cold);
        json_close_object(json);
    }
    json_close_array(json);
}

static void open_row(struct json *json, enum domain domain)
{
    json_open_object(json, NULL);
    json_string(json, "kind", domain_noun(domain));
}

void json_hot_maps(struct json *json, const struct link *link, const struct hot_map *maps)
{
    json_open_rows(json, "hot_runs");
    for (const enum domain *domain = domain_order; domain < domain_order + DOMAINS; domain++)
        vector_each (run, &maps[*domain].runs) {
            open_row(json, *domain);
            write_run(json, link, &maps[*domain], run);
            json_close_object(json);
        }
    json_close_array(json);
    json_open_rows(json, "hot_pages");
    for (const enum domain *domain = domain_order; domain < domain_order + DOMAINS; domain++)
        vector_each (page, &maps[*domain].pages) {
            open_row(json, *domain);
            write_page(json, link, &maps[*domain], page);
            json_close_object(json);
        }
    json_close_array(json);
}

static void write_counts(struct json *json, const char *key, const named_count_list *counts)
{
    json_each_row (count, json, key, counts) {
        json_string(json, "name", count->name);
        json_unsigned(json, "samples", count->count);
    }
}

static void write_pages(struct json *json, const struct heat_report *report)
{
    const struct page_need *code = &report->domains[DOMAIN_TEXT].needs.of[SHARE_ALL];
    const struct page_need *data = &report->domains[DOMAIN_DATA].needs.of[SHARE_ALL];
    json_unsigned(json, "page_size", report->paging.page_size);
    json_unsigned(json, "load_alignment", report->paging.load_alignment);
    json_unsigned(json, "pages", code->pages + data->pages);
    json_unsigned(json, "ideal_pages", code->ideal_pages + data->ideal_pages);
    json_open_rows(json, "shares");
    for (const enum domain *domain = domain_order; domain < domain_order + DOMAINS; domain++)
        for (enum share share = SHARE_50; report->domains[*domain].samples && share < SHARES; share++) {
            open_row(json, *domain);
            json_unsigned(json, "percent", share_percents[share]);
            json_page_need(json, &report->domains[*domain].needs.of[share]);
            json_close_object(json);
        }
    json_close_array(json);
    json_hot_maps(json, report->samples->link, report->maps);
}

static void write_symbols(struct json *json, const struct heat_report *report)
{
    const struct samples *samples = report->samples;
    json_each_row (symbol, json, "symbols", &report->symbols) {
        write_holder(json, samples->link, symbol->holder);
        json_string(json, "kind", domain_noun(holder_domain(symbol->holder)));
        json_unsigned(json, "size", symbol->holder->size);
        json_string(json, "prefix", prefix_words[symbol->label.prefix]);
        json_boolean(json, "prefix_known", symbol->label.is_known);
        json_boolean(json, "cold", symbol->label.is_cold);
        json_unsigned(json, "samples", symbol->holder->count);
    }
    json_unsigned(json, "hot_bytes",
                  report->domains[DOMAIN_TEXT].hot_bytes + report->domains[DOMAIN_DATA].hot_bytes);
    json_each_row (holder, json, "unsampled_hot", &report->idle) {
        write_holder(json, samples->link, holder);
        json_unsigned(json, "size", holder->size);
    }
    json_each_row (call, json, "calls", &samples->calls) {
        json_string(json, "caller", samples->holders.items[call->caller].name);
        json_address(json, "caller_address", samples->holders.items[call->caller].address);
        json_string(json, "callee", samples->holders.items[call->callee].name);
        json_address(json, "callee_address", samples->holders.items[call->callee].address);
        json_unsigned(json, "samples", call->count);
    }
}

void json_heat(struct json *json, const struct heat_report *report)
{
    const struct samples *samples = report->samples;
    json_open_object(json, "samples");
    json_string(json, "file", samples->path);
    json_unsigned(json, "total", samples->total);
    json_unsigned(json, "recorded", samples->recorded);
    json_unsigned(json, "elsewhere", samples->elsewhere);
    write_counts(json, "events", &samples->events);
    json_each_row (row, json, "prefixes", &report->prefixes) {
        json_string(json, "family", family_words[row->family]);
        json_string(json, "prefix", prefix_words[row->prefix]);
        json_boolean(json, "prefix_known", row->is_known);
        json_unsigned(json, "samples", row->samples);
    }
    write_symbols(json, report);
    write_pages(json, report);
    write_counts(json, "unmatched", &samples->unmatched);
    write_counts(json, "ambiguous", &samples->ambiguous);
    json_texts(json, "limits", report->limits.items, report->limits.count);
    json_close_object(json);
}
