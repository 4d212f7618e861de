/* The same text as a dependency file, a list, a linker script and a configuration. */
#include "core/read/regions.h"
#include "tests/fuzz/harness.h"

/* No command reads regions without running a linker. */
static void read_regions(const uint8_t *data, size_t size)
{
    struct link link = {0};
    vector_push(&link.mapped_files, (struct mapped_file){.start = (void *)data, .size = size});
    regions_read_scripts(&link);
    link.mapped_files.count = 0;
    link_free(&link);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_file("fuzzed.txt", (struct bytes){data, size});
    run_command("map lld.out --deps fuzzed.txt");
    run_command("map @fuzzed.txt");
    run_command("map a.o fuzzed.txt");
    run_command("check lld.out --config fuzzed.txt");
    read_regions(data, size);
    return 0;
}
