/* Finds the operands of machine code that are addresses, where no relocation says so.
 *
 * A disassembler would do, at a twentieth of the speed, and it would not join the halves of an address that
 * two instructions build. */
#ifndef SECMAP_TARGET_OPERANDS_OPERANDS_H
#define SECMAP_TARGET_OPERANDS_OPERANDS_H

#include "core/target/arch.h"

enum operand_kind {
    OPERAND_BRANCH,
    OPERAND_RELATIVE, /* to the instruction, in one field */
    OPERAND_ADDRESS,  /* absolute, or one half of an address */
    OPERAND_NUMBER    /* it may be an address */
};

struct operand {
    uint64_t offset; /* of the field; where instructions have fixed sizes, of the instruction */
    uint64_t target;
    uint64_t mask; /* the address's bits among the field's bytes, read as a little-endian number */
    enum operand_kind kind;
    uint8_t size;
    uint8_t tail;     /* on x86: how many bytes of the instruction follow the field */
    bool is_joined;   /* an upper half whose lower one was found */
    bool is_from_got; /* on i386: a number that may count from the GOT */
};

typedef VECTOR(struct operand) operand_list;

/* What lies at a place in Arm code, by the letter of its mapping symbol. */
enum arm_mode {
    MODE_ARM = 'a',
    MODE_DATA = 'd',
    MODE_THUMB = 't'
};

struct code {
    struct bytes bytes;
    uint64_t address;
    uint64_t got_address, global_pointer; /* 0 if unknown */
    const struct address_space *space;    /* null in an object */
    uint8_t *modes;                       /* on Arm, for each byte. Literals are marked as they are found. */
    uint8_t *
        rewritable; /* null, or the bytes: then what a linker relaxed by the luck of an address is put back */
    enum machine machine;
    bool is_64, big_endian;
};

/* In no order. False if there is no decoder for the machine. */
bool operands_find(const struct code *code, operand_list *operands);
/* Of the instruction or literal at the offset: at least 1, and within the code. */
unsigned instruction_size(const struct code *code, uint64_t offset);

/* For the decoders. */
typedef unsigned instruction_sizer(const struct code *code, uint64_t offset);
typedef void operand_finder(const struct code *code, operand_list *operands);
instruction_sizer x86_instruction_size, arm_instruction_size, riscv_instruction_size, s390_instruction_size,
    avr_instruction_size, xtensa_instruction_size;
operand_finder x86_operands, aarch64_operands, arm_operands, riscv_operands, ppc64_operands, s390_operands,
    loongarch_operands, avr_operands, xtensa_operands;

/* The bytes past the end read as zeros. */
static inline uint32_t code_word(const struct code *code, uint64_t offset)
{
    const unsigned size = offset < code->bytes.size ? (unsigned)smaller_of(4, code->bytes.size - offset) : 0;
    const uint8_t *at = bytes_at(code->bytes, offset, size);
    return at ? (uint32_t)load_unsigned(at, size, false) : 0;
}

static inline void add_operand(operand_list *operands, uint64_t offset, enum operand_kind kind,
                               uint64_t target, uint32_t mask)
{
    vector_push(operands, (struct operand){offset, target, mask, kind, .size = mask > UINT16_MAX ? 4 : 2});
}

#endif
