#include "core/analyze/prefixes.h"

#include "core/analyze/offsets.h"
#include "core/analyze/rollup/rollup.h"
#include "core/model/bolt.h"

enum {
    CELLS = (int)FAMILIES * (int)PREFIXES
};

struct range {
    uint64_t start, size;
};

typedef VECTOR(struct range) range_list;

struct tally {
    struct prefix_cell cell;
    VECTOR(struct prefix_destination) destinations;
    range_list ranges;
    uint64_t packed_pages;
};

static struct tally *tally_of(struct tally *tallies, enum family family, enum prefix prefix)
{
    return &tallies[(size_t)family * PREFIXES + prefix];
}

static void add_range(struct tally *tally, const struct link *link, uint32_t output, struct range range)
{
    const struct output_section *section = &link->output_sections.items[output];
    if (link->output.kind != OUTPUT_RELOCATABLE && (section->flags & (FLAG_LOADED | FLAG_TLS)) == FLAG_LOADED)
        vector_push(&tally->ranges, (struct range){section->address + range.start, range.size});
}

struct counter {
    struct tally *tallies;
    bool has_bolt_layout;
};

/* It also notes where the section lies. One that takes no room has no destination. */
static bool admit_section(const struct rollup *rollup, struct portion *portion)
{
    const struct counter *counter = rollup->context;
    const struct input_section *section = &rollup->link->sections.items[portion->section];
    if (section->family == FAMILY_TEXT && counter->has_bolt_layout) /* its sections stand for the code */
        return false;
    if (section->family && section_has_offset(section))
        add_range(tally_of(counter->tallies, section->family, section->prefix), rollup->link, section->output,
                  (struct range){section->offset, section_output_size(section)});
    if (section->fate == FATE_FOLDED || !section->size)
        portion->output = NO_ROW;
    return section->family;
}

static void count_inputs(struct tally *tallies, const struct link *link)
{
    struct tree tree = {0};
    rollup(&(struct rollup){
        .tree = &tree,
        .link = link,
        .by = DIMENSION_LIST(DIMENSION_FAMILY, DIMENSION_PREFIX, DIMENSION_OUTPUT, DIMENSION_FATE),
        .measure = MEASURE_INPUTS,
        .admit = admit_section,
        .context = &(struct counter){tallies, link_has_bolt_layout(link)}});
    vector_each (node, &tree.nodes) {
        if (node->kind != NODE_OUTPUT && node->kind != NODE_FATE)
            continue;
        const struct node *home = node->kind == NODE_FATE ? tree_parent(&tree, node) : node;
        const struct node *prefix = tree_parent(&tree, home);
        struct tally *tally = tally_of(tallies, tree_parent(&tree, prefix)->row, prefix->row);
        tally->cell.input_sections = prefix->portions;
        tally->cell.input_bytes = prefix->bytes;
        if (node->kind == NODE_OUTPUT)
            vector_push(&tally->destinations, (struct prefix_destination){node->row, node->bytes});
        else if (node->row == FATE_DISCARDED)
            tally->cell.discarded_bytes += node->bytes;
        else if (node->row == FATE_FOLDED)
            tally->cell.folded_bytes += node->bytes;
        else if (home->kind != NODE_OUTPUT)
            tally->cell.unknown_bytes += node->bytes;
    }
    tree_free(&tree);
}

/* A prefixed output section is listed even if no input that was given explains it. */
static void count_outputs(struct tally *tallies, const struct link *link)
{
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        struct tally *tally = tally_of(tallies, section->family, section->prefix);
        for (uint32_t i = 0; section->prefix && tally->cell.input_sections && i < section->span_count; i++) {
            const struct span *span = &link->spans.items[section->first_span + i];
            if (span->kind == SPAN_UNKNOWN)
                add_range(tally, link, row, (struct range){span->offset, span->size});
        }
        if (!section->family || tally->cell.input_sections || (!section->prefix && link->inputs.count))
            continue;
        vector_push(&tally->destinations, (struct prefix_destination){row, section->size});
        add_range(tally, link, row, (struct range){0, section->size});
    }
}

static void weigh_piece(struct mixed_pool *mix, unsigned prefix_bits, uint64_t size)
{
    if (prefix_bits >> PREFIX_HOT & 1) {
        mix->hot_bytes += size;
        mix->both_bytes += prefix_bits >> PREFIX_UNLIKELY & 1 ? size : 0;
    } else if (prefix_bits == 1U << PREFIX_UNLIKELY) {
        mix->unlikely_bytes += size;
    }
}

static struct mixed_pool count_pool(struct tally *tallies, const struct link *link, uint32_t row)
{
    const struct pool *pool = &link->pools.items[row];
    struct mixed_pool mix = {.pool = row};
    unsigned prefix_bits = 0;
    for (uint32_t at = pool->first_copy, end = at + pool->copy_count; at < end; at++) {
        const struct piece_copy *copy = &link->piece_copies.items[at];
        const struct piece *piece = &link->pieces.items[copy->piece];
        const struct input_section *section = &link->sections.items[copy->section];
        if (piece->fate == PIECE_DROPPED)
            continue;
        if (section->family)
            add_range(tally_of(tallies, section->family, section->prefix), link, pool->output,
                      (struct range){piece->offset, piece->size});
        prefix_bits |= 1U << section->prefix;
        if (at + 1 == end || copy[1].piece != copy->piece) {
            weigh_piece(&mix, prefix_bits, piece->size);
            prefix_bits = 0;
        }
    }
    return mix;
}

