/* The types that the reader gives Mach-O's relocations. The file's own type does not say enough: the width is
 * a member apart, and an addend or a subtrahend is a record of its own. S is the symbol, A the addend and P
 * the field's address. */
#ifndef SECMAP_READ_MACHO_RELOCATION_TYPES_H
#define SECMAP_READ_MACHO_RELOCATION_TYPES_H

enum macho_relocation_type {
    MACHO_ADDRESS_64 = 1, /* S + A; of the output, a bind */
    MACHO_ADDRESS_32,
    MACHO_DISTANCE_64, /* S + A - P */
    MACHO_DISTANCE_32,
    MACHO_DIFFERENCE_64, /* from a symbol of another atom, so that S cannot be read from it */
    MACHO_DIFFERENCE_32,
    MACHO_SLOT_DISTANCE, /* 32 bits, to S's slot in the GOT */
    MACHO_BRANCH,
    /* These load S from the GOT or the thread-local pointers, unless the linker has them compute it. */
    MACHO_SLOT_LOAD,
    MACHO_SLOT_PAGE, /* arm64: the adrp of such a load */
    /* x86-64 */
    MACHO_OPERAND, /* S + A - (P + 4) */
    /* arm64 */
    MACHO_PAGE,
    MACHO_PAGE_OFFSET,
    MACHO_HINTED_LOAD, /* a load through S + A, which an optimization hint lets the linker rewrite */
    /* Of the output. */
    MACHO_REBASE
};

#endif
