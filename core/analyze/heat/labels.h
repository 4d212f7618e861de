/* What the compiler and the linker say of the bytes that samples fall in. */
#ifndef SECMAP_ANALYZE_HEAT_LABELS_H
#define SECMAP_ANALYZE_HEAT_LABELS_H

#include "core/analyze/layout.h"
#include "core/read/samples/samples.h"

struct holder_label {
    enum family family;
    enum prefix prefix; /* of its input section or, if that has none, of its output section */
    bool is_known;      /* else the linker may have merged a prefix away */
    bool is_cold;       /* either section is unlikely or split */
};

struct labeller {
    const struct link *link;
    bool keeps_hot[FAMILIES]; /* in an output section of its own, so the rest of the family is plain */
};

struct labeller labeller_for(const struct link *link);
struct holder_label label_of(const struct labeller *labeller, const struct holder *holder);

static inline enum domain holder_domain(const struct holder *holder)
{
    return holder->is_data ? DOMAIN_DATA : DOMAIN_TEXT;
}

static inline const sample_list *samples_of(const struct samples *samples, enum domain domain)
{
    return domain == DOMAIN_TEXT ? &samples->code : &samples->data;
}

/* "code" or "data". */
static inline const char *domain_noun(enum domain domain)
{
    return domain == DOMAIN_TEXT ? "code" : "data";
}

/* The input that owns it, or NO_ROW. */
uint32_t holder_owner(const struct link *link, const struct holder *holder);

#endif
