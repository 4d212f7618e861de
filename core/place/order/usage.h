/* Which inputs took part in the link. */
#ifndef SECMAP_PLACE_ORDER_USAGE_H
#define SECMAP_PLACE_ORDER_USAGE_H

#include "core/place/placer.h"

/* Sets is_named_in_output. */
void usage_read_file_symbols(struct placer *placer);

/* Sets is_wanted, may_be_linked and is_of_whole_archive. An input may be linked if the linker had a reason to
 * take it: it contributes, it was named, it defines what such an input lacks, or its archive was taken whole.
 */
void usage_update(struct placer *placer);

/* Whether it defines a symbol that a contributing input defines too, which a linker would have refused. */
bool input_is_displaced(const struct placer *placer, uint32_t input);

/* Of several definitions of a name, a strong one beats the commons, of which the largest beats the weak ones.
 * Those with less weight than this have lost to one in an input that was linked. */
uint64_t winning_weight(const struct placer *placer, const struct name *name);
/* Whether it is the name's only definition, or its only strong one. */
bool is_sole_definition(const struct placer *placer, const struct name *name, uint32_t row);
uint64_t definition_weight(const struct link *link, const struct symbol *symbol);

static inline bool symbol_is_strong(const struct link *link, const struct symbol *symbol)
{
    return symbol->binding == BINDING_GLOBAL && symbol->section != NO_ROW &&
           link->sections.items[symbol->section].group == NO_ROW &&
           link->sections.items[symbol->section].index != COMMON_INDEX;
}

/* The order in which a linker would take archive members, if it was given the objects and then the archives
 * in the order that secmap was. It is a hypothesis: link_order.c believes it only if the output bears it out.
 */

/* Returns rows of inputs. */
row_list extraction_replay(const struct placer *placer);

#endif
