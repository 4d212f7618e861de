#include "core/target/operands/operands.h"

static const struct decoder {
    enum machine machine;
    operand_finder *find;
    instruction_sizer *size; /* null if it is always 4 */
} decoders[] = {{MACHINE_X86_64, x86_operands, x86_instruction_size},
                {MACHINE_I386, x86_operands, x86_instruction_size},
                {MACHINE_AARCH64, aarch64_operands, NULL},
                {MACHINE_ARM, arm_operands, arm_instruction_size},
                {MACHINE_RISCV, riscv_operands, riscv_instruction_size},
                {MACHINE_PPC64, ppc64_operands, NULL},
                {MACHINE_S390, s390_operands, s390_instruction_size},
                {MACHINE_LOONGARCH, loongarch_operands, NULL},
                {MACHINE_AVR, avr_operands, avr_instruction_size},
                {MACHINE_XTENSA, xtensa_operands, xtensa_instruction_size}};

static const struct decoder *decoder_of(const struct code *code)
{
    if (code->machine == MACHINE_XTENSA && code->big_endian)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(decoders); i++)
        if (decoders[i].machine == code->machine)
            return &decoders[i];
    return NULL;
}

bool operands_find(const struct code *code, operand_list *operands)
{
    const struct decoder *decoder = decoder_of(code);
    operands->count = 0;
    if (decoder)
        decoder->find(code, operands);
    for (uint32_t at = 0; at < operands->count && !code->is_64 && code->machine != MACHINE_X86_64; at++)
        operands->items[at].target &= UINT32_MAX;
    return decoder;
}

unsigned instruction_size(const struct code *code, uint64_t offset)
{
    const struct decoder *decoder = decoder_of(code);
    return (unsigned)smaller_of(decoder && decoder->size ? decoder->size(code, offset) : 4,
                                code->bytes.size - offset);
}
