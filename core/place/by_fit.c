/* The last resort, for sections too short or too relocated to have an anchor, such as crtn.o's .init: each is
 * tried at every aligned offset of every gap. One that fills a gap makes a claim, and one that fits nowhere
 * is absent. */
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/claims.h"
#include "core/place/evidence.h"
#include "core/place/padding.h"
#include "core/place/verify.h"

enum {
    SECTIONS_IN_BATCH = 64,
    /* Tries for all sections together, and the least that each gets. */
    TOTAL_TRIES = 1 << 24,
    MIN_TRIES = 64
};

struct fitting {
    const struct placer *placer;
    const struct layout *layout;
    row_list sections;
    uint64_t tries_each;
    struct workbench *benches;
    proposal_list *proposals;
};

struct attempt {
    uint32_t row;
    uint64_t tries_left;
    uint32_t expected_output;
    bool is_present;
    struct workbench *bench;
    proposal_list *proposals;
};

static bool fills(const struct link *link, const struct gap *gap, const struct input_section *section, struct verdict verdict)
{
    const struct output_section *output = &link->output_sections.items[spot_output(gap->start)];
    const uint64_t offset = spot_offset(verdict.spot);
    return verdict.matches && !bytes_are_fill(link, bytes_slice(output_bytes(output), offset, verdict.size), output->flags & SHF_EXECINSTR) &&
           is_padding(link, output, spot_offset(gap->start), offset, section_alignment(section)) &&
           is_padding(link, output, offset + verdict.size, spot_offset(gap->end), gap->end_alignment);
}

static void try_gap(const struct placer *placer, const struct gap *gap, struct attempt *attempt)
{
    const struct input_section *section = placer_section(placer, attempt->row);
    const uint32_t output_row = spot_output(gap->start);
    const struct output_section *output = &placer->link->output_sections.items[output_row];
    const uint64_t least_size = placer_may_shrink(placer, section) ? 1 : section->size;
    uint64_t offset = aligned_offset(output, spot_offset(gap->start), section_alignment(section));
    if (!range_fits(offset, least_size, spot_offset(gap->end)) || !output_can_hold(output, section))
        return;
    if ((section->type == SHT_NOBITS && !(output->flags & SHF_WRITE)) || (section->flags & ~output->flags & SHF_EXECINSTR))
        return;
    for (; range_fits(offset, least_size, spot_offset(gap->end)) && attempt->tries_left; offset += section_alignment(section)) {
        attempt->tries_left--;
        const struct verdict verdict = verify(placer, attempt->bench, (struct trial){attempt->row, spot_at(output_row, offset), 0, true, NULL});
        const bool is_elsewhere = attempt->expected_output != NO_ROW && attempt->expected_output != output_row;
        if (!is_elsewhere && fills(placer->link, gap, section, verdict))
            vector_push(attempt->proposals, (struct proposal){attempt->row, verdict.spot, 0, EVIDENCE_ORDER, CERTAINTY_POSITIONED});
        else if (verdict.matches && verdict.is_distinctive)
            vector_push(attempt->proposals, (struct proposal){attempt->row, verdict.spot, 0, EVIDENCE_CONTENT, CERTAINTY_LOOSE});
        attempt->is_present |= verdict.matches;
        if (verdict.matches && section->type == SHT_NOBITS)
            return;
    }
}

static void fit_section(const struct fitting *fitting, struct attempt attempt)
{
    const uint32_t old_count = attempt.proposals->count;
    attempt.expected_output = placer_expected_output(fitting->placer, placer_section(fitting->placer, attempt.row));
    vector_each (gap, &fitting->layout->gaps) {
        if (!attempt.tries_left)
            break;
        attempt.tries_left--;
        try_gap(fitting->placer, gap, &attempt);
    }
    if (attempt.tries_left)
        fitting->placer->sections[attempt.row].is_absent = !attempt.is_present;
    else
        attempt.proposals->count = old_count;
}

static void fit_batch(void *context, uint32_t batch, unsigned worker)
{
    const struct fitting *fitting = context;
    const uint64_t end = smaller_of((uint64_t)(batch + 1) * SECTIONS_IN_BATCH, fitting->sections.count);
    for (uint32_t at = batch * SECTIONS_IN_BATCH; at < end; at++)
        fit_section(fitting, (struct attempt){fitting->sections.items[at], fitting->tries_each, NO_ROW, false, &fitting->benches[worker], &fitting->proposals[batch]});
}

void propose_by_fit(struct placer *placer, const struct layout *layout)
{
    struct fitting fitting = {.placer = placer, .layout = layout};
    for (uint32_t row = 0; row < placer->link->sections.count; row++)
        if (placer_is_sought(placer, row) && !placer->sections[row].is_absent && placer->inputs[placer_section(placer, row)->input].is_pulled)
            vector_push(&fitting.sections, row);
    const uint32_t batches = (fitting.sections.count + SECTIONS_IN_BATCH - 1) / SECTIONS_IN_BATCH;
    fitting.tries_each = larger_of(MIN_TRIES, TOTAL_TRIES / (fitting.sections.count + 16));
    fitting.benches = workbenches_create(placer->jobs);
    fitting.proposals = memory_zeroed(batches, sizeof *fitting.proposals);
    parallel_for(placer->jobs, batches, fit_batch, &fitting);
    claims_propose_all(placer, fitting.proposals, batches);
    workbenches_destroy(fitting.benches, placer->jobs);
    vector_free(&fitting.sections);
}
