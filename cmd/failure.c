#include "cmd/failure.h"

#include <signal.h>
#include <unistd.h>

#include "cmd/command.h"
#include "core/base/fatal.h"

static const struct invocation *running;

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

void print_note(const char *message)
{
    print_message(STYLE_PLAIN, "", message);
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
    fatal_exit(
        file_mapped_at(fault->si_addr),
        ": shrank or became unreadable while it was being read; run again once the build has finished\n");
}

void failure_install_handlers(const struct invocation *invocation)
{
    running = invocation;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO}, NULL);
    /* A file size limit then fails the write, which is reported. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}
