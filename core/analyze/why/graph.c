#include "core/analyze/why/graph.h"

#include "core/analyze/lacking_inputs.h"
#include "core/base/memory.h"
#include "core/base/text.h"

enum {
    /* Labels without a size may lie between a place and the symbol that covers it. */
    MOST_SYMBOLS_SKIPPED = 64
};

const char *const root_kind_words[ROOT_KINDS] = {NULL, "entry", "main", "exported", "startup", "retained"};

static uint64_t target_key(bool is_piece, uint32_t row)
{
    return (uint64_t)is_piece << 32 | row;
}

static struct keyed_range keys_between(const keyed_list *list, uint64_t first_key, uint64_t end_key)
{
    const uint32_t first = first_key_from(list->items, list->count, first_key);
    const uint32_t end = first_key_from(list->items, list->count, end_key);
    return end > first ? (struct keyed_range){list->items + first, end - first} : (struct keyed_range){0};
}

static void index_references(struct link_graph *graph)
{
    const struct link *link = graph->link;
    for (uint32_t row = 0; row < link->references.count; row++) {
        const struct reference *reference = &link->references.items[row];
        vector_push(&graph->incoming, (struct keyed_row){target_key(false, reference->to), row});
        if (reference->piece != NO_ROW)
            vector_push(&graph->incoming, (struct keyed_row){target_key(true, reference->piece), row});
    }
    sort_keyed_rows(graph->incoming.items, graph->incoming.count);
    for (uint32_t row = 0; row < link->sections.count; row++)
        if (link->sections.items[row].fate == FATE_FOLDED && link->sections.items[row].twin != NO_ROW)
            vector_push(&graph->folded, (struct keyed_row){link->sections.items[row].twin, row});
    sort_keyed_rows(graph->folded.items, graph->folded.count);
}

static void index_symbols(struct link_graph *graph)
{
    const struct link *link = graph->link;
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        if (!symbol_is_named(symbol))
            continue;
        if (symbol->section != NO_ROW)
            vector_push(&graph->output_offsets,
                        (struct keyed_row){offset_key(symbol->section, symbol->value), row});
        if (symbol->binding != BINDING_LOCAL)
            slot_keep_first(text_table_slot(&graph->globals, 0, symbol->name, strlen(symbol->name)), row);
    }
    sort_keyed_rows(graph->output_offsets.items, graph->output_offsets.count);
    for (uint32_t row = 0; row < link->symbols.count; row++) {
        const struct symbol *symbol = &link->symbols.items[row];
        if (symbol->binding != BINDING_GLOBAL || symbol->section == NO_ROW)
            continue;
        const struct input_section *section = &link->sections.items[symbol->section];
        if (link->inputs.items[section->input].used == USAGE_USED && section->group == NO_ROW &&
            section->index != COMMON_INDEX)
            slot_keep_first(text_table_slot(&graph->strong, 0, symbol->name, strlen(symbol->name)), row);
    }
}

/* A breadth-first search. `queue` holds every section that was reached, and `done` counts those explored. */
struct walk {
    struct link_graph *graph;
    row_list queue;
    uint32_t done;
    uint32_t *first_reference; /* by section, and one more for the end */
};

static void arrive(struct walk *walk, uint32_t row, struct arrival arrival)
{
    if (row == NO_ROW || walk->graph->arrivals[row].length)
        return;
    walk->graph->arrivals[row] = arrival;
    vector_push(&walk->queue, row);
}

static void start_at(struct walk *walk, uint32_t row, enum root_kind root)
{
    arrive(walk, row, (struct arrival){1, NO_ROW, NO_ROW, root});
}

static void explore(struct walk *walk)
{
    const struct link *link = walk->graph->link;
    while (walk->done < walk->queue.count) {
        const uint32_t from = walk->queue.items[walk->done++];
        const struct arrival here = walk->graph->arrivals[from];
        for (uint32_t i = walk->first_reference[from]; i < walk->first_reference[from + 1]; i++)
            arrive(walk, link->references.items[i].to,
                   (struct arrival){here.length + 1, from, link->references.items[i].symbol, here.root});
        if (link->sections.items[from].fate == FATE_FOLDED)
            arrive(walk, link->sections.items[from].twin,
                   (struct arrival){here.length + 1, from, NO_ROW, here.root});
    }
}

static bool holds_entry(const struct link *link, const struct input_section *section)
{
    if (!section_has_offset(section))
        return false;
    const uint64_t address = link->output_sections.items[section->output].address + section->offset;
    return link->output.entry && link->output.entry - address < section->size;
}

