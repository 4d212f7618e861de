#include "core/analyze/profile/audit.h"

#include "core/analyze/lacking_inputs.h"
#include "core/analyze/profile/gather.h"
#include "core/base/memory.h"
#include "core/base/sort.h"

const char *const heat_words[HEATS] = {"unknown", "cold", "hot"};
const char *const verdict_words[VERDICTS] = {"sampled-unlikely", "unknown-unlikely", "lost",  "ambiguous",
                                             "unfollowed",       "ineligible",       "agrees"};
const char *const step_words[STEPS] = {NULL, "compiler", "linker"};
const char *const exemption_words[EXEMPTIONS] = {NULL, "explicit-section", "common", "reserved",
                                                 "declaration"};

static void count_entry(struct entry_count *count, const struct profile_entry *entry)
{
    count->entries++;
    count->samples = saturating_sum(count->samples, entry->samples);
}

static void count_unmatched(struct gathering *gathering)
{
    struct profile_audit *audit = gathering->audit;
    const struct link *link = audit->link;
    const bool shows_all = link->inputs.count && !lacking_inputs(link);
    const bool shows_literals = shows_all || (link->has_output && !has_unexplained_text(link));
    const bool shows_names = shows_all || (link->has_output && link->output.has_symbol_table);
    for (uint32_t row = 0; row < audit->profile->entries.count; row++) {
        const struct profile_entry *entry = &audit->profile->entries.items[row];
        count_entry(&audit->all, entry);
        if (gathering->tallies[row].definitions)
            continue;
        if (entry->is_literal ? shows_literals : shows_names) {
            count_entry(&audit->stale, entry);
            vector_push(&audit->stale_entries, row);
        } else {
            count_entry(&audit->unchecked, entry);
            audit->unchecked_names |= !entry->is_literal;
        }
    }
    sort_largest_first(row, &audit->stale_entries, audit->profile->entries.items[*row].samples);
}

static void note_limits(struct profile_audit *audit)
{
    const struct link *link = audit->link;
    if (!audit->has_data_access) {
        vector_push(&audit->limits, "The profile has no data-access part, so counters may label any data and "
                                    "none is audited.");
        return;
    }
    if (!link->has_output)
        vector_push(&audit->limits,
                    "Without the linked file, the figures are those of the input sections: add "
                    "it to see what the linker did, and the pages.");
    if (!link->inputs.count)
        vector_push(&audit->limits, "Without the objects, nothing shows which step lost a label, which "
                                    "variables chose their section, or every string literal: add them.");
    if (link->has_output && !link->inputs.count && !link->output.has_symbol_table)
        vector_push(&audit->limits, "The linked file is stripped, so only exported variables were found: add "
                                    "the objects, or give --debug-file.");
    if (link->inputs.count && lacking_inputs(link))
        vector_push(&audit->limits, lacking_inputs(link));
    uint32_t unlocated = 0;
    vector_each (datum, &audit->data)
        unlocated += link->has_output && datum->samples && !datum->located;
    if (unlocated)
        vector_push(
            &audit->limits,
            arena_format(&audit->arena,
                         "The pages leave out sampled variables whose address is not known (%u): give "
                         "the unstripped file, or --map.",
                         unlocated));
}

static bool is_bystander(const struct datum *datum)
{
    return datum->heat == HEAT_UNKNOWN && datum->verdict > VERDICT_AMBIGUOUS;
}

static int compare_data(const void *left, const void *right)
{
    const struct datum *a = left;
    const struct datum *b = right;
    const uint64_t keys[][2] = {{is_bystander(a), is_bystander(b)},
                                {a->verdict, b->verdict},
                                {b->samples, a->samples},
                                {b->heat, a->heat},
                                {b->size, a->size},
                                {a->section, b->section},
                                {a->output, b->output},
                                {a->offset, b->offset},
                                {a->is_literal, b->is_literal}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return compare_numbers(keys[i][0], keys[i][1]);
    return strcmp(a->name, b->name);
}

void profile_audit(struct profile_audit *audit, const struct link *link, const struct profile *profile,
                   uint64_t page_size)
{
    audit->link = link;
    audit->profile = profile;
    audit->has_data_access = profile->entries.count > 0;
    audit->knows_literals = profile->hashes.count > 0;
    audit->page_size = page_size;

    struct gathering gathering = {.audit = audit, .link = link, .profile = profile};
    gathering.tallies = memory_zeroed(profile->entries.count, sizeof *gathering.tallies);
    if (audit->has_data_access) {
        gather_variables(&gathering);
        gather_literals(&gathering);
    }
    judge_data(&gathering);
    count_figures(&gathering);
    count_unmatched(&gathering);
    settle_conflicts(audit);
    note_limits(audit);
    vector_sort(&audit->data, compare_data);

    vector_free(&gathering.matches);
    free(gathering.tallies);
    number_table_free(&gathering.located);
}

void profile_audit_free(struct profile_audit *audit)
{
    vector_free(&audit->data);
    vector_free(&audit->stale_entries);
    vector_free(&audit->conflicts);
    vector_free(&audit->limits);
    arena_free(&audit->arena);
    *audit = (struct profile_audit){0};
}

struct symbol_heat profile_symbol_heat(const struct profile *profile, const struct symbol *symbol)
{
    const uint32_t row = symbol_is_variable(symbol) ? profile_find_symbol(profile, symbol->name) : NO_ROW;
    if (row == NO_ROW)
        return (struct symbol_heat){HEAT_UNKNOWN, 0};
    return (struct symbol_heat){entry_heat(&profile->entries.items[row]),
                                profile->entries.items[row].samples};
}
