/* What the reconstruction needs to know of a target: which bytes a relocation lets the linker change, and how
 * to read its symbol's address back out of them. */
#ifndef SECMAP_TARGET_ARCH_H
#define SECMAP_TARGET_ARCH_H

#include "core/base/search.h"
#include "core/read/relocations.h"
#include "core/target/address_space.h"

enum {
    PARTNER_DISTANCE = 48 /* in relocations: how far apart the halves of an address are looked for */
};

/* How a field was computed. S is the symbol, A the addend and P the field's own address. */
enum form {
    FORM_UNLISTED,
    FORM_OPAQUE,           /* it changes, and S cannot be read from it */
    FORM_ABSOLUTE,         /* S + A */
    FORM_PC_RELATIVE,      /* S + A - P */
    FORM_GOT_RELATIVE,     /* S + A - GOT */
    FORM_GOT_BASE,         /* GOT + A - P */
    FORM_TP_OFFSET,        /* S + A - the thread pointer */
    FORM_DTP_OFFSET,       /* S + A - the start of the TLS block */
    FORM_IMAGE_RELATIVE,   /* S + A - the image's base */
    FORM_SECTION_RELATIVE, /* S + A - the start of its section: in code the TLS block, else debug info */
    FORM_OWN               /* a target numbers its own forms from here */
};

struct relocation_rule {
    uint8_t form;
    uint8_t before; /* bytes ahead of the offset that relaxation may rewrite */
    uint8_t length; /* bytes from the offset on */
};

/* Relaxation removed bytes at `offset` of the input; `total` counts those and all earlier ones, less any
 * that it added. */
struct deletion {
    uint64_t offset, total;
};

typedef VECTOR(struct deletion) deletion_list;

/* The relocation of that index named the entry at `offset` of the section `table`. */
struct entry_use {
    uint64_t offset;
    uint32_t table, relocation;
};

/* An input section beside the bytes that it may have become. */
struct relocated_section {
    const struct relocation_list *relocations;
    const struct symbol *symbols; /* the link's, which the relocations index */
    const char *name;
    uint32_t row;
    uint32_t own_entry_count;
    const struct entry_use *own_entries; /* that lie in the section itself, by offset */
    const struct address_space *space;
    struct bytes input;
    struct bytes output; /* from the section's place to the end of the output section */
    uint64_t address, image_base;
    uint64_t got_address, global_pointer; /* 0 if unknown */
    const struct deletion *deletions;
    uint32_t deletion_count;
    bool is_code, is_64, big_endian;
    bool swapped_code; /* Arm BE8: the linker turned big-endian instructions little-endian */
    bool reversed;     /* .ctors in .init_array: the words are in the opposite order */
};

enum target_kind {
    TARGET_NONE,
    TARGET_ADDRESS,
    TARGET_BRANCH, /* an address, or that of a thunk on the way */
    TARGET_GOT_SLOT,
    TARGET_TP_OFFSET,
    TARGET_TP_OFFSET_SLOT,
    TARGET_DTP_OFFSET,
    TARGET_LOW_16 /* those bits of an address: only the symbol's kind says in which memory it is */
};

/* Where the symbol is, with the addend taken off. */
struct target {
    enum target_kind kind;
    uint64_t value;
};

struct thunk {
    uint64_t destination;
    unsigned size; /* 0 if it is none */
};

struct dynamic_types {
    uint32_t word, global_data, jump_slot, relative, indirect, copy;
};

/* Any of the functions may be null. */
struct arch {
    enum binary_format format;
    enum machine machine;
    const struct arch *big_endian_twin;  /* where that byte order needs another */
    const struct relocation_rule *rules; /* by type; null for a machine that has no table */
    uint32_t rule_count;
    const struct field_form *code_fields; /* null in ELF: see code_fields.h */
    uint32_t code_field_count;
    struct dynamic_types dynamic;
    uint32_t relative_word;           /* the type for a word of data that counts from its own place */
    uint32_t word_with_stored_addend; /* a type whose field holds a further addend, or 0 */
    bool fields_are_instructions;     /* in code, a linker may rewrite all of the word that holds one */
    bool tls_below_pointer;           /* TLS variant II */
    unsigned tls_header_size;         /* in variant I, what lies between the pointer and the block */
    bool has_thumb_bit;
    uint64_t branch_reach; /* code that spans less needs no range thunks */

    /* For the target's own forms. */
    struct target (*read_target)(const struct relocated_section *, const struct relocation *, unsigned form);
    uint64_t (*implicit_addend)(const struct relocated_section *, const struct relocation *, unsigned form);
    uint64_t (*field_length)(const struct relocated_section *, const struct relocation *, unsigned form);
    /* In place of FORM_GOT_BASE. */
    uint64_t (*read_got_base)(const struct relocated_section *);
    /* True for a relocation that only completes a sequence which the linker may have replaced. */
    bool (*is_absorbed)(const struct relocated_section *, const struct relocation *);

    /* For FORM_PC_RELATIVE, where a field's addend leaves out how far past its start the pc is. */
    unsigned (*pc_lead)(uint32_t type);

