#include "core/analyze/suggest/order.h"

#include <inttypes.h>

#include "core/analyze/lacking_inputs.h"

static void write_entries(struct suggestion *suggestion, const struct ordering *ordering)
{
    vector_each (row, &ordering->order)
        vector_push(&suggestion->lines, ordering->units.items[*row].entry);
}

/* A variant keeps its name, so that the layout stays what it is. Code starts a page, which for a huge one
 * also aligns the segment. */
static void write_script(struct suggestion *suggestion, const struct ordering *ordering)
{
    const struct unit *units = ordering->units.items;
    bool has_variants = false;
    for (uint32_t at = 0; at < ordering->order.count; at++) {
        const struct unit *unit = &units[ordering->order.items[at]];
        const struct unit *before = at ? &units[ordering->order.items[at - 1]] : NULL;
        const struct unit *after =
            at + 1 < ordering->order.count ? &units[ordering->order.items[at + 1]] : NULL;
        const struct output_section *output = &ordering->link->output_sections.items[unit->output];
        const bool opens = !before || before->home != unit->home;
        has_variants |= output->prefix != PREFIX_NONE;
        if (opens)
            suggestion_line(suggestion, "SECTIONS {");
        if (opens || unit_group(ordering, before) != unit_group(ordering, unit))
            suggestion_line(
                suggestion, "  .%s.%s : %s{", family_words[output->family],
                output->prefix ? prefix_words[output->prefix] : "ordered",
                opens && family_is_code(output->family)
                    ? arena_format(&suggestion->arena, "ALIGN(%#" PRIx64 ") ", ordering->page_size)
                    : "");
        suggestion_line(suggestion, "    %s", unit->entry);
        if (!after || unit_group(ordering, after) != unit_group(ordering, unit))
            suggestion_line(suggestion, "  }");
        if (!after || after->home != unit->home)
            suggestion_line(suggestion, "} INSERT AFTER .%s;", family_words[output->family]);
    }
    if (has_variants)
        suggestion_note(
            suggestion,
            "give this script ahead of the one that makes the layout: the first rule that matches wins");
}

static void write_file(struct suggestion *suggestion, const struct ordering *ordering, const char *sign)
{
    const char *source = ordering->profile ? "samples" : "prefixes";
    switch (ordering->form) {
    case FORM_SYMBOLS:
    case FORM_SECTIONS:
        suggestion->option =
            ordering->form == FORM_SYMBOLS ? "--symbol-ordering-file=" : "--section-ordering-file=";
        suggestion_line(suggestion, "# secmap suggest order, from %s. Give it to %s with %sFILE.", source,
                        linker_words[ordering->linker], suggestion->option);
        write_entries(suggestion, ordering);
        break;
    case FORM_SCRIPT:
        suggestion->option = "-T,";
        suggestion_line(
            suggestion,
            "/* secmap suggest order, from %s. Give it to GNU ld with -T. It adds to the built-in rules. */",
            source);
        write_script(suggestion, ordering);
        break;
    case FORM_FRAGMENT:
        suggestion_line(suggestion,
                        "/* secmap suggest order, from %s. INCLUDE it in the link's own script. */", source);
        write_entries(suggestion, ordering);
        suggestion_note(suggestion, "an ordering file could move what must stay first in %s: %s",
                        ordering->link->output.path, sign);
        suggestion_note(suggestion,
                        "INCLUDE this file in the script's rule for %s, behind what must stay first and "
                        "ahead of wider patterns",
                        ordering->link->output_sections.items[ordering->units.items->output].name);
        break;
    }
}

static void predict(struct suggestion *suggestion, struct ordering *ordering)
{
    const struct paging paging = paging_of(ordering->link, ordering->page_size);
    for (unsigned domain = 0; domain < DOMAINS; domain++) {
        struct prediction *prediction = &suggestion->predictions[domain];
        prediction->before = samples_count_pages(&ordering->samples[domain], paging);
        vector_each (sample, &ordering->samples[domain])
            prediction->samples += sample->count;
    }
    vector_each (unit, &ordering->units) {
        const bool is_code = ordering->link->output_sections.items[unit->output].flags & FLAG_CODE;
        suggestion->predictions[is_code ? DOMAIN_TEXT : DOMAIN_DATA].ordered_samples += unit->samples;
    }
    ordering_move_samples(ordering);
    for (unsigned domain = 0; domain < DOMAINS; domain++) {
        struct paging after = paging;
        if (ordering->form == FORM_SCRIPT && suggestion->predictions[DOMAIN_TEXT].ordered_samples)
            after.load_alignment = larger_of(paging.load_alignment, ordering->page_size);
        suggestion->predictions[domain].after = samples_count_pages(&ordering->samples[domain], after);
    }
}

