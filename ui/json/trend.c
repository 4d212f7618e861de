#include "core/analyze/trend/trend.h"
#include "ui/json/results.h"

void json_by_build(struct json *json, const char *key, const struct trend *trend, const uint64_t *values)
{
    json_open_array(json, key);
    for (uint32_t build = 0; build < trend->build_count; build++)
        json_unsigned_if(json, NULL, values[build] != NOT_KNOWN, values[build]);
    json_close_array(json);
}

static void write_rows(struct json *json, const struct trend *trend, const struct node *parent)
{
    json_open_rows(json, "rows");
    for (uint32_t i = 0; i < parent->child_count; i++) {
        const struct node *node = tree_child(&trend->rows, parent, i);
        json_open_object(json, NULL);
        (node->kind == NODE_SYMBOL ? json_symbol : json_string)(json, "name", node->name);
        json_by_build(json, "bytes", trend, trend->bytes.items[node - trend->rows.nodes.items]);
        if (node->child_count)
            write_rows(json, trend, node);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_series(struct json *json, const struct trend *trend, enum series_kind kind)
{
    static const char *const keys[SERIES_KINDS] = {"regions", "hot_pages", "merging", "findings"};
    json_open_rows(json, keys[kind]);
    vector_each (series, &trend->series) {
        if (series->kind != kind)
            continue;
        json_open_object(json, NULL);
        json_string(json, "name", series->name);
        if (kind == SERIES_REGION)
            json_unsigned(json, "length", series->limit);
        json_by_build(json, "values", trend, series->values);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_jump(struct json *json, const struct trend *trend, const struct jump *jump)
{
    json_unsigned(json, "build", jump->build);
    json_string(json, "row", trend->rows.nodes.items[jump->node].name);
    json_signed(json, "delta", jump->delta);
    json_string(json, "owner", jump->owner);
    if (jump->owner)
        json_signed(json, "owner_delta", jump->owner_delta);
    json_symbol(json, "symbol", jump->symbol);
    if (jump->symbol)
        json_signed(json, "symbol_delta", jump->symbol_delta);
}

void json_trend(struct json *json, const struct trend *trend)
{
    json_open_object(json, "trend");
    json_size_question(json, &trend->question);
    json_each_row (build, json, "builds", &trend->builds) {
        json_string(json, "name", build->name);
        json_string(json, "file", build->file);
        json_string(json, "build_id", build->build_id);
    }
    json_by_build(json, "total", trend, trend->bytes.items[ROOT_NODE]);
    write_rows(json, trend, trend->rows.nodes.items);
    for (enum series_kind kind = 0; kind < SERIES_KINDS; kind++)
        write_series(json, trend, kind);
    json_each_row (jump, json, "jumps", &trend->jumps)
        write_jump(json, trend, jump);
    json_close_object(json);
}
