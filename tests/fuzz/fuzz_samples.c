/* A perf.data or a list of samples, held against a sound link. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_file("fuzzed.data", (struct bytes){data, size});
    if (run_command("profile fuzzed.data lld.out a.o b.o") == 2)
        return 0;
    run_command("profile fuzzed.data lld.out --page-size 16 --json");
    run_command("check --profile fuzzed.data --max-hot-pages text=1 --min-hot-coverage 50 --baseline bfd.out "
                "--new-only lld.out a.o b.o");
    return 0;
}
