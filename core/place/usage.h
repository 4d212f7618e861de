/* Which inputs took part in the link. */
#ifndef SECMAP_PLACE_USAGE_H
#define SECMAP_PLACE_USAGE_H

#include "core/place/placer.h"

/* Sets is_wanted, is_pulled and is_of_whole_archive. An input is *pulled* if the linker had a reason to take it: it was traced,
 * it was named, it defines what a pulled input lacks, or its archive was taken whole. */
void usage_update(struct placer *placer);

/* Whether it defines a symbol that a traced input defines too, which a linker would have refused. */
bool input_is_displaced(const struct placer *placer, uint32_t input);

static inline bool symbol_is_strong(const struct link *link, const struct symbol *symbol)
{
    return symbol->binding == STB_GLOBAL && symbol->section != NO_ROW && link->sections.items[symbol->section].group == NO_ROW &&
           link->sections.items[symbol->section].index != SHN_COMMON;
}

#endif
