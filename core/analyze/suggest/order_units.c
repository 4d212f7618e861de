/* Which sections to order, and how the linker's file names each. */
#include "core/analyze/suggest/order.h"
#include "core/analyze/suggest/script_names.h"
#include "core/base/memory.h"

struct gatherer {
    struct ordering *ordering;
    struct script_names names;
    struct text_table definers; /* by symbol name: the section that defines it, or SEVERAL */
    struct text_table entries;  /* the units */
    uint32_t homes[FAMILIES];   /* the first plain output section of each, or else the first */
    uint32_t only_output;       /* of a fragment */
    uint64_t *counts;           /* by input section */
    bool *is_wanted;
};

#define SEVERAL (NO_ROW - 1)

const struct span *ordering_span_of(const struct ordering *ordering, const struct sample *sample,
                                    uint32_t *output)
{
    const struct link *link = ordering->link;
    *output = ordering->profile ? ordering->profile->holders.items[sample->holder].output
                                : link->sections.items[sample->holder].output;
    const struct output_section *section = &link->output_sections.items[*output];
    return link_span_at(link, section, sample->address - section->address);
}

/* Other families, and sections of other names, may depend on their order. */
static bool is_movable(const struct link *link, const struct input_section *section)
{
    return section->fate == FATE_PLACED && section_output_size(section) &&
           family_has_variants(section->family) && section->index != COMMON_INDEX &&
           !(section->flags & (FLAG_LINK_ORDER | FLAG_TLS)) &&
           link->output_sections.items[section->output].flags & FLAG_LOADED;
}

static bool may_list(const struct gatherer *gatherer, const struct input_section *section)
{
    const struct ordering *ordering = gatherer->ordering;
    return is_movable(ordering->link, section) &&
           (ordering->form != FORM_FRAGMENT ||
            (section->output == gatherer->only_output && section->family == FAMILY_TEXT)) &&
           (ordering->form != FORM_SCRIPT ||
            ordering->link->output_sections.items[section->output].family == section->family);
}

/* Without a profile, every hot byte counts as one sample, and `holder` is its input section. */
static void take_samples(struct ordering *ordering)
{
    const struct link *link = ordering->link;
    if (ordering->profile) {
        vector_each (sample, &ordering->profile->code)
            vector_push(&ordering->samples[DOMAIN_TEXT], *sample);
        vector_each (sample, &ordering->profile->data)
            vector_push(&ordering->samples[DOMAIN_DATA], *sample);
        return;
    }
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        const uint64_t size = section_output_size(section);
        if (section->prefix == PREFIX_HOT && is_movable(link, section))
            vector_push(&ordering->samples[domain_of(section->family)],
                        (struct sample){.address = link->output_sections.items[section->output].address +
                                                   section->offset,
                                        .count = size,
                                        .size = size,
                                        .holder = row,
                                        .is_spread = true});
    }
}

/* A caller that was only seen on the stack, and what the compiler calls hot, run too. */
static void weigh_sections(struct gatherer *gatherer)
{
    const struct ordering *ordering = gatherer->ordering;
    const struct link *link = ordering->link;
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        vector_each (sample, &ordering->samples[domain]) {
            uint32_t output = NO_ROW;
            const struct span *span = ordering_span_of(ordering, sample, &output);
            if (span && span->kind == SPAN_INPUT)
                gatherer->counts[span->row] += sample->count;
        }
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        gatherer->is_wanted[row] =
            gatherer->counts[row] ||
            (section->prefix == PREFIX_HOT && ordering->samples[domain_of(section->family)].count);
    }
    for (uint32_t row = 0; ordering->profile && row < ordering->profile->holders.count; row++)
        if (ordering->profile->holders.items[row].section != NO_ROW)
            gatherer->is_wanted[ordering->profile->holders.items[row].section] = true;
}

static void find_homes(struct gatherer *gatherer)
{
    const struct link *link = gatherer->ordering->link;
    const struct output_section *outputs = link->output_sections.items;
    memset(gatherer->homes, 0xff, sizeof gatherer->homes);
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        uint32_t *home = &gatherer->homes[outputs[row].family];
        if (*home == NO_ROW || (outputs[*home].prefix && !outputs[row].prefix))
            *home = row;
    }
    uint64_t *counts = memory_zeroed(link->output_sections.count, sizeof *counts);
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section->family != FAMILY_TEXT || !is_movable(link, section))
            continue;
        counts[section->output] += gatherer->counts[row];
        if (counts[section->output] > counts[gatherer->only_output])
            gatherer->only_output = section->output;
    }
    free(counts);
}

