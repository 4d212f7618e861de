/* The runs of hot bytes, and the pages that they lie on. */
#include <ctype.h>

#include "ui/view/results/details.h"
#include "ui/view/results/results.h"

enum {
    NEIGHBOURS_SHOWN = 2
};

const char *holder_text(struct scene *scene, struct arena *arena, const struct holder *holder)
{
    const struct link *link = scene->link;
    if (holder->name)
        return scene_name(scene, holder->name);
    return arena_format(arena, "[%s]",
                        holder->section == NO_ROW ? link->output_sections.items[holder->output].name
                                                  : link->sections.items[holder->section].name);
}

void add_alignment_advice(struct sheet *sheet, const struct page_need *need, struct paging paging)
{
    const char *advice = alignment_advice(&sheet->arena, need, paging);
    if (advice)
        sheet_line(sheet, STYLE_WARNING, "%c%s.", toupper((unsigned char)advice[0]), advice + 1);
}

static uint64_t total_of(const struct hot_map *map)
{
    uint64_t total = 0;
    vector_each (run, &map->runs)
        total += run->count;
    return total;
}

static void add_runs(struct sheet *sheet, const struct hot_map *map, enum domain domain)
{
    static const struct column columns[] = {{"Address", COLUMN_ADDRESS, 0, NULL},
                                            {"Size", COLUMN_SIZE, 0, NULL},
                                            {"Samples", COLUMN_PERCENT, 0, NULL},
                                            {"Output", COLUMN_TEXT, 0, NULL},
                                            {"From, to", COLUMN_TEXT, 0, NULL}};
    struct table table = sheet_table(sheet, columns);
    const uint64_t total = total_of(map);
    each_shown (run, &map->runs, &table) {
        const char *first = holder_text(sheet->scene, table.arena, &run->first);
        const char *last = holder_text(sheet->scene, table.arena, &run->last);
        table_add_values(&table, plain_number(run->address), plain_number(run->size),
                         value_if(map->is_measured, percent_value(run->count, total, STYLE_PLAIN)),
                         output_name_value(sheet->scene->link, run->first.output),
                         plain_text(run->first.address == run->last.address
                                        ? first
                                        : arena_format(table.arena, "%s .. %s", first, last)));
    }
    sheet->wants_gap = true;
    sheet_add(sheet, BLOCK_HEADING,
              arena_format(&sheet->arena, "Runs of %s %s", map->is_measured ? "sampled" : "hot",
                           domain_noun(domain)),
              ": %s", format_count(map->runs.count).text);
    sheet_add_inset(sheet, &table);
}

static const char *neighbours_text(struct sheet *sheet, const struct hot_map *map,
                                   const struct hot_page *page)
{
    const char *parts[NEIGHBOURS_SHOWN + 1] = {0};
    for (uint32_t i = 0; i < page->neighbour_count && i < NEIGHBOURS_SHOWN; i++)
        parts[i] = holder_text(sheet->scene, &sheet->arena,
                               &map->neighbours.items[page->first_neighbour + i].holder);
    if (page->neighbour_count > NEIGHBOURS_SHOWN)
        parts[NEIGHBOURS_SHOWN] = arena_format(&sheet->arena, "and %s more",
                                               format_count(page->neighbour_count - NEIGHBOURS_SHOWN).text);
    return page->neighbour_count ? list_phrase(&sheet->arena, parts, COUNT_OF(parts)) : NULL;
}

static void add_pages(struct sheet *sheet, const struct hot_map *map, enum domain domain)
{
    const struct column columns[] = {{"Address", COLUMN_ADDRESS, 0, NULL},
                                     {"Pages", COLUMN_COUNT, 0, NULL},
                                     {"Samples", COLUMN_PERCENT, 0, NULL},
                                     {map->is_measured ? "Sampled" : "Hot", COLUMN_SIZE, 0, NULL},
                                     {"Cold", COLUMN_SIZE, 0, NULL},
                                     {"Other", COLUMN_SIZE, 0, NULL},
                                     {"What else is on it", COLUMN_TEXT, 0, NULL}};
    struct table table = sheet_table(sheet, columns);
    const uint64_t total = total_of(map);
    uint64_t pages = 0;
    vector_each (page, &map->pages)
        pages += page->heat.pages;
    each_shown (page, &map->pages, &table) {
        const uint64_t count = (uint64_t)(page->heat.count * (double)page->heat.pages + 0.5);
        table_add_values(
            &table, plain_number(page->heat.address),
            value_if(pages > map->pages.count, plain_number(page->heat.pages)),
            value_if(map->is_measured, percent_value(larger_of(count, 1), total, STYLE_PLAIN)),
            number_value(page->hot_bytes, STYLE_HOT), nonzero_value(page->cold_bytes, STYLE_UNLIKELY),
            nonzero_value(page->other_bytes, STYLE_PLAIN), plain_text(neighbours_text(sheet, map, page)));
    }
    sheet->wants_gap = true;
    sheet_add(sheet, BLOCK_HEADING, arena_format(&sheet->arena, "Hot pages of %s", domain_noun(domain)),
              ": %s%s", format_count(pages).text, map->is_measured ? ", with 99% of its samples" : "");
    if (paging_of(sheet->scene->link, map->page_size).load_alignment < map->page_size)
        sheet_append(sheet, ", if it is loaded at a multiple of %s",
                     page_size_text(&sheet->arena, map->page_size));
    sheet_add_inset(sheet, &table);
}

void describe_hot_maps(struct sheet *sheet, const struct hot_map *maps)
{
    for (enum domain domain = DOMAINS; domain--;) {
        if (!maps[domain].runs.count)
            continue;
        add_runs(sheet, &maps[domain], domain);
        add_pages(sheet, &maps[domain], domain);
    }
}
