#include "cmd/record/session.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/failure.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/read/file.h"
#include "core/read/record.h"

#define OUTCOME_ENDING ".outcome"

enum {
    OPEN_FOLDERS = 8,
    REMOVAL_TRIES = 50,
    MICROSECONDS_BETWEEN_TRIES = 20000
};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status, (void)type, (void)position;
    (void)remove(path);
    return 0;
}

/* The linkers of an interrupted build may still be writing to it. */
void remove_folder(const char *path)
{
    for (unsigned tries = 0; tries < REMOVAL_TRIES && file_exists(path); tries++) {
        usleep(tries ? MICROSECONDS_BETWEEN_TRIES : 0);
        (void)nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
}

bool write_whole_file(struct arena *arena, const char *path, struct bytes bytes, mode_t mode)
{
    char *temporary = arena_copy_string(arena, path_beside(arena, path, ".secmap-XXXXXX"));
    struct stream *stream = arena_allocate(arena, 1, sizeof *stream);
    stream->descriptor = mkostemp(temporary, O_CLOEXEC);
    if (stream->descriptor < 0)
        return false;
    (void)fchmod(stream->descriptor, mode); /* some file systems have no modes */
    stream_write(stream, bytes.data, (size_t)bytes.size);
    stream_flush(stream);
    if (close(stream->descriptor) == 0 && !stream->failure && rename(temporary, path) == 0)
        return true;
    const int cause = stream->failure ? stream->failure : errno;
    unlink(temporary);
    errno = cause;
    return false;
}

/* In a session of its own, it outlives a signal to the build's whole group. */
static _Noreturn void be_janitor(const char *folder, const int lifeline[2])
{
    setsid();
    close(lifeline[1]);
    for (char byte; read(lifeline[0], &byte, 1) < 0 && errno == EINTR;)
        continue;
    remove_folder(folder);
    _exit(0);
}

bool session_open(struct session *session, struct arena *arena, struct error *error)
{
    const char *given = getenv("TMPDIR");
    char parent[PATH_MAX];
    /* In the name of a map, GNU ld takes % for the output's. */
    const bool is_usable = given && realpath(given, parent) && !strchr(parent, '%');
    char *folder = arena_format(arena, "%s/secmap-XXXXXX", is_usable ? parent : "/tmp");
    if (!mkdtemp(folder))
        return error_set(error, "cannot make a folder like %s: %s", folder, strerror(errno));
    int lifeline[2];
    const pid_t janitor = pipe2(lifeline, O_CLOEXEC) == 0 ? fork() : -1;
    if (janitor < 0) {
        error_set(error, "cannot start a process: %s", strerror(errno));
        rmdir(folder);
        return false;
    }
    if (!janitor)
        be_janitor(folder, lifeline);
    close(lifeline[0]);
    *session = (struct session){.folder = folder, .janitor = janitor, .lifeline = lifeline[1]};
    return true;
}

void session_close(const struct session *session)
{
    close(session->lifeline);
    waitpid(session->janitor, NULL, 0);
}

static const char *seen_path(const char *folder, struct arena *arena)
{
    return arena_format(arena, "%s/seen", folder);
}

void session_note_link(const char *folder, struct arena *arena)
{
    (void)mkdir(seen_path(folder, arena), 0700);
}

const char *session_snapshot_path(const char *folder, struct arena *arena, const char *output)
{
    return arena_format(arena, "%s/%016" PRIx64 RECORD_ENDING, folder, hash_string(output));
}

void session_store(const char *folder, struct arena *arena, const struct link_outcome *outcome)
{
    const char *snapshot = session_snapshot_path(folder, arena, outcome->output);
    if (outcome->failure.message[0])
        unlink(snapshot);
    const size_t size = offsetof(struct link_outcome, output) + strlen(outcome->output) + 1;
    (void)write_whole_file(arena, arena_format(arena, "%s" OUTCOME_ENDING, snapshot),
                           (struct bytes){(const uint8_t *)outcome, size}, 0600);
}

static bool is_as_linked(const char *path, const struct stat *linked)
{
    struct stat status;
    return lstat(path, &status) == 0 && status.st_ino == linked->st_ino &&
           status.st_mtim.tv_sec == linked->st_mtim.tv_sec &&
           status.st_mtim.tv_nsec == linked->st_mtim.tv_nsec;
}

/* A careful rule links under another name, and renames the file once it is whole. Null if it is gone. */
static const char *find_output(struct arena *arena, const struct link_outcome *outcome)
{
    if (file_exists(outcome->output))
        return outcome->output;
    const char *found = NULL;
    DIR *folder = opendir(path_beside(arena, outcome->output, "."));
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));) {
        const char *path = path_beside(arena, outcome->output, entry->d_name);
        found = is_as_linked(path, &outcome->status) ? path : NULL;
    }
    if (folder)
        closedir(folder);
    return found;
}

/* A record holds the program's data, so only those who may read the program may read it. */
static bool publish(struct arena *arena, struct link_outcome *outcome, const char *snapshot,
                    const char *output)
{
    const char *path = arena_format(arena, "%s" RECORD_ENDING, output);
    struct stat status;
    if (lstat(path, &status) == 0 && !(S_ISREG(status.st_mode) && file_is_record(path)))
        return error_set(&outcome->failure, "%s is in the way, and is no earlier record; move it", path);
    struct link holder = {0};
    struct bytes bytes;
    const bool done = file_load(&holder, snapshot, &bytes, &outcome->failure) &&
                      (write_whole_file(arena, path, bytes, outcome->status.st_mode & 0666) ||
                       error_set(&outcome->failure, "cannot write %s: %s", path, strerror(errno)));
    link_free(&holder);
    return done;
}

/* False if the output is gone. */
static bool conclude(const struct session *session, struct link_outcome *outcome)
{
    struct arena arena = {0};
    const char *output = outcome->status.st_ino ? find_output(&arena, outcome) : outcome->output;
    if (output &&
        (outcome->failure.message[0] ||
         !publish(&arena, outcome, session_snapshot_path(session->folder, &arena, outcome->output), output)))
        print_warning(arena_format(&arena, "%s: was not recorded: %s", output, outcome->failure.message));
    arena_free(&arena);
    return output;
}

bool session_publish(const struct session *session, struct arena *arena)
{
    struct link_outcome outcome;
    unsigned links = 0;
    unsigned gone = 0;
    const text_list paths =
        files_ending_in(arena, arena_format(arena, "%s/", session->folder), OUTCOME_ENDING);
    vector_each (path, &paths) {
        if (file_peek(*path, (uint8_t *)&outcome, sizeof outcome) <= 0)
            continue;
        links++;
        gone += !conclude(session, &outcome);
    }
    if (links && gone == links)
        print_warning(arena_format(arena,
                                   "nothing was recorded: the build deleted or moved away every file that it "
                                   "linked, such as %s",
                                   outcome.output));
    return file_exists(seen_path(session->folder, arena));
}
