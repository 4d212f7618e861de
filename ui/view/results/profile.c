/* The prefixes of a link held against a profile. */
#include <inttypes.h>

#include "ui/view/results/details.h"
#include "ui/view/results/results.h"

static const char *const verdict_phrases[VERDICTS] = {
    "sampled and unlikely", "unknown and unlikely", "label lost", "ambiguous",
    "not followed",         "not eligible",         "agreeing"};

static void add_family(struct table *table, const char *name, const struct family_figures *figures)
{
    table_add_values(table, plain_text(name), plain_number(figures->samples),
                     percent_value(figures->hot_samples, figures->samples, STYLE_PLAIN),
                     value_if(figures->undecided_samples,
                              percent_value(figures->undecided_samples, figures->samples, STYLE_PLAIN)),
                     plain_number(figures->bytes),
                     percent_value(figures->unlikely_bytes, figures->bytes, STYLE_PLAIN),
                     nonzero_value(figures->pages, STYLE_PLAIN),
                     value_if(figures->pages, plain_number(figures->ideal_pages)));
}

static void add_families(struct sheet *sheet, const struct profile_audit *audit)
{
    static const struct column columns[] = {
        {"Family", COLUMN_WORD, 0, NULL},         {"Samples", COLUMN_COUNT, 0, NULL},
        {"In hot", COLUMN_PERCENT, 0, NULL},      {"Undecided", COLUMN_PERCENT, 0, NULL},
        {"Size", COLUMN_SIZE, 0, NULL},           {"In unlikely", COLUMN_PERCENT, 0, NULL},
        {"Sampled pages", COLUMN_COUNT, 0, NULL}, {"Fewest", COLUMN_COUNT, 0, NULL}};
    struct table table = sheet_table(sheet, columns);
    table.limit = UINT32_MAX;
    for (unsigned family = 0; family < FAMILIES; family++)
        if (audit->families[family].bytes || audit->families[family].samples)
            add_family(&table, family ? family_words[family] : "other", &audit->families[family]);
    add_family(&table, "total", &audit->total);
    sheet->wants_gap = true;
    sheet_add_table(sheet, &table);
}

static struct value verdict_value(struct arena *arena, const struct datum *datum)
{
    static const enum style styles[VERDICTS] = {STYLE_BAD,    STYLE_WARNING, STYLE_WARNING, STYLE_ACCENT,
                                                STYLE_ACCENT, STYLE_FAINT,   STYLE_GOOD};
    const char *text = datum->verdict == VERDICT_AGREES ? "agrees" : verdict_phrases[datum->verdict];
    if (datum->verdict == VERDICT_INELIGIBLE)
        text = arena_format(arena, "%s: %s", text, exemption_words[datum->exemption]);
    else if (datum->step && datum->verdict != VERDICT_AMBIGUOUS)
        text = arena_format(arena, "%s: %s", text, step_words[datum->step]);
    if (datum->definitions > 1 && !datum->is_literal)
        text = arena_format(arena, "%s; 1 of %u namesakes", text, datum->definitions);
    return text_value(text, styles[datum->verdict]);
}

static struct value heat_value(struct arena *arena, enum heat heat, uint64_t samples)
{
    static const enum style styles[HEATS] = {STYLE_FAINT, STYLE_UNLIKELY, STYLE_HOT};
    return worded_value(
        samples, samples ? arena_format(arena, "hot %s", format_count(samples).text) : heat_words[heat],
        styles[heat]);
}

static void add_datum(struct table *table, const struct datum *datum)
{
    const struct link *link = table->scene->link;
    const struct input_section *section =
        datum->section == NO_ROW ? NULL : &link->sections.items[datum->section];
    table_add_values(
        table, verdict_value(table->arena, datum), heat_value(table->arena, datum->heat, datum->samples),
        plain_text(section ? prefix_label(section->prefix) : NULL),
        plain_text(datum->output == NO_ROW ? NULL : link->output_sections.items[datum->output].name),
        plain_number(datum->size),
        plain_text(section ? scene_input(table->scene, datum_owner(table->scene->link, datum)) : NULL),
        plain_text(datum->is_literal ? quoted_text(table->arena, datum->name, LONGEST_QUOTED) : datum->name));
}

static void add_data(struct sheet *sheet, const struct profile_audit *audit)
{
    static const struct column columns[] = {
        {"Verdict", COLUMN_WORD, 0, NULL}, {"Profile", COLUMN_WORD, 0, NULL},
        {"Prefix", COLUMN_WORD, 0, NULL},  {"Output", COLUMN_TEXT, 0, NULL},
        {"Size", COLUMN_SIZE, 0, NULL},    {"Object", COLUMN_PATH, 0, NULL},
        {"Name", COLUMN_NAME, 0, NULL}};
    sheet->wants_gap = true;
    sheet_add(sheet, BLOCK_HEADING, "Variables and literals: ", "%s", audit->data.count ? "" : "none");
    for (unsigned verdict = 0; verdict < VERDICTS; verdict++)
        if (audit->verdicts[verdict])
            sheet_list(sheet, "%s %s", format_count(audit->verdicts[verdict]).text, verdict_phrases[verdict]);
    struct table table = sheet_table(sheet, columns);
    each_shown (datum, &audit->data, &table)
        add_datum(&table, datum);
    sheet_add_inset(sheet, &table);
}

