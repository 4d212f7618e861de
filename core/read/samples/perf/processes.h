/* Where each process had the linked file's code, at each time. Every CPU writes its own records, so a sample
 * may come in the file before the mapping that it lies in. */
#ifndef SECMAP_READ_SAMPLES_PERF_PROCESSES_H
#define SECMAP_READ_SAMPLES_PERF_PROCESSES_H

#include "core/read/samples/perf/recording.h"

enum change_kind {
    CHANGE_MAP,
    CHANGE_FORK,
    CHANGE_EXEC
};

struct process_change {
    enum change_kind kind;
    uint32_t pid, parent;
    uint32_t file; /* a row of `files` for a mapping of code, else NO_ROW */
    uint64_t time, number;
    uint64_t start, size, file_offset;
};

struct code_file {
    struct recorded_file name;
    bool is_the_link;
};

/* Subtracted from an address in it, the two give an offset in the file, and an address of the link. */
struct mapping {
    uint64_t start, end;
    uint64_t file_base, bias;
};

/* A process's mappings of the link, from that time on. */
struct epoch {
    uint64_t since;
    uint32_t pid;
    uint32_t first_mapping, mapping_count;
    uint32_t later_epochs; /* of its process */
};

struct processes {
    VECTOR(struct process_change) changes;
    VECTOR(struct code_file) files;
    struct text_table file_rows;
    bool by_time; /* else by the numbers of the records */
    VECTOR(struct epoch) epochs;
    VECTOR(struct mapping) mappings;
    struct number_table epoch_rows; /* by process: its latest while they are made, and then its first */
};

/* These three come in turn, on zeroed processes. The first ignores a record that changes no mapping. */
void processes_note(struct processes *processes, struct recording *recording, struct record *record);
/* identity.c: sets `is_the_link`, or fails. It may add a warning to the samples. */
bool processes_find_link(struct processes *processes, struct recording *recording, struct samples *samples);
bool processes_replay(struct processes *processes, struct recording *recording, const struct link *link);
void processes_free(struct processes *processes);

/* Null if the process did not have the link then. */
const struct epoch *processes_at(const struct processes *processes, uint32_t pid, uint64_t when);

/* The executable segment that the mapping shows, or null. */
const struct segment *segment_of_mapping(const struct link *link, const struct process_change *mapping);

#endif
