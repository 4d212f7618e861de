#include "core/read/file_kind.h"

#include "core/read/format.h"
#include "core/read/snapshot/snapshot.h"

enum {
    TEXT_SAMPLE_SIZE = 4096
};

#define STARTS_WITH(file, magic) starts_with(file, magic, sizeof(magic) - 1)
#define SIGNATURE(magic, description)                                                                        \
    {                                                                                                        \
        magic, sizeof(magic) - 1, description                                                                \
    }

static const struct signature {
    const char *magic;
    size_t size;
    const char *description;
} foreign_signatures[] = {
    SIGNATURE("\xca\xfe\xba\xbe\0\0\0", "a universal Mach-O file"),
    SIGNATURE("\xca\xfe\xba\xbf\0\0\0", "a universal Mach-O file"),
    SIGNATURE("MZ", "a DOS program, or a PE file that is cut short"),
    SIGNATURE("\0\0\xff\xff", "an object of cl /GL, which holds no machine code"),
    SIGNATURE("Microsoft C/C++ MSF", "a PDB, whose symbols are also in the objects"),
    SIGNATURE("\0\0\0\0 \0\0\0\xff\xff", "a Windows resource file"),
    SIGNATURE("\0asm", "a WebAssembly module"),
    SIGNATURE("\x01\xdf", "an XCOFF file"),
    SIGNATURE("\x01\xf7", "an XCOFF file"),
    SIGNATURE("<bigaf>\n", "an AIX archive"),
    SIGNATURE("\x1f\x8b", "compressed with gzip"),
    SIGNATURE("\x28\xb5\x2f\xfd", "compressed with zstd"),
    SIGNATURE("\3757zXZ", "compressed with xz"),
    SIGNATURE("PK\3\4", "a zip file"),
    SIGNATURE("version https://git-lfs", "a Git LFS pointer"),
    SIGNATURE("#!", "a script"),
};

static bool starts_with(struct bytes file, const char *magic, size_t size)
{
    return bytes_at(file, 0, size) && memcmp(file.data, magic, size) == 0;
}

const struct byte_order_mark *file_byte_order_mark(struct bytes file)
{
    static const struct byte_order_mark marks[] = {
        {"\xef\xbb\xbf", 3, "UTF-8"}, {"\xff\xfe", 2, "UTF-16LE"}, {"\xfe\xff", 2, "UTF-16BE"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (starts_with(file, marks[i].bytes, marks[i].size))
            return &marks[i];
    return NULL;
}

static bool is_text(struct bytes file)
{
    return file_byte_order_mark(file) ||
           (file.size && !memchr(file.data, 0, (size_t)smaller_of(file.size, TEXT_SAMPLE_SIZE)));
}

/* A version script opens with a brace too, but no quote or closing brace follows it. */
static bool is_json_object(struct bytes file)
{
    const struct byte_order_mark *mark = file_byte_order_mark(file);
    uint64_t at = mark ? mark->size : 0;
    for (bool opened = false; at < file.size; at++) {
        const uint8_t c = file.data[at];
        if (strchr(" \t\r\n", c)) /* and the NULs of UTF-16 */
            continue;
        if (opened || c != '{')
            return opened && (c == '"' || c == '}');
        opened = true;
    }
    return false;
}

enum file_kind file_kind_of(struct bytes file)
{
    const struct format *format = format_of_file(file);
    const char *description = NULL;
    if (format)
        return format->kind_of(file, &description);
    if (STARTS_WITH(file, "!<arch>\n") || STARTS_WITH(file, "!<thin>\n"))
        return FILE_ARCHIVE;
    if (STARTS_WITH(file, "BC\xc0\xde") || STARTS_WITH(file, "\xde\xc0\x17\x0b"))
        return FILE_BITCODE;
    if (STARTS_WITH(file, SNAPSHOT_MAGIC))
        return FILE_SNAPSHOT;
    if (!is_text(file))
        return FILE_OTHER;
    return is_json_object(file) ? FILE_REPORT : FILE_TEXT;
}

const char *file_describe(struct bytes file)
{
    static const char *const descriptions[] = {
        [FILE_OTHER] = ("of an unknown format: " BINARY_OR_UNMARKED),
        [FILE_ARCHIVE] = "an archive",
        [FILE_BITCODE] = "LLVM bitcode",
        [FILE_REPORT] = "a JSON file",
        [FILE_SNAPSHOT] = "a snapshot",
        [FILE_TEXT] = "a text file",
    };
    if (!file.size)
        return "empty";
    const struct format *format = format_of_file(file);
    const char *description = NULL;
    if (format) {
        format->kind_of(file, &description);
        return description;
    }
    for (const struct signature *known = foreign_signatures;
         known < foreign_signatures + COUNT_OF(foreign_signatures); known++)
        if (starts_with(file, known->magic, known->size))
            return known->description;
    return descriptions[file_kind_of(file)];
}
