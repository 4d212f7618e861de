#include "core/read/elf/debug_relocations.h"

#include "core/base/memory.h"
#include "core/read/compression.h"
#include "core/read/elf/relocation_table.h"

enum effect {
    STORE_32,
    STORE_64,
    ADD_32, /* the same, onto what the field holds even where there are addends */
    ADD_64,
    SUBTRACT_32,
    SUBTRACT_64,
    STORE_ULEB128,
    ADD_ULEB128,
    SUBTRACT_ULEB128,
    EFFECTS
};

enum {
    MACHINE_NUMBER_LOONGARCH = 258,
    TYPES_PER_EFFECT = 2
};

/* An address, and an offset in the TLS block. Other types only serve line programs, or change nothing. Older
 * copies of elf.h lack the names of those that are numbers here. */
static const struct machine_types {
    unsigned machine;
    uint16_t types[EFFECTS][TYPES_PER_EFFECT];
} machines[] = {
    {EM_X86_64, {{R_X86_64_32, R_X86_64_DTPOFF32}, {R_X86_64_64, R_X86_64_DTPOFF64}}},
    {EM_386, {{R_386_32, R_386_TLS_LDO_32}}},
    {EM_AARCH64, {{R_AARCH64_ABS32}, {R_AARCH64_ABS64, R_AARCH64_TLS_DTPREL}}},
    {EM_ARM, {{R_ARM_ABS32, R_ARM_TLS_LDO32}}},
    {EM_PPC, {{R_PPC_ADDR32}}},
    {EM_PPC64, {{R_PPC64_ADDR32}, {R_PPC64_ADDR64}}},
    {EM_S390, {{R_390_32, R_390_TLS_LDO32}, {R_390_64, R_390_TLS_LDO64}}},
    {EM_MIPS, {{R_MIPS_32}, {R_MIPS_64}}},
    {EM_SPARCV9, {{R_SPARC_32, R_SPARC_UA32}, {R_SPARC_64, R_SPARC_UA64}}},
    {EM_AVR, {{1}}},
    {EM_XTENSA, {[ADD_32] = {1}}},
    {EM_RISCV,
     {{R_RISCV_32, R_RISCV_SET32},
      {R_RISCV_64},
      {R_RISCV_ADD32},
      {R_RISCV_ADD64},
      {R_RISCV_SUB32},
      {R_RISCV_SUB64},
      [STORE_ULEB128] = {60},
      [SUBTRACT_ULEB128] = {61}}},
    {MACHINE_NUMBER_LOONGARCH,
     {{1}, {2}, {50}, {51}, {55}, {56}, [ADD_ULEB128] = {107}, [SUBTRACT_ULEB128] = {108}}},
};

static enum effect effect_of(const struct machine_types *machine, uint32_t type)
{
    for (unsigned effect = 0; type && effect < EFFECTS; effect++)
        if (machine->types[effect][0] == type || machine->types[effect][1] == type)
            return effect;
    return EFFECTS;
}

/* A LEB128 keeps the length that the assembler gave it. */
static bool change_field(struct cursor field, uint8_t *bytes, enum effect effect, bool keeps_old,
                         uint64_t value)
{
    const uint64_t start = field.at;
    const bool is_leb = effect >= STORE_ULEB128;
    const unsigned width = effect == STORE_64 || effect == ADD_64 || effect == SUBTRACT_64 ? 8 : 4;
    const uint64_t old = is_leb ? cursor_uleb128(&field) : cursor_unsigned(&field, width);
    if (field.failed)
        return false;
    if (effect == SUBTRACT_32 || effect == SUBTRACT_64 || effect == SUBTRACT_ULEB128)
        value = old - value;
    else if (keeps_old || effect == ADD_32 || effect == ADD_64 || effect == ADD_ULEB128)
        value += old;
    if (!is_leb)
        store_unsigned(bytes + start, width, field.big_endian, value);
    for (uint64_t at = start; is_leb && at < field.at; at++, value >>= 7)
        bytes[at] = (uint8_t)((bytes[at] & 0x80) | (value & 0x7f));
    return true;
}

static bool decode(const struct elf_file *file, const struct elf_section *table, struct relocation_list *list)
{
    uint8_t *unpacked = table->compression ? memory_resize(NULL, (size_t)table->size + 1, 1) : NULL;
    const struct relocation_table encoded = {{unpacked ? unpacked : table->bytes.data, table->size},
                                             table->header.sh_type,
                                             file->header.e_machine,
                                             file->is_64,
                                             file->big_endian};
    const bool sound = (!unpacked || decompress(table->compression, table->bytes, unpacked, table->size)) &&
                       relocation_table_decode(&encoded, list);
    free(unpacked);
    return sound;
}

bool debug_relocations_apply(const struct elf_file *file, const struct elf_section *table,
                             const uint64_t *addresses, uint8_t *bytes, uint64_t size)
{
    const struct machine_types *machine = machines;
    while (machine->machine != file->header.e_machine)
        if (++machine == machines + COUNT_OF(machines))
            return error_set(file->error,
                             "%s: secmap cannot relocate the debug info of machine %u; give a linked file",
                             file->path, file->header.e_machine);
    struct relocation_list list = {0};
    struct elf_symbols symbols;
    bool sound = elf_file_symbols(file, SHT_SYMTAB, &symbols) && decode(file, table, &list);
    vector_each (entry, &list) {
        const enum effect effect = effect_of(machine, entry->type);
        struct elf_symbol symbol;
        if (!sound || effect == EFFECTS ||
            !(sound =
                  entry->symbol < symbols.count && elf_file_symbol(file, &symbols, entry->symbol, &symbol)))
            continue;
        const uint64_t target =
            symbol.row.section == NO_ROW ? 0 : addresses[symbol.row.section] + symbol.row.value;
        const struct cursor field = {
            .bytes = {bytes, size}, .at = entry->offset, .big_endian = file->big_endian};
        sound = change_field(field, bytes, effect, !list.has_addends, target + entry->addend);
    }
    vector_free(&list);
    return sound || elf_file_damaged(file, "cannot read the relocations in %.200s", table->name);
}
