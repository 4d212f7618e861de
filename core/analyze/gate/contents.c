/* What a hot or unlikely output section holds where no input explains it: the output's own symbols. */
#include "core/analyze/gate/passes.h"
#include "core/base/memory.h"

static bool needs_explaining(const struct output_section *section)
{
    return prefix_is_hotness(section->prefix) && section->bytes[SPAN_UNKNOWN];
}

void unexplained_gather(struct unexplained *unexplained, const struct link *link)
{
    *unexplained = (struct unexplained){
        .link = link, .sources = memory_zeroed(link->output_symbols.count, sizeof(const char *))};
    keyed_list *symbols = &unexplained->symbols;
    const char *source = NULL;
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        source = symbol->type == SYMBOL_FILE ? symbol->name : source;
        if (symbol->section != NO_ROW && needs_explaining(&link->output_sections.items[symbol->section]) &&
            !(symbol->exported && link->output.has_symbol_table) &&
            (symbol->size || symbol->type == SYMBOL_FUNCTION) && symbol_is_named(symbol)) {
            vector_push(symbols, (struct keyed_row){symbol->value, row});
            unexplained->sources[row] = symbol->binding == BINDING_LOCAL ? source : NULL;
        }
    }
    sort_keyed_rows(symbols->items, symbols->count);
    vector_each (item, symbols)
        item->key = link->output_symbols.items[item->row].section;
    sort_keyed_rows(symbols->items, symbols->count);
}

/* Whether the bytes up to `end` only align what follows. In data they must be zeros, if they can be read. */
static bool is_alignment(const struct output_section *section, uint64_t start, uint64_t end)
{
    const uint64_t alignment =
        end == section->size ? section->alignment : smaller_of(section->alignment, end & -end);
    const uint8_t *bytes = bytes_at(output_bytes(section), start, end - start);
    return end - start < alignment &&
           (!bytes || (section->flags & FLAG_CODE) || is_all_zero(bytes, end - start));
}

/* The unknown bytes between two symbols, or a symbol and a known span, that alignment explains. */
static uint64_t padding_after(const struct output_section *section, const struct span *span,
                              const struct symbol *symbol, const struct symbol *next)
{
    const uint64_t start = symbol->value + symbol->size;
    const uint64_t end =
        smaller_of(span ? span->offset + span->size : section->size, next ? next->value : UINT64_MAX);
    return start < end && is_alignment(section, start, end) ? end - start : 0;
}

void unexplained_add_causes(struct findings *findings, const struct unexplained *unexplained, uint32_t output)
{
    const struct link *link = unexplained->link;
    const struct output_section *section = &link->output_sections.items[output];
    const keyed_list *symbols = &unexplained->symbols;
    uint64_t named = 0;
    uint64_t padding = 0;
    const struct symbol *previous = NULL;
    for (uint32_t at = first_key_from(symbols->items, symbols->count, output);
         at < symbols->count && symbols->items[at].key == output; at++) {
        const struct symbol *symbol = &link->output_symbols.items[symbols->items[at].row];
        const struct span *span = link_span_at(link, section, symbol->value);
        if (span && (span->kind != SPAN_UNKNOWN || symbol->value >= section->size))
            continue;
        if (!previous || previous->value != symbol->value) {
            findings_add_cause(findings, NO_ROW, NO_ROW, symbol->size);
            named += symbol->size;
            findings->causes.items[findings->causes.count - 1].source =
                unexplained->sources[symbols->items[at].row];
        }
        const bool is_last = at + 1 == symbols->count || symbols->items[at + 1].key != output;
        padding += padding_after(section, span, symbol,
                                 is_last ? NULL : &link->output_symbols.items[symbols->items[at + 1].row]);
        findings_add_symbol(findings, symbol->name);
        previous = symbol;
    }
    if (section->bytes[SPAN_UNKNOWN] > named + padding)
        findings_add_part(findings, "unknown", section->bytes[SPAN_UNKNOWN] - named);
}

void unexplained_free(struct unexplained *unexplained)
{
    vector_free(&unexplained->symbols);
    free(unexplained->sources);
}
