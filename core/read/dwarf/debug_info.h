/* Reads from DWARF where each function and variable is defined. docs/sources.md gives the rules. */
#ifndef SECMAP_READ_DWARF_DEBUG_INFO_H
#define SECMAP_READ_DWARF_DEBUG_INFO_H

#include "core/model/link.h"

/* Fills what NEED_SOURCES brings, from the output or, without one, from the inputs. It takes the spans and
 * the output's symbols. Debug info that cannot be read is no error: it sets `source_flaw`. */
void debug_info_read(struct link *link, unsigned jobs);

#endif
