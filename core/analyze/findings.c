#include "core/analyze/findings.h"

#include "core/base/memory.h"
#include "core/base/sort.h"

const char *const rule_words[RULES] = {
    "hot-leak", "unlikely-leak",    "misplaced",       "orphan",         "relro-escape",
    "budget",   "profile-mismatch", "kept-duplicates", "unmerged-tails", "split-pools"};
const char *const severity_words[SEVERITIES] = {"error", "warning", "note"};
const char *const acceptance_words[ACCEPTANCES] = {NULL, "allow", "baseline"};

void findings_add(struct findings *findings, struct finding finding)
{
    finding.first_cause = findings->causes.count;
    finding.cause_count = 0;
    vector_push(&findings->list, finding);
}

void findings_add_cause(struct findings *findings, uint32_t input, uint32_t section, uint64_t bytes)
{
    vector_push(&findings->causes, (struct cause){input, section, bytes, findings->symbols.count, 0});
    findings->list.items[findings->list.count - 1].cause_count++;
}

void findings_add_symbol(struct findings *findings, const char *name)
{
    vector_push(&findings->symbols, name);
    findings->causes.items[findings->causes.count - 1].symbol_count++;
}

void findings_add_section(struct findings *findings, const struct link *link, uint32_t row)
{
    const struct input_section *section = &link->sections.items[row];
    findings_add_cause(findings, section->input, row, section_output_size(section));
    each_defined_symbol (symbol, link, section)
        findings_add_symbol(findings, link->symbols.items[symbol].name);
}

/* Puts `items` in the order of their keys. */
static void reorder(void *items, size_t item_size, keyed_list *order)
{
    sort_keyed_rows(order->items, order->count);
    char *before = memcpy(memory_resize(NULL, order->count, item_size), items, order->count * item_size);
    for (uint32_t i = 0; i < order->count; i++)
        memcpy((char *)items + i * item_size, before + order->items[i].row * item_size, item_size);
    free(before);
    order->count = 0;
}

void findings_sort(struct findings *findings)
{
    keyed_list order = {0};
    vector_each (finding, &findings->list) {
        if (finding->cause_count < 2)
            continue;
        struct cause *causes = findings->causes.items + finding->first_cause;
        for (uint32_t i = 0; i < finding->cause_count; i++)
            vector_push(&order, (struct keyed_row){~causes[i].bytes, i});
        reorder(causes, sizeof *causes, &order);
    }
    if (findings->list.items) {
        for (uint32_t i = 0; i < findings->list.count; i++)
            vector_push(&order, (struct keyed_row){findings->list.items[i].severity, i});
        reorder(findings->list.items, sizeof *findings->list.items, &order);
    }
    vector_free(&order);
}

uint32_t findings_count(const struct findings *findings, enum severity severity)
{
    uint32_t count = 0;
    vector_each (finding, &findings->list)
        count += finding->severity == severity;
    return count;
}

void findings_free(struct findings *findings)
{
    vector_free(&findings->list);
    vector_free(&findings->causes);
    vector_free(&findings->symbols);
    arena_free(&findings->arena);
}
