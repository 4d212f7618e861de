/* The model's enumerations, and the words that reports use for them. */
#ifndef SECMAP_MODEL_TERMS_H
#define SECMAP_MODEL_TERMS_H

#include <stdbool.h>

enum binary_format {
    BINARY_ELF,
    BINARY_COFF,
    BINARY_MACHO,
    BINARY_FORMATS
};

enum output_kind {
    OUTPUT_EXECUTABLE,
    OUTPUT_PIE,
    OUTPUT_STATIC,
    OUTPUT_STATIC_PIE,
    OUTPUT_SHARED,
    OUTPUT_RELOCATABLE,
    OUTPUT_UNKNOWN, /* only its map was given */
    OUTPUT_KINDS
};

enum linker {
    LINKER_UNKNOWN,
    LINKER_BFD,
    LINKER_GOLD,
    LINKER_LLD,
    LINKER_MOLD,
    LINKER_LD64_LLD,
    LINKERS
};

enum input_kind {
    INPUT_OBJECT,   /* machine code. Reports call it by its format: see input_kind_word(). */
    INPUT_BITCODE,  /* LLVM LTO: no sections */
    INPUT_SLIM_LTO, /* GCC LTO: no sections that a linker copies */
    INPUT_MISSING,  /* a map names it and it is gone: only the map's rows are known */
    INPUT_KINDS
};

enum usage {
    USAGE_UNKNOWN,
    USAGE_USED,
    USAGE_UNUSED
};

enum family {
    FAMILY_NONE,
    FAMILY_TEXT,
    FAMILY_RODATA,
    FAMILY_DATA_REL_RO,
    FAMILY_DATA,
    FAMILY_BSS,
    FAMILY_TDATA,
    FAMILY_TBSS,
    FAMILY_LTEXT,
    FAMILY_LRODATA,
    FAMILY_LDATA,
    FAMILY_LBSS,
    FAMILY_SRODATA,
    FAMILY_SDATA,
    FAMILY_SBSS,
    FAMILIES
};

enum prefix {
    PREFIX_NONE,
    PREFIX_HOT,
    PREFIX_UNLIKELY,
    PREFIX_STARTUP,
    PREFIX_EXIT,
    PREFIX_SPLIT,
    PREFIX_UNKNOWN,
    PREFIXES
};

/* What a prefix says of how often the bytes are used. .text.split holds the cold halves of functions. */
static inline enum prefix prefix_heat(enum prefix prefix)
{
    return prefix == PREFIX_SPLIT ? PREFIX_UNLIKELY : prefix;
}

enum fate {
    FATE_UNKNOWN,
    FATE_PLACED,  /* copied whole */
    FATE_MERGED,  /* split into a pool */
    FATE_REBUILT, /* the linker wrote its own version, as of .eh_frame */
    FATE_FOLDED,  /* onto an identical twin, by ICF */
    FATE_DISCARDED,
    FATES
};

enum reason {
    REASON_NONE,
    /* Why it was discarded. */
    REASON_COMDAT,       /* another input's copy was kept */
    REASON_UNREFERENCED, /* it is not in the output, and nothing that is refers to it */
    REASON_STRIPPED,     /* not allocated, and the output has no such section */
    REASON_EMPTY,
    REASON_METADATA, /* read by the linker and never copied: symbols, relocations, groups, markers */
    /* Why its fate is unknown. */
    REASON_NO_OUTPUT,
    REASON_AMBIGUOUS, /* it fits a place that another section fits too, or several places */
    REASON_MISMATCH,  /* the output has other bytes where it belongs */
    REASON_NO_EVIDENCE,
    REASONS
};

/* Strongest first. */
enum evidence {
    EVIDENCE_NONE,
    EVIDENCE_MAP,
    EVIDENCE_SYMBOL,
    EVIDENCE_RELOCATION,
    EVIDENCE_CONTENT,
    EVIDENCE_ORDER,
    EVIDENCES
};

enum span_kind {
    SPAN_INPUT,
    SPAN_MERGED,
    SPAN_LINKER,
    SPAN_PADDING,
    SPAN_UNKNOWN,
    SPAN_RESERVED, /* set aside, as for a stack */
    SPAN_KINDS
};

/* Indexed by the enumerations. The word for a _NONE, and for LINKER_UNKNOWN, is null. */
extern const char *const binary_format_words[BINARY_FORMATS];
extern const char *const binary_format_names[BINARY_FORMATS]; /* for sentences */
extern const char *const output_kind_words[OUTPUT_KINDS];
extern const char *const linker_words[LINKERS];
extern const char *const input_kind_words[INPUT_KINDS];
extern const char *const family_words[FAMILIES];
extern const char *const prefix_words[PREFIXES];
extern const char *const fate_words[FATES];
extern const char *const reason_words[REASONS];
extern const char *const evidence_words[EVIDENCES];
extern const char *const span_kind_words[SPAN_KINDS];

static inline const char *input_kind_word(enum input_kind kind, enum binary_format format)
{
    return kind == INPUT_OBJECT ? binary_format_words[format] : input_kind_words[kind];
}

/* Sets `index` to the place of `word` among `count` words, if it is there. */
bool term_from_word(const char *const *words, unsigned count, const char *word, unsigned *index);

#endif
