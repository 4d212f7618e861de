/* A PE file, two inputs and a map, through the reconstruction and every analysis. */
#include "core/base/hash.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes rest = {data, size};
    write_file("fuzzed.out", take_part(&rest));
    write_file("fuzzed-1.o", take_part(&rest));
    write_file("fuzzed-2.o", take_part(&rest));
    write_file("fuzzed.map", take_part(&rest));
    run_analyses("fuzzed.out fuzzed-1.o fuzzed-2.o", (struct bytes){data, size});
    static const char *const partial[] = {"size --by source,symbol fuzzed.out",
                                          "--json fuzzed-1.o fuzzed-2.o",
                                          "--json fuzzed.out --map fuzzed.map", "--json --map fuzzed.map",
                                          "diff --code coff.exe --vs fuzzed.out"};
    run_command(partial[hash_bytes(data, size) % COUNT_OF(partial)]);
    return 0;
}
