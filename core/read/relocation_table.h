/* The encodings of a table of relocations: REL, RELA, LLVM's compact CREL, and Android's packed ones. */
#ifndef SECMAP_READ_RELOCATION_TABLE_H
#define SECMAP_READ_RELOCATION_TABLE_H

#include "core/read/relocations.h"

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
    uint16_t machine;
    bool is_64, big_endian;
};

static inline bool is_relocation_table(uint32_t section_type)
{
    return section_type == SHT_RELA || section_type == SHT_REL || section_type == SHT_CREL;
}

/* Replaces the list's contents with the entries as they stand: in file order, with ELF symbol indexes. */
bool relocation_table_decode(const struct relocation_table *table, struct relocation_list *list);

/* The same for SHT_ANDROID_REL and SHT_ANDROID_RELA. An entry may take no bytes there, so `most` bounds them.
 */
bool relocation_table_unpack(const struct relocation_table *table, uint64_t most,
                             struct relocation_list *list);

#endif
