#include "core/analyze/strings/pools.h"
#include "ui/json/results.h"

static void write_cell(struct json *json, const struct link *link, const struct prefixes *prefixes,
                       const struct prefix_cell *cell)
{
    json_string(json, "family", family_words[cell->family]);
    json_string(json, "prefix", prefix_words[cell->prefix]);
    json_unsigned(json, "input_sections", cell->input_sections);
    json_unsigned(json, "input_bytes", cell->input_bytes);
    json_open_array(json, "outputs");
    for (uint32_t i = 0; i < cell->destination_count; i++) {
        const struct prefix_destination *destination =
            &prefixes->destinations.items[cell->first_destination + i];
        json_open_object(json, NULL);
        json_output_name(json, "name", link, destination->output);
        json_unsigned(json, "bytes", destination->bytes);
        json_close_object(json);
    }
    json_close_array(json);
    json_unsigned(json, "folded_bytes", cell->folded_bytes);
    json_unsigned(json, "discarded_bytes", cell->discarded_bytes);
    json_unsigned(json, "unknown_bytes", cell->unknown_bytes);
    json_unsigned_if(json, "pages", cell->has_pages, cell->pages);
    json_unsigned_if(json, "ideal_pages", cell->has_pages, cell->ideal_pages);
}

static void write_mixed_pool(struct json *json, const struct link *link, const struct mixed_pool *mix)
{
    const struct pool *pool = &link->pools.items[mix->pool];
    json_string(json, "output", pool->name);
    json_string(json, "kind", pool_kind_word(pool));
    json_unsigned(json, "entsize", pool->entsize);
    json_unsigned(json, "hot_bytes", mix->hot_bytes);
    json_unsigned(json, "unlikely_bytes", mix->unlikely_bytes);
    json_unsigned(json, "both_bytes", mix->both_bytes);
}

void json_prefixes(struct json *json, const struct link *link, const struct prefixes *prefixes)
{
    json_unsigned(json, "page_size", prefixes->page_size);
    json_each_row (cell, json, "prefixes", &prefixes->cells)
        write_cell(json, link, prefixes, cell);
    json_each_row (mix, json, "mixed_pools", &prefixes->mixed_pools)
        write_mixed_pool(json, link, mix);
}
