#include "cmd/failure.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "cmd/command.h"
#include "core/base/memory.h"

static const struct invocation *running;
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

static void write_now(const char *text, size_t length)
{
    const ssize_t written = write(STDERR_FILENO, text, length);
    (void)written;
}

/* The printer allocates, which a signal handler must not, so a control character becomes a question mark. */
static void write_path_now(const char *path)
{
    for (; *path; path++)
        write_now((unsigned char)*path < ' ' || *path == '\x7f' ? "?" : path, 1);
}

static _Noreturn void end_now(const char *path, const char *message)
{
    while (atomic_flag_test_and_set(&ending)) /* another thread is ending the program */
        pause();
    void (*cleanup)(void) = cleanup_hook;
    if (cleanup)
        cleanup();
    remove_temporary();
    static const char label[] = "secmap: error: ";
    write_now(label, sizeof label - 1);
    write_path_now(path);
    write_now(message, strlen(message));
    _exit(STATUS_ERROR);
}

void memory_exhausted(void)
{
    end_now("", "out of memory; raise the limit, or try --jobs 1\n");
}

static const char *file_mapped_at(const void *address)
{
    const size_t sides = COUNT_OF(running->links);
    for (size_t i = 0; i <= sides; i++) {
        const struct link *link = i < sides ? &running->links[i] : &running->baseline;
        vector_each (file, &link->mapped_files)
            if ((uintptr_t)address - (uintptr_t)file->start < file->size)
                return file->path;
    }
    return "a file";
}

static void on_bus_error(int number, siginfo_t *fault, void *context)
{
    (void)number;
    (void)context;
    end_now(file_mapped_at(fault->si_addr),
            ": shrank or became unreadable while it was being read; run again once the build has finished\n");
}

/* The handler is reset on entry, so raising the signal again ends the program as the sender meant. */
static void on_interruption(int number)
{
    remove_temporary();
    (void)raise(number);
}

void failure_install_handlers(const struct invocation *invocation)
{
    running = invocation;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO}, NULL);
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
