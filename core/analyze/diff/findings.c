/* A finding is known by its rule and its output section, and a cause by its symbols or else its section. So a
 * second variable that leaks into an old .data.hot is new, even if it has the name of the first, and one that
 * only grew or moved is not. Bytes without any name are old only if there are no more of them. */
#include "core/analyze/diff/findings.h"

#include "core/base/hash.h"
#include "core/model/identity.h"

struct judge {
    const struct diff *diff;
    const struct findings *lists;
    /* The other side's keys. That of a finding gives how many symbols it names, and that of a cause what is
     * left of its weight. */
    struct number_table known;
};

static uint64_t finding_key(const struct link *link, const struct finding *finding)
{
    const char *output = finding->output == NO_ROW ? "" : link->output_sections.items[finding->output].name;
    return hash_combine(name_loose_identity(output, NULL), finding->rule);
}

/* The same for a pair of inputs. */
static uint64_t input_key(const struct diff *diff, enum diff_side side, uint32_t input)
{
    if (!diff->compared.owners || input == NO_ROW)
        return UINT64_MAX;
    return side == DIFF_OLD ? input : diff->input_partners[side][input];
}

/* How often it occurs or, without a name, its bytes. */
static uint32_t weight_of(const struct cause *cause)
{
    const bool is_nameless = !cause->symbol_count && cause->section == NO_ROW && cause->input == NO_ROW;
    return is_nameless ? (uint32_t)smaller_of(cause->bytes, INT32_MAX) : 1;
}

static uint32_t key_count(const struct cause *cause)
{
    return cause->symbol_count ? cause->symbol_count : 1;
}

static uint64_t cause_key(const struct judge *judge, enum diff_side side, const struct finding *finding,
                          const struct cause *cause, uint32_t index)
{
    const struct link *link = judge->diff->links[side];
    const char *name = cause->section == NO_ROW ? "" : link->sections.items[cause->section].name;
    if (cause->symbol_count)
        name = judge->lists[side].symbols.items[cause->first_symbol + index];
    const bool by_source =
        cause->source && !link->inputs.count && !judge->diff->links[other_side(side)]->inputs.count;
    const uint64_t owner =
        by_source ? file_loose_identity(cause->source) : input_key(judge->diff, side, cause->input);
    return hash_combine(hash_combine(finding_key(link, finding), owner), name_loose_identity(name, NULL));
}

static void add_to(struct judge *judge, uint64_t key, uint32_t amount)
{
    uint32_t *sum = number_table_slot(&judge->known, key);
    *sum = (uint32_t)smaller_of((uint64_t)(*sum == NO_ROW ? 0 : *sum) + amount, INT32_MAX);
}

static void learn(struct judge *judge, enum diff_side side, const struct finding *finding)
{
    uint32_t symbols = 0;
    for (uint32_t i = 0; i < finding->cause_count; i++) {
        const struct cause *cause = &judge->lists[side].causes.items[finding->first_cause + i];
        for (uint32_t index = 0; index < key_count(cause); index++)
            add_to(judge, cause_key(judge, side, finding, cause, index), weight_of(cause));
        symbols += cause->symbol_count;
    }
    add_to(judge, finding_key(judge->diff->links[side], finding), symbols);
}

/* Whether the other side would show this finding if it had it. */
static bool could_be_seen(const struct diff *diff, enum diff_side side, const struct finding *finding)
{
    const bool is_of_output = finding->rule == RULE_HOT_LEAK || finding->rule == RULE_UNLIKELY_LEAK ||
                              finding->rule == RULE_ORPHAN || finding->rule == RULE_RELRO_ESCAPE;
    const struct link *other = diff->links[other_side(side)];
    return other->has_output == diff->links[side]->has_output && (is_of_output || other->inputs.count);
}

static enum novelty judge_cause(struct judge *judge, enum diff_side side, const struct finding *finding,
                                const struct cause *cause)
{
    const uint32_t other_symbols =
        number_table_find(&judge->known, finding_key(judge->diff->links[side], finding));
    const bool comparable = judge->diff->compared.owners || (cause->symbol_count && other_symbols);
    bool is_known = true;
    for (uint32_t index = 0; index < key_count(cause); index++) {
        uint32_t *left = number_table_slot(&judge->known, cause_key(judge, side, finding, cause, index));
        if (*left != NO_ROW && *left >= weight_of(cause))
            *left -= weight_of(cause);
        else
            is_known = false;
    }
    return is_known ? NOVELTY_NONE : comparable ? NOVELTY_NEW : NOVELTY_UNSURE;
}

static enum novelty judge_finding(struct judge *judge, enum diff_side side, const struct finding *finding,
                                  enum novelty *causes)
{
    const bool is_known =
        number_table_find(&judge->known, finding_key(judge->diff->links[side], finding)) != NO_ROW;
    /* The causes of a mere note are examples. */
    const bool causes_count = is_known && (finding->severity != SEVERITY_NOTE || finding->accepted);
    const enum novelty own = is_known                                    ? NOVELTY_NONE
                             : could_be_seen(judge->diff, side, finding) ? NOVELTY_NEW
                                                                         : NOVELTY_UNSURE;
    enum novelty whole = own;
    for (uint32_t row = finding->first_cause; row < finding->first_cause + finding->cause_count; row++) {
        causes[row] =
            causes_count ? judge_cause(judge, side, finding, &judge->lists[side].causes.items[row]) : own;
        whole = causes[row] > whole ? causes[row] : whole;
    }
    return whole;
}

struct novelties findings_only_on(struct diff *diff, enum diff_side side,
                                  const struct findings lists[DIFF_SIDES])
{
    struct judge judge = {.diff = diff, .lists = lists};
    vector_each (finding, &lists[other_side(side)].list)
        learn(&judge, other_side(side), finding);
    const struct findings *own = &lists[side];
    const struct novelties novelties = {
        arena_allocate(&diff->arena, own->list.count + 1, sizeof(enum novelty)),
        arena_allocate(&diff->arena, own->causes.count + 1, sizeof(enum novelty))};
    for (uint32_t row = 0; row < own->list.count; row++)
        novelties.findings[row] = judge_finding(&judge, side, &own->list.items[row], novelties.causes);
    number_table_free(&judge.known);
    return novelties;
}

static void copy_finding(struct findings *to, const struct findings *from, const struct finding *finding,
                         const enum novelty *causes)
{
    findings_add(to, *finding);
    for (uint32_t row = finding->first_cause; row < finding->first_cause + finding->cause_count; row++) {
        const struct cause *cause = &from->causes.items[row];
        if (causes[row] != NOVELTY_NEW)
            continue;
        findings_add_cause(to, cause->input, cause->section, cause->bytes);
        for (uint32_t i = 0; i < cause->symbol_count; i++)
            findings_add_symbol(to, from->symbols.items[cause->first_symbol + i]);
    }
}

void diff_findings(struct diff *diff, const struct findings lists[DIFF_SIDES])
{
    each_side (side) {
        const struct novelties novelties = findings_only_on(diff, side, lists);
        for (uint32_t row = 0; row < lists[side].list.count; row++)
            if (novelties.findings[row] == NOVELTY_NEW)
                copy_finding(&diff->findings[side], &lists[side], &lists[side].list.items[row],
                             novelties.causes);
        diff->differs |=
            diff->findings[side].list.count > findings_count(&diff->findings[side], SEVERITY_NOTE);
    }
}
