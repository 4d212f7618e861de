#include "cmd/failure.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "cmd/command.h"
#include "core/base/memory.h"

static _Atomic(const char *) temporary_path;
static _Atomic(void (*)(void)) cleanup_hook;
static atomic_flag ending = ATOMIC_FLAG_INIT;

static void print_message(enum style style, const char *label, const char *message)
{
    struct stream stream = {.descriptor = STDERR_FILENO};
    struct printer printer = printer_for(&stream);
    print_text(&printer, STYLE_PLAIN, "secmap: ");
    print_text(&printer, style, label);
    print_text(&printer, STYLE_PLAIN, message);
    print_newline(&printer);
    stream_flush(&stream);
}

void print_error(const char *message)
{
    print_message(STYLE_BAD, "error: ", message);
}

void print_warning(const char *message)
{
    print_message(STYLE_WARNING, "warning: ", message);
}

static void remove_temporary(void)
{
    const char *path = temporary_path;
    if (path)
        unlink(path);
}

static _Noreturn void end_now(const char *message)
{
    while (atomic_flag_test_and_set(&ending)) /* another thread is ending the program */
        pause();
    void (*cleanup)(void) = cleanup_hook;
    if (cleanup)
        cleanup();
    remove_temporary();
    const ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
    _exit(STATUS_ERROR);
}

void memory_exhausted(void)
{
    end_now("secmap: error: out of memory; raise the limit, or try --jobs 1\n");
}

static void on_bus_error(int number)
{
    (void)number;
    end_now("secmap: error: a file shrank or became unreadable while it was being read; "
            "run again once the build has finished\n");
}

/* The handler is reset on entry, so raising the signal again ends the program as the sender meant. */
static void on_interruption(int number)
{
    remove_temporary();
    (void)raise(number);
}

void failure_install_handlers(void)
{
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = on_bus_error}, NULL);
    /* A file size limit then fails the write, which is reported. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

void failure_set_temporary(const char *path)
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

void failure_set_cleanup(void (*cleanup)(void))
{
    cleanup_hook = cleanup;
}
