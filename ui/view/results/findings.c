/* The Findings view: what the gate says, and the warnings from loading. */
#include "ui/view/results/details.h"
#include "ui/view/views.h"

enum {
    LISTED_CAUSES = 5
};

struct value findings_badge(const struct scene *scene, struct arena *arena)
{
    const uint32_t errors =
        findings_count(&scene->gate->findings, SEVERITY_ERROR) + scene->gate->doubts.count;
    const uint32_t count =
        errors + findings_count(&scene->gate->findings, SEVERITY_WARNING) + scene->link->warnings.count;
    return text_value(count ? arena_format(arena, "(%u)", count) : NULL, errors ? STYLE_BAD : STYLE_WARNING);
}

/* A row's item is its finding, which those that do not come from the gate lack. */
static void add_message(struct table *table, enum severity severity, const char *source, const char *message)
{
    table_add(table, ROW_OTHER, 0, message, 0);
    table_store(table, severity_value(severity), text_value(source, STYLE_FAINT));
}

static void fill_findings(struct table *table)
{
    const struct scene *scene = table->scene;
    table->title = "findings";
    table->when_empty = "Nothing was found: `secmap check` would pass. To ask for more, give the browser its "
                        "options, such as --data=split, --max-size or --profile.";
    table->sizes_overlap = true;
    vector_each (doubt, &scene->gate->doubts)
        add_message(table, SEVERITY_ERROR, "(no verdict)", *doubt);
    vector_each (finding, &scene->gate->findings.list) {
        table_add(table, ROW_OTHER, 0, finding->message, finding->bytes)->item = finding;
        table_store(
            table, severity_value(finding->severity), text_value(rule_words[finding->rule], STYLE_STRONG),
            nonzero_value(finding->bytes, STYLE_PLAIN), nonzero_value(finding->cause_count, STYLE_PLAIN));
    }
    vector_each (warning, &scene->link->warnings)
        add_message(table, SEVERITY_WARNING, "(loading)", *warning);
    if (!scene->diff)
        return;
    vector_each (warning, &scene->diff->links[DIFF_OLD]->warnings)
        add_message(table, SEVERITY_WARNING, "(loading)",
                    arena_format(table->arena, "old side: %s", *warning));
    vector_each (note, &scene->diff->notes)
        add_message(table, SEVERITY_NOTE, "(diff)", *note);
}

static void describe_finding(const struct table *table, const struct row *row, struct sheet *sheet)
{
    const struct finding *finding = row->item;
    if (!finding) {
        const struct value severity = table_value(table, 0, row);
        sheet_add(sheet, BLOCK_FINDING, severity.text, "%s", row->label)->label_style = severity.style;
        return;
    }
    add_headline(sheet, finding);
    if (finding->hint)
        add_hint(sheet, finding->hint);
    for (uint32_t i = 0; i < finding->cause_count && i < LISTED_CAUSES; i++)
        add_cause(sheet, i ? "" : "cause",
                  &sheet->scene->gate->findings.causes.items[finding->first_cause + i]);
    sheet_add_rest(sheet, BLOCK_FACT, finding->cause_count, LISTED_CAUSES);
}

static struct route jump_to_output(const struct link *link, const struct finding *finding)
{
    const bool about_merging = finding->rule >= RULE_KEPT_DUPLICATES;
    for (uint32_t pool = 0; about_merging && pool < link->pools.count; pool++)
        if (link->pools.items[pool].output == finding->output)
            return jump_to_row(VIEW_STRINGS, &pools_table, 0, ROW_POOL, pool);
    if (finding->output == NO_ROW)
        return (struct route){0};
    return jump_to_row(VIEW_SECTIONS, &outputs_table, 0, ROW_OUTPUT, finding->output);
}

static struct route jump_to_symbol(const struct link *link, const struct finding *finding, const char *name)
{
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        const bool lies_there =
            finding->output == NO_ROW ? symbol->section != NO_ROW : symbol->section == finding->output;
        if (lies_there && strcmp(symbol->name, name) == 0)
            return jump_to_row(VIEW_SECTIONS, &output_symbols_table, symbol->section, ROW_OUTPUT_SYMBOL, row);
    }
    return jump_to_output(link, finding);
}

static struct route jump_to_cause(const struct scene *scene, const struct finding *finding,
                                  const struct cause *cause)
{
    if (cause->section != NO_ROW)
        return jump_to_section(scene->link, cause->section);
    if (cause->input != NO_ROW)
        return jump_to_input(scene->link, cause->input);
    return cause->symbol_count ? jump_to_symbol(scene->link, finding,
                                                scene->gate->findings.symbols.items[cause->first_symbol])
                               : jump_to_output(scene->link, finding);
}

struct route open_cause(const struct table *table, const struct row *row)
{
    return jump_to_cause(table->scene, table->item, row->item);
}

static struct route open_finding(const struct table *table, const struct row *row)
{
    const struct scene *scene = table->scene;
    const struct finding *finding = row->item;
    if (!finding)
        return (struct route){0};
    return finding->cause_count
               ? jump_to_cause(scene, finding, &scene->gate->findings.causes.items[finding->first_cause])
               : jump_to_output(scene->link, finding);
}

static struct route list_causes(const struct table *table, const struct row *row)
{
    (void)table;
    const struct finding *finding = row->item;
    return finding && finding->cause_count ? (struct route){.type = &causes_table, .item = finding}
                                           : (struct route){.refusal = "This row names no causes"};
}

static const struct column finding_columns[] = {{"Severity", COLUMN_WORD, 0, NULL},
                                                {"Rule", COLUMN_WORD, 1, NULL},
                                                {"Message", COLUMN_TEXT, 0, label_value},
                                                {"Size", COLUMN_SIZE, 2, NULL},
                                                {"Causes", COLUMN_COUNT, 3, NULL}};

const struct table_type findings_table = {COLUMNS(finding_columns),     .fill = fill_findings,
                                          .describe = describe_finding, .open = open_finding,
                                          .related = list_causes,       .related_label = "causes"};
