#include "core/target/x86.h"

enum {
    JUMP_SIZE = 5,
    CONDITIONAL_JUMP_SIZE = 6
};

struct thunk x86_read_jump(struct bytes code, uint64_t address)
{
    const uint8_t *jump = bytes_at(code, 0, JUMP_SIZE);
    return jump && jump[0] == OP_JUMP ? (struct thunk){address + JUMP_SIZE + signed_word(jump + 1), JUMP_SIZE}
                                      : (struct thunk){0, 0};
}

/* 90, or 0f 1f and an operand, after any prefixes 66 and 2e. */
unsigned x86_nop_size(struct bytes code)
{
    unsigned at = 0;
    while (at < 8 && bytes_at(code, at, 1) && (code.data[at] == 0x66 || code.data[at] == 0x2e))
        at++;
    if (bytes_at(code, at, 1) && code.data[at] == 0x90)
        return at + 1;
    const uint8_t *nop = bytes_at(code, at, 3);
    if (!nop || nop[0] != 0x0f || nop[1] != 0x1f)
        return 0;
    static const unsigned displacement_sizes[] = {0, 1, 4, 0};
    return at + 3 + ((nop[2] & 7) == 4) + displacement_sizes[nop[2] >> 6];
}

static bool has_relocation_at(const struct relocated_section *section, uint32_t from_last, uint64_t offset)
{
    const struct relocation_list *list = section->relocations;
    return list->count > from_last && list->items[list->count - 1 - from_last].offset == offset;
}

unsigned x86_closing_jumps_size(const struct relocated_section *section)
{
    const uint64_t jump = section->input.size - JUMP_SIZE;
    if (!x86_read_jump(bytes_slice(section->input, jump, JUMP_SIZE), 0).size ||
        !has_relocation_at(section, 0, jump + 1))
        return 0;
    const uint8_t *before = bytes_at(section->input, jump - CONDITIONAL_JUMP_SIZE, 2);
    const bool follows_conditional =
        before && before[0] == 0x0f && before[1] >> 4 == 8 && has_relocation_at(section, 1, jump - 4);
    return follows_conditional ? JUMP_SIZE + CONDITIONAL_JUMP_SIZE : JUMP_SIZE;
}

bool x86_is_code_fill(struct bytes bytes)
{
    /* The bytes of int3 and of every long nop, in 32- and 64-bit code. gold jumps over a long fill. */
    static const uint8_t fill[] = {0x00, 0xcc, 0x90, 0x66, 0x0f, 0x1f, 0x2e, 0x40, 0x44, 0x80, 0x84,
                                   0x8d, 0x76, 0x74, 0x26, 0xb4, 0xb6, 0xbc, 0x27, 0x89, 0xf6};
    const struct thunk jump = x86_read_jump(bytes, 0);
    for (uint64_t at = jump.destination == bytes.size ? jump.size : 0; at < bytes.size; at++)
        if (!memchr(fill, bytes.data[at], sizeof fill))
            return false;
    return true;
}
