#include "ui/text/prefixes.h"

#include "core/analyze/patterns.h"
#include "core/analyze/sight.h"
#include "core/analyze/strings/pools.h"
#include "ui/text/table.h"

enum {
    SHOWN_DESTINATIONS = 3,
    LEADING_COLUMNS = 6,
    LEADING_WIDTH = 56 /* of those, at their widest */
};

struct share {
    const char *name;
    uint64_t bytes;
};

static text_list describe_destinations(struct printer *printer, const struct link *link,
                                       const struct prefixes *prefixes, const struct prefix_cell *cell,
                                       uint32_t limit)
{
    VECTOR(struct share) shares = {0};
    struct share rest = {NULL, 0};
    for (uint32_t i = 0; i < cell->destination_count; i++) {
        const struct prefix_destination *destination =
            &prefixes->destinations.items[cell->first_destination + i];
        if (i < limit)
            vector_push(&shares, (struct share){link->output_sections.items[destination->output].name,
                                                destination->bytes});
        else
            rest.bytes += destination->bytes;
    }
    if (rest.bytes)
        rest.name = count_phrase(printer, cell->destination_count - limit, "other");
    const struct share others[] = {rest,
                                   {"folded", cell->folded_bytes},
                                   {"discarded", cell->discarded_bytes},
                                   {"unknown", cell->unknown_bytes}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].bytes)
            vector_push(&shares, others[i]);

    const char **parts = arena_allocate(&printer->arena, shares.count, sizeof *parts);
    for (uint32_t i = 0; i < shares.count; i++)
        parts[i] = shares.count == 1 ? shares.items[i].name
                                     : arena_format(&printer->arena, "%s (%s)", shares.items[i].name,
                                                    size_text(printer, shares.items[i].bytes));
    const text_list list = {.items = parts, .count = shares.count};
    vector_free(&shares);
    return list;
}

/* On a narrow terminal, each takes a line. */
static void add_destinations(struct table *table, text_list parts)
{
    struct printer *printer = table->printer;
    const char *joined = list_phrase(printer, parts.items, parts.count);
    if (!printer->width || parts.count < 2 || LEADING_WIDTH + strlen(joined) <= printer->width) {
        table_text(table, STYLE_PLAIN, joined);
        return;
    }
    for (uint32_t i = 0; i < parts.count; i++) {
        for (unsigned column = 0; i && column < LEADING_COLUMNS; column++)
            table_text(table, STYLE_PLAIN, NULL);
        table_text(table, STYLE_PLAIN, parts.items[i]);
    }
}

static uint64_t cell_bytes(const struct prefixes *prefixes, const struct prefix_cell *cell)
{
    uint64_t bytes = cell->input_bytes;
    for (uint32_t i = 0; !cell->input_sections && i < cell->destination_count; i++)
        bytes += prefixes->destinations.items[cell->first_destination + i].bytes;
    return bytes;
}

static void add_row(struct table *table, const struct link *link, const struct prefixes *prefixes,
                    const struct prefix_cell *cell, bool starts_family, uint32_t limit)
{
    static const enum style styles[PREFIXES] = {
        [PREFIX_HOT] = STYLE_HOT, [PREFIX_UNLIKELY] = STYLE_COLD, [PREFIX_SPLIT] = STYLE_COLD};
    table_text(table, starts_family ? STYLE_STRONG : STYLE_FAINT, family_words[cell->family]);
    table_text(table, styles[cell->prefix], cell->prefix ? prefix_words[cell->prefix] : "-");
    table_format(table, STYLE_PLAIN, "%s",
                 cell->input_sections ? format_count(cell->input_sections).text : "");
    table_size(table, cell_bytes(prefixes, cell));
    table_format(table, STYLE_PLAIN, "%s", cell->has_pages ? format_count(cell->pages).text : "");
    table_format(table, STYLE_PLAIN, "%s", cell->has_pages ? format_count(cell->ideal_pages).text : "");
    add_destinations(table, link->has_output
                                ? describe_destinations(table->printer, link, prefixes, cell, limit)
                                : (text_list){0});
}

