/* The graph is the one that --gc-sections marks. Its nodes are the input sections, the pieces of the pools,
 * and a root. KEEP in a script leaves no trace in the files, so whatever it may have kept hangs from the
 * root. */
#include "core/analyze/why/retained.h"

#include "core/analyze/lacking_inputs.h"
#include "core/analyze/strings/pieces.h"
#include "core/analyze/why/graph.h"
#include "core/base/dominators.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/linkers.h"
#include "core/place/roles.h"

struct marking {
    const struct link *link;
    edge_list edges;
    uint32_t root;      /* the last node */
    bool *has_keeper;   /* by node */
    uint32_t *subjects; /* by section: the one that it only describes, or NO_ROW */
};

static bool may_be_kept(const struct link *link, const struct input_section *section)
{
    return (section->flags & FLAG_LOADED) && section_is_listed(link, section) &&
           section->fate != FATE_DISCARDED && section->fate != FATE_REBUILT;
}

/* Only placed sections have their references listed. */
static bool knows_all_references(const struct link *link)
{
    if (!link_shows_chains(link) || link->from_report || !format_traits_of(link)->shows_all_roots ||
        lacking_inputs(link))
        return false;
    vector_each (section, &link->sections)
        if (section->fate == FATE_UNKNOWN && section->relocations != NO_ROW && section->size &&
            may_be_kept(link, section) && !text_equals(section->name, ".eh_frame"))
            return false;
    return true;
}

static uint32_t piece_node(const struct link *link, uint32_t piece)
{
    return link->sections.count + piece;
}

static void add_edge(struct marking *marking, uint32_t from, uint32_t to)
{
    vector_push(&marking->edges, (struct edge){from, to});
    marking->has_keeper[to] |= from != to;
}

/* A table such as __patchable_function_entries refers to its function, but it is the function that keeps it.
 */
static void find_subjects(struct marking *marking)
{
    const struct link *link = marking->link;
    memset(marking->subjects, 0xff, link->sections.count * sizeof *marking->subjects);
    vector_each (reference, &link->references) {
        const struct input_section *from = &link->sections.items[reference->from];
        const struct input_section *to = &link->sections.items[reference->to];
        uint32_t *subject = &marking->subjects[reference->from];
        if ((from->flags & FLAG_LINK_ORDER) && (to->flags & FLAG_CODE) && from->input == to->input)
            *subject = *subject == NO_ROW || *subject == reference->to ? reference->to : marking->root;
    }
}

static void add_references(struct marking *marking)
{
    const struct link *link = marking->link;
    const bool collects_pieces = traits_of(link)->collects_pieces;
    vector_each (reference, &link->references)
        add_edge(marking, reference->from,
                 collects_pieces && reference->piece != NO_ROW ? piece_node(link, reference->piece)
                                                               : reference->to);
}

/* A string that is stored as the end of another needs some of that one's bytes. */
static void add_tails(struct marking *marking, const struct pool *pool)
{
    const struct link *link = marking->link;
    struct number_table by_end = {0};
    for (unsigned fate = PIECE_STORED; fate <= PIECE_TAIL; fate++) {
        for (uint32_t row = pool->first_piece; row < pool->first_piece + pool->piece_count; row++) {
            const struct piece *piece = &link->pieces.items[row];
            if (piece->fate != fate)
                continue;
            const uint32_t host =
                slot_keep_first(number_table_slot(&by_end, piece->offset + piece->size), row);
            if (host != row)
                vector_push(&marking->edges, (struct edge){piece_node(link, row), piece_node(link, host)});
        }
    }
    number_table_free(&by_end);
}

static void add_pools(struct marking *marking)
{
    const struct link *link = marking->link;
    vector_each (pool, &link->pools) {
        if (!pool->allocated)
            continue;
        for (uint32_t row = pool->first_copy; row < pool->first_copy + pool->copy_count; row++) {
            const struct piece_copy *copy = &link->piece_copies.items[row];
            /* Where pieces are collected, a section stands for its own only if a reference means no one
             * piece. */
            if (link->pieces.items[copy->piece].fate != PIECE_DROPPED &&
                link->sections.items[copy->section].fate == FATE_MERGED &&
                (marking->has_keeper[copy->section] || !traits_of(link)->collects_pieces))
                add_edge(marking, copy->section, piece_node(link, copy->piece));
        }
        if (pool->figures.tail_bytes)
            add_tails(marking, pool);
    }
}

/* The members of a COMDAT group stay or go together, so each keeps the group's own section, and that all. */
static void add_ties(struct marking *marking)
{
    const struct link *link = marking->link;
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (!may_be_kept(link, section))
            continue;
        if (section->fate == FATE_FOLDED && section->twin != NO_ROW)
            add_edge(marking, row, section->twin);
        if (marking->subjects[row] != NO_ROW)
            add_edge(marking, marking->subjects[row], row);
    }
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section->group == NO_ROW || !may_be_kept(link, section))
            continue;
        marking->has_keeper[section->group] |= marking->has_keeper[row];
        vector_push(&marking->edges, (struct edge){row, section->group});
        vector_push(&marking->edges, (struct edge){section->group, row});
    }
}

