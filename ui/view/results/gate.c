/* What the gate found: each finding with its causes and its hint, the budgets, and the verdict. */
#include "core/base/text.h"
#include "ui/view/results/details.h"
#include "ui/view/results/results.h"

struct value severity_value(enum severity severity)
{
    static const enum style styles[SEVERITIES] = {STYLE_BAD, STYLE_WARNING, STYLE_ACCENT};
    return worded_value(severity, severity_words[severity], styles[severity]);
}

struct block *add_headline(struct sheet *sheet, const struct finding *finding)
{
    static const char *const reasons[ACCEPTANCES] = {"", ", allowed", ", in the baseline"};
    struct block *block =
        sheet_add(sheet, BLOCK_FINDING, severity_words[finding->severity], "%s", finding->message);
    if (finding->bytes)
        sheet_append(sheet, " (%s)", size_phrase(sheet, finding->bytes));
    block->label_style = severity_value(finding->severity).style;
    block->style = finding->severity == SEVERITY_NOTE ? STYLE_PLAIN : STYLE_STRONG;
    block->aside = arena_format(&sheet->arena, "%s%s", rule_words[finding->rule], reasons[finding->accepted]);
    return block;
}

const char *verdict_phrase(struct arena *arena, const struct gate *gate)
{
    static const char *const outcomes[] = {"passed", "failed", "undecided"};
    const char *counts[SEVERITIES] = {0};
    for (unsigned severity = 0; severity < SEVERITIES; severity++) {
        const uint32_t count = findings_count(&gate->findings, severity);
        counts[severity] = count ? count_phrase(arena, count, severity_words[severity]) : NULL;
    }
    return arena_format(arena, "%s%s%s", outcomes[gate->outcome], gate->findings.list.count ? " with " : "",
                        list_phrase(arena, counts, SEVERITIES));
}

void append_verdict(struct sheet *sheet)
{
    const struct gate *gate = sheet->scene->gate;
    sheet_append(sheet, "%s (--data=%s --text=%s)", verdict_phrase(&sheet->arena, gate),
                 layout_words[gate->layouts[DOMAIN_DATA]], layout_words[gate->layouts[DOMAIN_TEXT]]);
    sheet->blocks.items[sheet->blocks.count - 1].style =
        gate->outcome == OUTCOME_PASSED ? STYLE_GOOD : STYLE_BAD;
}

/* The object, or what the bytes are; null if the cause is only symbols. */
static const char *cause_owner(struct scene *scene, struct arena *arena, const struct cause *cause)
{
    if (cause->input != NO_ROW)
        return scene_input(scene, cause->input);
    return cause->part ? arena_format(arena, "(%s)", cause->part) : NULL;
}

static const char *cause_section(const struct scene *scene, const struct cause *cause)
{
    return cause->section == NO_ROW ? NULL : scene->link->sections.items[cause->section].name;
}

/* They share a line, so they take only half of the limit. */
static const char *cause_symbols(struct scene *scene, struct arena *arena, const struct cause *cause)
{
    const uint32_t limit = on_screen(scene) ? LISTED_ON_SCREEN : scene->limit - scene->limit / 2;
    text_list names = {0};
    for (uint32_t i = 0; i < cause->symbol_count && i < limit; i++)
        vector_push(&names, scene_name(scene, scene->gate->findings.symbols.items[cause->first_symbol + i]));
    if (cause->symbol_count > limit)
        vector_push(&names,
                    arena_format(arena, "and %s more", format_count(cause->symbol_count - limit).text));
    const char *joined = list_phrase(arena, names.items, names.count);
    vector_free(&names);
    return joined;
}

void add_cause(struct sheet *sheet, const char *label, const struct cause *cause)
{
    struct arena *arena = &sheet->arena;
    const char *section = cause_section(sheet->scene, cause);
    const char *const facts[] = {cause_owner(sheet->scene, arena, cause),
                                 section ? scene_name(sheet->scene, section) : NULL,
                                 cause->bytes ? size_phrase(sheet, cause->bytes) : NULL};
    const char *origin = list_phrase(arena, facts, COUNT_OF(facts));
    const char *lead = arena_format(arena, "%s%s", origin, *origin && cause->symbol_count ? ": " : "");
    const char *symbols = cause_symbols(sheet->scene, arena, cause);
    if (label)
        sheet_fact(sheet, label, "%s%s", lead, symbols);
    else
        sheet_name(sheet, BLOCK_LINE, lead, symbols)->style = STYLE_STRONG;
}

