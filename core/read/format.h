/* Knows a file by its first bytes. */
#ifndef SECMAP_READ_FORMAT_H
#define SECMAP_READ_FORMAT_H

#include "core/base/bytes.h"

enum format {
    FORMAT_OTHER,
    FORMAT_OBJECT,
    FORMAT_LINKED, /* an executable or a shared object */
    FORMAT_ARCHIVE,
    FORMAT_BITCODE,
    FORMAT_REPORT,
    FORMAT_SNAPSHOT,
    FORMAT_TEXT
};

/* This many bytes tell objects, archives and bitcode from the rest. */
enum {
    FORMAT_HEAD_SIZE = 64
};

enum format format_of(struct bytes file);

struct byte_order_mark {
    const char *bytes;
    size_t size;
    const char *encoding; /* as iconv names it */
};

/* The one that the file starts with, or null. */
const struct byte_order_mark *format_byte_order_mark(struct bytes file);

/* What a file with a NUL and no such mark may be. Only a guess could tell them apart. */
#define BINARY_OR_UNMARKED "binary data, or UTF-16 with no byte order mark"

/* What the file is, to follow "is": "a Mach-O file". */
const char *format_describe(struct bytes file);

#endif