static bool is_root(const struct marking *marking, uint32_t row)
{
    const struct link *link = marking->link;
    const struct input_section *section = &link->sections.items[row];
    if (!may_be_kept(link, section) || section->fate == FATE_UNKNOWN)
        return false;
    each_defined_symbol (symbol, link, section)
        if (link->symbols.items[symbol].binding != BINDING_LOCAL &&
            text_equals(link->symbols.items[symbol].name, "main"))
            return true;
    if (section->fate == FATE_MERGED && traits_of(link)->collects_pieces)
        return false;
    return section_is_gc_root(section) ||
           !marking->has_keeper[section->group == NO_ROW ? row : section->group];
}

static struct dominators find_dominators(struct marking *marking)
{
    const struct link *link = marking->link;
    find_subjects(marking);
    add_references(marking);
    add_pools(marking);
    add_ties(marking);
    vector_each (row, &link->roots)
        add_edge(marking, marking->root, *row);
    for (uint32_t row = 0; row < link->sections.count; row++)
        if (is_root(marking, row))
            add_edge(marking, marking->root, row);
    return dominators_find(&marking->edges, marking->root + 1, marking->root);
}

/* Sections may keep only each other. Which of them is the root is not known, so neither is what they retain,
 * but whatever they refer to stays. True if there are any. */
static bool adopt_strays(struct marking *marking, const struct dominators *dominators, uint64_t *bytes)
{
    const uint32_t edges_before = marking->edges.count;
    for (uint32_t row = 0; row < marking->link->sections.count; row++) {
        if (dominators->nearest[row] == NO_ROW && section_has_offset(&marking->link->sections.items[row]) &&
            may_be_kept(marking->link, &marking->link->sections.items[row])) {
            add_edge(marking, marking->root, row);
            bytes[row] = RETAINED_UNKNOWN;
        }
    }
    return marking->edges.count > edges_before;
}

static uint64_t sum_of(uint64_t a, uint64_t b)
{
    return a + smaller_of(b, RETAINED_UNKNOWN - a);
}

static uint64_t own_bytes(const struct link *link, uint32_t node)
{
    if (node >= link->sections.count)
        return piece_stored_bytes(&link->pieces.items[node - link->sections.count]);
    const struct input_section *section = &link->sections.items[node];
    if (!may_be_kept(link, section) || !section->size)
        return 0;
    return section->fate == FATE_UNKNOWN  ? RETAINED_UNKNOWN
           : section->fate == FATE_PLACED ? section_output_size(section)
                                          : 0;
}

static void list_kept(struct retention *retention, const struct link *link,
                      const struct dominators *dominators)
{
    for (uint32_t row = 0; row < link->sections.count; row++) {
        if (!may_be_kept(link, &link->sections.items[row]) || !section_has_offset(&link->sections.items[row]))
            retention->bytes[row] = RETAINED_UNKNOWN;
        uint32_t keeper = dominators->nearest[row];
        if (keeper < link->sections.count && link->sections.items[keeper].kind == SECTION_GROUP)
            keeper = dominators->nearest[keeper];
        if (keeper < link->sections.count && retention->bytes[row] &&
            retention->bytes[row] != RETAINED_UNKNOWN)
            vector_push(&retention->kept, (struct keyed_row){keeper, row});
    }
    sort_largest_first(item, &retention->kept, retention->bytes[item->row]);
    sort_keyed_rows(retention->kept.items, retention->kept.count);
}

struct retention retention_find(const struct link *link)
{
    if (!knows_all_references(link))
        return (struct retention){0};
    const uint32_t root = piece_node(link, link->pieces.count);
    struct marking marking = {.link = link,
                              .root = root,
                              .has_keeper = memory_zeroed((size_t)root + 1, sizeof(bool)),
                              .subjects = memory_zeroed(link->sections.count, sizeof(uint32_t))};
    struct retention retention = {.bytes = memory_zeroed((size_t)root + 1, sizeof(uint64_t))};
    struct dominators dominators = find_dominators(&marking);
    if (adopt_strays(&marking, &dominators, retention.bytes)) {
        dominators_free(&dominators);
        dominators = dominators_find(&marking.edges, root + 1, root);
    }
    for (uint32_t at = dominators.order.count - 1; at; at--) {
        const uint32_t node = dominators.order.items[at];
        uint64_t *above = &retention.bytes[dominators.nearest[node]];
        retention.bytes[node] = sum_of(retention.bytes[node], own_bytes(link, node));
        *above = sum_of(*above, retention.bytes[node]);
    }
    list_kept(&retention, link, &dominators);
    dominators_free(&dominators);
    vector_free(&marking.edges);
    free(marking.has_keeper);
    free(marking.subjects);
    return retention;
}

void retention_free(struct retention *retention)
{
    free(retention->bytes);
    vector_free(&retention->kept);
}