static void fill_causes(struct table *table)
{
    const struct findings *findings = &table->scene->gate->findings;
    const struct finding *finding = table->item;
    table->title = rule_words[finding->rule];
    for (uint32_t i = 0; i < finding->cause_count; i++) {
        const struct cause *cause = &findings->causes.items[finding->first_cause + i];
        const char *section = cause_section(table->scene, cause);
        const char *name =
            section || !cause->symbol_count ? section : findings->symbols.items[cause->first_symbol];
        table_add(table, ROW_OTHER, i, name, cause->bytes)->item = cause;
        table_store(table, nonzero_value(cause->bytes, STYLE_PLAIN),
                    text_value(cause_owner(table->scene, table->arena, cause),
                               cause->part ? STYLE_FAINT : STYLE_PLAIN),
                    plain_text(section));
    }
}

static struct value symbols_value(const struct table *table, const struct row *row)
{
    return plain_text(cause_symbols(table->scene, table->arena, row->item));
}

static void describe_cause(const struct table *table, const struct row *row, struct sheet *sheet)
{
    (void)table;
    const struct cause *cause = row->item;
    if (cause->section == NO_ROW)
        add_cause(sheet, "cause", cause);
    else
        describe_subject(sheet, (struct subject){.kind = SUBJECT_SECTION, .row = cause->section});
}

static const struct column cause_columns[] = {{"Size", COLUMN_SIZE, 0, NULL},
                                              {"", COLUMN_BAR, 2, NULL},
                                              {"Cause", COLUMN_NAME, 0, label_value},
                                              {"Object", COLUMN_PATH, 1, NULL},
                                              {"Section", COLUMN_TEXT, PRINT_ONLY, NULL},
                                              {"Symbols", COLUMN_TEXT, PRINT_ONLY, symbols_value}};

const struct table_type causes_table = {COLUMNS(cause_columns), .fill = fill_causes,
                                        .describe = describe_cause, .open = open_cause,
                                        .printed = {"Object", "Section", "Size", "Symbols"}};

/* In a log each cause is one line, like a compiler's notes. */
void add_causes(struct sheet *sheet, const struct finding *finding)
{
    struct scene *scene = sheet->scene;
    if (scene->medium == MEDIUM_DOCUMENT) {
        struct table table =
            table_open(scene, &sheet->arena, (struct route){.type = &causes_table, .item = finding});
        sheet_add_table(sheet, &table);
        return;
    }
    sheet->depth++;
    for (uint32_t i = 0; i < finding->cause_count && i < scene->limit; i++)
        add_cause(sheet, NULL, &scene->gate->findings.causes.items[finding->first_cause + i]);
    if (finding->cause_count > scene->limit)
        sheet_line(sheet, STYLE_FAINT, "and %s; --all shows them",
                   count_phrase(&sheet->arena, finding->cause_count - scene->limit, "more cause"));
    sheet->depth--;
}

struct block *add_hint(struct sheet *sheet, const char *hint)
{
    struct block *block = sheet_add(sheet, BLOCK_NOTE, "hint", "%s", hint);
    block->label_style = STYLE_GOOD;
    block->depth++;
    return block;
}

/* Neighbours that have the same hint share it. */
static void add_findings(struct sheet *sheet, const char *subject)
{
    uint32_t seen[SEVERITIES][RULES] = {0};
    uint32_t left_out = 0;
    const char *owed_hint = NULL;
    vector_each (finding, &sheet->scene->gate->findings.list) {
        uint32_t *count =
            sheet->scene->medium == MEDIUM_DOCUMENT ? seen[0] : &seen[finding->severity][finding->rule];
        if ((*count)++ >= sheet->scene->limit) {
            left_out++;
            continue;
        }
        const char *hint = finding->accepted ? NULL : finding->hint;
        if (owed_hint && !(hint && text_equals(hint, owed_hint)))
            add_hint(sheet, owed_hint);
        add_headline(sheet, finding)->name = subject;
        add_causes(sheet, finding);
        owed_hint = hint;
    }
    if (owed_hint)
        add_hint(sheet, owed_hint);
    if (left_out)
        sheet_line(sheet, STYLE_FAINT, "%s left out; --all shows them",
                   count_phrase(&sheet->arena, left_out, "finding"));
}

