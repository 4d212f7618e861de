/* An output and its two objects, through the reconstruction and every analysis. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes rest = {data, size};
    write_file("fuzzed.out", take_part(&rest));
    write_file("fuzzed-1.o", take_part(&rest));
    write_file("fuzzed-2.o", take_part(&rest));
    run_analyses("fuzzed.out fuzzed-1.o fuzzed-2.o", "lld.out a.o b.o");
    run_command("summary fuzzed.out");
    run_command("--json fuzzed-1.o fuzzed-2.o");
    run_command("map stripped.out a.o --debug-file fuzzed.out");
    return 0;
}
