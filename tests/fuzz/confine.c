/* In a fuzzer, the program calls these in place of the C library's. Maps, lists and thin archives name other
 * files, and a random name must not lead out of the fuzzer's own folder. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/fuzz/harness.h"

__typeof__(access) confined_access;
__typeof__(lstat) confined_lstat;
__typeof__(open) confined_open;
__typeof__(opendir) confined_opendir;
__typeof__(stat) confined_stat;
int LLVMFuzzerInitialize(int *count, char ***words);

static const char *confined(const char *path)
{
    return path[0] == '/' || strstr(path, "..") ? "" : path;
}

int confined_access(const char *path, int mode)
{
    return access(confined(path), mode);
}

int confined_lstat(const char *path, struct stat *status)
{
    return lstat(confined(path), status);
}

int confined_open(const char *path, int flags, ...)
{
    return open(confined(path), flags, 0600);
}

DIR *confined_opendir(const char *path)
{
    return opendir(confined(path));
}

int confined_stat(const char *path, struct stat *status)
{
    return stat(confined(path), status);
}

/* A C library that has other names for these calls, such as open64, would get past them. */
// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature
int LLVMFuzzerInitialize(int *count, char ***words)
{
    (void)count;
    (void)words;
    if (run_command("summary lld.out") != 0 || run_command("summary ../files/lld.out") == 0) {
        (void)fputs("this is not the folder of tests/fuzz/make-seeds, or paths can lead out of it\n", stderr);
        abort();
    }
    return 0;
}
