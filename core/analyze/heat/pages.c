#include "core/analyze/heat/pages.h"

#include <inttypes.h>

#include "core/analyze/footprint.h"
#include "core/base/sort.h"

enum {
    LARGEST_BASE_PAGE = 64 * 1024,
    /* Bounds on the load addresses that are tried. A page of 1 GiB has 2^18 of them. */
    LEAST_TRIES = 512,
    MOST_PAGES_TRIED = 1 << 22
};

const unsigned share_percents[SHARES] = {50, 90, 99, 100};

/* Bytes with evenly spread samples. They are sorted, and do not overlap. */
struct stretch {
    uint64_t start, end;
    double count, count_before;
};

typedef VECTOR(struct stretch) stretch_list;

/* A loader aligns to the system's own page, and beyond that to what the segments ask for. */
struct paging paging_of(const struct link *link, uint64_t page_size)
{
    const enum output_kind kind = link->output.kind;
    const bool moves = link->format == BINARY_ELF &&
                       (kind == OUTPUT_PIE || kind == OUTPUT_STATIC_PIE || kind == OUTPUT_SHARED);
    uint64_t alignment = moves && page_size > LARGEST_BASE_PAGE ? DEFAULT_PAGE_SIZE : page_size;
    vector_each (segment, &link->segments)
        if (!(segment->alignment & (segment->alignment - 1)))
            alignment = larger_of(alignment, segment->alignment);
    return (struct paging){page_size, smaller_of(alignment, page_size), link};
}

static uint64_t end_of(const struct sample *sample)
{
    return sample->address + smaller_of(sample->is_spread ? sample->size : 1, ~sample->address);
}

static sample_list sorted_copy(const sample_list *samples)
{
    sample_list sorted = {0};
    vector_each (sample, samples)
        if (sample->count && end_of(sample) > sample->address)
            vector_push(&sorted, *sample);
    sort_largest_first(sample, &sorted, ~sample->address);
    return sorted;
}

static stretch_list stretches_of(const sample_list *sorted)
{
    stretch_list stretches = {0};
    double total = 0;
    vector_each (sample, sorted) {
        struct stretch *last = stretches.count ? &stretches.items[stretches.count - 1] : NULL;
        if (last && sample->address < last->end) {
            last->end = larger_of(last->end, end_of(sample));
            last->count += (double)sample->count;
        } else {
            vector_push(&stretches,
                        (struct stretch){sample->address, end_of(sample), (double)sample->count, total});
        }
        total += (double)sample->count;
    }
    return stretches;
}

static double count_below_address(const stretch_list *stretches, uint64_t address)
{
    const uint32_t after = count_below(stretches->items, stretches->count, start, address);
    if (!after || !stretches->items)
        return 0;
    const struct stretch *last = &stretches->items[after - 1];
    return last->count_before + (address >= last->end ? last->count
                                                      : last->count * (double)(address - last->start) /
                                                            (double)(last->end - last->start));
}

