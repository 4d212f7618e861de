/* A map of one of four sound links, which the first byte chooses. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const links[] = {"bfd.out --map fuzzed.map", "gold.out --map fuzzed.map",
                                        "lld.out --map fuzzed.map", "mold.out --map fuzzed.map"};
    if (!size)
        return 0;
    write_file("fuzzed.map", (struct bytes){data + 1, size - 1});
    run_analyses(links[data[0] % 4], (struct bytes){data, size});
    return 0;
}
