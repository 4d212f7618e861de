/* Adds up what a reader of samples finds, in the addresses of the link. */
#ifndef SECMAP_READ_SAMPLES_COUNTER_H
#define SECMAP_READ_SAMPLES_COUNTER_H

#include "core/base/hash.h"
#include "core/read/samples/addresses.h"

/* So that no sum of counts can wrap. */
#define MAX_SAMPLES (UINT64_C(1) << 53)

struct counted_address {
    uint64_t address;
    uint64_t exact, spread; /* see struct sample */
    uint32_t holder;
};

struct counted_call {
    struct sampled_call call;
    uint64_t last_stack;
};

struct counter {
    struct samples *samples;
    struct address_index index;
    VECTOR(struct counted_address) addresses;
    VECTOR(struct counted_call) calls;
    struct number_table address_rows, holder_rows, call_rows;
    uint64_t stack; /* to be raised for each call stack, in which a call counts once */
};

/* A zeroed counter adds to zeroed samples. They are complete after counter_finish(), which frees it. */
void counter_start(struct counter *counter, struct samples *samples, const char *path,
                   const struct link *link);
void counter_finish(struct counter *counter);

/* What is counted at the address, until the next call. Null if it is in no section. */
struct counted_address *counter_at(struct counter *counter, uint64_t address);
/* Between two rows of the holders. Either may be NO_ROW, and then nothing is counted. */
void counter_add_call(struct counter *counter, uint32_t caller, uint32_t callee, uint64_t count);

/* perf/perf.c */
bool perf_read(struct counter *counter, const struct sample_file *file, struct error *error);
/* list.c */
bool list_recognise(struct bytes head);
bool list_read(struct counter *counter, const struct sample_file *file, struct error *error);
/* names.c: counts each name's samples at its symbol. A name may be a call stack, as in "main;f;g". */
void count_names(struct counter *counter, const named_count_list *names);

#endif
