/* Where a program was seen to run, or to touch its data, in the addresses of one link. It comes from a
 * perf.data or from a list, and nothing here tells which. */
#ifndef SECMAP_READ_SAMPLES_SAMPLES_H
#define SECMAP_READ_SAMPLES_SAMPLES_H

#include "core/model/link.h"
#include "core/model/request.h"

/* A profile's bytes, before they are held against a link. */
struct sample_file {
    const char *path;
    struct bytes bytes;
    const char *event;   /* the only one of a perf.data that counts, or null for all */
    int64_t modified_at; /* in seconds, or 0 for a pipe */
};

/* What samples fall in: a function, a variable, a merged string, or a stretch that no symbol names. */
struct holder {
    const char *name; /* or null */
    uint64_t address, size;
    uint64_t count; /* 0 if it was only seen to call */
    uint32_t output;
    uint32_t section; /* the input section that it starts in, or NO_ROW */
    bool is_data;
};

/* To predict another layout, copy these and change only the addresses. */
struct sample {
    uint64_t address, count;
    uint64_t offset, size; /* where it is in the bytes that move with it, and how many those are */
    uint32_t holder;
    bool is_spread; /* only the symbol is known, so it stands for all those bytes, and `offset` is 0 */
};

typedef VECTOR(struct sample) sample_list;

/* From call stacks: in how many samples `caller` had called `callee`. Both are rows of `holders`. */
struct sampled_call {
    uint32_t caller, callee;
    uint64_t count;
};

struct named_count {
    const char *name;
    uint64_t count;
};

typedef VECTOR(struct named_count) named_count_list;

struct samples {
    const char *path;
    const struct link *link;
    sample_list code, data;            /* by address */
    VECTOR(struct holder) holders;     /* by address */
    VECTOR(struct sampled_call) calls; /* by caller, then by callee; none is to itself */
    uint64_t total;                    /* of `code` and `data`; a sample with a data address may be in both */

    uint64_t recorded;  /* all that the profile holds */
    uint64_t elsewhere; /* of those, in the kernel or in other files */
    named_count_list events;
    /* Of a list of symbols: the names that the link lacks, and those that it has at several places. */
    named_count_list unmatched, ambiguous;
    sample_list candidates; /* each such place, with the whole count of its name */
    text_list warnings;
    struct arena arena;
};

/* What the link must have been loaded with. */
#define SAMPLES_NEEDS (NEED_OUTPUT_SYMBOLS | NEED_OUTPUT_POOLS)

/* Whether a file that starts so is a perf.data or a list. */
bool samples_recognise(struct bytes head);
/* For the file of another profiler: true, with an error that says how to convert it. */
bool samples_refuse_kind(const char *path, struct bytes head, struct error *error);

/* Fills zeroed samples, which borrow the link; free them whatever the result. It fails if none falls in the
 * link, or if they are of another build. */
bool samples_load(struct samples *samples, const struct sample_file *file, const struct link *link,
                  struct error *error);
/* The same counts in another build of the program, by the names of the symbols. */
void samples_carry_over(struct samples *samples, const struct samples *from, const struct link *link);
void samples_free(struct samples *samples);

/* Those that may be in the link, though nothing says where: on ambiguous names, or on names that a stripped
 * file may be hiding. */
uint64_t samples_unplaced(const struct samples *samples);

/* The samples in a part of an output section. Those of a whole symbol count at its start. */
uint64_t samples_within(const struct samples *samples, uint32_t output, uint64_t offset, uint64_t size);
/* The row of the holder at that address, or NO_ROW. */
uint32_t samples_holder_at(const struct samples *samples, uint64_t address);

#endif
