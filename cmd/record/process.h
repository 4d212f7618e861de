/* Runs a child so that whoever waits for us, or signals us, cannot tell that we stand between. */
#ifndef SECMAP_CMD_RECORD_PROCESS_H
#define SECMAP_CMD_RECORD_PROCESS_H

#include <signal.h>
#include <stdbool.h>

struct relay {
    sigset_t held, former_mask;
    struct sigaction former_child_action;
    int interruption; /* the last signal that would have ended us, or 0 */
};

/* From now on, the signals that end a program wait for relay_run(). */
void relay_start(struct relay *relay);
/* Puts the signals back as they were. */
void relay_stop(const struct relay *relay);

/* Runs `work` in a child, which exits with its result, and passes signals on to it. Gives the status as
 * wait() does, or -1 if there can be no child. */
int relay_run(struct relay *relay, int work(void *context), void *context);

/* Exits, or dies of a signal, as the child with that status did. */
_Noreturn void relay_end(const struct relay *relay, int status);

#endif
