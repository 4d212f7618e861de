/* usage: splitter FILE
 * Finds the ends of the strings in FILE in several ways, and prints the best speed of each in GB/s. */
#include "core/place/pools/split.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

enum {
    BATCH = 256,
    RUNS = 7
};

typedef uint32_t split_function(struct splitter *splitter, uint64_t *ends, uint32_t capacity);

static uint32_t split_bytewise(struct splitter *splitter, uint64_t *ends, uint32_t capacity)
{
    const struct bytes bytes = splitter->bytes;
    uint32_t count = 0;
    uint64_t at = splitter->at;
    while (at < bytes.size) {
        if (bytes.data[at++])
            continue;
        ends[count++] = at;
        if (count == capacity)
            break;
    }
    splitter->at = at;
    return count;
}

static uint32_t split_by_memchr(struct splitter *splitter, uint64_t *ends, uint32_t capacity)
{
    const struct bytes bytes = splitter->bytes;
    uint32_t count = 0;
    const uint8_t *end;
    while (count < capacity &&
           (end = memchr(bytes.data + splitter->at, 0, (size_t)(bytes.size - splitter->at))))
        ends[count++] = splitter->at = (uint64_t)(end - bytes.data) + 1;
    return count;
}

static uint64_t sum_ends(struct bytes bytes, split_function *split)
{
    struct splitter splitter = {.bytes = bytes, .entsize = 1, .is_strings = true};
    uint64_t ends[BATCH], sum = 0;
    for (uint32_t count; (count = split(&splitter, ends, BATCH));)
        for (uint32_t i = 0; i < count; i++)
            sum += ends[i];
    return sum;
}

static uint64_t read_plainly(struct bytes bytes)
{
    uint64_t words[8], sum = 0;
    for (uint64_t at = 0; bytes.size - at >= sizeof words; at += sizeof words) {
        memcpy(words, bytes.data + at, sizeof words);
        sum += words[0] ^ words[1] ^ words[2] ^ words[3] ^ words[4] ^ words[5] ^ words[6] ^ words[7];
    }
    return sum;
}

static double seconds_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* With a null `split` it only reads. Returns a checksum. */
static uint64_t measure(const char *name, struct bytes bytes, split_function *split)
{
    volatile uint64_t sum = 0;
    double best = 0;
    for (unsigned run = 0; run < RUNS; run++) {
        const double start = seconds_now();
        sum = split ? sum_ends(bytes, split) : read_plainly(bytes);
        const double speed = (double)bytes.size / 1e9 / (seconds_now() - start);
        best = speed > best ? speed : best;
    }
    printf("%f %s\n", best, name);
    return sum;
}

static int fail(const char *problem)
{
    (void)fprintf(stderr, "splitter: %s\n", problem);
    return 1;
}

int main(int count, char **words)
{
    if (count != 2)
        return fail("usage: splitter FILE");
    struct stat status;
    const int file = open(words[1], O_RDONLY);
    if (file < 0 || fstat(file, &status) != 0)
        return fail(strerror(errno));
    const void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (data == MAP_FAILED)
        return fail(strerror(errno));

    const struct bytes bytes = {.data = data, .size = (uint64_t)status.st_size};
    const uint64_t expected = measure("a byte at a time", bytes, split_bytewise);
    if (measure("memchr for each string", bytes, split_by_memchr) != expected ||
        measure("secmap's splitter", bytes, splitter_next) != expected)
        return fail("the methods found different ends");
    measure("a plain read, which finds nothing", bytes, NULL);
    return 0;
}
