#include "core/analyze/heat/hot_map.h"

struct mapper {
    struct hot_map *map;
    const struct address_index *index;
    struct labeller labeller;
    sample_list ranges; /* the bytes that move with the samples, which do not overlap */
};

bool holder_walk_next(struct holder_walk *walk)
{
    const keyed_list *outputs = &walk->index->outputs;
    if (walk->at < walk->end && address_index_output(walk->index, walk->at) == NO_ROW) {
        const uint32_t next = count_through(outputs->items, outputs->count, key, walk->at);
        walk->at = next < outputs->count ? outputs->items[next].key : walk->end;
    }
    if (walk->at >= walk->end || address_index_output(walk->index, walk->at) == NO_ROW)
        return false;
    walk->holder = address_index_holder(walk->index, walk->at);
    const uint64_t end = larger_of(walk->holder.address + walk->holder.size, walk->at + 1);
    walk->bytes = smaller_of(end, walk->end) - walk->at;
    walk->at += walk->bytes;
    return true;
}

static void gather_ranges(struct mapper *mapper, const sample_list *hot)
{
    vector_each (sample, hot) {
        const uint64_t start = sample->address - sample->offset;
        struct sample *last = mapper->ranges.count ? &mapper->ranges.items[mapper->ranges.count - 1] : NULL;
        if (last && start < last->address + last->size) {
            last->size = larger_of(last->size, start + sample->size - last->address);
            last->count += sample->count;
        } else if (sample->size && address_index_output(mapper->index, start) != NO_ROW) {
            vector_push(&mapper->ranges,
                        (struct sample){.address = start, .size = sample->size, .count = sample->count});
        }
    }
}

static bool goes_on_to(const struct mapper *mapper, const struct hot_run *run, uint64_t address)
{
    if (address_index_output(mapper->index, address) != run->last.output)
        return false;
    struct holder_walk walk = {.index = mapper->index, .at = run->address + run->size, .end = address};
    while (holder_walk_next(&walk))
        if (!holder_is_padding(mapper->index->link, &walk.holder))
            return false;
    return true;
}

static void find_runs(const struct mapper *mapper)
{
    struct hot_map *map = mapper->map;
    vector_each (range, &mapper->ranges) {
        if (!map->runs.count || !goes_on_to(mapper, &map->runs.items[map->runs.count - 1], range->address))
            vector_push(&map->runs,
                        (struct hot_run){.address = range->address,
                                         .first = address_index_holder(mapper->index, range->address)});
        struct hot_run *run = &map->runs.items[map->runs.count - 1];
        run->size = range->address + range->size - run->address;
        run->count += range->count;
        struct holder_walk walk = {
            .index = mapper->index, .at = range->address, .end = run->address + run->size};
        while (holder_walk_next(&walk))
            if (walk.holder.address <= run->address || !holder_is_padding(mapper->index->link, &walk.holder))
                run->last = walk.holder;
    }
    sort_largest_first(run, &map->runs, run->count);
}

static void add_neighbours(const struct mapper *mapper, struct hot_page *page, uint64_t start, uint64_t end)
{
    struct hot_map *map = mapper->map;
    for (struct holder_walk walk = {.index = mapper->index, .at = start, .end = end};
         holder_walk_next(&walk);) {
        if (holder_is_padding(mapper->index->link, &walk.holder))
            continue;
        const bool is_cold = label_of(&mapper->labeller, &walk.holder).is_cold;
        *(is_cold ? &page->cold_bytes : &page->other_bytes) += walk.bytes;
        if (!page->neighbour_count ||
            map->neighbours.items[map->neighbours.count - 1].holder.address != walk.holder.address) {
            vector_push(&map->neighbours, (struct neighbour){walk.holder, 0, is_cold});
            page->neighbour_count++;
        }
        map->neighbours.items[map->neighbours.count - 1].bytes += walk.bytes;
    }
}

static void add_page(const struct mapper *mapper, struct page_heat heat)
{
    struct hot_map *map = mapper->map;
    const sample_list *ranges = &mapper->ranges;
    struct hot_page page = {.heat = heat, .first_neighbour = map->neighbours.count};
    const uint64_t end = heat.address + smaller_of(heat.pages * map->page_size, ~heat.address);
    uint64_t at = heat.address;
    uint32_t row = count_through(ranges->items, ranges->count, address, at);
    for (row -= row > 0; row < ranges->count && ranges->items[row].address < end; row++) {
        const struct sample *range = &ranges->items[row];
        add_neighbours(mapper, &page, at, range->address);
        const uint64_t start = larger_of(at, range->address);
        at = larger_of(start, smaller_of(range->address + range->size, end));
        page.hot_bytes += at - start;
    }
    add_neighbours(mapper, &page, at, end);
    if (page.neighbour_count) {
        const VECTOR(struct neighbour) own = {map->neighbours.items + page.first_neighbour,
                                              page.neighbour_count, 0};
        sort_largest_first(neighbour, &own, neighbour->bytes);
    }
    vector_push(&map->pages, page);
}

void hot_map_make(struct hot_map *map, const struct address_index *index, const sample_list *hot)
{
    struct mapper mapper = {.map = map, .index = index, .labeller = labeller_for(index->link)};
    gather_ranges(&mapper, hot);
    find_runs(&mapper);
    const struct page_needs needs =
        samples_count_pages(hot, (struct paging){map->page_size, map->page_size, NULL});
    uint64_t wanted = needs.of[map->is_measured ? SHARE_99 : SHARE_ALL].pages;
    page_heat_list pages = samples_by_page(hot, map->page_size);
    vector_each (page, &pages) {
        page->pages = smaller_of(page->pages, wanted);
        wanted -= page->pages;
        if (page->pages)
            add_page(&mapper, *page);
    }
    vector_free(&pages);
    vector_free(&mapper.ranges);
}

void hot_map_free(struct hot_map *map)
{
    vector_free(&map->runs);
    vector_free(&map->pages);
    vector_free(&map->neighbours);
}
