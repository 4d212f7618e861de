#include "ui/markdown/gate.h"

#include "ui/markdown/markdown.h"
#include "ui/text/escape.h"
#include "ui/text/gate.h"

enum {
    LONGEST_SENTENCE = 400
};

/* A sentence may quote a name of any length, and a comment must stay short enough to post. */
static const char *sentence(struct printer *printer, const char *text)
{
    return markdown_text(printer,
                         text_shorten(&printer->arena, escape_text(&printer->arena, text), LONGEST_SENTENCE));
}

const char *markdown_headline(struct printer *printer, const struct finding *finding)
{
    return arena_format(&printer->arena, "**%s** (%s): %s", severity_words[finding->severity],
                        finding_tag(printer, finding), sentence(printer, finding_sentence(printer, finding)));
}

static void print_causes(struct printer *printer, const struct link *link, const struct findings *findings,
                         const struct finding *finding, uint32_t limit)
{
    static const struct column columns[] = {
        {"Object", COLUMN_NAME}, {"Section", COLUMN_NAME}, {"Size", COLUMN_NUMBER}, {"Symbols", COLUMN_NAME}};
    struct table table = TABLE(printer, columns);
    for (uint32_t i = 0; i < finding->cause_count && i < limit; i++) {
        const struct cause *cause = &findings->causes.items[finding->first_cause + i];
        table_text(&table, cause->part ? STYLE_FAINT : STYLE_PLAIN, cause_owner(printer, link, cause));
        table_text(&table, STYLE_PLAIN,
                   cause->section == NO_ROW ? NULL : link->sections.items[cause->section].name);
        table_text(&table, STYLE_PLAIN, cause->bytes ? size_text(printer, cause->bytes) : NULL);
        table_text(&table, STYLE_PLAIN, cause_symbols(printer, findings, cause, limit));
    }
    markdown_table(&table);
    if (finding->cause_count > limit)
        markdown_paragraph(printer, "And %s.",
                           count_phrase(printer, finding->cause_count - limit, "more cause"));
}

void markdown_gate(struct printer *printer, const struct link *link, const struct gate *gate, uint32_t limit)
{
    const struct findings *findings = &gate->findings;
    markdown_paragraph(printer, "### %s %s",
                       link->has_output ? markdown_code(printer, link->output.path) : "The inputs",
                       gate_verdict(printer, gate));
    vector_each (doubt, &gate->doubts)
        markdown_paragraph(printer, "**doubt**: %s", sentence(printer, *doubt));
    for (uint32_t i = 0; i < findings->list.count && i < limit; i++) {
        const struct finding *finding = &findings->list.items[i];
        markdown_paragraph(printer, "%s", markdown_headline(printer, finding));
        print_causes(printer, link, findings, finding, limit);
        if (finding->hint && !finding->accepted)
            markdown_paragraph(printer, "> Hint: %s", sentence(printer, finding->hint));
    }
    if (findings->list.count > limit)
        markdown_paragraph(printer, "And %s.",
                           count_phrase(printer, findings->list.count - limit, "more finding"));
    struct table budgets = budget_table(printer, gate);
    markdown_table(&budgets);
}