    /* For targets whose code shrinks. False if the output cannot be this section. */
    bool (*find_deletions)(const struct relocated_section *, deletion_list *);
    /* It shrinks where there is no relocation too, so find_deletions() compares every byte. Relocations name
     * a place in it by an addend, which the linker corrects. */
    bool rewrites_plain_code;
    /* True if a linker may change the byte at this offset although no relocation covers it. */
    bool (*may_differ)(const struct relocated_section *, uint64_t offset);
    struct thunk (*read_thunk)(struct bytes code, uint64_t address);
    /* A jump that takes no condition, on a target that has no thunks. */
    struct thunk (*read_jump)(struct bytes code, uint64_t address);
    /* The size of the instruction that does nothing, or 0 if the code starts otherwise. */
    unsigned (*nop_size)(struct bytes code);
    unsigned instruction_alignment;
    /* How many bytes at the section's end are jumps, which a linker may drop or turn round. */
    unsigned (*closing_jumps_size)(const struct relocated_section *);
    /* The GOT slot through which a PLT entry jumps, or 0. */
    uint64_t (*read_plt_slot)(struct bytes code, uint64_t address);
    /* A stub among the inputs' code that jumps through a slot, which is its `destination`. */
    struct thunk (*read_import_thunk)(struct bytes code, uint64_t address);
    /* From the code that binds lazily: the address of the word that the linker sets aside for the loader. */
    uint64_t (*read_loader_word)(struct bytes code, uint64_t address);
    bool (*is_code_fill)(struct bytes bytes);

    /* For targets whose objects bring tables of addresses, which code goes through: PowerPC64's .toc and
     * .opd, and Xtensa's literals. This gives the size of an entry, or 0 for a section that is no such table.
     */
    unsigned (*entry_size)(const char *section_name);
    /* The type that reads what a relocation's entry holds, or 0 if it names none. */
    uint32_t (*type_past_entry)(const struct relocated_section *, const struct relocation *,
                                const char *table_name);
    /* Of such a relocation: a slot if the code still loads the entry, and an address if it no longer does. */
    struct target (*read_entry)(const struct relocated_section *, const struct relocation *);
    bool shares_entries; /* equal ones are kept once, for all objects */
};

extern const struct arch arch_x86_64, arch_i386, arch_aarch64, arch_arm, arch_riscv;
extern const struct arch arch_avr, arch_loongarch, arch_ppc64, arch_s390, arch_xtensa;

extern const struct arch arch_coff_x86_64, arch_coff_aarch64;
extern const struct arch arch_macho_x86_64, arch_macho_arm64;

/* Never null: an unknown machine gets one with no table. */
const struct arch *arch_for(enum binary_format format, enum machine machine, bool big_endian);

static inline const struct arch *arch_of(const struct link *link)
{
    return arch_for(link->format, link->output.machine, link->output.big_endian);
}

static inline struct relocation_rule arch_rule(const struct arch *arch, uint32_t type)
{
    return type < arch->rule_count ? arch->rules[type] : (struct relocation_rule){FORM_UNLISTED, 0, 0};
}

static inline struct thunk arch_read_jump(const struct arch *arch, struct bytes code, uint64_t address)
{
    if (arch->read_thunk)
        return arch->read_thunk(code, address);
    return arch->read_jump ? arch->read_jump(code, address) : (struct thunk){0, 0};
}

/* The input offsets that a relocation lets the linker change, within the section. */
struct field {
    uint64_t start, end;
};

struct field arch_field(const struct arch *arch, const struct relocated_section *section,
                        const struct relocation *relocation);
struct target arch_read_target(const struct arch *arch, const struct relocated_section *section,
                               const struct relocation *relocation);
/* The address that the section's code takes for the GOT's, or 0 if it computes none. */
uint64_t arch_read_got_base(const struct arch *arch, const struct relocated_section *section);
/* The addend that REL keeps in the input's field. */
uint64_t arch_implicit_addend(const struct arch *arch, const struct relocated_section *section,
                              const struct relocation *relocation);

static inline uint64_t deleted_before(const struct deletion *deletions, uint32_t count, uint64_t offset)
{
    const uint32_t earlier = count_below(deletions, count, offset, offset);
    return earlier ? deletions[earlier - 1].total : 0;
}

/* Where an offset of the input lies in `output`. */
static inline uint64_t relocated_offset(const struct relocated_section *section, uint64_t offset)
{
    if (section->reversed)
        return section->input.size - (section->is_64 ? 8 : 4) - offset;
    if (section->deletion_count)
        return offset - deleted_before(section->deletions, section->deletion_count, offset);
    return offset;
}

/* For the tables: a relocation's address, and the output's bytes at a signed distance from it, or null. */
static inline uint64_t field_address(const struct relocated_section *section,
                                     const struct relocation *relocation)
{
    return section->address + relocated_offset(section, relocation->offset);
}

static inline const uint8_t *output_near(const struct relocated_section *section,
                                         const struct relocation *relocation, int distance, unsigned size)
{
    return bytes_at(section->output, relocated_offset(section, relocation->offset) + (uint64_t)distance,
                    size);
}

static inline const uint8_t *input_near(const struct relocated_section *section,
                                        const struct relocation *relocation, int distance, unsigned size)
{
    return bytes_at(section->input, relocation->offset + (uint64_t)distance, size);
}

uint64_t uleb128_length(const struct relocated_section *section, const struct relocation *relocation);

/* The nearest relocation of `type` with the same symbol and addend, or null: the other half of an address
 * that two instructions build. */
const struct relocation *find_partner(const struct relocated_section *section,
                                      const struct relocation *relocation, uint32_t type);
/* The same for halves that each count from their own place, so that their addends differ by their distance.
 */
const struct relocation *find_relative_partner(const struct relocated_section *section,
                                               const struct relocation *relocation, uint32_t type);

/* Bits `high` down to `low`, as the manuals number them. */
static inline uint64_t bit_field(uint64_t word, unsigned high, unsigned low)
{
    return word >> low & ((UINT64_C(2) << (high - low)) - 1);
}

#define NO_TARGET ((struct target){TARGET_NONE, 0})

#endif
