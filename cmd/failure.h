/* Messages on standard error, and the signals that a file can cause. */
#ifndef SECMAP_CMD_FAILURE_H
#define SECMAP_CMD_FAILURE_H

struct invocation;

void print_error(const char *message);
void print_warning(const char *message);
void print_note(const char *message);

/* The invocation's links give the name of a file that shrank. */
void failure_install_handlers(const struct invocation *invocation);

#endif
