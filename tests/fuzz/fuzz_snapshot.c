/* A snapshot, through every command. Its size and checksum are put right, and the seeds have no block
 * compressed, so that a mutation reaches the rows. */
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/read/snapshot/blocks.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *sealed = memcpy(memory_zeroed(size, 1), data, size);
    if (size >= HEADER_SIZE) {
        store_unsigned(sealed + SIZE_OFFSET, 8, false, size);
        store_unsigned(sealed + CHECKSUM_OFFSET, 8, false,
                       hash_bytes(sealed + HEADER_SIZE, size - HEADER_SIZE));
    }
    write_file("fuzzed.secmap", (struct bytes){sealed, size});
    free(sealed);
    run_analyses("fuzzed.secmap", (struct bytes){data, size});
    return 0;
}
