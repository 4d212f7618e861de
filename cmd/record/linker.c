#include "cmd/record/linker.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/failure.h"
#include "cmd/record/analysis.h"
#include "cmd/record/hooks.h"
#include "cmd/record/process.h"
#include "cmd/record/protocol.h"
#include "core/base/text.h"
#include "core/read/file.h"
#include "core/read/lines.h"

enum {
    LEAST_FREE_BYTES = 1 << 20
};

struct job {
    const char *program;
    char *const *words;
    uint32_t leading_words; /* the linker's name, and lld's -flavor, which must come first */
    struct caught_link link;
    struct link_outcome outcome;
    struct relay relay;
    text_list added; /* options */
    bool preloads, diverts;
    struct arena arena;
};

int execute_program(const char *program, char *const *words)
{
    execvp(program, words);
    const int cause = errno;
    struct error error;
    error_set(&error, "cannot run %s: %s", program, strerror(cause));
    print_error(error.message);
    return cause == ENOENT ? 127 : 126;
}

static const char *in_folder(struct job *job, const char *name)
{
    return arena_format(&job->arena, "%s/%s", job->link.folder, name);
}

static void redirect(int descriptor, const char *path, int flags)
{
    const int opened = open(path, flags | O_CLOEXEC, 0600);
    if (opened < 0 || dup2(opened, descriptor) < 0)
        _exit(STATUS_ERROR);
}

static char *const *words_with(struct job *job, text_list options, char *const *rest)
{
    text_list words = {0};
    for (uint32_t i = 0; i < job->leading_words; i++)
        vector_push(&words, job->words[i]);
    vector_each (option, &options)
        vector_push(&words, *option);
    for (; rest && *rest; rest++)
        vector_push(&words, *rest);
    vector_push(&words, NULL);
    return (char *const *)words.items;
}

static int ask_for_help(void *context)
{
    struct job *job = context;
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, in_folder(job, "help"), O_WRONLY | O_CREAT | O_TRUNC);
    redirect(STDERR_FILENO, "/dev/null", O_WRONLY);
    setenv("LC_ALL", "C", 1);
    if (job->preloads)
        hooks_keep_temporaries(&job->arena, job->link.folder);
    /* lld is another linker for each format. */
    const struct link_line *line = &job->link.line;
    const char *question[] = {line->dialect == DIALECT_LINK ? "-help" : "--help", "-m", line->emulation};
    const text_list words = {.items = question,
                             .count = line->dialect == DIALECT_MINGW ? COUNT_OF(question) : 1};
    return execute_program(job->program, words_with(job, words, NULL));
}

/* The name of a linker says neither which it is nor how old. A static or 32-bit one goes without the
 * library that keeps temporaries, and one that brings an older C library may refuse it. */
static const char *read_help(struct job *job)
{
    job->preloads = true;
    if (relay_run(&job->relay, ask_for_help, job) != 0) {
        job->preloads = false;
        (void)relay_run(&job->relay, ask_for_help, job);
    }
    job->preloads &= file_exists(arena_format(&job->arena, LOADED_FORMAT, job->link.folder));
    struct lines lines;
    struct error ignored;
    const char *help = lines_open(&lines, in_folder(job, "help"), "", &ignored)
                           ? arena_copy_string(&job->arena, lines.text)
                           : "";
    lines_close(&lines);
    return help;
}

/* A linker writes one file of each kind. Where the build asks for it, that is the one we read. */
static const char *ask_for_file(struct job *job, const char *option, const char *name)
{
    const char *path = in_folder(job, name);
    vector_push(&job->added, arena_format(&job->arena, "%s=%s", option, path));
    return path;
}

/* Its map names every input. It writes the path of an LTO object that it keeps into the program. */
static bool choose_ld64_options(struct job *job)
{
    job->link.map = job->link.line.map;
    if (!job->link.map) {
        job->link.map = in_folder(job, "map");
        vector_push(&job->added, "-map");
        vector_push(&job->added, job->link.map);
    }
    return true;
}

