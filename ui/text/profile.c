#include "ui/text/profile.h"

#include <inttypes.h>

#include "core/model/demangle.h"
#include "ui/text/strings.h"
#include "ui/text/table.h"

static const char *const verdict_phrases[VERDICTS] = {
    "sampled and unlikely", "unknown and unlikely", "label lost", "ambiguous",
    "not followed",         "not eligible",         "agreeing"};
static const enum style verdict_styles[VERDICTS] = {STYLE_BAD,  STYLE_WARNING, STYLE_WARNING, STYLE_NOTE,
                                                    STYLE_NOTE, STYLE_FAINT,   STYLE_GOOD};

static void add_family(struct table *table, const char *name, const struct family_figures *figures)
{
    table_text(table, STYLE_PLAIN, name);
    table_count(table, figures->samples);
    table_percent(table, figures->hot_samples, figures->samples);
    table_format(
        table, STYLE_PLAIN, "%s",
        figures->undecided_samples ? format_percent(figures->undecided_samples, figures->samples).text : "");
    table_size(table, figures->bytes);
    table_percent(table, figures->unlikely_bytes, figures->bytes);
    table_format(table, STYLE_PLAIN, "%s", figures->pages ? format_count(figures->pages).text : "");
    table_format(table, STYLE_PLAIN, "%s", figures->pages ? format_count(figures->ideal_pages).text : "");
}

static void print_families(struct printer *printer, const struct profile_audit *audit)
{
    static const struct column columns[] = {{"Family", COLUMN_WORDS},         {"Samples", COLUMN_NUMBER},
                                            {"In hot", COLUMN_NUMBER},        {"Undecided", COLUMN_NUMBER},
                                            {"Size", COLUMN_NUMBER},          {"In unlikely", COLUMN_NUMBER},
                                            {"Sampled pages", COLUMN_NUMBER}, {"Fewest", COLUMN_NUMBER}};
    struct table table = TABLE(printer, columns);
    for (unsigned family = 0; family < FAMILIES; family++)
        if (audit->families[family].bytes || audit->families[family].samples)
            add_family(&table, family ? family_words[family] : "other", &audit->families[family]);
    add_family(&table, "total", &audit->total);
    print_newline(printer);
    table_print(&table);
}

static const char *verdict_text(struct printer *printer, const struct datum *datum)
{
    const char *text = datum->verdict == VERDICT_AGREES ? "agrees" : verdict_phrases[datum->verdict];
    if (datum->verdict == VERDICT_INELIGIBLE)
        text = arena_format(&printer->arena, "%s: %s", text, exemption_words[datum->exemption]);
    else if (datum->step && datum->verdict != VERDICT_AMBIGUOUS)
        text = arena_format(&printer->arena, "%s: %s", text, step_words[datum->step]);
    if (datum->definitions > 1 && !datum->is_literal)
        text = arena_format(&printer->arena, "%s; 1 of %u namesakes", text, datum->definitions);
    return text;
}

static const char *heat_text(struct printer *printer, enum heat heat, uint64_t samples)
{
    return samples ? arena_format(&printer->arena, "hot %s", format_count(samples).text) : heat_words[heat];
}

static void add_datum(struct table *table, const struct link *link, const struct datum *datum)
{
    static const enum style heat_styles[HEATS] = {STYLE_FAINT, STYLE_COLD, STYLE_HOT};
    struct printer *printer = table->printer;
    const struct input_section *section =
        datum->section == NO_ROW ? NULL : &link->sections.items[datum->section];
    table_text(table, verdict_styles[datum->verdict], verdict_text(printer, datum));
    table_text(table, heat_styles[datum->heat], heat_text(printer, datum->heat, datum->samples));
    table_text(table, STYLE_PLAIN,
               !section          ? NULL
               : section->prefix ? prefix_words[section->prefix]
                                 : "none");
    table_text(table, STYLE_PLAIN,
               datum->output == NO_ROW ? NULL : link->output_sections.items[datum->output].name);
    table_size(table, datum->size);
    table_text(table, STYLE_PLAIN,
               section ? input_label(&printer->arena, &link->inputs.items[section->input]) : NULL);
    table_text(table, STYLE_PLAIN,
               datum->is_literal ? quoted_text(printer, datum->name)
                                 : demangle(&printer->arena, datum->name));
}

static void print_data(struct printer *printer, const struct profile_audit *audit, uint32_t limit)
{
    static const struct column columns[] = {{"Verdict", COLUMN_WORDS}, {"Profile", COLUMN_WORDS},
                                            {"Prefix", COLUMN_WORDS},  {"Output", COLUMN_NAME},
                                            {"Size", COLUMN_NUMBER},   {"Object", COLUMN_NAME},
                                            {"Name", COLUMN_NAME}};
    print_newline(printer);
    print(printer, STYLE_STRONG, "Variables and literals%s", audit->data.count ? "" : ": none");
    const char *separator = ": ";
    for (unsigned verdict = 0; verdict < VERDICTS; verdict++) {
        if (!audit->verdicts[verdict])
            continue;
        print_text(printer, STYLE_PLAIN, separator);
        print(printer, verdict_styles[verdict], "%s %s", format_count(audit->verdicts[verdict]).text,
              verdict_phrases[verdict]);
        separator = ", ";
    }
    print_newline(printer);
    struct table table = TABLE(printer, columns);
    table.indent = 2;
    for (uint32_t row = 0; row < audit->data.count && row < limit; row++)
        add_datum(&table, audit->link, &audit->data.items[row]);
    table_print(&table);
    print_rest(printer, 2, audit->data.count, limit);
}

