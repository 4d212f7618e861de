/* The same text as a dependency file, a list, a linker script and a configuration. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_file("fuzzed.txt", (struct bytes){data, size});
    run_command("map lld.out --deps fuzzed.txt");
    run_command("map @fuzzed.txt");
    run_command("map a.o fuzzed.txt");
    run_command("check lld.out --config fuzzed.txt");
    return 0;
}