static bool choose_lld_pe_options(struct job *job)
{
    const struct link_line *line = &job->link.line;
    const bool is_mingw = line->dialect == DIALECT_MINGW;
    const char *list = arena_format(&job->arena, OPENED_FORMAT, job->link.folder);
    if (!job->preloads || !write_whole_file(&job->arena, list, (struct bytes){(const uint8_t *)"", 0}, 0600))
        return error_set(&job->outcome.failure,
                         "this lld cannot be made to list its inputs, as when it is a static program");
    job->link.opened = list;
    job->link.map = line->map || line->prints_map ? line->map : in_folder(job, "map");
    if (job->link.map != line->map)
        vector_push(&job->added,
                    arena_format(&job->arena, is_mingw ? "-Map=%s" : "-lldmap:%s", job->link.map));
    job->diverts = !line->directs_lto;
    if (job->diverts)
        vector_push(&job->added, is_mingw ? "-Xlink=-lldsavetemps" : "-lldsavetemps");
    return true;
}

static bool choose_options(struct job *job)
{
    const struct link_line *line = &job->link.line;
    struct error *failure = &job->outcome.failure;
    if (line->unread)
        return error_set(failure, "its options are in %s, which only the linker can read", line->unread);
    const char *help = read_help(job);
    const bool is_ld64 = strstr(help, "-platform_version");
    const bool is_lld_for_pe = strstr(help, "--Xlink") || strstr(help, "/lldsavetemps");
    if (!is_ld64 && !is_lld_for_pe && !strstr(help, "supported targets:"))
        return error_set(failure, "%s is not GNU ld, gold, lld or mold, linking ELF, PE or Mach-O",
                         job->words[0]);
    const bool is_mold = strstr(help, "--no-fork");
    if (line->is_incremental || (is_mold && getenv("MOLD_DEBUG")))
        return error_set(failure, "this link writes its options into the program, so none can be added");
    if (line->packs_itself || getenv(is_mold ? "MOLD_REPRO" : "LLD_REPRODUCE"))
        return error_set(failure, "this link writes its options into a reproducer, so none can be added");
    if (is_ld64)
        return choose_ld64_options(job);
    if (is_lld_for_pe)
        return choose_lld_pe_options(job);
    if (is_mold) /* its child would still be writing when it exits */
        vector_push(&job->added, "--no-fork");
    job->link.map = line->map || line->prints_map ? line->map : ask_for_file(job, "-Map", "map");
    job->link.deps = line->deps || !strstr(help, "--dependency-file")
                         ? line->deps
                         : ask_for_file(job, "--dependency-file", "dependencies");
    job->diverts = job->preloads && !line->directs_lto && strstr(help, "Alias for --save-temps");
    if (job->diverts)
        vector_push(&job->added, strstr(help, "--save-temps=") ? "--save-temps=prelink" : "--save-temps");
    return true;
}

static int link_with_options(void *context)
{
    struct job *job = context;
    setenv("TMPDIR", job->link.folder, 1);
    if (job->preloads)
        hooks_keep_temporaries(&job->arena, job->link.folder);
    if (job->diverts)
        setenv(DIVERT_VARIABLE, job->link.line.output, 1);
    return execute_program(job->program, words_with(job, job->added, job->words + job->leading_words));
}

static int link_unchanged(void *context)
{
    const struct job *job = context;
    return execute_program(job->program, job->words);
}

/* Whether our own files may be why the link failed. */
static bool lacks_room(const char *folder)
{
    struct statvfs disk;
    struct rlimit limit;
    return statvfs(folder, &disk) != 0 ||
           (disk.f_blocks && disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES) ||
           (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY);
}

static int analyse(void *context)
{
    struct job *job = context;
    redirect(STDERR_FILENO, in_folder(job, "complaint"), O_WRONLY | O_CREAT | O_TRUNC);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    struct error error;
    if (analyse_link(&job->link, &job->arena, &error))
        return STATUS_DONE;
    const char *about_our_file = text_after(error.message, in_folder(job, ""));
    (void)fprintf(stderr, "%s%s", about_our_file ? "the linker's " : "",
                  about_our_file ? about_our_file : error.message);
    return STATUS_ERROR;
}

