/* The ends that cannot wait for main(). They are the only place where the core prints or exits. */
#ifndef SECMAP_BASE_FATAL_H
#define SECMAP_BASE_FATAL_H

enum {
    FATAL_STATUS = 2 /* that of any other error */
};

/* Cleans up, prints the path and the message as an error, and exits. Any thread or signal handler may. */
_Noreturn void fatal_exit(const char *path, const char *message);

/* Runs before the message, perhaps in a signal handler: for restoring the terminal. */
void fatal_set_cleanup(void (*cleanup)(void));
/* A file to remove on such an end, or on a signal that ends the program. Null for none. */
void fatal_set_temporary(const char *path);

#endif