static enum root_kind lesser_root(const struct input_section *section)
{
    static const char *const startup_names[] = {".init", ".fini", ".ctors", ".dtors"};
    if (section->kind == SECTION_CONSTRUCTORS || section->kind == SECTION_DESTRUCTORS ||
        section->kind == SECTION_EARLY_CONSTRUCTORS)
        return ROOT_STARTUP;
    for (size_t i = 0; i < COUNT_OF(startup_names); i++)
        if (text_has_stem(section->name, startup_names[i]))
            return ROOT_STARTUP;
    return section->kind == SECTION_NOTE || (section->flags & FLAG_RETAIN) ? ROOT_RETAINED : ROOT_NONE;
}

/* The entry point and the exported symbols go first, so the other roots explain only what those do not. */
static void find_chains(struct link_graph *graph)
{
    const struct link *link = graph->link;
    struct walk walk = {.graph = graph};
    walk.first_reference = memory_zeroed((size_t)link->sections.count + 1, sizeof *walk.first_reference);
    vector_each (reference, &link->references)
        walk.first_reference[reference->from + 1]++;
    for (uint32_t row = 0; row < link->sections.count; row++)
        walk.first_reference[row + 1] += walk.first_reference[row];

    const uint32_t main_row = text_table_find(&graph->strong, 0, "main", strlen("main"));
    if (link->roots.count && holds_entry(link, &link->sections.items[link->roots.items[0]]))
        start_at(&walk, link->roots.items[0], ROOT_ENTRY);
    else if (main_row != NO_ROW && link->output.kind != OUTPUT_SHARED)
        start_at(&walk, link->symbols.items[main_row].section, ROOT_MAIN);
    vector_each (root, &link->roots)
        start_at(&walk, *root, ROOT_EXPORTED);
    explore(&walk);
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const enum root_kind root = lesser_root(&link->sections.items[row]);
        if (root && (section_has_offset(&link->sections.items[row]) ||
                     (root == ROOT_STARTUP && link->sections.items[row].fate == FATE_REBUILT)))
            start_at(&walk, row, root);
    }
    explore(&walk);
    free(walk.first_reference);
    vector_free(&walk.queue);
}

static const char *files_limit(const struct link *link)
{
    if (!link->inputs.count)
        return "Add the objects, or --deps or --map, to see where it came from and what refers to it.";
    if (!link->has_output)
        return "Add the linked file to see where it went and what keeps it.";
    if (link->from_report)
        return "A saved report has no relocations. Give the linked file and its objects to see what refers "
               "to "
               "it.";
    return lacking_inputs(link);
}

void link_graph_build(struct link_graph *graph, const struct link *link)
{
    graph->link = link;
    graph->limit = files_limit(link);
    graph->arrivals = memory_zeroed(link->sections.count, sizeof *graph->arrivals);
    index_references(graph);
    index_symbols(graph);
    if (link_shows_chains(link))
        find_chains(graph);
    graph->retention = retention_find(link);
}

void link_graph_free(struct link_graph *graph)
{
    free(graph->arrivals);
    retention_free(&graph->retention);
    vector_free(&graph->incoming);
    vector_free(&graph->folded);
    vector_free(&graph->output_offsets);
    text_table_free(&graph->globals);
    text_table_free(&graph->strong);
    *graph = (struct link_graph){0};
}

struct keyed_range references_to_section(const struct link_graph *graph, uint32_t section)
{
    return keys_between(&graph->incoming, target_key(false, section), target_key(false, section) + 1);
}

struct keyed_range references_to_piece(const struct link_graph *graph, uint32_t piece)
{
    return keys_between(&graph->incoming, target_key(true, piece), target_key(true, piece) + 1);
}

struct keyed_range sections_folded_onto(const struct link_graph *graph, uint32_t section)
{
    return keys_between(&graph->folded, section, (uint64_t)section + 1);
}

struct keyed_range sections_retained_by(const struct link_graph *graph, uint32_t section)
{
    return keys_between(&graph->retention.kept, section, (uint64_t)section + 1);
}

struct keyed_range output_symbols_in(const struct link_graph *graph, uint32_t output, uint64_t offset,
                                     uint64_t size)
{
    return keys_between(&graph->output_offsets, offset_key(output, offset),
                        offset_key(output, offset + size));
}

uint32_t output_symbol_at(const struct link_graph *graph, uint32_t output, uint64_t offset)
{
    const struct keyed_range before = output_symbols_in(graph, output, 0, offset + 1);
    for (uint32_t i = 1; i <= before.count && i <= MOST_SYMBOLS_SKIPPED; i++) {
        const uint32_t row = before.items[before.count - i].row;
        const struct symbol *symbol = &graph->link->output_symbols.items[row];
        if (symbol->section == output && offset - symbol->value < symbol->size)
            return row;
    }
    return NO_ROW;
}

const struct span *span_at(const struct link *link, uint32_t output, uint64_t offset)
{
    const struct span *span = link_span_at(link, &link->output_sections.items[output], offset);
    return span && offset - span->offset < span->size ? span : NULL;
}
