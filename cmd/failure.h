/* Messages on standard error, and the ends that cannot wait for main(): exhausted memory, a mapped file that
 * shrank, and signals. */
#ifndef SECMAP_CMD_FAILURE_H
#define SECMAP_CMD_FAILURE_H

struct invocation;

void print_error(const char *message);
void print_warning(const char *message);

/* The invocation's links give the name of a file that shrank. */
void failure_install_handlers(const struct invocation *invocation);
/* A file to remove on a sudden end, or null for none. */
void failure_set_temporary(const char *path);
/* Runs before the message of a sudden end, perhaps in a signal handler: for restoring the terminal. */
void failure_set_cleanup(void (*cleanup)(void));

#endif
