#include "ui/view/results/space.h"

#include "core/analyze/footprint.h"
#include "core/base/sort.h"
#include "core/place/image/location.h"

enum {
    SMALLEST_CELL = 16,
    FINE_CELLS = 8192, /* at most so many that are smaller than a page */
    MOST_CELLS = 40000,
    MOST_LONE_SECTIONS = 64,
    MINOR_PARTS = 64 /* a section is minor if it has less than one of so many */
};

static bool is_minor(const struct output_section *section, uint64_t total)
{
    return !section->prefix && section->size < total / MINOR_PARTS;
}

/* Minor sections share a stretch, so that the others are seen at a glance. Of very many, so does a family. */
static bool continues(const struct link *link, const struct space_stretch *stretch,
                      const struct output_section *next, uint64_t total, bool has_many)
{
    const struct output_section *first = &link->output_sections.items[stretch->largest_output];
    const bool is_alike =
        has_many ? next->family == first->family : is_minor(first, total) && is_minor(next, total);
    return is_alike && next->segment_number == first->segment_number &&
           next->address - (stretch->address + stretch->size) < DEFAULT_PAGE_SIZE;
}

static void find_stretches(struct space *space, const struct link *link)
{
    keyed_list order = {0};
    uint64_t total = 0;
    space->stretch_rows = arena_allocate(&space->arena, link->output_sections.count, sizeof(uint32_t));
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        space->stretch_rows[row] = NO_ROW;
        if (section->flags & FLAG_LOADED && output_memory_size(section) &&
            section->size <= LOCATION_OFFSET_MASK)
            vector_push(&order, (struct keyed_row){section->address, row});
    }
    sort_keyed_rows(order.items, order.count);
    vector_each (item, &order)
        total += link->output_sections.items[item->row].size;
    vector_each (item, &order) {
        const struct output_section *section = &link->output_sections.items[item->row];
        if (!space->stretches.count || !continues(link, &space->stretches.items[space->stretches.count - 1],
                                                  section, total, order.count > MOST_LONE_SECTIONS))
            vector_push(&space->stretches, (struct space_stretch){item->row, .address = section->address});
        struct space_stretch *stretch = &space->stretches.items[space->stretches.count - 1];
        if (section->size > link->output_sections.items[stretch->largest_output].size)
            stretch->largest_output = item->row;
        stretch->output_count++;
        stretch->size = section->address + section->size - stretch->address;
        space->stretch_rows[item->row] = space->stretches.count - 1;
    }
    vector_free(&order);
}

static uint64_t choose_cell_size(const struct space *space)
{
    uint64_t total = 0;
    vector_each (stretch, &space->stretches)
        total += stretch->size;
    uint64_t size = SMALLEST_CELL;
    while (total / size > (size < DEFAULT_PAGE_SIZE ? FINE_CELLS : MOST_CELLS))
        size *= 2;
    return size;
}

/* From the start of the stretch's first cell. */
static uint64_t offset_in(const struct space *space, const struct space_stretch *stretch, uint64_t address)
{
    return address - stretch->address + stretch->address % space->cell_size;
}

/* It has no cells if the section is in no stretch. */
static struct tally tally_for(const struct space *space, const struct link *link, uint32_t output)
{
    if (output == NO_ROW || space->stretch_rows[output] == NO_ROW)
        return (struct tally){0};
    const struct space_stretch *stretch = &space->stretches.items[space->stretch_rows[output]];
    return (struct tally){stretch->amounts, stretch->cell_count, 1 / (double)space->cell_size,
                          offset_in(space, stretch, link->output_sections.items[output].address)};
}

/* Where only the symbol is known, its samples are spread over its bytes. */
static void add_samples(struct space *space, const struct samples *samples, const sample_list *list)
{
    vector_each (sample, list) {
        const uint32_t row = space->stretch_rows[samples->holders.items[sample->holder].output];
        if (row == NO_ROW)
            continue;
        const struct space_stretch *stretch = &space->stretches.items[row];
        const uint64_t size = sample->is_spread && sample->size ? sample->size : 1;
        const uint64_t start = offset_in(space, stretch, sample->address);
        for (uint64_t at = start; at - start < size && at / space->cell_size < stretch->cell_count;) {
            const uint64_t part = smaller_of(size - (at - start), space->cell_size - at % space->cell_size);
            stretch->samples[at / space->cell_size] += (double)sample->count * (double)part / (double)size;
            at += part;
        }
    }
}

void space_make(struct space *space, const struct link *link, const struct samples *samples)
{
    *space = (struct space){0};
    find_stretches(space, link);
    space->cell_size = choose_cell_size(space);
    vector_each (stretch, &space->stretches) {
        stretch->cell_count =
            (uint32_t)((offset_in(space, stretch, stretch->address) + stretch->size - 1) / space->cell_size +
                       1);
        stretch->amounts = arena_allocate(&space->arena, stretch->cell_count, sizeof *stretch->amounts);
        stretch->samples = arena_allocate(&space->arena, stretch->cell_count, sizeof *stretch->samples);
    }
    vector_each (section, &link->output_sections) {
        const struct tally tally = tally_for(space, link, (uint32_t)(section - link->output_sections.items));
        tally_spans(&tally, link, section);
    }
    vector_each (pool, &link->pools) {
        const struct tally tally = tally_for(space, link, pool->output);
        tally_hot_pieces(&tally, link, pool);
    }
    if (samples) {
        add_samples(space, samples, &samples->code);
        add_samples(space, samples, &samples->data);
    }
}

void space_free(struct space *space)
{
    vector_free(&space->stretches);
    arena_free(&space->arena);
}