/* A positive double's bits rise with it. */
static uint64_t order_of(double value)
{
    uint64_t bits = 0;
    if (value > 0)
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* With the link loaded `shift` bytes past the start of a page. */
static void fill_pages(page_heat_list *pages, const stretch_list *stretches, uint64_t page_size,
                       uint64_t shift)
{
    pages->count = 0;
    uint64_t at = 0;
    for (uint32_t row;
         (row = count_through(stretches->items, stretches->count, end, at)) < stretches->count;) {
        const struct stretch *stretch = &stretches->items[row];
        const uint64_t start = larger_of(at, stretch->start);
        const uint64_t into = (start + shift) & (page_size - 1);
        const uint64_t count = into ? 1 : larger_of((stretch->end - start) / page_size, 1);
        at = start + smaller_of(count * page_size - into, ~start);
        const double held = count_below_address(stretches, at) - count_below_address(stretches, start);
        vector_push(pages, (struct page_heat){start - into, count, held / (double)count});
    }
    sort_largest_first(page, pages, order_of(page->count));
}

/* Sums of doubles may fall short of an exact share by a rounding error. */
static double share_of(double total, enum share share)
{
    return total * share_percents[share] / 100 * (1 - 1e-12);
}

static uint64_t round_up(double value)
{
    const uint64_t whole = (uint64_t)value;
    return whole + ((double)whole < value);
}

static uint64_t pages_holding(const page_heat_list *pages, double total, enum share share)
{
    uint64_t count = 0;
    double wanted = share_of(total, share);
    vector_each (page, pages) {
        const double held = page->count * (double)page->pages;
        if (share != SHARE_ALL && held >= wanted)
            return count + smaller_of(round_up(wanted / page->count), page->pages);
        count += page->pages;
        wanted -= held;
    }
    return count;
}

/* The part of a function or a variable that lies on one page, or all of one whose samples are spread. */
struct parcel {
    uint64_t start, size;
    double count;
};

typedef VECTOR(struct parcel) parcel_list;

static parcel_list parcels_of(const sample_list *sorted, uint64_t page_size)
{
    parcel_list parcels = {0};
    vector_each (sample, sorted) {
        const uint64_t into = sample->address & (page_size - 1);
        const uint64_t before = smaller_of(sample->offset, into);
        const uint64_t start = sample->address - before;
        const uint64_t rest = larger_of(sample->size - smaller_of(sample->offset, sample->size), 1);
        const uint64_t end =
            sample->is_spread
                ? end_of(sample)
                : sample->address + smaller_of(smaller_of(rest, page_size - into), ~sample->address);
        struct parcel *last = parcels.count ? &parcels.items[parcels.count - 1] : NULL;
        if (last && start < last->start + last->size) {
            last->size = larger_of(last->size, end - last->start);
            last->count += (double)sample->count;
        } else {
            vector_push(&parcels, (struct parcel){start, end - start, (double)sample->count});
        }
    }
    sort_largest_first(parcel, &parcels, order_of(parcel->count / (double)parcel->size));
    return parcels;
}

static uint64_t packed_pages(const parcel_list *parcels, double total, enum share share, uint64_t page_size)
{
    uint64_t bytes = 0;
    double wanted = share_of(total, share);
    vector_each (parcel, parcels) {
        if (share != SHARE_ALL && parcel->count >= wanted) {
            bytes += round_up((double)parcel->size * wanted / parcel->count);
            break;
        }
        bytes += parcel->size;
        wanted -= parcel->count;
    }
    return bytes / page_size + (bytes % page_size != 0);
}

static void note_count(struct page_need *need, uint64_t pages, double odds)
{
    if (!need->pages)
        need->least_pages = need->aligned_pages = pages;
    need->least_pages = smaller_of(need->least_pages, pages);
    if (pages > need->pages)
        need->worst_odds = 0;
    need->pages = larger_of(need->pages, pages);
    need->worst_odds += pages == need->pages ? odds : 0;
}

static void try_load_addresses(struct page_needs *needs, const stretch_list *stretches, double total,
                               struct paging paging)
{
    page_heat_list pages = {0};
    uint64_t step = smaller_of(paging.load_alignment, paging.page_size);
    for (uint64_t shift = 0; shift < paging.page_size; shift += step) {
        fill_pages(&pages, stretches, paging.page_size, shift);
        while (!shift && paging.page_size / step > larger_of(LEAST_TRIES, MOST_PAGES_TRIED / pages.count))
            step *= 2;
        for (enum share share = SHARE_50; share < SHARES; share++)
            note_count(&needs->of[share], pages_holding(&pages, total, share),
                       (double)step / (double)paging.page_size);
    }
    vector_free(&pages);
}

/* A linker starts an aligned segment either on a page of its own, or as far into one as it lies in the file.
 */
static void try_relinking(struct page_needs *needs, const stretch_list *stretches, double total,
                          struct paging paging)
{
    uint64_t shifts[3] = {0};
    if (paging.load_alignment < paging.page_size)
        vector_each (segment, &paging.link->segments)
            if (stretches->items->start - segment->address < segment->size) {
                shifts[1] = segment->address % paging.load_alignment - segment->address;
                shifts[2] = segment->file_offset - segment->address;
            }
    page_heat_list pages = {0};
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        if (shifts[i])
            fill_pages(&pages, stretches, paging.page_size, shifts[i]);
        for (enum share share = SHARE_50; share < SHARES; share++) {
            struct page_need *need = &needs->of[share];
            need->relinked_pages = larger_of(
                need->relinked_pages, shifts[i] ? pages_holding(&pages, total, share) : need->aligned_pages);
        }
    }
    vector_free(&pages);
}

struct page_needs samples_count_pages(const sample_list *samples, struct paging paging)
{
    struct page_needs needs = {0};
    sample_list sorted = sorted_copy(samples);
    stretch_list stretches = stretches_of(&sorted);
    parcel_list parcels = parcels_of(&sorted, paging.page_size);
    const double total = count_below_address(&stretches, UINT64_MAX);
    if (stretches.count) {
        try_load_addresses(&needs, &stretches, total, paging);
        try_relinking(&needs, &stretches, total, paging);
    }
    for (enum share share = SHARE_50; share < SHARES; share++)
        needs.of[share].ideal_pages =
            smaller_of(packed_pages(&parcels, total, share, paging.page_size), needs.of[share].least_pages);
    vector_free(&parcels);
    vector_free(&stretches);
    vector_free(&sorted);
    return needs;
}

const char *page_size_text(struct arena *arena, uint64_t page_size)
{
    static const char *const units[] = {" bytes", "K", "M", "G"};
    unsigned unit = 0;
    for (; page_size >= 1024 && unit + 1 < COUNT_OF(units); page_size /= 1024)
        unit++;
    return arena_format(arena, "%" PRIu64 "%s", page_size, units[unit]);
}

const char *alignment_advice(struct arena *arena, const struct page_need *need, struct paging paging)
{
    if (need->least_pages == need->pages)
        return NULL;
    const double percent = 100 * need->worst_odds;
    const char *cause = arena_format(
        arena,
        "its segments are aligned to %s, so the count depends on where it is loaded: %" PRIu64
        " pages at %.*f%% of the addresses, and %" PRIu64 " at best",
        page_size_text(arena, paging.load_alignment), need->pages, percent < 1 || percent > 99 ? 1 : 0,
        percent < 0.1    ? 0.1
        : percent > 99.9 ? 99.9
                         : percent,
        need->least_pages);
    const char *flag = arena_format(arena, "-z max-page-size=%#" PRIx64, paging.page_size);
    if (need->relinked_pages == need->least_pages)
        return arena_format(arena, "%s; alignment is the cure: link with %s", cause, flag);
    return arena_format(arena,
                        "%s; %s alone may leave %" PRIu64 ", so also start the hot bytes at a multiple of %s",
                        cause, flag, need->relinked_pages, page_size_text(arena, paging.page_size));
}

page_heat_list samples_by_page(const sample_list *samples, uint64_t page_size)
{
    sample_list sorted = sorted_copy(samples);
    stretch_list stretches = stretches_of(&sorted);
    page_heat_list pages = {0};
    fill_pages(&pages, &stretches, page_size, 0);
    vector_free(&stretches);
    vector_free(&sorted);
    return pages;
}