static void index_symbols(struct gatherer *gatherer)
{
    const struct link *link = gatherer->ordering->link;
    for (uint32_t row = 0; row < link->sections.count; row++) {
        if (link->sections.items[row].fate != FATE_PLACED)
            continue;
        each_defined_symbol (symbol, link, &link->sections.items[row]) {
            const char *name = link->symbols.items[symbol].name;
            uint32_t *definer = text_table_slot(&gatherer->definers, 0, name, strlen(name));
            *definer = *definer == NO_ROW || *definer == row ? row : SEVERAL;
        }
    }
}

/* lld trims each line, skips comments, and has no escapes. */
static bool fits_a_line(const char *name)
{
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f || (*at == ' ' && (at == name || !at[1])))
            return false;
    return name[0] && name[0] != '#';
}

/* A name moves every static that has it, so one that no other section has is best. A weak definition may have
 * lost to another, which `definers` then shows too. */
static const char *symbol_for(const struct gatherer *gatherer, uint32_t section)
{
    const struct link *link = gatherer->ordering->link;
    const char *shared = NULL;
    each_defined_symbol (row, link, &link->sections.items[section]) {
        const char *name = link->symbols.items[row].name;
        if (!fits_a_line(name))
            continue;
        if (text_table_find(&gatherer->definers, 0, name, strlen(name)) == section)
            return name;
        shared = shared ? shared : name;
    }
    return shared;
}

static const char *entry_for(const struct gatherer *gatherer, uint32_t row)
{
    const struct input_section *section = &gatherer->ordering->link->sections.items[row];
    switch (gatherer->ordering->form) {
    case FORM_SYMBOLS:
        return symbol_for(gatherer, row);
    case FORM_SECTIONS:
        return name_as_pattern(gatherer->names.arena, section->name);
    default:
        return script_selector(&gatherer->names, section);
    }
}

static void add_unit(struct gatherer *gatherer, uint32_t row)
{
    struct ordering *ordering = gatherer->ordering;
    const struct input_section *section = &ordering->link->sections.items[row];
    const char *entry = entry_for(gatherer, row);
    if (!entry || slot_keep_first(text_table_slot(&gatherer->entries, section->output, entry, strlen(entry)),
                                  ordering->units.count) < ordering->units.count)
        return;
    vector_push(&ordering->units,
                (struct unit){.entry = entry,
                              .output = section->output,
                              .home = ordering->form == FORM_SCRIPT ? gatherer->homes[section->family]
                                                                    : section->output});
}

static uint32_t unit_named(const struct gatherer *gatherer, uint32_t output, const char *entry)
{
    return entry ? text_table_find(&gatherer->entries, output, entry, strlen(entry)) : NO_ROW;
}

/* A section that was not wanted comes along if an entry names it too. */
static uint32_t unit_that_moves(const struct gatherer *gatherer, uint32_t row)
{
    const struct link *link = gatherer->ordering->link;
    const struct input_section *section = &link->sections.items[row];
    uint32_t unit = unit_named(gatherer, section->output, entry_for(gatherer, row));
    if (gatherer->ordering->form == FORM_SYMBOLS)
        each_defined_symbol (symbol, link, section)
            if (unit == NO_ROW)
                unit = unit_named(gatherer, section->output, link->symbols.items[symbol].name);
    return unit;
}

void ordering_gather(struct ordering *ordering, struct arena *arena)
{
    const struct link *link = ordering->link;
    const uint32_t count = link->sections.count;
    struct gatherer gatherer = {.ordering = ordering,
                                .names = script_names_of(arena, link),
                                .counts = memory_zeroed(count, sizeof(uint64_t)),
                                .is_wanted = memory_zeroed(count, sizeof(bool))};
    gatherer.names.is_for_gold = ordering->linker == LINKER_GOLD;
    ordering->unit_of = arena_allocate(arena, count, sizeof *ordering->unit_of);
    take_samples(ordering);
    weigh_sections(&gatherer);
    find_homes(&gatherer);
    if (ordering->form == FORM_SYMBOLS)
        index_symbols(&gatherer);
    for (uint32_t row = 0; row < count; row++)
        if (gatherer.is_wanted[row] && may_list(&gatherer, &link->sections.items[row]))
            add_unit(&gatherer, row);
    for (uint32_t row = 0; row < count; row++) {
        const struct input_section *section = &link->sections.items[row];
        const uint32_t unit = ordering->unit_of[row] =
            may_list(&gatherer, section) ? unit_that_moves(&gatherer, row) : NO_ROW;
        if (unit == NO_ROW)
            continue;
        ordering->units.items[unit].size +=
            align_up(section_output_size(section), section_alignment(section));
        ordering->units.items[unit].samples += gatherer.counts[row];
    }
    script_names_free(&gatherer.names);
    text_table_free(&gatherer.definers);
    text_table_free(&gatherer.entries);
    free(gatherer.counts);
    free(gatherer.is_wanted);
}
