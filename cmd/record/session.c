#include "cmd/record/session.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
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

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

const char *session_name_snapshot(const char *link_folder, struct arena *arena)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return path_beside(arena, link_folder,
                       arena_format(arena, "%016" PRIx64 "-%s" RECORD_ENDING, ~nanoseconds(now),
                                    path_base_name(link_folder)));
}

void session_store(const char *snapshot, struct arena *arena, const struct link_outcome *outcome)
{
    if (outcome->failure.message[0])
        unlink(snapshot);
    const size_t size = offsetof(struct link_outcome, output) + strlen(outcome->output) + 1;
    (void)write_whole_file(arena, arena_format(arena, "%s" OUTCOME_ENDING, snapshot),
                           (struct bytes){(const uint8_t *)outcome, size}, 0600);
}

/* What a file is to a link. The further down, the better its claim to the record. */
enum kinship {
    UNRELATED,
    CHANGED,      /* a later program, where the output was */
    SAME_PROGRAM, /* a later copy, which may be stripped */
    AS_LINKED
};

struct conclusion {
    struct link_outcome outcome;
    const char *snapshot;
    struct number_table *taken; /* hashes of the paths that later links account for */
    struct arena arena;
};

static enum kinship kinship_of(const struct conclusion *conclusion, const char *path)
{
    const struct stat *linked = &conclusion->outcome.status;
    struct stat status;
    if (number_table_find(conclusion->taken, hash_string(path)) != NO_ROW)
        return UNRELATED;
    const bool is_output = text_equals(path, conclusion->outcome.output);
    if (!linked->st_ino)
        return is_output ? AS_LINKED : UNRELATED;
    if ((is_output ? stat(path, &status) : lstat(path, &status)) != 0)
        return UNRELATED;
    if (status.st_ino == linked->st_ino && nanoseconds(status.st_mtim) == nanoseconds(linked->st_mtim))
        return AS_LINKED;
    if (!S_ISREG(status.st_mode) || nanoseconds(status.st_ctim) < nanoseconds(linked->st_ctim))
        return UNRELATED;
    const enum likeness likeness = record_likeness(conclusion->snapshot, path);
    if (likeness == LIKENESS_LOADS_ALIKE)
        return SAME_PROGRAM;
    const bool is_later = nanoseconds(status.st_mtim) >= nanoseconds(linked->st_mtim);
    return is_output && is_later && likeness == LIKENESS_OTHER_PROGRAM ? CHANGED : UNRELATED;
}

/* A careful rule links under another name, and renames the file once it is whole and stripped. When libtool
 * links again to install, it renames the new file and puts the old one back. */
static enum kinship find_output(struct conclusion *conclusion, const char **found)
{
    const char *output = *found = conclusion->outcome.output;
    enum kinship best = kinship_of(conclusion, output);
    if (best >= SAME_PROGRAM)
        return best;
    const text_list paths =
        files_ending_in(&conclusion->arena, path_beside(&conclusion->arena, output, ""), "");
    vector_each (path, &paths) {
        const enum kinship kinship = best == AS_LINKED ? UNRELATED : kinship_of(conclusion, *path);
        if (kinship > best) {
            best = kinship;
            *found = *path;
        }
    }
    return best;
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

/* As when another `secmap record`, inside this one or beside it, saw a later link. */
static bool has_better_record(struct conclusion *conclusion, const char *output, enum kinship kinship)
{
    const char *path = arena_format(&conclusion->arena, "%s" RECORD_ENDING, output);
    struct stat status;
    return kinship != AS_LINKED && stat(path, &status) == 0 &&
           (kinship == CHANGED ||
            nanoseconds(status.st_mtim) > nanoseconds(conclusion->outcome.status.st_mtim)) &&
           record_likeness(path, output) == LIKENESS_LOADS_ALIKE;
}

/* False if the output is gone. */
static bool conclude(struct conclusion *conclusion)
{
    struct arena *arena = &conclusion->arena;
    struct link_outcome *outcome = &conclusion->outcome;
    const char *output = NULL;
    const enum kinship kinship = find_output(conclusion, &output);
    if (kinship == UNRELATED)
        return false;
    *number_table_slot(conclusion->taken, hash_string(output)) = 0;
    if (has_better_record(conclusion, output, kinship))
        return true;
    if (outcome->failure.message[0] || !publish(arena, outcome, conclusion->snapshot, output))
        print_warning(arena_format(arena, "%s: was not recorded: %s", output, outcome->failure.message));
    else if (kinship == CHANGED)
        print_warning(
            arena_format(arena,
                         "%s: the build changed it after its link, so its record will be set aside; "
                         "give %s" RECORD_ENDING " itself to see it as it was linked",
                         output, output));
    return true;
}

bool session_publish(const struct session *session, struct arena *arena)
{
    struct number_table taken = {0};
    struct conclusion conclusion = {.taken = &taken};
    bool any_link = false;
    bool any_output = false;
    const text_list paths =
        files_ending_in(arena, arena_format(arena, "%s/", session->folder), OUTCOME_ENDING);
    vector_each (path, &paths) {
        if (file_peek(*path, (uint8_t *)&conclusion.outcome, sizeof conclusion.outcome) <= 0)
            continue;
        conclusion.snapshot = arena_copy(arena, *path, strlen(*path) - strlen(OUTCOME_ENDING));
        any_link = true;
        any_output |= conclude(&conclusion);
        arena_free(&conclusion.arena);
    }
    number_table_free(&taken);
    if (any_link && !any_output)
        print_warning(
            arena_format(arena,
                         "nothing was recorded: the build deleted, replaced or moved away every file "
                         "that it linked, such as %s",
                         conclusion.outcome.output));
    return file_exists(seen_path(session->folder, arena));
}