/* In a process of its own, so that not even a crash or a lack of memory fails the link. */
static void analyse_apart(struct job *job)
{
    char *message = job->outcome.failure.message;
    const int status = relay_run(&job->relay, analyse, job);
    if (status && file_peek(in_folder(job, "complaint"), (uint8_t *)message, sizeof(struct error) - 1) <= 0)
        error_set(&job->outcome.failure, "the analysis did not finish%s%s", WIFSIGNALED(status) ? ": " : "",
                  WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
    message[strcspn(message, "\n")] = '\0';
}

static bool is_unchanged(const struct stat *before, const struct stat *after)
{
    return before->st_ino == after->st_ino && before->st_ctim.tv_sec == after->st_ctim.tv_sec &&
           before->st_ctim.tv_nsec == after->st_ctim.tv_nsec;
}

/* Gives the linker's status. */
static int link_and_analyse(struct job *job)
{
    struct link_outcome *outcome = &job->outcome;
    struct stat before = {0};
    (void)stat(outcome->output, &before);
    const bool is_shown = choose_options(job);
    if (job->relay.interruption)
        return W_EXITCODE(0, job->relay.interruption);
    int status = relay_run(&job->relay, is_shown ? link_with_options : link_unchanged, job);
    if (status && is_shown && !job->relay.interruption && lacks_room(job->link.folder)) {
        error_set(&outcome->failure, "there was no room for the linker's map and temporaries; set TMPDIR");
        remove_folder(job->link.folder);
        status = relay_run(&job->relay, link_unchanged, job);
    }
    if (status)
        return status;
    if (stat(outcome->output, &outcome->status) != 0 || is_unchanged(&before, &outcome->status)) {
        outcome->status.st_ino = 0;
        if (!outcome->failure.message[0])
            error_set(&outcome->failure, "the linker did not write it; name the output with %s",
                      job->link.line.dialect == DIALECT_LINK ? "/out:" : "-o");
    }
    if (!outcome->failure.message[0])
        analyse_apart(job);
    return job->relay.interruption ? W_EXITCODE(0, job->relay.interruption) : 0;
}

static bool locate_output(struct job *job)
{
    char folder[PATH_MAX];
    const char *output = job->link.line.output;
    return realpath(path_beside(&job->arena, output, "."), folder) &&
           snprintf(job->outcome.output, PATH_MAX, "%s/%s", folder, path_base_name(output)) < PATH_MAX;
}

void record_link(const char *program, char *const *words)
{
    static struct job job;
    job.program = program;
    job.words = words;
    job.leading_words = text_equals(words[1], "-flavor") && words[2] ? 3 : 1;
    job.link.line = link_line_read(&job.arena, words);
    if (!job.link.line.is_link && setenv(EXEMPT_VARIABLE, program, 1) == 0)
        _exit(link_unchanged(&job));
    unsetenv(RECORDER_VARIABLE); /* or the linker would be caught again */

    const char *session = getenv(SESSION_VARIABLE);
    char *folder = session ? arena_format(&job.arena, "%s/link-XXXXXX", session) : NULL;
    if (!folder || !locate_output(&job) || link_line_is_trial(&job.link.line, job.outcome.output) ||
        !mkdtemp(folder))
        _exit(link_unchanged(&job));
    session_note_link(session, &job.arena);
    job.link.folder = folder;
    job.link.snapshot = session_name_snapshot(folder, &job.arena);

    relay_start(&job.relay);
    const int status = link_and_analyse(&job);
    remove_folder(folder);
    if (status < 0) {
        relay_stop(&job.relay);
        _exit(link_unchanged(&job));
    }
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    if (!status)
        session_store(job.link.snapshot, &job.arena, &job.outcome);
    relay_end(&job.relay, status);
}
