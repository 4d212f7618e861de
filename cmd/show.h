/* How a command prints a result as text or Markdown: it has ui/view describe it on a sheet. */
#ifndef SECMAP_CMD_SHOW_H
#define SECMAP_CMD_SHOW_H

#include "cmd/command.h"
#include "ui/view/results/results.h"

/* An empty sheet, in whose scene lists have `limit` rows. */
struct sheet sheet_for(struct invocation *invocation, const struct link *link, uint32_t limit);
/* Prints it in the format that was asked for, and frees it. A sheet that only lent its scene prints nothing.
 */
void show_sheet(struct invocation *invocation, struct sheet *sheet);

/* The results that a reader needs who looks around in a link, as in the browser or on a page. */
struct exploration {
    struct contributions contributions;
    struct prefixes prefixes;
    struct pool_study study;
    struct link_graph graph;
};

/* Makes them for the scene's link, and lends them to the scene. */
void exploration_open(struct exploration *exploration, struct scene *scene, uint64_t page_size);
void exploration_close(struct exploration *exploration);

#endif
