/* The encodings of a table of relocations: REL, RELA, LLVM's compact CREL, and Android's packed ones. */
#ifndef SECMAP_READ_ELF_RELOCATION_TABLE_H
#define SECMAP_READ_ELF_RELOCATION_TABLE_H

#include <elf.h>

#include "core/read/relocations.h"

/* Types that some copies of <elf.h> lack. */
#ifndef SHT_LLVM_ADDRSIG
#define SHT_LLVM_ADDRSIG 0x6fff4c03
#define SHT_LLVM_DEPENDENT_LIBRARIES 0x6fff4c04
#endif
#ifndef SHT_CREL
#define SHT_CREL 0x40000014
#endif
#ifndef SHT_RELR
#define SHT_RELR 19
#endif
#ifndef SHT_ANDROID_REL
#define SHT_ANDROID_REL 0x60000001
#define SHT_ANDROID_RELA 0x60000002
#define SHT_ANDROID_RELR 0x6fffff00
#endif

struct relocation_table {
    struct bytes bytes;
    uint32_t type; /* SHT_ */
    enum machine machine;
    bool is_64, big_endian;
};

/* Replaces the list's contents with the entries as they stand: in file order, with ELF symbol indexes. */
bool relocation_table_decode(const struct relocation_table *table, struct relocation_list *list);

/* The same for SHT_ANDROID_REL and SHT_ANDROID_RELA. An entry may take no bytes there, so `most` bounds them.
 */
bool relocation_table_unpack(const struct relocation_table *table, uint64_t most,
                             struct relocation_list *list);

#endif
