/* Addresses that two instructions build: a register holds the upper half until the lower one is added. What
 * the registers hold is carried along forward branches, since compilers put the halves in different blocks.
 */
#ifndef SECMAP_TARGET_OPERANDS_HALVES_H
#define SECMAP_TARGET_OPERANDS_HALVES_H

#include "core/base/hash.h"
#include "core/target/operands/operands.h"

enum {
    REGISTERS = 32
};

/* For each register: 0, or the index of the operand that set it, plus 1. */
struct registers {
    uint32_t setters[REGISTERS];
};

struct halves {
    const struct code *code;
    operand_list *operands;
    struct registers now;
    VECTOR(uint64_t) values; /* by operand: the upper half that it sets */
    VECTOR(struct registers) carried;
    row_list spare;
    struct number_table carried_to; /* by offset */
    bool falls_through;
};

/* Call it before each instruction. */
void halves_reach(struct halves *halves, uint64_t offset);
void halves_add_branch(struct halves *halves, uint64_t offset, uint64_t target, uint32_t mask);
void halves_add_upper(struct halves *halves, uint64_t offset, uint64_t result, enum operand_kind kind,
                      uint64_t value, uint32_t mask);
/* False if the register holds no upper half. That takes the address of its first use for its own. */
bool halves_add_lower(struct halves *halves, uint64_t offset, uint64_t base, uint64_t lower, uint32_t mask);
void halves_free(struct halves *halves);

#endif
