/* The last resort, for sections too short or too relocated to have an anchor, such as crtn.o's .init: each is
 * tried at every aligned offset of every gap. One that fills a gap, or fits just one place, makes a
 * claim. One that fits nowhere is absent. */
#include "core/place/evidence/evidence.h"
#include "core/place/image/padding.h"
#include "core/place/solve/claims.h"
#include "core/place/verify/verify.h"

enum {
    SECTIONS_IN_BATCH = 64,
    /* Tries for all sections together, and the least that each gets. */
    TOTAL_TRIES = 1 << 22,
    MIN_TRIES = 64
};

struct fitting {
    const struct placer *placer;
    const struct layout *layout;
    row_list sections;
    uint64_t tries_each;
};

struct attempt {
    uint32_t row;
    uint64_t tries_left;
    uint32_t expected_output;
    bool is_present;
    unsigned places; /* where it fits without filling the gap or being distinctive, up to 2 */
    uint64_t last_place;
    struct section_buffer *buffer;
    proposal_list *proposals;
};

static bool fills(const struct image *image, const struct gap *gap, const struct input_section *section,
                  struct verdict verdict)
{
    const uint64_t end = verdict.location + verdict.size;
    const uint64_t alignment = /* on AVR it is the script that aligns code */
        larger_of(section_alignment(section),
                  section->flags & FLAG_CODE ? image->arch->instruction_alignment : 1);
    return is_padding(image, gap->start, verdict.location, alignment) &&
           is_padding(image, end, gap->end, gap->end_alignment) && !is_fill(image, verdict.location, end);
}

static bool is_of_its_kind(const struct output_section *output, const struct input_section *section)
{
    return output_can_hold(output, section) && !(section->flags & ~output->flags & FLAG_CODE) &&
           (section->kind != SECTION_ZEROS || (output->flags & FLAG_WRITABLE));
}

/* False once the section is known to have no place of its own. */
static bool note_place(const struct placer *placer, struct attempt *attempt, struct verdict verdict,
                       bool is_expected)
{
    const bool counts =
        is_expected && !is_fill(&placer->image, verdict.location, verdict.location + verdict.size);
    attempt->places = counts && !attempt->places ? 1 : 2;
    attempt->last_place = verdict.location;
    return attempt->places == 1;
}

static void try_gap(const struct placer *placer, const struct gap *gap, struct attempt *attempt)
{
    const struct input_section *section = placer_section(placer, attempt->row);
    const uint32_t output = location_output(gap->start);
    const uint64_t least_size = placer_may_shrink(placer, section) ? 1 : section->size;
    const bool is_expected = attempt->expected_output == NO_ROW ? placer_family_fits(placer, section, output)
                                                                : attempt->expected_output == output;
    if (least_size > gap->end - gap->start ||
        !is_of_its_kind(&placer->link->output_sections.items[output], section))
        return;
    for (uint64_t location = aligned_location(&placer->image, gap->start, section_alignment(section));
         location && range_fits(location, least_size, gap->end) && attempt->tries_left;
         location = location_after(location, section_alignment(section))) {
        attempt->tries_left--;
        const struct verdict verdict = verify(placer, attempt->buffer, strict_trial(attempt->row, location));
        attempt->is_present |=
            verdict.matches || (verdict.bytes_match && is_expected &&
                                (section_is_gc_root(section) || (section->flags & FLAG_LINK_ORDER)));
        placer->sections[attempt->row].was_contradicted |= verdict.bytes_match && !verdict.matches;
        if (!verdict.matches)
            continue;
        if (!placer->inputs[section->input].may_be_linked)
            return;
        if (is_expected && !placer_may_be_collected(placer, attempt->row) &&
            fills(&placer->image, gap, section, verdict))
            vector_push(attempt->proposals,
                        (struct proposal){attempt->row, location, 0, .evidence = EVIDENCE_ORDER,
                                          .certainty = CERTAINTY_POSITIONED});
        else if (verdict.is_distinctive)
            vector_push(attempt->proposals,
                        (struct proposal){attempt->row, location, 0, .evidence = EVIDENCE_CONTENT,
                                          .certainty = CERTAINTY_LOOSE});
        else if (!note_place(placer, attempt, verdict, is_expected) && section->relocations == NO_ROW)
            return; /* no later offset can fill the gap, or be more distinctive */
    }
}

static void fit_section(const void *context, uint32_t index, struct section_buffer *buffer,
                        proposal_list *proposals)
{
    const struct fitting *fitting = context;
    struct attempt attempt = {.row = fitting->sections.items[index],
                              .tries_left = fitting->tries_each,
                              .buffer = buffer,
                              .proposals = proposals};
    const uint32_t old_count = attempt.proposals->count;
    attempt.expected_output =
        placer_expected_output(fitting->placer, placer_section(fitting->placer, attempt.row));
    vector_each (gap, &fitting->layout->gaps) {
        if (!attempt.tries_left ||
            (attempt.is_present &&
             !fitting->placer->inputs[placer_section(fitting->placer, attempt.row)->input].may_be_linked))
            break;
        attempt.tries_left--;
        try_gap(fitting->placer, gap, &attempt);
    }
    if (!attempt.tries_left) {
        attempt.proposals->count = old_count;
        return;
    }
    fitting->placer->sections[attempt.row].is_absent = !attempt.is_present;
    if (attempt.places == 1 && attempt.proposals->count == old_count &&
        !placer_may_be_collected(fitting->placer, attempt.row))
        vector_push(attempt.proposals,
                    (struct proposal){attempt.row, attempt.last_place, 0, .evidence = EVIDENCE_CONTENT,
                                      .certainty = CERTAINTY_LOOSE});
}

/* Nothing asks for it, and it lacks a section that no linker would have dropped. PE's unwind tables and
 * imports bring so many small sections that trying them all would use up the tries of those that matter. */
static void rule_out_unlinked(struct placer *placer)
{
    for (uint32_t index = 0; index < placer->link->inputs.count; index++) {
        const struct input *input = &placer->link->inputs.items[index];
        bool lacks_root = false;
        if (placer->inputs[index].may_be_linked)
            continue;
        each_section_of (row, input) {
            const struct input_section *section = placer_section(placer, row);
            lacks_root |= placer->sections[row].is_absent && (section->flags & FLAG_LOADED) &&
                          section->group == NO_ROW && section_is_gc_root(section);
        }
        each_section_of (row, input)
            placer->sections[row].is_absent |= lacks_root;
    }
}

void propose_by_fit(struct placer *placer, const struct layout *layout)
{
    if (format_traits_of(placer->link)->groups_by_name && placer->is_stripped)
        rule_out_unlinked(placer);
    struct fitting fitting = {.placer = placer, .layout = layout};
    for (uint32_t row = 0; row < placer->link->sections.count; row++)
        if (placer_is_sought(placer, row) && !placer->sections[row].is_absent &&
            (placer->inputs[placer_section(placer, row)->input].may_be_linked || placer->is_stripped))
            vector_push(&fitting.sections, row);
    fitting.tries_each = larger_of(MIN_TRIES, TOTAL_TRIES / (fitting.sections.count + 16));
    claims_gather(placer, fitting.sections.count, SECTIONS_IN_BATCH, fit_section, &fitting);
    vector_free(&fitting.sections);
}
