#include "core/target/operands/halves.h"

enum {
    LONGEST_BRANCH = 1 << 16 /* within a function */
};

void halves_reach(struct halves *halves, uint64_t offset)
{
    const uint32_t row =
        halves->spare.count < halves->carried.count ? number_table_find(&halves->carried_to, offset) : NO_ROW;
    for (unsigned at = 0; at < REGISTERS && row != NO_ROW; at++)
        if (!halves->falls_through || !halves->now.setters[at])
            halves->now.setters[at] = halves->carried.items[row].setters[at];
    if (row != NO_ROW)
        vector_push(&halves->spare, row);
    halves->falls_through = true;
}

void halves_add_branch(struct halves *halves, uint64_t offset, uint64_t target, uint32_t mask)
{
    add_operand(halves->operands, offset, OPERAND_BRANCH, target, mask);
    const uint64_t destination = target - halves->code->address;
    if (destination <= offset || destination - offset > LONGEST_BRANCH ||
        destination >= halves->code->bytes.size)
        return;
    uint32_t *row = number_table_slot(&halves->carried_to, destination);
    if (*row != NO_ROW)
        return;
    *row = halves->spare.count ? halves->spare.items[--halves->spare.count] : halves->carried.count;
    if (*row == halves->carried.count)
        vector_push(&halves->carried, halves->now);
    halves->carried.items[*row] = halves->now;
}

void halves_add_upper(struct halves *halves, uint64_t offset, uint64_t result, enum operand_kind kind,
                      uint64_t value, uint32_t mask)
{
    add_operand(halves->operands, offset, kind, value, mask);
    vector_reserve(&halves->values, halves->operands->count);
    halves->values.items[halves->operands->count - 1] = value;
    halves->now.setters[result] = halves->operands->count;
}

bool halves_add_lower(struct halves *halves, uint64_t offset, uint64_t base, uint64_t lower, uint32_t mask)
{
    const uint32_t setter = halves->now.setters[base];
    if (!setter)
        return false;
    struct operand *upper = &halves->operands->items[setter - 1];
    const uint64_t address = halves->values.items[setter - 1] + lower;
    if (!upper->is_joined)
        upper->target = address;
    upper->is_joined = true;
    add_operand(halves->operands, offset, upper->kind, address, mask);
    return true;
}

void halves_free(struct halves *halves)
{
    vector_free(&halves->values);
    vector_free(&halves->carried);
    vector_free(&halves->spare);
    number_table_free(&halves->carried_to);
}
