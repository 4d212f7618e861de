#include "ui/json/results.h"

static void write_change(struct json *json, const struct node *node)
{
    json_unsigned(json, "old", node->old_bytes);
    json_unsigned(json, "new", node->bytes);
    json_signed(json, "delta", diff_delta(node->size));
}

static void write_rows(struct json *json, const struct tree *tree, const struct node *parent, bool is_diff)
{
    (parent->child_count ? json_open_rows : json_open_array)(json, "rows");
    for (uint32_t i = 0; i < parent->child_count; i++) {
        const struct node *node = tree_child(tree, parent, i);
        json_open_object(json, NULL);
        (node->kind == NODE_SYMBOL ? json_symbol : json_string)(json, "name", node->name);
        if (is_diff)
            write_change(json, node);
        else
            json_unsigned(json, "bytes", node->bytes);
        if (node->kind == NODE_TEMPLATE && is_diff)
            json_unsigned(json, "old_instances", node->instances[DIFF_OLD]);
        if (node->kind == NODE_TEMPLATE)
            json_unsigned(json, "instances", node->instances[DIFF_NEW]);
        write_rows(json, tree, node, is_diff);
        json_close_object(json);
    }
    json_close_array(json);
}

void json_size_question(struct json *json, const struct size_question *question)
{
    json_open_array(json, "by");
    for (const enum dimension *dimension = question->by; *dimension; dimension++)
        json_string(json, NULL, dimension_words[*dimension]);
    json_close_array(json);
    json_string(json, "measure", measure_words[question->measure]);
}

void json_sizes(struct json *json, const struct size_question *question, const struct tree *tree,
                bool is_diff)
{
    json_open_object(json, "size");
    json_size_question(json, question);
    if (is_diff)
        write_change(json, tree->nodes.items);
    else
        json_unsigned(json, "total", tree->nodes.items->bytes);
    write_rows(json, tree, tree->nodes.items, is_diff);
    json_close_object(json);
}
