/* A table of relocations in each encoding, CREL among them. The first byte chooses the target. */
#include "core/read/elf/relocation_table.h"
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t types[] = {SHT_CREL, SHT_RELA, SHT_REL};
    if (!size)
        return 0;
    struct relocation_table table = {.bytes = {data + 1, size - 1},
                                     .machine = data[0] & 4 ? EM_MIPS : EM_X86_64,
                                     .is_64 = data[0] & 1,
                                     .big_endian = data[0] & 2};
    struct relocation_list list = {0};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        table.type = types[i];
        if (relocation_table_decode(&table, &list) && list.count > size)
            abort();
    }
    table.type = SHT_ANDROID_RELA;
    if (relocation_table_unpack(&table, size, &list) && list.count > size)
        abort();
    vector_free(&list);
    return 0;
}
