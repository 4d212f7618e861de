#include "core/place/charges/holders.h"

#include "core/base/sort.h"

/* `limit` is the size of the section that `space` stands for, and a symbol lies `base` bytes further in. */
static void add_candidate(holder_list *candidates, const struct symbol *symbol, uint32_t space, uint64_t base,
                          uint64_t limit)
{
    const uint64_t offset = base + symbol->value;
    if (offset >= limit || !location_at(space, limit) || !symbol_is_named(symbol))
        return;
    const uint64_t start = location_at(space, offset);
    vector_push(candidates,
                (struct symbol_holder){start, start + smaller_of(symbol->size, limit - offset), symbol});
}

static void add_output_symbols(holder_list *candidates, const struct link *link)
{
    vector_reserve(candidates, link->output_symbols.count);
    vector_each (symbol, &link->output_symbols)
        if (symbol->section != NO_ROW)
            add_candidate(candidates, symbol, symbol->section, 0,
                          link->output_sections.items[symbol->section].size);
}

/* Relaxation moves and shrinks symbols by amounts that only the output's symbols tell. */
static void add_input_symbols(holder_list *candidates, const struct link *link)
{
    vector_each (symbol, &link->symbols) {
        const struct input_section *section =
            symbol->section == NO_ROW ? NULL : &link->sections.items[symbol->section];
        if (section && !link->has_output) {
            add_candidate(candidates, symbol, symbol->section, 0, section->size);
        } else if (section && section->fate == FATE_PLACED &&
                   (!section->shrunk_by || (!symbol->value && symbol->size == section->size))) {
            add_candidate(candidates, symbol, section->output, section->offset,
                          section->offset + section_output_size(section));
        }
    }
}

/* Prefers the name that a programmer would use: malloc to __libc_malloc, and Default_Handler to the weak
 * names of the interrupts that lead there. */
static int compare_names(const struct symbol *a, const struct symbol *b)
{
    static const unsigned ranks[UINT8_MAX + 1] = {[BINDING_WEAK] = 1, [BINDING_LOCAL] = 2};
    int order = compare_numbers(a->type == SYMBOL_LABEL, b->type == SYMBOL_LABEL);
    order = order ? order : compare_numbers(strspn(a->name, "_") > 1, strspn(b->name, "_") > 1);
    order = order ? order : compare_numbers(ranks[a->binding], ranks[b->binding]);
    order = order ? order : compare_numbers(strlen(a->name), strlen(b->name));
    return order ? order : strcmp(a->name, b->name);
}

static bool is_better(const struct symbol_holder *a, const struct symbol_holder *b)
{
    return a->end != b->end ? a->end > b->end : compare_names(a->symbol, b->symbol) < 0;
}

/* A function that was written in assembly may have no size. Where every function has a symbol, it reaches to
 * the next one, within its input section. */
static uint64_t end_of_sizeless(const struct link *link, const struct symbol_holder *function, uint64_t next)
{
    const uint32_t space = location_output(function->start);
    if (!link->has_output)
        return smaller_of(next, location_at(space, link->sections.items[space].size));
    const struct output_section *section = &link->output_sections.items[space];
    const struct span *span = link_span_at(link, section, location_offset(function->start));
    return smaller_of(next, location_at(space, span ? span->offset + span->size : section->size));
}

holder_list holders_find(const struct link *link)
{
    const bool names_statics = link_has_local_symbols(link);
    holder_list candidates = {0};
    add_output_symbols(&candidates, link);
    if (!names_statics)
        add_input_symbols(&candidates, link);
    sort_largest_first(candidate, &candidates, ~candidate->start);

    uint32_t kept = 0;
    uint64_t covered = 0;
    for (uint32_t at = 0; at < candidates.count;) {
        struct symbol_holder best = candidates.items[at];
        while (++at < candidates.count && candidates.items[at].start == best.start)
            best = is_better(&candidates.items[at], &best) ? candidates.items[at] : best;
        if (best.end == best.start && best.start >= covered && best.symbol->type == SYMBOL_FUNCTION &&
            (names_statics || link->symbols.count))
            best.end =
                end_of_sizeless(link, &best, at < candidates.count ? candidates.items[at].start : UINT64_MAX);
        best.start = larger_of(best.start, covered);
        if (best.start < best.end) {
            candidates.items[kept++] = best;
            covered = best.end;
        }
    }
    candidates.count = kept;
    return candidates;
}
