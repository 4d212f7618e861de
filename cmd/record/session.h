/* One run of `secmap record`, as a temporary folder. Each link leaves its outcome and its snapshot there.
 *
 * Nothing reaches the build's own folders or streams until it has ended: configure takes a word on standard
 * error for a failure, and a rule that copies or removes a whole folder must find in it what it always did.
 * By then, too, the build has deleted the files that it linked only to try something. */
#ifndef SECMAP_CMD_RECORD_SESSION_H
#define SECMAP_CMD_RECORD_SESSION_H

#include <limits.h>
#include <sys/stat.h>

#include "cmd/command.h"

struct session {
    const char *folder;
    pid_t janitor; /* removes the folder when `lifeline` closes, as it does even if we are killed */
    int lifeline;
};

struct link_outcome {
    struct stat status;    /* of the output, as the linker left it */
    struct error failure;  /* why there is no snapshot, or empty */
    char output[PATH_MAX]; /* absolute */
};

bool session_open(struct session *session, struct arena *arena, struct error *error);
/* Moves each snapshot beside its output, and warns of each link that has none. False if none was seen. */
bool session_publish(const struct session *session, struct arena *arena);
void session_close(const struct session *session);

/* For a link, in another process. */
void session_note_link(const char *folder, struct arena *arena);
/* A new name, which sorts before those of all earlier links. */
const char *session_name_snapshot(const char *link_folder, struct arena *arena);
void session_store(const char *snapshot, struct arena *arena, const struct link_outcome *outcome);

/* Writes under another name first, so that a reader sees all of it or nothing. Sets errno on failure. */
bool write_whole_file(struct arena *arena, const char *path, struct bytes bytes, mode_t mode);
void remove_folder(const char *path);

#endif
