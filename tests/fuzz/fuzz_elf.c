/* An output and its two objects, through the reconstruction and every analysis. */
#include "core/base/hash.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes rest = {data, size};
    write_file("fuzzed.out", take_part(&rest));
    write_file("fuzzed-1.o", take_part(&rest));
    write_file("fuzzed-2.o", take_part(&rest));
    run_analyses("fuzzed.out fuzzed-1.o fuzzed-2.o", (struct bytes){data, size});
    static const char *const partial[] = {"summary fuzzed.out", "--json fuzzed-1.o fuzzed-2.o",
                                          "map stripped.out a.o --debug-file fuzzed.out",
                                          "map --linked fuzzed-1.o fuzzed-2.o"};
    run_command(partial[hash_bytes(data, size) % COUNT_OF(partial)]);
    return 0;
}
