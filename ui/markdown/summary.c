#include "ui/markdown/summary.h"

#include "ui/markdown/gate.h"
#include "ui/markdown/markdown.h"
#include "ui/text/gate.h"
#include "ui/text/summary.h"

static void print_findings(struct printer *printer, const struct gate *gate)
{
    const struct findings *findings = &gate->findings;
    markdown_paragraph(printer, "**Check** %s", gate_verdict(printer, gate));
    vector_each (doubt, &gate->doubts)
        print_line(printer, STYLE_PLAIN, "- **doubt**: %s", markdown_text(printer, *doubt));
    for (uint32_t i = 0; i < findings->list.count && i < SUMMARY_FINDINGS; i++)
        print_line(printer, STYLE_PLAIN, "- %s", markdown_headline(printer, &findings->list.items[i]));
    if (findings->list.count > SUMMARY_FINDINGS)
        print_line(printer, STYLE_PLAIN, "- and %s more",
                   format_count(findings->list.count - SUMMARY_FINDINGS).text);
}

void markdown_summary(struct printer *printer, const struct link *link, const struct summary *summary,
                      const struct gate *gate)
{
    if (link->has_output) {
        markdown_paragraph(printer, "### %s", markdown_code(printer, link->output.path));
        markdown_paragraph(printer, "%s", markdown_text(printer, describe_output(printer, &link->output)));
    } else {
        markdown_paragraph(printer, "### The inputs");
    }
    struct fact facts[SUMMARY_FACTS];
    summary_facts(facts, printer, link, summary);
    for (size_t i = 0; i < SUMMARY_FACTS; i++)
        if (facts[i].text)
            print_line(printer, STYLE_PLAIN, "- **%s**: %s", facts[i].label,
                       markdown_text(printer, facts[i].text));
    print_newline(printer);
    struct table ranks = summary_ranks(printer, link, summary);
    markdown_table(&ranks);
    print_findings(printer, gate);
}
