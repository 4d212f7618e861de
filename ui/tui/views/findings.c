/* The Findings view: what the gate says, and the warnings from loading. */
#include "ui/tui/views/details.h"
#include "ui/tui/views/views.h"
#include "ui/tui/wording.h"

enum {
    ROW_FINDING = ROW_OTHER,
    ROW_UNDECIDED,
    ROW_WARNING,
    ROW_DIFF_NOTE,
    ROW_CAUSE
};

enum {
    LISTED_CAUSES = 5,
    LISTED_SYMBOLS = 50
};

static const struct page_type causes_page;
static const enum style severity_styles[SEVERITIES] = {STYLE_BAD, STYLE_DOUBT, STYLE_FAINT};

struct value findings_badge(const struct scene *scene, struct arena *arena)
{
    const uint32_t errors =
        findings_count(&scene->gate->findings, SEVERITY_ERROR) + scene->gate->doubts.count;
    const uint32_t count =
        errors + findings_count(&scene->gate->findings, SEVERITY_WARNING) + scene->link->warnings.count;
    return text_value(count ? arena_format(arena, "(%u)", count) : NULL, errors ? STYLE_BAD : STYLE_DOUBT);
}

static void fill_findings(struct page *page)
{
    const struct scene *scene = page->scene;
    page->title = "findings";
    page->when_empty = "Nothing was found: `secmap check` would pass. To ask for more, give the browser its "
                       "options, such as --data=split, --max-size or --profile.";
    page->sizes_overlap = true;
    vector_each (doubt, &scene->gate->doubts)
        page_add(page, ROW_UNDECIDED, 0, *doubt, 0);
    for (uint32_t row = 0; row < scene->gate->findings.list.count; row++)
        page_add(page, ROW_FINDING, row, scene->gate->findings.list.items[row].message,
                 scene->gate->findings.list.items[row].bytes);
    for (uint32_t row = 0; row < scene->link->warnings.count; row++)
        page_add(page, ROW_WARNING, row, scene->link->warnings.items[row], 0);
    if (!scene->diff)
        return;
    vector_each (warning, &scene->diff->links[DIFF_OLD]->warnings)
        page_add(page, ROW_WARNING, 0, arena_format(&page->arena, "old side: %s", *warning), 0);
    vector_each (note, &scene->diff->notes)
        page_add(page, ROW_DIFF_NOTE, 0, *note, 0);
}

static const struct finding *finding_of(const struct page *page, const struct row *row)
{
    return row->kind == ROW_FINDING ? &page->scene->gate->findings.list.items[row->index] : NULL;
}

static struct value severity_value(const struct page *page, const struct row *row)
{
    const enum severity severity = row->kind == ROW_FINDING     ? finding_of(page, row)->severity
                                   : row->kind == ROW_UNDECIDED ? SEVERITY_ERROR
                                   : row->kind == ROW_WARNING   ? SEVERITY_WARNING
                                                                : SEVERITY_NOTE;
    return (struct value){severity_words[severity], severity, true, severity_styles[severity]};
}

static struct value rule_value(const struct page *page, const struct row *row)
{
    if (row->kind == ROW_FINDING)
        return text_value(rule_words[finding_of(page, row)->rule], STYLE_STRONG);
    return text_value(row->kind == ROW_UNDECIDED ? "(no verdict)"
                      : row->kind == ROW_WARNING ? "(loading)"
                                                 : "(diff)",
                      STYLE_FAINT);
}

static struct value bytes_value(const struct page *page, const struct row *row)
{
    (void)page;
    return nonzero_value(row->size, STYLE_PLAIN);
}

static struct value causes_value(const struct page *page, const struct row *row)
{
    return nonzero_value(row->kind == ROW_FINDING ? finding_of(page, row)->cause_count : 0, STYLE_PLAIN);
}

static const char *cause_label(const struct scene *scene, const struct cause *cause)
{
    if (cause->section != NO_ROW)
        return scene->link->sections.items[cause->section].name;
    return cause->symbol_count ? scene->gate->findings.symbols.items[cause->first_symbol] : NULL;
}

static void append_cause(struct sheet *sheet, struct scene *scene, const struct cause *cause)
{
    if (cause->input != NO_ROW)
        sheet_append(sheet, "%s ", scene->inputs[cause->input].label);
    else if (cause->part)
        sheet_append(sheet, "%s ", cause->part);
    if (cause->section != NO_ROW)
        sheet_append(sheet, "%s ", scene_name(scene, cause_label(scene, cause)));
    sheet_append(sheet, "(%s)", bytes_words(&sheet->arena, cause->bytes, scene->exact_sizes));
    for (uint32_t i = 0; i < cause->symbol_count && i < LISTED_SYMBOLS; i++)
        sheet_append(sheet, "%s %s", i ? "," : ":",
                     scene_name(scene, scene->gate->findings.symbols.items[cause->first_symbol + i]));
    append_remainder(sheet, cause->symbol_count, LISTED_SYMBOLS);
}

