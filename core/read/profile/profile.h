/* A MemProf profile, read from the YAML of `llvm-profdata show --memory`, or else a file of samples. */
#ifndef SECMAP_READ_PROFILE_PROFILE_H
#define SECMAP_READ_PROFILE_PROFILE_H

#include <stdio.h>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/read/samples/samples.h"

/* What the data-access part says of one name, or of one string literal. */
struct profile_entry {
    union {
        const char *name; /* cut as profile_key_length() says */
        uint64_t hash;
    };
    uint64_t samples;
    bool is_literal;
    bool known_cold; /* samples outweigh this */
};

struct heap_frame {
    uint64_t function; /* its GUID */
    uint32_t line_offset, column;
};

/* One call stack that allocates, with its totals. */
struct heap_context {
    uint64_t allocations, bytes, lifetime_ms, access_density;
    uint32_t inline_frames;
    bool cold;
};

/* Contexts of one function that are equal apart from inlining, some cold and some not. */
struct heap_conflict {
    uint64_t function;
    uint32_t first_frame, frame_count; /* the leaf comes first */
    uint32_t first_context, context_count;
};

struct profile {
    const char *path;
    VECTOR(struct profile_entry) entries; /* none if the profile has no data-access part */
    struct text_table names;
    struct number_table hashes;

    /* The heap part is far larger than the rest, so only its conflicts are kept. */
    uint64_t heap_functions, heap_contexts;
    VECTOR(struct heap_conflict) conflicts;
    VECTOR(struct heap_context) contexts;
    VECTOR(struct heap_frame) frames;

    /* In place of all that. Samples can only be read with the link at hand: see samples_load(). */
    struct sample_file sample_file;
    bool is_mapped; /* the bytes of that file, which are otherwise allocated */
    struct samples samples;

    const char *warning; /* or null */
    struct arena arena;
};

/* Each fills a zeroed profile; free it whatever the result. The file may be a pipe, and "-" is standard
 * input. */
bool profile_read_file(struct profile *profile, const char *path, struct error *error);
bool profile_read(struct profile *profile, const char *path, FILE *file, struct error *error);
void profile_free(struct profile *profile);

static inline bool profile_holds_samples(const struct profile *profile)
{
    return profile && profile->sample_file.path;
}

/* Null unless they have been loaded. */
static inline const struct samples *profile_samples(const struct profile *profile)
{
    return profile && profile->samples.link ? &profile->samples : NULL;
}

/* How much of a symbol's name a profile keeps. LLVM cuts a name at its first dot to be rid of ThinLTO's
 * .llvm.N, which also files the C statics `f.a` and `f.b` under `f`. It keeps a .__uniq.N. */
size_t profile_key_length(const char *name);
/* The hash of a string literal without its NUL, and the GUID of a function's name. */
uint64_t profile_hash(const void *text, size_t size);

/* Rows of `entries`, or NO_ROW. */
uint32_t profile_find_symbol(const struct profile *profile, const char *name);
uint32_t profile_find_literal(const struct profile *profile, uint64_t hash);
/* The entry, which is made if it is new. The pointer lasts until the next call. */
struct profile_entry *profile_add_symbol(struct profile *profile, const char *name);
struct profile_entry *profile_add_literal(struct profile *profile, uint64_t hash);

static inline uint64_t saturating_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

#endif
