/* What the fuzzers share. Each runs in a folder that holds the files which tests/fuzz/make-seeds built. */
#ifndef SECMAP_TESTS_FUZZ_HARNESS_H
#define SECMAP_TESTS_FUZZ_HARNESS_H

#include "core/base/bytes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void write_file(const char *path, struct bytes bytes);

/* Takes from `*bytes` what comes before the next "<part>", or all of it. */
struct bytes take_part(struct bytes *bytes);

/* Runs a command line, with words split at spaces, as the program would. Returns its exit status. */
int run_command(const char *line);

/* Writes the whole report of `files`, and runs one more command on them, which `input` chooses. */
void run_analyses(const char *files, struct bytes input);

/* Cuts `input` into an output, two inputs and a map, and analyses them. Then runs one command on a part of
 * them, which may be one of these two. */
void run_mapped_link(struct bytes input, const char *size_line, const char *diff_line);

#endif
