#include "cmd/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/options.h"
#include "core/base/fatal.h"
#include "core/base/text.h"
#include "core/read/file.h"
#include "core/read/format.h"

static bool cannot_write(const struct destination *destination, int cause, struct error *error)
{
    return error_set(error, "cannot write %s: %s",
                     destination->name ? destination->name : "to standard output", strerror(cause));
}

static bool was_read(const struct link *link, const char *target)
{
    vector_each (path, &link->read_paths)
        if (file_is_same(*path, target))
            return true;
    return false;
}

/* Before the links are loaded, only the files on the command line are known. */
static bool is_input(const struct invocation *invocation, const char *target)
{
    for (unsigned i = 0; i < invocation->side_count; i++) {
        const struct side *side = &invocation->sides[i];
        vector_each (file, &side->files)
            if (file_is_same(*file + (**file == '@'), target))
                return true;
        if (file_is_same(side->map, target) || file_is_same(side->deps, target) ||
            was_read(&invocation->links[i], target))
            return true;
    }
    vector_each (option, &invocation->options) {
        const char *name = option->spec->name;
        if ((text_equals(name, "config") || text_equals(name, "profile") || text_equals(name, "baseline")) &&
            file_is_same(option->value, target))
            return true;
    }
    return (invocation->command == &profile_command && file_is_same(invocation->operand, target)) ||
           was_read(&invocation->baseline, target);
}

/* To a linker, -o names the program. Someone who means that here must not lose it. */
static bool holds_code(const char *path)
{
    uint8_t head[FILE_HEAD_SIZE];
    const ssize_t size = file_peek(path, head, sizeof head);
    const struct bytes start = {head, size > 0 ? (uint64_t)size : 0};
    return format_of_file(start) || file_kind_of(start) == FILE_ARCHIVE;
}

static bool may_replace(const char *name, struct invocation *invocation)
{
    return !file_exists(name) || !(is_input(invocation, name) || holds_code(name)) ||
           error_set(&invocation->error,
                     "-o %s would overwrite an input or a binary; -o names where the results go", name);
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_temporary(struct destination *destination, struct invocation *invocation, mode_t mode)
{
    char resolved[PATH_MAX];
    const char *path = realpath(destination->name, resolved) ? resolved : destination->name;
    destination->path = arena_copy_string(&invocation->arena, path);
    char *temporary =
        arena_format(&invocation->arena, "%.*s.secmap-XXXXXX", (int)(path_base_name(path) - path), path);
    destination->stream.descriptor = mkostemp(temporary, O_CLOEXEC);
    if (destination->stream.descriptor < 0)
        return cannot_write(destination, errno, &invocation->error);
    destination->temporary = temporary;
    fatal_set_temporary(temporary);
    (void)fchmod(destination->stream.descriptor, mode); /* some file systems have no modes */
    return true;
}

bool destination_open(struct destination *destination, struct invocation *invocation)
{
    const char *name = option_text(invocation, "output");
    if (!name || text_equals(name, "-") || text_equals(name, "/dev/stdout"))
        return true;
    destination->name = name;
    struct stat status;
    if (stat(name, &status) != 0)
        return open_temporary(destination, invocation, new_file_mode());
    if (!S_ISREG(status.st_mode)) {
        destination->stream.descriptor = open(name, O_WRONLY | O_CLOEXEC);
        return destination->stream.descriptor >= 0 || cannot_write(destination, errno, &invocation->error);
    }
    return may_replace(name, invocation) && open_temporary(destination, invocation, status.st_mode & 0777);
}

static void forget_temporary(struct destination *destination)
{
    fatal_set_temporary(NULL);
    destination->temporary = NULL;
}

bool destination_commit(struct destination *destination, struct invocation *invocation)
{
    struct error *error = &invocation->error;
    if (destination->temporary && !may_replace(destination->name, invocation)) {
        destination_abandon(destination);
        return false;
    }
    stream_flush(&destination->stream);
    int failure = destination->stream.failure;
    /* A network file system reports a full disk as late as this. */
    if (close(destination->stream.descriptor) != 0 && !failure)
        failure = errno;
    if (!failure && destination->temporary && rename(destination->temporary, destination->path) != 0)
        failure = errno;
    if (!failure) {
        forget_temporary(destination);
        return true;
    }
    destination_abandon(destination);
    return failure == EPIPE ? error_set(error, "%s", "") : cannot_write(destination, failure, error);
}

void destination_abandon(struct destination *destination)
{
    if (destination->temporary)
        unlink(destination->temporary);
    forget_temporary(destination);
}
