/* Knows a file by its first bytes. */
#ifndef SECMAP_READ_FILE_KIND_H
#define SECMAP_READ_FILE_KIND_H

#include "core/base/bytes.h"

enum file_kind {
    FILE_OTHER,
    FILE_OBJECT,
    FILE_LINKED, /* an executable or a shared object */
    FILE_ARCHIVE,
    FILE_BITCODE,
    FILE_REPORT,
    FILE_SNAPSHOT,
    FILE_TEXT
};

/* This many bytes tell objects, archives and bitcode from the rest. */
enum {
    FILE_HEAD_SIZE = 64
};

enum file_kind file_kind_of(struct bytes file);

static inline bool file_starts_with(struct bytes file, const char *magic)
{
    return bytes_at(file, 0, strlen(magic)) && memcmp(file.data, magic, strlen(magic)) == 0;
}

struct byte_order_mark {
    const char *bytes;
    size_t size;
    const char *encoding; /* as iconv names it */
};

/* The one that the file starts with, or null. */
const struct byte_order_mark *file_byte_order_mark(struct bytes file);

/* What a file with a NUL and no such mark may be. Only a guess could tell them apart. */
#define BINARY_OR_UNMARKED "binary data, or UTF-16 with no byte order mark"

/* What the file is, to follow "is": "a Mach-O file". */
const char *file_describe(struct bytes file);

#endif
