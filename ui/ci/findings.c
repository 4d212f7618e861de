#include "ui/ci/ci.h"
#include "ui/view/escape.h"
#include "ui/view/results/details.h"

static const char *block_text(struct arena *arena, const struct block *block)
{
    const char *label = block->kind == BLOCK_FINDING || !block->label ? "" : block->label;
    return escape_text(arena, arena_format(arena, "%s%s%s%s", label, block->kind == BLOCK_NOTE ? ": " : "",
                                           block->name ? block->name : "", block->text));
}

static const char *join_lines(struct arena *arena, const struct sheet *sheet)
{
    VECTOR(char) text = {0};
    vector_each (block, &sheet->blocks) {
        if (text.count)
            vector_push(&text, '\n');
        for (const char *at = block_text(arena, block); *at; at++)
            vector_push(&text, *at);
    }
    const char *joined = arena_copy(arena, text.items, text.count);
    vector_free(&text);
    return joined;
}

static const char *name_finding(struct sheet *sheet, const struct finding *finding, struct text_table *uses)
{
    const struct link *link = sheet->scene->link;
    const char *subject = finding->subject            ? finding->subject
                          : finding->output != NO_ROW ? link->output_sections.items[finding->output].name
                                                      : NULL;
    const char *name = escape_text(
        &sheet->arena, arena_format(&sheet->arena, "%s%s%s%s", rule_words[finding->rule], subject ? ": " : "",
                                    subject ? subject : "", finding->accepted ? " (accepted)" : ""));
    uint32_t *count = text_table_slot(uses, 0, name, strlen(name));
    *count = *count == NO_ROW ? 1 : *count + 1;
    return *count == 1 ? name : arena_format(&sheet->arena, "%s #%u", name, *count);
}

const struct reported_finding *report_findings(struct sheet *sheet)
{
    const struct findings *findings = &sheet->scene->gate->findings;
    struct reported_finding *reported = arena_allocate(&sheet->arena, findings->list.count, sizeof *reported);
    struct text_table uses = {0};
    for (uint32_t row = 0; row < findings->list.count; row++) {
        const struct finding *finding = &findings->list.items[row];
        struct sheet lines = {.scene = sheet->scene};
        add_headline(&lines, finding);
        add_causes(&lines, finding);
        if (finding->hint && !finding->accepted)
            add_hint(&lines, finding->hint);
        reported[row] = (struct reported_finding){finding, name_finding(sheet, finding, &uses),
                                                  block_text(&sheet->arena, lines.blocks.items),
                                                  join_lines(&sheet->arena, &lines)};
        sheet_free(&lines);
    }
    text_table_free(&uses);
    return reported;
}
