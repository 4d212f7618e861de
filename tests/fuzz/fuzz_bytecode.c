/* Two objects of bytecode and the temporary that LTO made of them, with its debug info. One object alone goes
 * straight to its reader, which is a thousand times as fast. */
#include "core/base/hash.h"
#include "core/read/bytecode/bytecode.h"
#include "core/read/elf/reader.h"
#include "tests/fuzz/harness.h"

static void touch(void *sum, enum bytecode_item item, struct bytes text)
{
    *(uint64_t *)sum += item + hash_bytes(text.data, (size_t)text.size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes rest = {data, size};
    const struct bytes first = take_part(&rest);
    if (!rest.size) {
        const struct bytecode_visitor visitor = {touch, &(uint64_t){0}, true};
        (file_kind_of(first) == FILE_OBJECT ? elf_read_bytecode : bitcode_read)(first, &visitor);
        return 0;
    }
    write_file("fuzzed-1.o", first);
    write_file("fuzzed-2.o", take_part(&rest));
    write_file("fuzzed.lto.o", take_part(&rest));
    write_file("fuzzed.out", take_part(&rest));
    run_analyses("fuzzed.out fuzzed-1.o fuzzed-2.o fuzzed.lto.o", (struct bytes){data, size});
    return 0;
}