static void describe_finding(const struct page *page, const struct row *row, struct sheet *sheet)
{
    const struct value severity = severity_value(page, row);
    const struct finding *finding = finding_of(page, row);
    struct paragraph *first = sheet_add(sheet, severity.text, "%s", row->label);
    first->style = STYLE_STRONG;
    first->label_style = severity.style;
    if (!finding)
        return;
    if (finding->accepted)
        sheet_add(sheet, "accepted", "by %s", acceptance_words[finding->accepted]);
    if (finding->hint)
        sheet_add(sheet, "hint", "%s", finding->hint);
    for (uint32_t i = 0; i < finding->cause_count && i < LISTED_CAUSES; i++) {
        sheet_add(sheet, i ? "" : "cause", "%s", "");
        append_cause(sheet, page->scene, &page->scene->gate->findings.causes.items[finding->first_cause + i]);
    }
    if (finding->cause_count > LISTED_CAUSES)
        sheet_add(sheet, "", "and %s more", count_words(&sheet->arena, finding->cause_count - LISTED_CAUSES));
}

static struct target jump_to_output(const struct link *link, const struct finding *finding)
{
    const bool about_merging = finding->rule >= RULE_KEPT_DUPLICATES;
    for (uint32_t pool = 0; about_merging && pool < link->pools.count; pool++)
        if (link->pools.items[pool].output == finding->output)
            return jump_to_row(VIEW_STRINGS, &pools_page, 0, ROW_POOL, pool);
    if (finding->output == NO_ROW)
        return (struct target){0};
    return jump_to_row(VIEW_SECTIONS, &outputs_page, 0, ROW_OUTPUT, finding->output);
}

static struct target jump_to_symbol(const struct link *link, const struct finding *finding, const char *name)
{
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        const bool lies_there =
            finding->output == NO_ROW ? symbol->section != NO_ROW : symbol->section == finding->output;
        if (lies_there && strcmp(symbol->name, name) == 0)
            return jump_to_row(VIEW_SECTIONS, &output_symbols_page, symbol->section, ROW_OUTPUT_SYMBOL, row);
    }
    return jump_to_output(link, finding);
}

static struct target jump_to_cause(const struct scene *scene, const struct finding *finding,
                                   const struct cause *cause)
{
    if (cause->section != NO_ROW)
        return jump_to_section(scene->link, cause->section);
    if (cause->input != NO_ROW)
        return jump_to_input(scene->link, cause->input);
    return cause->symbol_count ? jump_to_symbol(scene->link, finding, cause_label(scene, cause))
                               : jump_to_output(scene->link, finding);
}

static struct target open_finding(const struct page *page, const struct row *row)
{
    const struct scene *scene = page->scene;
    const struct finding *finding = finding_of(page, row);
    if (!finding)
        return (struct target){0};
    return finding->cause_count
               ? jump_to_cause(scene, finding, &scene->gate->findings.causes.items[finding->first_cause])
               : jump_to_output(scene->link, finding);
}

static struct target list_causes(const struct page *page, const struct row *row)
{
    const struct finding *finding = finding_of(page, row);
    return finding && finding->cause_count ? page_of(&causes_page, row->index, NO_ROW)
                                           : (struct target){.refusal = "This row names no causes"};
}

static const struct column finding_columns[] = {
    {"Severity", COLUMN_WORD, 0, severity_value}, {"Rule", COLUMN_WORD, 1, rule_value},
    {"Message", COLUMN_TEXT, 0, label_value},     {"Size", COLUMN_SIZE, 2, bytes_value},
    {"Causes", COLUMN_COUNT, 3, causes_value},
};

const struct page_type findings_page = {COLUMNS(finding_columns),     .fill = fill_findings,
                                        .describe = describe_finding, .open = open_finding,
                                        .related = list_causes,       .related_label = "causes"};

static void fill_causes(struct page *page)
{
    const struct findings *findings = &page->scene->gate->findings;
    const struct finding *finding = &findings->list.items[page->index];
    page->title = rule_words[finding->rule];
    for (uint32_t row = finding->first_cause; row < finding->first_cause + finding->cause_count; row++)
        page_add(page, ROW_CAUSE, row, cause_label(page->scene, &findings->causes.items[row]),
                 findings->causes.items[row].bytes);
}

static const struct cause *cause_of(const struct page *page, const struct row *row)
{
    return &page->scene->gate->findings.causes.items[row->index];
}

static struct value cause_file_value(const struct page *page, const struct row *row)
{
    const struct cause *cause = cause_of(page, row);
    return text_value(cause->input == NO_ROW ? cause->part : page->scene->inputs[cause->input].label,
                      STYLE_PLAIN);
}

static void describe_cause(const struct page *page, const struct row *row, struct sheet *sheet)
{
    const struct cause *cause = cause_of(page, row);
    if (cause->section != NO_ROW) {
        describe_row(page, &(struct row){.kind = ROW_SECTION, .index = cause->section}, sheet);
        return;
    }
    sheet_add(sheet, "cause", "%s", "");
    append_cause(sheet, page->scene, cause);
}

static struct target open_cause(const struct page *page, const struct row *row)
{
    return jump_to_cause(page->scene, &page->scene->gate->findings.list.items[page->index],
                         cause_of(page, row));
}

static const struct column cause_columns[] = {
    {"Size", COLUMN_SIZE, 0, size_value},
    {"", COLUMN_BAR, 2, bar_value},
    {"Cause", COLUMN_NAME, 0, label_value},
    {"File", COLUMN_PATH, 1, cause_file_value},
};

static const struct page_type causes_page = {COLUMNS(cause_columns), .fill = fill_causes,
                                             .describe = describe_cause, .open = open_cause};
