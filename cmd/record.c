#include <unistd.h>

#include "cmd/failure.h"
#include "cmd/record/hooks.h"
#include "cmd/record/linker.h"
#include "cmd/record/process.h"
#include "cmd/record/protocol.h"
#include "cmd/record/session.h"
#include "core/read/file.h"

static bool is_script(const char *command)
{
    uint8_t start[2];
    return strchr(command, '/') && file_peek(command, start, sizeof start) == sizeof start &&
           memcmp(start, "#!", sizeof start) == 0;
}

/* A linker that is the command itself needs no hook, so it may be static. ./build-with-lld.sh is none. */
static int become_build(void *context)
{
    char *const *words = context;
    if (starts_linker(words) && !is_script(words[0]))
        record_link(words[0], words);
    return execute_program(words[0], words);
}

static _Noreturn void build_unrecorded(struct invocation *invocation, char *const *words)
{
    print_warning(
        arena_format(&invocation->arena, "nothing will be recorded: %s", invocation->error.message));
    _exit(execute_program(words[0], words));
}

static enum status run(struct invocation *invocation)
{
    struct arena *arena = &invocation->arena;
    vector_push(&invocation->sides[0].files, NULL);
    char **words = (char **)invocation->sides[0].files.items;
    const char *outer_session = getenv(SESSION_VARIABLE);
    struct relay relay;
    struct session session;
    relay_start(&relay);
    if (!hooks_catch_linkers(arena, &invocation->error) ||
        !session_open(&session, arena, &invocation->error)) {
        unsetenv(RECORDER_VARIABLE);
        relay_stop(&relay);
        build_unrecorded(invocation, words);
    }
    setenv(SESSION_VARIABLE, session.folder, 1);

    const int status = relay_run(&relay, become_build, words);
    if (status < 0) {
        session_close(&session);
        return command_error(invocation, "cannot start a process for %s", words[0]);
    }
    /* Neither a closed pipe nor a limit on files may take the place of the build's status. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    const bool saw_link = session_publish(&session, arena);
    if (saw_link && outer_session)
        session_note_link(outer_session, arena);
    if (!saw_link && !relay.interruption)
        print_warning(status
                          ? "no link was seen before the command failed"
                          : "no link was seen, trial links aside. If the build was up to date, remove the "
                            "program and build again. A linker that is static, or runs in a sandbox, a "
                            "container, a daemon or an emptied environment, is out of sight: see RECORDS in "
                            "'man secmap'");
    session_close(&session);
    relay_end(&relay, status);
}

const struct command record_command = {
    .name = "record",
    .usage = "[--] COMMAND [ARGUMENT]...",
    .summary = "run a build, and leave OUTPUT.secmap beside each file that it links",
    .description =
        "Runs the command unchanged, and analyses each link in it while the inputs exist, LTO temporaries "
        "included. Every command that is then given the linked file alone uses its record. Exits as the "
        "build "
        "does; a link that cannot be recorded only brings a warning.",
    .example = "secmap record -- make -j8 && secmap check app\n"
               "secmap record -- cargo build --release\n"
               "cmake -B build '-DCMAKE_C_LINKER_LAUNCHER=secmap;record;--'",
    .sides = SIDES_NONE,
    .run = run};
