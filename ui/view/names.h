/* Demangled names, each made once. A name is known by its address, so it must outlive this. */
#ifndef SECMAP_UI_VIEW_NAMES_H
#define SECMAP_UI_VIEW_NAMES_H

#include "core/base/arena.h"
#include "core/base/hash.h"

/* Zeroed, it is empty. */
struct names {
    struct number_table rows;
    VECTOR(const char *) texts; /* those from `ready` on are still raw */
    uint32_t ready;
    struct arena arena;
};

/* Of a symbol, or of a section that is named after one. */
const char *names_demangled(struct names *names, const char *raw);
/* Queues a name, which may be null, for names_prepare() to demangle on several threads. */
void names_want(struct names *names, const char *raw);
void names_prepare(struct names *names, unsigned jobs);
void names_free(struct names *names);

#endif
