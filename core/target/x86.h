/* What i386 and x86-64 share. */
#ifndef SECMAP_TARGET_X86_H
#define SECMAP_TARGET_X86_H

#include "core/target/arch.h"

/* What relaxation turns an instruction into. */
enum {
    OP_LEA = 0x8d,
    OP_CALL = 0xe8,
    OP_JUMP = 0xe9
};

static inline uint64_t signed_word(const uint8_t *at)
{
    return sign_extend(load_unsigned(at, 4, false), 32);
}

/* Relaxed to local-exec, a local-dynamic offset is from the thread pointer, and so negative. */
static inline struct target x86_local_dynamic_target(const uint8_t *field, uint64_t value)
{
    return (struct target){field[3] & 0x80 ? TARGET_TP_OFFSET : TARGET_DTP_OFFSET, value};
}

/* Whether a ModRM byte names a 32-bit field and no register: an address on i386, a distance on x86-64. */
static inline bool x86_has_bare_field(uint8_t modrm)
{
    return (modrm & 0xc7) == 0x05;
}

struct thunk x86_read_jump(struct bytes code, uint64_t address);
uint64_t x86_64_read_plt_slot(struct bytes code, uint64_t address);
unsigned x86_nop_size(struct bytes code);
unsigned x86_closing_jumps_size(const struct relocated_section *section);
/* The padding that linkers put between functions. */
bool x86_is_code_fill(struct bytes bytes);

#endif
