/* What refers to the subject of an explanation, and the shortest chain that leads to it. */
#include "core/analyze/why/searches.h"
#include "core/model/linkers.h"

#include "core/analyze/why/sentences.h"

static uint32_t named_symbol(const struct link *link, uint32_t row)
{
    return row != NO_ROW && symbol_is_named(&link->symbols.items[row]) ? row : NO_ROW;
}

enum aim {
    AIM_SUBJECT,
    AIM_UNCLEAR, /* through a section symbol, which may stand for any symbol of its section */
    AIM_NEIGHBOUR
};

static enum aim aim_of(const struct explanation *explanation, const struct link *link,
                       const struct reference *reference, bool fills_section)
{
    const uint32_t target = named_symbol(link, reference->symbol);
    if (!explanation->symbol || fills_section)
        return AIM_SUBJECT;
    if (target == NO_ROW)
        return AIM_UNCLEAR;
    return link->symbols.items[target].value == explanation->symbol->value ? AIM_SUBJECT : AIM_NEIGHBOUR;
}

/* Each referring section once, by its most direct reference. */
static void list_referrers(struct explanation *explanation, const struct link *link,
                           struct keyed_range references)
{
    const bool fills_section =
        explanation->piece != NO_ROW || section_sole_symbol(link, explanation->section) != NO_ROW;
    keyed_list best = {0};
    uint32_t last_from = NO_ROW;
    for (uint32_t i = 0; i < references.count; i++) {
        const struct reference *reference = &link->references.items[references.items[i].row];
        const struct keyed_row rated = {aim_of(explanation, link, reference, fills_section),
                                        references.items[i].row};
        if (!best.count || reference->from != last_from)
            vector_push(&best, rated);
        else if (rated.key < best.items[best.count - 1].key)
            best.items[best.count - 1] = rated;
        last_from = reference->from;
    }
    sort_keyed_rows(best.items, best.count);
    vector_each (item, &best) {
        const struct reference *reference = &link->references.items[item->row];
        vector_push(&explanation->referrers, (struct hop){.section = reference->from,
                                                          .symbol = named_symbol(link, reference->symbol),
                                                          .is_indirect = item->key != AIM_SUBJECT});
    }
    vector_free(&best);
}

static uint64_t chain_rank(const struct arrival *arrival)
{
    return (uint64_t)(arrival->root > ROOT_EXPORTED) << 32 | arrival->length;
}

static uint32_t nearest_referrer(const struct explanation *explanation, const struct link_graph *graph)
{
    uint32_t nearest = NO_ROW;
    vector_each (referrer, &explanation->referrers) {
        const struct arrival *arrival = &graph->arrivals[referrer->section];
        if (arrival->length &&
            (nearest == NO_ROW || chain_rank(arrival) < chain_rank(&graph->arrivals[nearest])))
            nearest = referrer->section;
    }
    return nearest;
}

static void trace_chain(struct explanation *explanation, const struct link_graph *graph, uint32_t end)
{
    const uint32_t length = graph->arrivals[end].length;
    explanation->root = graph->arrivals[end].root;
    vector_reserve(&explanation->chain, length);
    explanation->chain.count = length;
    for (uint32_t row = end, at = length; at--; row = graph->arrivals[row].from) {
        const struct arrival *arrival = &graph->arrivals[row];
        explanation->chain.items[at] =
            (struct hop){.section = row,
                         .symbol = named_symbol(graph->link, arrival->symbol),
                         .is_twin = arrival->from != NO_ROW && arrival->symbol == NO_ROW};
    }
}

void find_keepers(struct explanation *explanation, const struct link_graph *graph)
{
    const struct link *link = graph->link;
    const bool is_piece = explanation->piece != NO_ROW;
    if (!is_piece && explanation->section == NO_ROW)
        return;
    list_referrers(explanation, link,
                   is_piece ? references_to_piece(graph, explanation->piece)
                            : references_to_section(graph, explanation->section));
    if (!link_shows_chains(link) || explanation->fate == FATE_DISCARDED)
        return;
    const uint32_t end = is_piece ? nearest_referrer(explanation, graph) : explanation->section;
    if (end != NO_ROW && graph->arrivals[end].length)
        trace_chain(explanation, graph, end);
    const bool is_loaded = explanation->output != NO_ROW &&
                           (link->output_sections.items[explanation->output].flags & FLAG_LOADED);
    if (explanation->root || (is_loaded && !is_piece && explanation->fate != FATE_REBUILT))
        explanation->kept_because = root_sentence(&explanation->arena, link, explanation->root);
}

/* Alignment may leave a few bytes after it. */
static bool fills_section(const struct link *link, const struct symbol *symbol, uint32_t row)
{
    const struct input_section *section = &link->sections.items[row];
    bool is_own = false;
    each_defined_symbol (other, link, section) {
        is_own |= &link->symbols.items[other] == symbol;
        if (link->symbols.items[other].value && link->symbols.items[other].size)
            return false;
    }
    return is_own && !symbol->value && symbol->size &&
           section->size - symbol->size < section_alignment(section);
}

void find_retained(struct explanation *explanation, const struct link_graph *graph)
{
    const struct link *link = graph->link;
    const uint32_t row = explanation->section;
    explanation->retained_bytes = RETAINED_UNKNOWN;
    if (row == NO_ROW || !link_shows_chains(link) || !section_has_offset(&link->sections.items[row]) ||
        !(link->sections.items[row].flags & FLAG_LOADED) ||
        (explanation->topic != TOPIC_SECTION && !explanation->symbol))
        return;
    if (!graph->retention.bytes) {
        explanation->retained_doubt = format_traits_of(link)->shows_all_roots
                                          ? "the references of this link are not all known"
                                          : "it is worked out for ELF only";
    } else if (explanation->topic != TOPIC_SECTION && !fills_section(link, explanation->symbol, row)) {
        explanation->retained_doubt =
            "it shares its section; compile with -ffunction-sections -fdata-sections";
    } else if (retained_bytes(&graph->retention, row) == RETAINED_UNKNOWN) {
        explanation->retained_doubt = "it is not known what keeps it, or where all that it keeps went";
    } else {
        explanation->retained_bytes = retained_bytes(&graph->retention, row);
        explanation->retained = sections_retained_by(graph, row);
    }
}
