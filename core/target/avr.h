/* The opcodes and immediates of AVR instructions. */
#ifndef SECMAP_TARGET_AVR_H
#define SECMAP_TARGET_AVR_H

#include "core/target/arch.h"

enum {
    AVR_RET = 0x9508,
    AVR_IMMEDIATE_MASK = 0x0f0f, /* of ldi, subi and the like */
    AVR_DATA_SPACE = 0x800000    /* where GNU ld puts RAM, which has addresses of its own */
};

/* Past the end it reads as no instruction does. */
static inline uint32_t avr_word(struct bytes code, uint64_t offset)
{
    const uint8_t *at = bytes_at(code, offset, 2);
    return at ? (uint32_t)load_unsigned(at, 2, false) : UINT32_MAX;
}

/* jmp or call. */
static inline bool avr_is_long_jump(uint32_t word)
{
    return (word & ~UINT32_C(0x01f3)) == 0x940c;
}

/* rjmp or rcall. */
static inline bool avr_is_short_jump(uint32_t word)
{
    return word >> 13 == 6;
}

static inline bool avr_is_call(uint32_t jump)
{
    return jump & (avr_is_long_jump(jump) ? 2 : 0x1000);
}

static inline bool avr_is_branch(uint32_t word)
{
    return word >> 11 == 0x1e;
}

static inline uint64_t avr_immediate(uint32_t word)
{
    return bit_field(word, 11, 8) << 4 | bit_field(word, 3, 0);
}

/* Of the jump, call or branch that the code starts with. */
static inline uint64_t avr_destination(struct bytes code, uint64_t address)
{
    const uint32_t word = avr_word(code, 0);
    if (avr_is_long_jump(word))
        return 2 * (bit_field(word, 8, 4) << 17 | bit_field(word, 0, 0) << 16 | (avr_word(code, 2) & 0xffff));
    return address + 2 +
           2 * (avr_is_short_jump(word) ? sign_extend(bit_field(word, 11, 0), 12)
                                        : sign_extend(bit_field(word, 9, 3), 7));
}

#endif
