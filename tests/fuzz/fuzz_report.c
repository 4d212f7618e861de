/* A saved report, through every command. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_file("fuzzed.json", (struct bytes){data, size});
    run_analyses("fuzzed.json", (struct bytes){data, size});
    return 0;
}
