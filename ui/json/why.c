#include "core/model/origin.h"
#include "ui/json/results.h"

static void write_hops(struct json *json, const char *key, const struct link *link, const hop_list *hops)
{
    json_each_object (hop, json, key, hops) {
        json_section_name(json, link, hop->section, section_owner(link, hop->section));
        json_symbol(json, "symbol", hop->symbol == NO_ROW ? NULL : link->symbols.items[hop->symbol].name);
        if (hop->is_twin)
            json_boolean(json, "twin", true);
        if (hop->is_indirect)
            json_boolean(json, "indirect", true);
    }
}

static void write_source(struct json *json, const struct explanation *explanation)
{
    if (!explanation->source) {
        json_string(json, "source", NULL);
        return;
    }
    json_open_object(json, "source");
    json_string(json, "file", explanation->source->file);
    json_unsigned_if(json, "line", explanation->source->line, explanation->source->line);
    if (explanation->source_symbol)
        json_symbol(json, "symbol", explanation->source_symbol);
    json_close_object(json);
}

static void write_retained(struct json *json, const struct link_graph *graph,
                           const struct explanation *explanation)
{
    json_unsigned_if(json, "retained_bytes", explanation->retained_bytes != RETAINED_UNKNOWN,
                     explanation->retained_bytes);
    json_each_object (kept, json, "retained", &explanation->retained) {
        const uint32_t sole = section_sole_symbol(graph->link, kept->row);
        json_section_name(json, graph->link, kept->row, section_owner(graph->link, kept->row));
        json_symbol(json, "symbol", sole == NO_ROW ? NULL : graph->link->symbols.items[sole].name);
        json_unsigned(json, "retained_bytes", retained_bytes(&graph->retention, kept->row));
    }
}

static void write_explanation(struct json *json, const struct link_graph *graph,
                              const struct explanation *explanation)
{
    const struct link *link = graph->link;
    json_string(json, "kind", topic_words[explanation->topic]);
    json_string(json, "name", explanation->name);
    json_unsigned_if(json, "size", explanation->topic != TOPIC_ADDRESS, explanation->size);
    json_symbol(json, "symbol", explanation->symbol ? explanation->symbol->name : NULL);
    json_unsigned_if(json, "symbol_offset", explanation->symbol, explanation->symbol_offset);
    json_string(json, "text", explanation->text);
    json_section_name(json, link, explanation->section, explanation->owner);
    json_owners(json, link, &explanation->owners);
    json_string(json, "prefix", prefix_words[explanation->prefix]);
    json_string(json, "fate", fate_words[explanation->fate]);
    json_string(json, "reason", reason_words[explanation->reason]);
    json_output_name(json, "output", link, explanation->output);
    json_place(json, link, explanation->located, explanation->output, explanation->offset);
    if (explanation->located && output_has_address(link, explanation->output) &&
        link_has_load_addresses(link))
        json_address(json, "load_address",
                     output_load_address(&link->output_sections.items[explanation->output]) +
                         explanation->offset);
    else
        json_null(json, "load_address");
    json_string(json, "outcome", explanation->outcome);
    json_string(json, "evidence", evidence_words[explanation->evidence]);
    json_string(json, "grounds", explanation->grounds);
    write_hops(json, "referrers", link, &explanation->referrers);
    json_string(json, "root", root_kind_words[explanation->root]);
    write_hops(json, "chain", link, &explanation->chain);
    json_string(json, "kept_because", explanation->kept_because);
    write_retained(json, graph, explanation);
    write_source(json, explanation);
}

void json_why(struct json *json, const struct link_graph *graph, const char *what,
              const subject_list *subjects)
{
    json_open_object(json, "why");
    json_string(json, "query", what);
    json_each_row (subject, json, "matches", subjects) {
        struct explanation explanation;
        explain(&explanation, graph, *subject);
        write_explanation(json, graph, &explanation);
        explanation_free(&explanation);
    }
    json_string(json, "limit", graph->limit);
    json_close_object(json);
}
