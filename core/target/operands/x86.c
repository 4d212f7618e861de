#include "core/target/operands/operands.h"

enum {
    LONGEST_INSTRUCTION = 15,
    /* Room to read an instruction of the most prefixes without a check at each byte. */
    WINDOW = 32,
    /* i386 code adds the GOT's distance from its own address, which it took at most this many bytes before.
     */
    PIC_BASE_REACH = 4096,
    STACK_POINTER = 4
};

/* What follows each opcode:
 *
 *     .  nothing              m  ModRM                    p  it is a prefix
 *     b  1 byte               B  ModRM and 1 byte         j  a branch's 1 byte
 *     z  2 or 4 bytes         Z  ModRM, 2 or 4 bytes      J  a branch's 4 bytes
 *     w  2 bytes              t  as B for TEST, else m    o  an address
 *     v  2, 4 or 8 bytes      T  as Z for TEST, else m    x  VEX or EVEX
 *     e  3 bytes              f  a far pointer            2, 8, A  another byte of opcode */
static const char first_map[] = "mmmmbz..mmmmbz.2mmmmbz..mmmmbz..mmmmbzp.mmmmbzp.mmmmbzp.mmmmbzp."
                                "..................................xmppppzZbB....jjjjjjjjjjjjjjjj"
                                "BZBBmmmmmmmmmmmm..........f.....oooo....bz......bbbbbbbbvvvvvvvv"
                                "BBw.xxBZe.w..b..mmmmbb..mmmmmmmmjjjjbbbbJJfj....p.pp..tT......mm";
static const char second_map[] = "mmmm.........m.Bmmmmmmmmmmmmmmmmmmmm....mmmmmmmm........8.A....."
                                 "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmBBBBmmm.mmmmmmmm"
                                 "JJJJJJJJJJJJJJJJmmmmmmmmmmmmmmmm...mBmmm...mBmmmmmmmmmmmmmBmmmmm"
                                 "mmBmBBBm........mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm";

struct instruction {
    uint8_t bytes[WINDOW];
    unsigned size;
    unsigned displacement_at; /* of one of 4 bytes, or 0 */
    unsigned immediate_size;  /* it ends the instruction */
    char form;
    bool is_long_mode, has_short_operand, has_short_address, is_wide;
    unsigned base;
    bool has_base, is_relative;
};

static char read_vector_opcode(struct instruction *it, uint8_t escape)
{
    const uint8_t next = it->bytes[it->size];
    if (!it->is_long_mode && next < 0xc0) /* BOUND, LES or LDS */
        return 'm';
    const unsigned map = escape == 0xc5 ? 1 : next & (escape == 0x62 ? 7 : 31);
    it->size += escape == 0xc5 ? 2 : escape == 0xc4 ? 3 : 4;
    const uint8_t opcode = it->bytes[it->size - 1];
    if (map == 1 && opcode == 0x77)
        return '.';
    return map == 3 || (map == 1 && second_map[opcode] == 'B') ? 'B' : 'm';
}

static char read_opcode(struct instruction *it)
{
    uint8_t byte = it->bytes[it->size++];
    while (it->size < LONGEST_INSTRUCTION &&
           (first_map[byte] == 'p' || (it->is_long_mode && byte >> 4 == 4))) {
        it->has_short_operand |= byte == 0x66;
        it->has_short_address |= byte == 0x67;
        it->is_wide = (byte & 0xf8) == 0x48;
        byte = it->bytes[it->size++];
    }
    if (first_map[byte] == 'x')
        return read_vector_opcode(it, byte);
    if (first_map[byte] != '2')
        return first_map[byte];
    const char form = second_map[it->bytes[it->size++]];
    if (form != '8' && form != 'A')
        return form;
    it->size++;
    return form == '8' ? 'm' : 'B';
}

static void read_modrm(struct instruction *it)
{
    const unsigned mode = it->bytes[it->size] >> 6;
    const unsigned memory = it->bytes[it->size++] & 7;
    if (mode == 3)
        return;
    if (it->has_short_address && !it->is_long_mode) {
        it->size += !mode && memory == 6 ? 2 : mode;
        return;
    }
    const unsigned base = memory == 4 ? it->bytes[it->size++] & 7U : memory;
    it->has_base = mode || base != 5;
    it->base = base;
    it->is_relative = it->is_long_mode && !mode && memory == 5;
    if (mode == 2 || !it->has_base)
        it->displacement_at = it->size;
    it->size += it->displacement_at ? 4 : mode;
}

