/* The .eh_frame of a sound, stripped output and that of one of its objects, each overwritten by a part. */
#include "core/read/elf/elf_file.h"
#include "core/read/file.h"
#include "tests/fuzz/harness.h"

static void overwrite_frames(const char *from, const char *to, struct bytes frames)
{
    struct link owner = {0};
    struct error error;
    struct bytes bytes;
    struct elf_file file;
    elf_library_start();
    if (!file_load(&owner, from, &bytes, &error) || !elf_file_open(&file, bytes, from, NULL, &error))
        abort();
    const struct bytes section = elf_file_named_bytes(&file, ".eh_frame");
    if (!section.data)
        abort();
    uint8_t *copy = (uint8_t *)arena_copy(&owner.arena, bytes.data, bytes.size);
    memcpy(copy + (section.data - bytes.data), frames.data, smaller_of(frames.size, section.size));
    write_file(to, (struct bytes){copy, bytes.size});
    elf_file_close(&file);
    link_free(&owner);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes rest = {data, size};
    overwrite_frames("stripped.out", "fuzzed.out", take_part(&rest));
    overwrite_frames("b.o", "fuzzed.o", take_part(&rest));
    run_command("--json fuzzed.out a.o fuzzed.o");
    run_command("why .gcc_except_table fuzzed.out a.o fuzzed.o");
    return 0;
}