static void add_count(struct sheet *sheet, const char *title, const struct entry_count *count,
                      const struct entry_count *all, const char *meaning)
{
    sheet_add(sheet, BLOCK_HEADING, title, ": %s of the entries (%s)",
              format_percent(count->entries, all->entries).text, format_count(count->entries).text);
    if (all->samples)
        sheet_append(sheet, " and %s of the samples", format_percent(count->samples, all->samples).text);
    sheet_append(sheet, " %s", meaning);
}

static void add_staleness(struct sheet *sheet, const struct profile_audit *audit)
{
    static const struct column columns[] = {{NULL, COLUMN_WORD, 0, NULL}, {NULL, COLUMN_NAME, 0, NULL}};
    struct table table = sheet_table(sheet, columns);
    each_shown (row, &audit->stale_entries, &table) {
        const struct profile_entry *entry = &audit->profile->entries.items[*row];
        table_add_values(
            &table, heat_value(table.arena, entry_heat(entry), entry->samples),
            plain_text(entry->is_literal
                           ? arena_format(table.arena, "the literal with hash %" PRIu64, entry->hash)
                           : entry->name));
    }
    sheet->wants_gap = true;
    add_count(sheet, "Stale", &audit->stale, &audit->all, "match nothing in this build");
    sheet_add_inset(sheet, &table);
    if (audit->unchecked.entries)
        add_count(sheet, "Unchecked", &audit->unchecked, &audit->all,
                  "may match what these files do not show");
}

static const char *function_text(struct sheet *sheet, uint64_t guid, const char *name)
{
    return name ? scene_name(sheet->scene, name) : arena_format(&sheet->arena, "0x%016" PRIx64, guid);
}

static void add_conflict(struct sheet *sheet, const struct profile *profile,
                         const struct conflict_outcome *outcome)
{
    const struct heap_conflict *conflict = &profile->conflicts.items[outcome->conflict];
    const uint32_t limit = sheet->scene->limit;
    sheet_name(sheet, BLOCK_LINE, NULL, function_text(sheet, conflict->function, outcome->function));
    sheet_append(sheet, ": %s at stake, and the %s context wins", size_phrase(sheet, outcome->cold_bytes),
                 profile->contexts.items[outcome->winner].cold ? "cold" : "warm");
    sheet->depth++;
    for (uint32_t i = 0; i < conflict->context_count && i < limit; i++) {
        const struct heap_context *context = &profile->contexts.items[conflict->first_context + i];
        sheet_line(sheet, context->cold ? STYLE_UNLIKELY : STYLE_HOT, "%s: %s in %s, %s%s",
                   context->cold ? "cold" : "warm", size_phrase(sheet, context->bytes),
                   count_phrase(&sheet->arena, context->allocations, "allocation"),
                   count_phrase(&sheet->arena, context->inline_frames, "inline frame"),
                   conflict->first_context + i == outcome->winner ? " (wins)" : "");
    }
    sheet_add_rest(sheet, BLOCK_LINE, conflict->context_count, limit);
    for (uint32_t i = 0; i < conflict->frame_count && i < limit; i++) {
        const struct heap_frame *frame = &profile->frames.items[conflict->first_frame + i];
        sheet_line(sheet, STYLE_FAINT, "%s %s, line +%u, column %u", i ? "from" : "in  ",
                   function_text(sheet, frame->function, outcome->functions[i]), frame->line_offset,
                   frame->column);
    }
    sheet_add_rest(sheet, BLOCK_LINE, conflict->frame_count, limit);
    sheet->depth--;
}

static void add_heap(struct sheet *sheet, const struct profile_audit *audit)
{
    sheet->wants_gap = true;
    sheet_add(
        sheet, BLOCK_HEADING, "Heap contexts that differ only in inlining and disagree on coldness", ": %s",
        audit->conflicts.count ? count_phrase(&sheet->arena, audit->conflicts.count, "call stack") : "none");
    sheet->depth++;
    for (uint32_t i = 0; i < audit->conflicts.count && i < sheet->scene->limit; i++)
        add_conflict(sheet, audit->profile, &audit->conflicts.items[i]);
    sheet_add_rest(sheet, BLOCK_LINE, audit->conflicts.count, sheet->scene->limit);
    sheet->depth--;
    if (audit->conflicts.count)
        sheet_line(
            sheet, STYLE_FAINT,
            "The context with more bytes wins, and on a tie the warm one. A compiler without that rule "
            "lets a small warm duplicate hide a large cold context.");
}

void describe_audit(struct sheet *sheet, const struct profile_audit *audit)
{
    sheet_name(sheet, BLOCK_TITLE, NULL, audit->profile->path);
    sheet_append(sheet, ": %s on %s, %s", count_phrase(&sheet->arena, audit->all.samples, "sample"),
                 count_phrase(&sheet->arena, audit->all.entries, "data record"),
                 count_phrase(&sheet->arena, audit->profile->heap_contexts, "heap context"));
    if (audit->has_data_access) {
        add_families(sheet, audit);
        add_data(sheet, audit);
        add_staleness(sheet, audit);
    }
    if (audit->profile->heap_contexts)
        add_heap(sheet, audit);
    vector_each (sentence, &audit->limits)
        sheet_add_caveat(sheet, *sentence);
}