static unsigned immediate_size(const struct instruction *it)
{
    const unsigned word = it->has_short_operand && !it->is_wide ? 2 : 4;
    switch (it->form) {
    case 'b':
    case 'B':
    case 'j':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'z':
    case 'Z':
        return word;
    case 'J':
        return it->is_long_mode ? 4 : word;
    case 'v':
        return it->is_wide ? 8 : word;
    case 'o':
        return (it->is_long_mode ? 8U : 4U) >> it->has_short_address;
    case 'f':
        return word + 2;
    default:
        return 0;
    }
}

static void decode(const struct code *code, uint64_t offset, struct instruction *it)
{
    *it = (struct instruction){.is_long_mode = code->machine == MACHINE_X86_64};
    const uint8_t *whole = bytes_at(code->bytes, offset, WINDOW);
    if (whole)
        memcpy(it->bytes, whole, WINDOW);
    else
        memcpy(it->bytes, bytes_at(code->bytes, offset, 1), (size_t)(code->bytes.size - offset));
    it->form = read_opcode(it);
    if (it->form == 't' || it->form == 'T')
        it->form = (char)(it->bytes[it->size] & 0x30 ? 'm' : it->form == 't' ? 'B' : 'Z');
    if (it->form == 'm' || it->form == 'B' || it->form == 'Z')
        read_modrm(it);
    it->immediate_size = immediate_size(it);
    it->size += it->immediate_size;
}

unsigned x86_instruction_size(const struct code *code, uint64_t offset)
{
    struct instruction it;
    decode(code, offset, &it);
    return it.size;
}

static void add_field(operand_list *operands, const struct instruction *it, uint64_t offset, unsigned at,
                      unsigned size, enum operand_kind kind, uint64_t base)
{
    const uint64_t value = sign_extend(load_unsigned(it->bytes + at, size, false), 8 * size);
    vector_push(operands, (struct operand){offset + at, base + value, UINT64_MAX, kind, (uint8_t)size,
                                           (uint8_t)(it->size - at - size),
                                           .is_from_got = kind == OPERAND_NUMBER && base});
}

/* In i386 code that has computed the GOT's address, a displacement from any register may count from there,
 * since compilers move it about. A negative one from the register that received it surely does. */
void x86_operands(const struct code *code, operand_list *operands)
{
    uint64_t got = 0;
    unsigned got_register = 0;
    struct instruction it;
    for (uint64_t offset = 0; offset < code->bytes.size; offset += it.size) {
        decode(code, offset, &it);
        const uint64_t next = code->address + offset + it.size;
        const unsigned at = it.size - it.immediate_size;
        if (it.size > code->bytes.size - offset)
            break;
        if (it.is_relative)
            add_field(operands, &it, offset, it.displacement_at, 4, OPERAND_RELATIVE, next);
        else if (it.displacement_at && it.base != STACK_POINTER)
            add_field(operands, &it, offset, it.displacement_at, 4,
                      got && it.has_base && it.base == got_register && it.bytes[it.displacement_at + 3] >> 7
                          ? OPERAND_ADDRESS
                          : OPERAND_NUMBER,
                      it.has_base ? got : 0);
        if (it.form == 'j' || it.form == 'J')
            add_field(operands, &it, offset, at, it.immediate_size, OPERAND_BRANCH, next);
        else if (it.immediate_size == 4 || it.immediate_size == 8)
            add_field(operands, &it, offset, at, it.immediate_size, OPERAND_NUMBER, 0);
        else
            continue;
        struct operand *last = &operands->items[operands->count - 1];
        const bool is_add = it.bytes[0] == 0x05 || (it.bytes[0] == 0x81 && (it.bytes[1] & 0xf8) == 0xc0);
        if (!it.is_long_mode && is_add && code->got_address &&
            (uint32_t)(next + last->target - code->got_address) < PIC_BASE_REACH) {
            last->target = got = code->got_address;
            last->kind = OPERAND_ADDRESS;
            got_register = it.bytes[0] == 0x05 ? 0 : it.bytes[1] & 7U;
        }
    }
}
