#include "core/model/origin.h"

#include "core/base/hash.h"
#include "core/base/search.h"

struct origin_runs search_origin_runs(const struct link *link, uint32_t section)
{
    const struct origin_run *runs = link->origins.items;
    const uint32_t first = count_below(runs, link->origins.count, section, section);
    return (struct origin_runs){runs + first,
                                count_through(runs, link->origins.count, section, section) - first};
}

owner_share_list section_shares(const struct link *link, uint32_t section, bool is_relaxed)
{
    const struct input_section *whole = &link->sections.items[section];
    const struct origin_runs runs = section_origin_runs(link, section);
    uint64_t left = is_relaxed ? section_output_size(whole) : whole->size;
    owner_share_list shares = {0};
    struct number_table by_input = {0};
    for (uint32_t at = 0; at < runs.count; at++) {
        const struct origin_run *run = &runs.items[at];
        const uint32_t row = slot_keep_first(number_table_slot(&by_input, run->input), shares.count);
        const uint64_t bytes = smaller_of(left, run->size - (is_relaxed ? run->shrunk_by : 0));
        if (row < shares.count && shares.items)
            shares.items[row].bytes += bytes;
        else
            vector_push(&shares, (struct owner_share){run->input, bytes});
        left -= bytes;
    }
    if (left || !runs.count)
        vector_push(&shares, (struct owner_share){whole->input, left});
    number_table_free(&by_input);
    return shares;
}

void set_piece_origin(struct link *link, uint32_t piece, uint32_t input)
{
    while (link->piece_origins.count <= piece)
        vector_push(&link->piece_origins, NO_ROW);
    link->piece_origins.items[piece] = input;
}

uint32_t search_owner_at(const struct link *link, uint32_t section, uint64_t offset)
{
    const struct origin_runs runs = search_origin_runs(link, section);
    const uint32_t after = count_through(runs.items, runs.count, offset, offset);
    return after && offset - runs.items[after - 1].offset < runs.items[after - 1].size
               ? runs.items[after - 1].input
               : section_owner(link, section);
}
