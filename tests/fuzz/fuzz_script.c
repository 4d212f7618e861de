/* A linker script, and one that it may include. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes rest = {data, size};
    write_file("fuzzed.ld", take_part(&rest));
    write_file("included.ld", rest);
    run_command("size lld.out --script fuzzed.ld --script included.ld --by region,section");
    run_command(
        "check lld.out --script fuzzed.ld --baseline bfd.out --max-size A=90% --max-growth region:*=1");
    return 0;
}