static void print_count(struct printer *printer, const char *title, const struct entry_count *count,
                        const struct entry_count *all, const char *meaning)
{
    print(printer, STYLE_STRONG, "%s", title);
    print(printer, STYLE_PLAIN, ": %s of the entries (%s)", format_percent(count->entries, all->entries).text,
          format_count(count->entries).text);
    if (all->samples)
        print(printer, STYLE_PLAIN, " and %s of the samples",
              format_percent(count->samples, all->samples).text);
    print_line(printer, STYLE_PLAIN, " %s", meaning);
}

static void print_staleness(struct printer *printer, const struct profile_audit *audit, uint32_t limit)
{
    static const struct column columns[] = {{NULL, COLUMN_WORDS}, {NULL, COLUMN_NAME}};
    print_newline(printer);
    print_count(printer, "Stale", &audit->stale, &audit->all, "match nothing in this build");
    struct table table = TABLE(printer, columns);
    table.indent = 2;
    for (uint32_t i = 0; i < audit->stale_entries.count && i < limit; i++) {
        const struct profile_entry *entry = &audit->profile->entries.items[audit->stale_entries.items[i]];
        table_text(&table, STYLE_PLAIN, heat_text(printer, entry_heat(entry), entry->samples));
        if (entry->is_literal)
            table_format(&table, STYLE_PLAIN, "the literal with hash %" PRIu64, entry->hash);
        else
            table_text(&table, STYLE_PLAIN, demangle(&printer->arena, entry->name));
    }
    table_print(&table);
    print_rest(printer, 2, audit->stale_entries.count, limit);
    if (audit->unchecked.entries)
        print_count(printer, "Unchecked", &audit->unchecked, &audit->all,
                    "may match what these files do not show");
}

static const char *function_text(struct printer *printer, uint64_t guid, const char *name)
{
    return name ? demangle(&printer->arena, name) : arena_format(&printer->arena, "0x%016" PRIx64, guid);
}

static void print_conflict(struct printer *printer, const struct profile *profile,
                           const struct conflict_outcome *outcome, uint32_t limit)
{
    const struct heap_conflict *conflict = &profile->conflicts.items[outcome->conflict];
    print_line(printer, STYLE_PLAIN, "  %s: %s at stake, and the %s context wins",
               function_text(printer, conflict->function, outcome->function),
               size_phrase(printer, outcome->cold_bytes),
               profile->contexts.items[outcome->winner].cold ? "cold" : "warm");
    for (uint32_t i = 0; i < conflict->context_count && i < limit; i++) {
        const struct heap_context *context = &profile->contexts.items[conflict->first_context + i];
        print_line(printer, context->cold ? STYLE_COLD : STYLE_HOT, "    %s: %s in %s, %s%s",
                   context->cold ? "cold" : "warm", size_phrase(printer, context->bytes),
                   count_phrase(printer, context->allocations, "allocation"),
                   count_phrase(printer, context->inline_frames, "inline frame"),
                   conflict->first_context + i == outcome->winner ? " (wins)" : "");
    }
    print_rest(printer, 4, conflict->context_count, limit);
    for (uint32_t i = 0; i < conflict->frame_count && i < limit; i++) {
        const struct heap_frame *frame = &profile->frames.items[conflict->first_frame + i];
        print_line(printer, STYLE_FAINT, "    %s %s, line +%u, column %u", i ? "from" : "in  ",
                   function_text(printer, frame->function, outcome->functions[i]), frame->line_offset,
                   frame->column);
    }
    print_rest(printer, 4, conflict->frame_count, limit);
}

static void print_heap(struct printer *printer, const struct profile_audit *audit, uint32_t limit)
{
    print_newline(printer);
    print(printer, STYLE_STRONG, "Heap contexts that differ only in inlining and disagree on coldness");
    print_line(printer, STYLE_PLAIN, ": %s",
               audit->conflicts.count ? count_phrase(printer, audit->conflicts.count, "call stack") : "none");
    for (uint32_t i = 0; i < audit->conflicts.count && i < limit; i++)
        print_conflict(printer, audit->profile, &audit->conflicts.items[i], limit);
    print_rest(printer, 2, audit->conflicts.count, limit);
    if (audit->conflicts.count)
        print_flowing(
            printer, STYLE_FAINT, 0,
            "The context with more bytes wins, and on a tie the warm one. A compiler without that rule "
            "lets a small warm duplicate hide a large cold context.");
}

void print_profile(struct printer *printer, const struct profile_audit *audit, uint32_t limit)
{
    print(printer, STYLE_STRONG, "%s", audit->profile->path);
    print_line(printer, STYLE_PLAIN, ": %s on %s, %s", count_phrase(printer, audit->all.samples, "sample"),
               count_phrase(printer, audit->all.entries, "data record"),
               count_phrase(printer, audit->profile->heap_contexts, "heap context"));
    if (audit->has_data_access) {
        print_families(printer, audit);
        print_data(printer, audit, limit);
        print_staleness(printer, audit, limit);
    }
    if (audit->profile->heap_contexts)
        print_heap(printer, audit, limit);
    vector_each (sentence, &audit->limits) {
        print_newline(printer);
        print_flowing(printer, STYLE_FAINT, 0, *sentence);
    }
}
