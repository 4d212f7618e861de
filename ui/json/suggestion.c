#include "ui/json/results.h"

static void write_predictions(struct json *json, const struct suggestion *suggestion)
{
    json_unsigned(json, "page_size", suggestion->page_size);
    json_open_rows(json, "pages");
    for (unsigned domain = DOMAINS; domain--;) {
        const struct prediction *prediction = &suggestion->predictions[domain];
        for (enum share share = suggestion->is_from_samples ? SHARE_50 : SHARE_ALL;
             prediction->samples && share < SHARES; share++) {
            json_open_object(json, NULL);
            json_string(json, "domain", domain_words[domain]);
            json_unsigned(json, "percent", share_percents[share]);
            json_unsigned(json, "before", prediction->before.of[share].pages);
            json_unsigned(json, "after", prediction->after.of[share].pages);
            json_unsigned(json, "ideal", prediction_ideal_pages(prediction, share));
            json_close_object(json);
        }
    }
    json_close_array(json);
}

void json_suggestion(struct json *json, const struct suggestion *suggestion)
{
    json_open_object(json, "suggestion");
    json_string(json, "kind", suggestion_kind_words[suggestion->kind]);
    json_string(json, "linker", linker_words[suggestion->linker]);
    json_string(json, "option", suggestion->option);
    if (suggestion->page_size)
        write_predictions(json, suggestion);
    json_texts(json, "notes", suggestion->notes.items, suggestion->notes.count);
    json_texts(json, "lines", suggestion->lines.items, suggestion->lines.count);
    json_close_object(json);
}
