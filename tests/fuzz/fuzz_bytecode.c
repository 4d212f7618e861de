/* Two objects of bytecode and the temporary that LTO made of them, with its debug info. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes rest = {data, size};
    write_file("fuzzed-1.o", take_part(&rest));
    write_file("fuzzed-2.o", take_part(&rest));
    write_file("fuzzed.lto.o", take_part(&rest));
    write_file("fuzzed.out", take_part(&rest));
    run_analyses("fuzzed.out fuzzed-1.o fuzzed-2.o fuzzed.lto.o", (struct bytes){data, size});
    return 0;
}
