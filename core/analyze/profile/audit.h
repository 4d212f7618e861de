/* Follows a profile's verdict on each variable and string literal through the compiler, which names its
 * input section, and the linker, which picks its output section. */
#ifndef SECMAP_ANALYZE_PROFILE_AUDIT_H
#define SECMAP_ANALYZE_PROFILE_AUDIT_H

#include "core/model/link.h"
#include "core/model/origin.h"
#include "core/model/request.h"
#include "core/read/profile/profile.h"

/* What a profile says. Hottest last. */
enum heat {
    HEAT_UNKNOWN,
    HEAT_COLD,
    HEAT_HOT,
    HEATS
};

/* Gravest first. */
enum verdict {
    VERDICT_SAMPLED_UNLIKELY, /* sampled, and in an unlikely input or output section */
    VERDICT_UNKNOWN_UNLIKELY, /* made unlikely, though the profile does not know it */
    VERDICT_LOST,             /* hot or cold, and not labelled so */
    VERDICT_AMBIGUOUS,        /* it would disagree, but its entry may mean a namesake that fared better */
    VERDICT_UNFOLLOWED,       /* rightly labelled, and its output section is not known */
    VERDICT_INELIGIBLE,
    VERDICT_AGREES,
    VERDICTS
};

/* Where a disagreement arose. */
enum step {
    STEP_NONE, /* there is none, or no input shows which */
    STEP_COMPILER,
    STEP_LINKER,
    STEPS
};

/* Why the compiler would not label a variable. */
enum exemption {
    EXEMPTION_NONE,
    EXEMPTION_EXPLICIT_SECTION,
    EXEMPTION_COMMON,
    EXEMPTION_RESERVED,    /* the compiler's own, made after it read the profile */
    EXEMPTION_DECLARATION, /* a shared library's variable, here by a copy relocation */
    EXEMPTIONS
};

/* The word for a _NONE is null. */
extern const char *const heat_words[HEATS];
extern const char *const verdict_words[VERDICTS];
extern const char *const step_words[STEPS];
extern const char *const exemption_words[EXEMPTIONS];

/* A variable with its aliases, or the copies of a string literal that share a pool and a prefix. */
struct datum {
    const char *name; /* of a literal, its text */
    uint64_t hash;    /* of a literal */
    uint64_t size;
    uint64_t offset; /* in `output`, if `located` */
    uint64_t samples;
    uint32_t section; /* NO_ROW if only the output shows it */
    uint32_t output;
    uint32_t entry;       /* of the profile */
    uint32_t definitions; /* the data that share its entry, itself included; 0 without an entry */
    bool is_literal;
    bool located;
    enum heat heat;
    enum verdict verdict;
    enum step step;
    enum exemption exemption;
};

static inline uint32_t datum_owner(const struct link *link, const struct datum *datum)
{
    if (datum->section == NO_ROW)
        return NO_ROW;
    return datum->located && !datum->is_literal
               ? section_owner_at(link, datum->section,
                                  datum->offset - link->sections.items[datum->section].offset)
               : section_owner(link, datum->section);
}

/* Without an output, these describe the input sections, and no pages are counted. */
struct family_figures {
    uint64_t samples, hot_samples;
    uint64_t
        undecided_samples; /* on data that was not followed, or on namesakes of which only some are hot */
    uint64_t bytes, unlikely_bytes;
    uint64_t pages, ideal_pages; /* of the sampled data; 0 for TLS, which each thread copies */
};

struct entry_count {
    uint64_t entries, samples;
};

struct conflict_outcome {
    uint32_t conflict;            /* of the profile */
    uint32_t winner;              /* a row of the profile's contexts */
    uint64_t cold_bytes;          /* at stake: those of its largest cold context */
    const char *const *functions; /* for each frame, and null where this build has no such function */
    const char *function;         /* likewise, of the function that holds the contexts */
};

struct profile_audit {
    const struct link *link;
    const struct profile *profile;
    bool has_data_access;
    bool knows_literals; /* the profile has at least one hash */

    VECTOR(struct datum) data; /* by verdict, samples and size; last, what is unknown and was left alone */
    uint32_t verdicts[VERDICTS];

    bool has_pages; /* only an executable or a shared object has */
    uint64_t page_size;
    struct family_figures families[FAMILIES];
    struct family_figures total; /* also has the samples of namesakes that lie in several families */

    /* An entry that matches nothing is stale, or unchecked if the files could not have shown a match. */
    struct entry_count all, stale, unchecked;
    bool unchecked_names;   /* not only literals are unchecked */
    row_list stale_entries; /* most samples first */

    VECTOR(struct conflict_outcome) conflicts; /* most bytes at stake first */
    VECTOR(const char *) limits;               /* what these files cannot tell, and what would */
    struct arena arena;
};

/* What the link must have been loaded with. */
#define PROFILE_NEEDS (NEED_OUTPUT_SYMBOLS | NEED_OUTPUT_POOLS | NEED_BYTES)

/* Fills a zeroed audit, which borrows the link and the profile. */
void profile_audit(struct profile_audit *audit, const struct link *link, const struct profile *profile,
                   uint64_t page_size);
void profile_audit_free(struct profile_audit *audit);

struct symbol_heat {
    enum heat heat;
    uint64_t samples;
};

/* For a symbol of an input or of the output, in constant time. It needs no audit. A function is unknown. */
struct symbol_heat profile_symbol_heat(const struct profile *profile, const struct symbol *symbol);

static inline enum heat entry_heat(const struct profile_entry *entry)
{
    if (entry->samples)
        return HEAT_HOT;
    return entry->known_cold ? HEAT_COLD : HEAT_UNKNOWN;
}

#endif
