/* Included before every source file of a fuzzer. Maps, lists and thin archives name other files, and a random
 * name must not lead out of the fuzzer's own folder. */
#ifndef SECMAP_TESTS_FUZZ_CONFINE_H
#define SECMAP_TESTS_FUZZ_CONFINE_H

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static inline const char *confined(const char *path)
{
    return path[0] == '/' || strstr(path, "..") ? "" : path;
}

#define access(path, mode) access(confined(path), mode)
#define lstat(path, status) lstat(confined(path), status)
#define open(path, ...) open(confined(path), __VA_ARGS__)
#define opendir(path) opendir(confined(path))
#define stat(path, status) stat(confined(path), status)

#endif
