/* Lays the output sections out again, as the linker would with the ordering file. */
#include "core/analyze/suggest/order.h"
#include "core/base/memory.h"
#include "core/base/sort.h"

struct mover {
    const struct ordering *ordering;
    keyed_list listed;   /* the spans of the units, by rank */
    uint32_t next;       /* of those. Ranks rise with the home, so each section takes its own in turn. */
    uint64_t *addresses; /* by span */
};

static const struct unit *unit_in(const struct ordering *ordering, const struct span *span)
{
    const uint32_t row = span->kind == SPAN_INPUT ? ordering->unit_of[span->row] : NO_ROW;
    return row == NO_ROW ? NULL : &ordering->units.items[row];
}

/* What is not an input section stays as aligned as it is now. */
static uint64_t put_span(struct mover *mover, uint32_t row, uint64_t most_alignment, uint64_t at)
{
    const struct link *link = mover->ordering->link;
    const struct span *span = &link->spans.items[row];
    const uint64_t offset = span->offset | most_alignment;
    mover->addresses[row] =
        align_up(at, span->kind == SPAN_INPUT ? section_alignment(&link->sections.items[span->row])
                                              : offset & -offset);
    return mover->addresses[row] + span->size;
}

static uint64_t put_listed(struct mover *mover, uint32_t home, uint64_t at)
{
    const struct ordering *ordering = mover->ordering;
    const bool starts_a_page =
        ordering->form == FORM_SCRIPT && ordering->link->output_sections.items[home].flags & FLAG_CODE;
    for (const uint32_t first = mover->next; mover->next < mover->listed.count; mover->next++) {
        const uint32_t row = mover->listed.items[mover->next].row;
        if (unit_in(ordering, &ordering->link->spans.items[row])->home != home)
            break;
        at = put_span(mover, row, 1,
                      starts_a_page && mover->next == first ? align_up(at, ordering->page_size) : at);
    }
    return at;
}

static uint64_t put_section(struct mover *mover, uint32_t output, uint64_t at)
{
    const struct ordering *ordering = mover->ordering;
    const struct output_section *section = &ordering->link->output_sections.items[output];
    const bool lists_first = ordering->form == FORM_SYMBOLS || ordering->form == FORM_FRAGMENT;
    at = lists_first ? put_listed(mover, output, at) : at;
    for (uint32_t row = section->first_span; row < section->first_span + section->span_count; row++) {
        const struct span *span = &ordering->link->spans.items[row];
        if (span->kind == SPAN_PADDING)
            mover->addresses[row] = at;
        else if (!unit_in(ordering, span))
            at = put_span(mover, row, section->alignment, at);
    }
    return lists_first ? at : put_listed(mover, output, at);
}

/* A section that grows pushes on the next of its segment. */
static void put_sections(struct mover *mover)
{
    const struct link *link = mover->ordering->link;
    const struct output_section *previous = NULL;
    uint64_t end = 0;
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        const bool follows = previous && previous->segment_number == section->segment_number &&
                             previous->address <= section->address;
        end = put_section(mover, row,
                          follows ? larger_of(section->address, align_up(end, section->alignment))
                                  : section->address);
        previous = output_memory_size(section) ? section : NULL;
    }
}

void ordering_move_samples(struct ordering *ordering)
{
    const struct link *link = ordering->link;
    struct mover mover = {.ordering = ordering,
                          .addresses = memory_zeroed(link->spans.count, sizeof(uint64_t))};
    for (uint32_t row = 0; row < link->spans.count; row++) {
        const struct unit *unit = unit_in(ordering, &link->spans.items[row]);
        if (unit)
            vector_push(&mover.listed, (struct keyed_row){unit->rank, row});
    }
    sort_keyed_rows(mover.listed.items, mover.listed.count);
    put_sections(&mover);
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        vector_each (sample, &ordering->samples[domain]) {
            uint32_t output = NO_ROW;
            const struct span *span = ordering_span_of(ordering, sample, &output);
            if (span)
                sample->address += mover.addresses[span - link->spans.items] -
                                   link->output_sections.items[output].address - span->offset;
        }
    vector_free(&mover.listed);
    free(mover.addresses);
}