/* Whether most of the sampled code is in sections that are not one function's. */
static bool moves_in_bulk(const struct ordering *ordering)
{
    const struct link *link = ordering->link;
    uint64_t bytes[2] = {0};
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        const uint32_t unit = ordering->unit_of[row];
        if (unit != NO_ROW && ordering->units.items[unit].samples && section->family == FAMILY_TEXT)
            bytes[section_name_parse(section->name).is_grouped] += section->size;
    }
    return bytes[true] > bytes[false];
}

/* Good and Turing's estimate: about as many samples of another run fall in sections that this one missed, as
 * fell here in sections that have only one. */
static void note_thin_profile(struct suggestion *suggestion, const struct ordering *ordering)
{
    uint64_t total = 0;
    uint64_t lone = 0;
    vector_each (unit, &ordering->units) {
        total += unit->samples;
        lone += unit->samples == 1;
    }
    if (ordering->profile && lone > total / 100)
        suggestion_note(suggestion,
                        "the prediction is for these samples; about %.0f%% of another run's would fall in "
                        "sections that have none, so record for longer",
                        100 * (double)lone / (double)total);
}

static void note_limits(struct suggestion *suggestion, const struct ordering *ordering)
{
    const struct link *link = ordering->link;
    const struct prediction *code = &suggestion->predictions[DOMAIN_TEXT];
    const enum share share = ordering->profile ? SHARE_99 : SHARE_ALL;
    if (code->after.of[share].aligned_pages > code->after.of[share].ideal_pages + 1 &&
        moves_in_bulk(ordering))
        suggestion_note(suggestion, "a linker moves whole sections: compile with -ffunction-sections to come "
                                    "nearer the fewest pages");
    if (lacking_inputs(link) && (!ordering->profile || code->ordered_samples < code->samples))
        suggestion_note(suggestion, "only the sections of the given objects are ordered. %s",
                        lacking_inputs(link));
}

static bool refuse_empty(const struct ordering *ordering, struct suggestion *suggestion, struct error *error)
{
    const char *lacking = lacking_inputs(ordering->link);
    const char *what = ordering->profile ? "has samples" : "is labelled hot";
    if (lacking)
        return error_set(error, "no section of the given objects that %s can be ordered. %s", what, lacking);
    suggestion_note(suggestion, "no section that %s can be ordered%s", what,
                    ordering->profile ? "" : "; give samples with --profile");
    return true;
}

bool suggest_order(struct suggestion *suggestion, const struct link *link, const struct samples *samples,
                   uint64_t page_size, struct error *error)
{
    if (link->format != BINARY_ELF) {
        suggestion_note(suggestion, "ordering files are written for ELF linkers only, and this link is %s",
                        binary_format_names[link->format]);
        return true;
    }
    if (!suggestion_start(suggestion, link, error))
        return false;
    if (suggestion->linker == LINKER_MOLD) {
        suggestion_note(suggestion,
                        "mold takes no ordering file: link with lld, gold or GNU ld, and ask again");
        return true;
    }
    if (!link->inputs.count)
        return error_set(error,
                         "%s: a linker orders input sections, which only the objects show; add them, or "
                         "--deps, or link under 'secmap record'",
                         link->output.path);
    const char *sign = suggestion->own_script;
    struct ordering ordering = {.link = link,
                                .profile = samples,
                                .linker = suggestion->linker,
                                .form = sign                                ? FORM_FRAGMENT
                                        : suggestion->linker == LINKER_LLD  ? FORM_SYMBOLS
                                        : suggestion->linker == LINKER_GOLD ? FORM_SECTIONS
                                                                            : FORM_SCRIPT,
                                .page_size = page_size};
    ordering_gather(&ordering, &suggestion->arena);
    const bool is_done = ordering.units.count || refuse_empty(&ordering, suggestion, error);
    if (ordering.units.count) {
        suggestion->page_size = page_size;
        suggestion->is_from_samples = samples;
        ordering_rank(&ordering);
        write_file(suggestion, &ordering, sign);
        predict(suggestion, &ordering);
        note_thin_profile(suggestion, &ordering);
        note_limits(suggestion, &ordering);
    }
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        vector_free(&ordering.samples[domain]);
    vector_free(&ordering.units);
    vector_free(&ordering.order);
    return is_done;
}
