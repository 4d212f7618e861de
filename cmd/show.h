/* How a command prints a result as text or Markdown: it has ui/view describe it on a sheet. */
#ifndef SECMAP_CMD_SHOW_H
#define SECMAP_CMD_SHOW_H

#include "cmd/command.h"
#include "ui/view/results/results.h"

/* An empty sheet, in whose scene lists have `limit` rows. */
struct sheet sheet_for(struct invocation *invocation, const struct link *link, uint32_t limit);
/* Prints it in the format that was asked for, and frees it. */
void show_sheet(struct invocation *invocation, struct sheet *sheet);
void discard_sheet(struct sheet *sheet);

#endif
