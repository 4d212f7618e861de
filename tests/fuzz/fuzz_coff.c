/* A PE file, two inputs and a map, through the reconstruction and every analysis. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run_mapped_link((struct bytes){data, size}, "size --by source,symbol fuzzed.out",
                    "diff --code coff.exe --vs fuzzed.out");
    return 0;
}
