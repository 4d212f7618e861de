/* Where results go: standard output, or the file that -o names. That file is written under another name and
 * renamed at the end, so a reader sees the old one or the new one, never a part. */
#ifndef SECMAP_CMD_DESTINATION_H
#define SECMAP_CMD_DESTINATION_H

#include "cmd/command.h"

struct destination {
    const char *name;      /* as the user gave it; null for standard output */
    const char *path;      /* with symbolic links followed */
    const char *temporary; /* null when writing in place, as to a device or a pipe */
    struct stream stream;
};

bool destination_open(struct destination *destination, struct invocation *invocation);
/* Makes the results final. False if any write failed; the message is empty if the reader closed its pipe. */
bool destination_commit(struct destination *destination, struct invocation *invocation);
/* Leaves a named file as it was. */
void destination_abandon(struct destination *destination);

#endif
