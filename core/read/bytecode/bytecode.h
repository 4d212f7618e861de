/* What an object that was compiled for LTO says of itself. Any thread may call these. */
#ifndef SECMAP_READ_BYTECODE_BYTECODE_H
#define SECMAP_READ_BYTECODE_BYTECODE_H

#include "core/base/bytes.h"

enum bytecode_item {
    ITEM_STRONG, /* these four are the names of definitions */
    ITEM_WEAK,   /* and COMDAT */
    ITEM_COMMON,
    ITEM_STATIC,
    ITEM_UNDEFINED,
    /* GCC lists no static variables, so any identifier of the file may be one. These come last. */
    ITEM_IDENTIFIER,
    ITEM_STRING, /* without its terminator */
    ITEM_SOURCE  /* the name of the source file */
};

struct bytecode_visitor {
    /* The text lasts only for the call. */
    void (*visit)(void *context, enum bytecode_item item, struct bytes text);
    void *context;
    bool wants_texts; /* identifiers and strings, which cost more than all the rest */
};

/* These return false if the object is damaged or of a version that they do not know. */
bool bitcode_read(struct bytes bitcode, const struct bytecode_visitor *visitor);
/* An ELF object with GCC's bytecode, or with LLVM's bitcode in a section. */
bool elf_read_bytecode(struct bytes object, const struct bytecode_visitor *visitor);

#endif
