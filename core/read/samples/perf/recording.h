/* A perf.data: what its header says, and its records in the order of the file. The kernel's
 * include/uapi/linux/perf_event.h and perf's Documentation/perf.data-file-format.txt define them. */
#ifndef SECMAP_READ_SAMPLES_PERF_RECORDING_H
#define SECMAP_READ_SAMPLES_PERF_RECORDING_H

#include "core/base/hash.h"
#include "core/read/samples/samples.h"

enum record_type {
    RECORD_MMAP = 1,
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_FORK = 7,
    RECORD_SAMPLE = 9,
    RECORD_MMAP2 = 10,
    RECORD_LOST_SAMPLES = 13,
    /* perf's own. In a pipe, the first few stand for the header. */
    RECORD_ATTRIBUTES = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_TRACE = 71,
    RECORD_STAT = 76,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83
};

/* The bits of a record's `misc`. */
enum {
    MISC_MODE = 7,
    MODE_KERNEL = 1,
    MODE_USER = 2,
    MISC_MMAP_DATA = 1 << 13,
    MISC_COMM_EXEC = 1 << 13,
    MISC_FORK_EXEC = 1 << 13,
    MISC_MMAP_BUILD_ID = 1 << 14,
    MISC_BUILD_ID_SIZE = 1 << 15
};

/* The fields that an event's samples have. */
enum field {
    FIELD_IP = 1 << 0,
    FIELD_TID = 1 << 1,
    FIELD_TIME = 1 << 2,
    FIELD_ADDRESS = 1 << 3,
    FIELD_READ = 1 << 4,
    FIELD_CALLCHAIN = 1 << 5,
    FIELD_ID = 1 << 6,
    FIELD_CPU = 1 << 7,
    FIELD_PERIOD = 1 << 8,
    FIELD_STREAM_ID = 1 << 9,
    FIELD_RAW = 1 << 10,
    FIELD_BRANCHES = 1 << 11,
    FIELD_IDENTIFIER = 1 << 16
};

enum {
    BUILD_ID_BYTES = 20 /* perf keeps no more of one */
};

struct perf_event {
    const char *name;
    uint64_t fields, read_format, branch_filter;
    bool stamps_all; /* other records than samples end with the time and the ID */
    bool is_counted;
    uint64_t samples;
};

/* An event on one CPU or in one thread. */
struct perf_counter {
    uint32_t event;
    uint64_t last_value;
};

struct recorded_file {
    const char *path;
    const char *build_id; /* in hex, or null */
};

struct recording {
    const struct sample_file *file;
    struct error *error;
    bool failed, big_endian, is_pipe;
    uint64_t records_start, records_end;
    struct link parts_owner;    /* it only keeps them mapped */
    VECTOR(struct bytes) parts; /* of `perf record --threads`: more records, in data.0, data.1 and so on */
    VECTOR(struct perf_event) events;
    VECTOR(struct perf_counter) counters;
    struct number_table counter_rows;       /* by ID */
    VECTOR(struct recorded_file) build_ids; /* of the files that had samples */
    struct arena arena;
};

struct record {
    uint32_t type, misc;
    struct cursor body; /* it lasts until the next record */
    uint64_t position;  /* in the file, of it or of the compressed record that ends it */
    uint64_t number;
};

/* header.c. Set `file` and `error`, and zero the rest. Close it whatever the result. */
bool recording_open(struct recording *recording);
void recording_close(struct recording *recording);
/* Takes in a record that stands for a part of the header, and ignores any other. */
void recording_learn(struct recording *recording, struct record *record);
/* These keep the first error, put the path before it, and return false. */
PRINTF_LIKE(2, 3) bool recording_fail(struct recording *recording, const char *format, ...);
bool recording_is_damaged(struct recording *recording, uint64_t position, const char *cause);
/* Null for one of zeros. */
const char *build_id_text(struct arena *arena, const uint8_t *bytes, uint64_t size);

/* records.c */
typedef void record_visitor(void *context, struct record *record);
/* Unpacks what is compressed. It stops at the first error, and a read past a record's end is one. */
bool recording_visit(struct recording *recording, record_visitor *visit, void *context);

/* fields.c */
struct perf_sample {
    uint32_t event, pid;
    uint64_t ip, time, address;
    struct cursor values; /* with FIELD_READ: see sample_next_event() */
    uint64_t values_left;
    struct cursor callchain, branches; /* of numbers; of a source, a target and flags each */
};

/* False if it is damaged. */
bool sample_parse(struct recording *recording, struct record *record, struct perf_sample *sample);
/* The next event that it is a sample of, or NO_ROW. One that carries the values of a group counts for each
 * member that has advanced, as it does in perf. */
uint32_t sample_next_event(struct recording *recording, struct perf_sample *sample);
/* The time of any other record of the kernel's, or 0. */
uint64_t record_time(const struct recording *recording, const struct record *record);

/* The next `size` bytes, to be read apart. */
static inline struct cursor cursor_take(struct cursor *cursor, uint64_t size)
{
    const struct bytes part = bytes_slice(cursor->bytes, cursor->at, size);
    cursor->failed |= !part.data;
    cursor->at += part.size;
    return (struct cursor){part, 0, cursor->big_endian, cursor->failed};
}

static inline bool cursor_has_more(const struct cursor *cursor)
{
    return !cursor->failed && cursor->at < cursor->bytes.size;
}

#endif
