#include "core/base/fatal.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "core/base/vector.h"

static _Atomic(const char *) temporary_path;
static _Atomic(void (*)(void)) cleanup_hook;
static atomic_flag ending = ATOMIC_FLAG_INIT;

static void remove_temporary(void)
{
    const char *path = temporary_path;
    if (path)
        unlink(path);
}

static void write_now(const char *text, size_t length)
{
    const ssize_t written = write(STDERR_FILENO, text, length);
    (void)written;
}

void fatal_exit(const char *path, const char *message)
{
    while (atomic_flag_test_and_set(&ending)) /* another thread is ending the program */
        pause();
    void (*cleanup)(void) = cleanup_hook;
    if (cleanup)
        cleanup();
    remove_temporary();
    static const char label[] = "secmap: error: ";
    write_now(label, sizeof label - 1);
    /* Escaping allocates, which this must not, so a control character becomes a question mark. */
    for (; *path; path++)
        write_now((unsigned char)*path < ' ' || *path == '\x7f' ? "?" : path, 1);
    write_now(message, strlen(message));
    _exit(FATAL_STATUS);
}

void fatal_set_cleanup(void (*cleanup)(void))
{
    cleanup_hook = cleanup;
}

/* The handler is reset on entry, so raising the signal again ends the program as the sender meant. */
static void on_interruption(int number)
{
    remove_temporary();
    (void)raise(number);
}

void fatal_set_temporary(const char *path)
{
    static const int interruptions[] = {SIGHUP, SIGINT, SIGTERM};
    temporary_path = path;
    for (size_t i = 0; path && i < COUNT_OF(interruptions); i++) {
        struct sigaction action;
        if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaction(interruptions[i],
                      &(struct sigaction){.sa_handler = on_interruption, .sa_flags = (int)SA_RESETHAND},
                      NULL);
    }
}
