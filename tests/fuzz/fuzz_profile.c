/* A MemProf profile, audited against a sound link. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_file("fuzzed.yaml", (struct bytes){data, size});
    if (run_command("profile fuzzed.yaml lld.out a.o b.o") != 2)
        run_command("profile fuzzed.yaml lld.out a.o b.o --json");
    return 0;
}
