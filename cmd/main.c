#include <fcntl.h>
#include <locale.h>
#include <unistd.h>

#include "cmd/arguments.h"
#include "cmd/config.h"
#include "cmd/destination.h"
#include "cmd/failure.h"
#include "cmd/help.h"
#include "cmd/options.h"
#include "cmd/record/hooks.h"
#include "cmd/record/linker.h"
#include "cmd/record/protocol.h"
#include "cmd/region_options.h"
#include "core/read/file.h"

static const struct command *default_command(const struct invocation *invocation)
{
#ifdef HAVE_NCURSES
    const char *terminal = getenv("TERM");
    if (invocation->format == FORMAT_TEXT && !option_given(invocation, "output") && isatty(STDIN_FILENO) &&
        isatty(STDOUT_FILENO) && terminal && *terminal && strcmp(terminal, "dumb") != 0)
        return &browse_command;
#endif
    if (invocation->side_count == 2)
        return &diff_command;
    const bool is_whole = invocation->format == FORMAT_JSON || invocation->format == FORMAT_HTML;
    return is_whole ? &report_command : &summary_command;
}

/* A plain word that names no file is likely a misspelt command. */
static bool check_first_word(struct invocation *invocation)
{
    const text_list *files = &invocation->sides[0].files;
    return !files->count || strpbrk(files->items[0], "./@") || file_exists(files->items[0]) ||
           error_set(&invocation->error, "%s: no such file or command; 'secmap --help' lists the commands",
                     files->items[0]);
}

static bool asks_about_program(const struct invocation *invocation)
{
    return option_given(invocation, "help") || option_given(invocation, "version");
}

static enum status describe_program(struct invocation *invocation)
{
    if (option_given(invocation, "help"))
        print_help(&invocation->printer, invocation->command);
    else
        print_line(&invocation->printer, STYLE_PLAIN, "secmap %s", PACKAGE_VERSION);
    return STATUS_DONE;
}

static bool prepare(struct invocation *invocation, char *const *words)
{
    if (!*words)
        return error_set(&invocation->error,
                         "no file was given; try 'secmap app build/*.o', or 'secmap --help'");
    if (!arguments_parse(invocation, words))
        return false;
    if (asks_about_program(invocation))
        return true;
    if (!arguments_read_format(invocation))
        return false;
    if (!invocation->command && !check_first_word(invocation))
        return false;
    if (!invocation->command)
        invocation->command = default_command(invocation);
    return arguments_finish(invocation) && config_apply(invocation) && region_options_apply(invocation);
}

static enum status run(struct invocation *invocation, struct destination *destination)
{
    invocation->json.stream = &destination->stream;
    invocation->printer = printer_for(&destination->stream);

    const enum status status =
        asks_about_program(invocation) ? describe_program(invocation) : invocation->command->run(invocation);
    if (status == STATUS_ERROR || status == STATUS_DECLINED) {
        stream_flush(&destination->stream);
        destination_abandon(destination);
        return status;
    }
    return destination_commit(destination, invocation) ? status : STATUS_ERROR;
}

/* The next file to be opened would take the place of a closed stream, and receive what was meant for it. Each
 * is opened the wrong way round, so that using it still fails. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 &&
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY | O_CLOEXEC : O_RDONLY | O_CLOEXEC) < 0)
            _exit(STATUS_ERROR);
}

int main(int count, char **words)
{
    /* Never freed: the system takes back a large link faster than we could. Being static, it is no leak. */
    static struct invocation invocation;
    static struct destination destination = {.stream.descriptor = STDOUT_FILENO};

    occupy_closed_streams();
    if (count > 3 && strcmp(words[0], RECORDER_NAME) == 0) {
        hooks_restore_environment();
        record_link(words[1], words + 2);
    }
    (void)setlocale(LC_CTYPE, "");
    /* --help is often added to a whole command, whose -o names a file that is worth keeping. */
    const bool ready = prepare(&invocation, words + (count > 0)) &&
                       (asks_about_program(&invocation) || destination_open(&destination, &invocation));
    if (invocation.command != &record_command) /* a build would inherit what is ignored */
        failure_install_handlers(&invocation);
    const enum status status = ready ? run(&invocation, &destination) : STATUS_ERROR;
    if (status == STATUS_ERROR && invocation.error.message[0])
        print_error(invocation.error.message);
    return (int)(status == STATUS_UNDECIDED  ? STATUS_ERROR
                 : status == STATUS_DECLINED ? STATUS_FAILED
                                             : status);
}
