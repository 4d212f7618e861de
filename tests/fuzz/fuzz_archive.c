/* An archive among the inputs of a sound link. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_file("fuzzed.a", (struct bytes){data, size});
    run_analyses("lld.out a.o fuzzed.a", (struct bytes){data, size});
    return 0;
}
