/* The pages that an order would save. */
#include "core/analyze/suggest/suggest.h"
#include "ui/view/results/results.h"

static void add_row(struct table *table, const char *name, const struct prediction *prediction,
                    enum share share)
{
    table_add_values(table, plain_text(name), plain_number(prediction->before.of[share].pages),
                     plain_number(prediction->after.of[share].pages),
                     plain_number(prediction_ideal_pages(prediction, share)));
}

void describe_prediction(struct sheet *sheet, const struct suggestion *suggestion)
{
    static const char *const nouns[DOMAINS] = {"data", "code"};
    const struct column columns[] = {
        {arena_format(&sheet->arena, "Pages of %s", size_phrase(sheet, suggestion->page_size)), COLUMN_WORD,
         0, NULL},
        {"Now", COLUMN_COUNT, 0, NULL},
        {"Predicted", COLUMN_COUNT, 0, NULL},
        {"Fewest", COLUMN_COUNT, 0, NULL}};
    struct table table = sheet_table(sheet, columns);
    for (unsigned domain = DOMAINS; domain--;) {
        const struct prediction *prediction = &suggestion->predictions[domain];
        if (prediction->samples && !suggestion->is_from_samples)
            add_row(&table, arena_format(&sheet->arena, "hot %s", nouns[domain]), prediction, SHARE_ALL);
        for (enum share share = SHARE_50;
             prediction->samples && suggestion->is_from_samples && share < SHARES; share++)
            add_row(&table,
                    arena_format(&sheet->arena, "%s, %u%% of samples", nouns[domain], share_percents[share]),
                    prediction, share);
    }
    sheet_add_table(sheet, &table);
    for (unsigned domain = DOMAINS; domain--;) {
        const struct prediction *prediction = &suggestion->predictions[domain];
        if (prediction->ordered_samples < prediction->samples)
            sheet_line(
                sheet, STYLE_FAINT, "%s of the %s %s in what the file cannot move.",
                format_percent(prediction->samples - prediction->ordered_samples, prediction->samples).text,
                arena_format(&sheet->arena, suggestion->is_from_samples ? "%s samples" : "hot %s",
                             nouns[domain]),
                suggestion->is_from_samples ? "lie" : "lies");
    }
}
