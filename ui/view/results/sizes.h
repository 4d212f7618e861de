/* What the tables of a tree of sizes share, be it of one link or of two. */
#ifndef SECMAP_UI_VIEW_SIZES_H
#define SECMAP_UI_VIEW_SIZES_H

#include "core/analyze/size/sizes.h"
#include "ui/view/sheet.h"

/* The `item` of each such table. Its `index` is a node, and its `detail` that node's depth. */
struct size_view {
    const struct size_question *question;
    const struct tree *tree;
    bool has_limit;
};

/* Sets the table's level, limit and title, and returns the node whose children are its rows. */
const struct node *start_size_table(struct table *table);
struct value node_name_value(struct scene *scene, const struct node *node);
/* To a table of the same type, unless the rows there would tell nothing new. */
struct route route_below(const struct table *table, const struct node *node);
/* "total in memory" and the like. */
const char *total_label(struct arena *arena, const struct size_question *question);
/* Says once what would give the dimensions their answers. */
void add_size_advice(struct sheet *sheet, const struct size_question *question);
/* With a column for each dimension. */
void add_size_tree(struct sheet *sheet, struct table *table);

#endif