/* Ranges that touch or overlap become one. */
static sample_list as_samples(range_list *ranges)
{
    sort_largest_first(range, ranges, ~range->start); /* so the lowest address is first */
    sample_list samples = {0};
    vector_each (range, ranges) {
        const uint64_t size = smaller_of(range->size, ~range->start);
        struct sample *last = samples.count ? &samples.items[samples.count - 1] : NULL;
        if (last && range->start <= last->address + last->size)
            last->count = last->size = larger_of(last->size, range->start + size - last->address);
        else if (size)
            vector_push(&samples, (struct sample){range->start, size, 0, size, NO_ROW, true});
    }
    return samples;
}

static struct page_count count_pages(range_list *ranges, struct paging paging)
{
    sample_list samples = as_samples(ranges);
    struct sample packed = {
        .address = samples.count ? samples.items[0].address : 0, .count = 1, .is_spread = true};
    vector_each (sample, &samples)
        packed.size += sample->size;
    const struct page_need need = samples_count_pages(&samples, paging).of[SHARE_ALL];
    vector_free(&samples);
    return (struct page_count){
        need.pages, need.ideal_pages,
        samples_count_pages(&(sample_list){&packed, 1, 1}, paging).of[SHARE_ALL].pages};
}

/* Each family is packed by itself, though two may happen to share a page. */
static void count_hot_pages(struct prefixes *prefixes, struct tally *tallies, enum domain domain,
                            struct paging paging)
{
    struct page_count total = {0};
    range_list all = {0};
    for (unsigned family = FAMILY_TEXT; family < FAMILIES; family++) {
        const struct tally *tally = tally_of(tallies, family, PREFIX_HOT);
        if (domain_of(family) != domain)
            continue;
        total.ideal_pages += tally->cell.ideal_pages;
        total.packed_pages += tally->packed_pages;
        vector_each (range, &tally->ranges)
            vector_push(&all, *range);
    }
    total.pages = count_pages(&all, paging).pages;
    total.ideal_pages = smaller_of(total.ideal_pages, total.pages);
    prefixes->hot_pages[domain] = total;
    prefixes->hot_ranges[domain] = as_samples(&all);
    vector_free(&all);
}

static void add_cell(struct prefixes *prefixes, struct tally *tally, struct paging paging)
{
    const struct page_count count = count_pages(&tally->ranges, paging);
    tally->cell.has_pages = tally->ranges.count > 0;
    tally->cell.pages = count.pages;
    tally->cell.ideal_pages = count.ideal_pages;
    tally->packed_pages = count.packed_pages;
    sort_largest_first(destination, &tally->destinations, destination->bytes);
    tally->cell.first_destination = prefixes->destinations.count;
    tally->cell.destination_count = tally->destinations.count;
    vector_each (destination, &tally->destinations)
        vector_push(&prefixes->destinations, *destination);
    vector_push(&prefixes->cells, tally->cell);
}

static void fill_tallies(struct tally *tallies, struct prefixes *prefixes, const struct link *link)
{
    count_inputs(tallies, link);
    count_outputs(tallies, link);
    for (uint32_t row = 0; row < link->pools.count; row++) {
        if (!link->pools.items[row].allocated || link->pools.items[row].basis != POOL_OBSERVED)
            continue;
        const struct mixed_pool mix = count_pool(tallies, link, row);
        if (mix.hot_bytes && (mix.unlikely_bytes || mix.both_bytes))
            vector_push(&prefixes->mixed_pools, mix);
    }
}

static void free_tallies(struct tally *tallies)
{
    for (struct tally *tally = tallies; tally < tallies + CELLS; tally++) {
        vector_free(&tally->destinations);
        vector_free(&tally->ranges);
    }
}

void prefixes_make(struct prefixes *prefixes, const struct link *link, uint64_t page_size)
{
    const struct paging paging = paging_of(link, page_size);
    struct tally tallies[CELLS] = {0};
    *prefixes = (struct prefixes){.page_size = page_size};
    fill_tallies(tallies, prefixes, link);
    for (unsigned index = 0; index < CELLS; index++) {
        struct tally *tally = &tallies[index];
        tally->cell.family = index / PREFIXES;
        tally->cell.prefix = index % PREFIXES;
        if (tally->cell.input_sections || tally->destinations.count)
            add_cell(prefixes, tally, paging);
    }
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        count_hot_pages(prefixes, tallies, domain, paging);
    free_tallies(tallies);
}

struct page_need prefixes_hot_need(const struct link *link, enum family family, struct paging paging)
{
    struct tally tallies[CELLS] = {0};
    struct prefixes prefixes = {0};
    fill_tallies(tallies, &prefixes, link);
    sample_list hot = as_samples(&tally_of(tallies, family, PREFIX_HOT)->ranges);
    const struct page_need need = samples_count_pages(&hot, paging).of[SHARE_ALL];
    vector_free(&hot);
    free_tallies(tallies);
    prefixes_free(&prefixes);
    return need;
}

void prefixes_free(struct prefixes *prefixes)
{
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        vector_free(&prefixes->hot_ranges[domain]);
    vector_free(&prefixes->cells);
    vector_free(&prefixes->destinations);
    vector_free(&prefixes->mixed_pools);
}
