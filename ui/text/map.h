/* The map of a link, as a tree. */
#ifndef SECMAP_UI_TEXT_MAP_H
#define SECMAP_UI_TEXT_MAP_H

#include "core/analyze/tree.h"
#include "ui/text/printer.h"

/* How many rows to show under one parent. */
struct tree_limits {
    uint32_t outputs, owners, sections;
    uint32_t part_owners; /* below (merged) and the like */
};

void print_map(struct printer *printer, const struct link *link, const struct tree *tree,
               struct tree_limits limits);

#endif