static void add_budgets(struct sheet *sheet)
{
    static const struct column columns[] = {{"Budget", COLUMN_TEXT, 0, NULL},
                                            {"Size", COLUMN_SIZE, 0, NULL},
                                            {"Growth", COLUMN_CHANGE, 0, NULL},
                                            {"Limit", COLUMN_SIZE, 0, NULL},
                                            {"", COLUMN_WORD, 0, NULL}};
    const bool exact = sheet->scene->exact_sizes;
    struct table table = sheet_table(sheet, columns);
    table.limit = UINT32_MAX;
    vector_each (result, &sheet->scene->gate->budgets) {
        const bool is_growth = result->budget.kind == BUDGET_GROWTH;
        const uint64_t growth = result->size - result->baseline_size;
        const char *grown = arena_copy_string(table.arena, format_size_change((int64_t)growth, exact).text);
        const char *limit =
            arena_format(table.arena, "%s%s", is_growth ? "+" : "", format_size(result->limit, exact).text);
        table_add_values(&table, plain_text(result->budget.pattern), plain_number(result->size),
                         value_if(is_growth, worded_value(growth, grown, STYLE_PLAIN)),
                         worded_value(result->limit, limit, STYLE_PLAIN),
                         result->exceeded ? text_value("over", STYLE_BAD) : text_value("ok", STYLE_GOOD));
    }
    sheet->wants_gap = table.rows.count;
    sheet_add_table(sheet, &table);
    sheet->wants_gap = sheet->scene->gate->budgets.count;
}

static void add_page_budgets(struct sheet *sheet)
{
    static const struct column columns[] = {
        {"Hot pages of", COLUMN_WORD, 0, NULL}, {"By", COLUMN_WORD, 0, NULL},
        {"Pages", COLUMN_COUNT, 0, NULL},       {"Fewest", COLUMN_COUNT, 0, NULL},
        {"Limit", COLUMN_COUNT, 0, NULL},       {"", COLUMN_WORD, 0, NULL}};
    if (!sheet->scene->gate->page_budgets.count)
        return;
    struct table table = sheet_table(sheet, columns);
    table.limit = UINT32_MAX;
    vector_each (result, &sheet->scene->gate->page_budgets)
        table_add_values(&table, plain_text(family_words[result->budget.family]),
                         plain_text(result->is_measured ? "samples" : "labels"),
                         plain_number(result->need.pages), plain_number(result->need.ideal_pages),
                         plain_number(result->budget.pages),
                         result->exceeded ? text_value("over", STYLE_BAD) : text_value("ok", STYLE_GOOD));
    sheet->wants_gap = true;
    sheet_add_table(sheet, &table);
    sheet->wants_gap = true;
}

/* Beside a log, the doubts go to standard error. */
void describe_gate(struct sheet *sheet)
{
    const struct link *link = sheet->scene->link;
    const struct gate *gate = sheet->scene->gate;
    const char *subject = link->has_output ? link->output.path : "secmap";
    if (sheet->scene->medium == MEDIUM_DOCUMENT) {
        sheet_add(sheet, BLOCK_TITLE, link->has_output ? NULL : "The inputs", " ")->name =
            link->has_output ? subject : NULL;
        append_verdict(sheet);
        vector_each (doubt, &gate->doubts)
            sheet_add(sheet, BLOCK_FINDING, "doubt", "%s", *doubt);
    }
    add_findings(sheet, subject);
    if (gate->outcome == OUTCOME_FAILED && !link->inputs.count)
        sheet_line(sheet, STYLE_FAINT, "Add the objects and archives to see where these bytes come from.");
    add_budgets(sheet);
    add_page_budgets(sheet);
    if (sheet->scene->medium != MEDIUM_DOCUMENT) {
        sheet_add(sheet, BLOCK_TITLE, NULL, ": ")->name = subject;
        append_verdict(sheet);
    }
}
