/* Loads the links that an invocation names. */
#ifndef SECMAP_CMD_LOAD_H
#define SECMAP_CMD_LOAD_H

#include "cmd/command.h"

/* A request without a progress callback, for a command that shows progress in its own way. */
struct link_request request_for(const struct invocation *invocation, const struct side *named,
                                unsigned needs);

/* Loads into invocation->links[side], shows progress on a terminal, and prints the link's warnings. `needs`
 * is of enum need. Null, with the error set, on failure. */
struct link *load_side(struct invocation *invocation, unsigned side, unsigned needs);
/* The same for any request, into an empty link. */
bool load_request(struct invocation *invocation, struct link *link, struct link_request request);

/* Loads both at once, which fills the cores while one is in a serial pass. The pages of their files are given
 * back. */
bool load_both_sides(struct invocation *invocation, unsigned needs);

#endif