static void print_gain(struct printer *printer, const struct prefixes *prefixes, enum domain domain)
{
    const struct page_count hot = prefixes->hot_pages[domain];
    if (!hot.pages)
        return;
    print(printer, STYLE_PLAIN, "Hot %s touches %s of %s", domain == DOMAIN_TEXT ? "code" : "data",
          count_phrase(printer, hot.pages, "page"), size_phrase(printer, prefixes->page_size));
    const char *cure = hot.packed_pages >= hot.pages        ? "aligned to a page"
                       : hot.packed_pages > hot.ideal_pages ? "packed and aligned to a page"
                                                            : "packed";
    if (hot.pages > hot.ideal_pages)
        print_line(printer, STYLE_PLAIN, "; %s, it would need %s.", cure, format_count(hot.ideal_pages).text);
    else
        print_line(printer, STYLE_PLAIN, "; packing it would save none.");
}

static void print_mixed_pool(struct printer *printer, const struct link *link, const struct mixed_pool *mix)
{
    const struct pool *pool = &link->pools.items[mix->pool];
    const char *both = mix->both_bytes ? arena_format(&printer->arena, " (%s unlikely too)",
                                                      size_phrase(printer, mix->both_bytes))
                                       : "";
    print_line(printer, STYLE_PLAIN, "Hot and unlikely %s share a pool in %s: %s hot%s, %s unlikely.",
               pool_contents(&printer->arena, pool), pool->name, size_phrase(printer, mix->hot_bytes), both,
               size_phrase(printer, mix->unlikely_bytes));
}

static void print_remarks(struct printer *printer, const struct link *link, const struct prefixes *prefixes)
{
    bool has_hot = false;
    vector_each (cell, &prefixes->cells)
        has_hot |= cell->prefix == PREFIX_HOT;
    const char *lacking = link->inputs.count ? lacking_inputs(link) : NULL;
    if (!has_hot)
        print_line(printer, STYLE_PLAIN, "%s",
                   !link->inputs.count ? "No output section has the prefix hot."
                   : lacking           ? "These files do not show whether any section is hot."
                                       : "No section is hot.");
    print_gain(printer, prefixes, DOMAIN_TEXT);
    print_gain(printer, prefixes, DOMAIN_DATA);
    vector_each (mix, &prefixes->mixed_pools)
        print_mixed_pool(printer, link, mix);
    if (!link->has_output)
        print_line(printer, STYLE_FAINT, "Add the linked file to see where each went, and the pages.");
    else if (!link->inputs.count)
        print_line(printer, STYLE_FAINT, "Add the objects to see the prefixes that the linker merged away.");
    if (lacking)
        print_flowing(printer, STYLE_FAINT, 0, lacking);
}

void print_prefixes(struct printer *printer, const struct link *link, const struct prefixes *prefixes,
                    bool all_destinations)
{
    static const struct column columns[] = {{"Family", COLUMN_WORDS},  {"Prefix", COLUMN_WORDS},
                                            {"Inputs", COLUMN_NUMBER}, {"Size", COLUMN_NUMBER},
                                            {"Pages", COLUMN_NUMBER},  {"Fewest", COLUMN_NUMBER},
                                            {"Went to", COLUMN_WORDS}};
    struct table table = TABLE(printer, columns);
    enum family family = FAMILY_NONE;
    vector_each (cell, &prefixes->cells) {
        if (!cell->prefix && !cell_bytes(prefixes, cell))
            continue;
        add_row(&table, link, prefixes, cell, cell->family != family,
                all_destinations ? UINT32_MAX : SHOWN_DESTINATIONS);
        family = cell->family;
    }
    table_print(&table);
    if (family)
        print_newline(printer);
    print_remarks(printer, link, prefixes);
}
