/* Counts the samples of a perf.data. One pass over the records learns where the link was mapped, and the next
 * counts, so the samples are never sorted or held in memory. */
#include <inttypes.h>

#include "core/read/samples/counter.h"
#include "core/read/samples/perf/processes.h"

/* In a call chain, the highest numbers say whose addresses follow. */
#define FIRST_CONTEXT ((uint64_t)-4095)
#define CONTEXT_USER ((uint64_t)-512)

enum branch_filter {
    BRANCH_ANY = 1 << 3,
    BRANCH_CALL = 1 << 4,
    BRANCH_RETURN = 1 << 5,
    BRANCH_INDIRECT_CALL = 1 << 6,
    BRANCH_CONDITIONAL = 1 << 10,
    BRANCH_CALL_STACK = 1 << 11,
    BRANCH_INDIRECT_JUMP = 1 << 12,
    BRANCH_DIRECT_CALL = 1 << 13,
    BRANCH_CALLS = BRANCH_CALL | BRANCH_INDIRECT_CALL | BRANCH_CALL_STACK | BRANCH_DIRECT_CALL,
    BRANCH_OTHERS = BRANCH_ANY | BRANCH_RETURN | BRANCH_CONDITIONAL | BRANCH_INDIRECT_JUMP
};

struct reader {
    struct recording recording;
    struct processes processes;
    struct counter *counter;
    const struct link *link;
    uint64_t lost_records, lost_samples; /* perf may tell one loss in both ways */
};

static void learn_from(void *context, struct record *record)
{
    struct reader *reader = context;
    if (record->type == RECORD_SAMPLE)
        return;
    recording_learn(&reader->recording, record);
    processes_note(&reader->processes, &reader->recording, record);
    if (record->type == RECORD_LOST) {
        cursor_take(&record->body, 8);
        reader->lost_records += cursor_unsigned(&record->body, 8);
    } else if (record->type == RECORD_LOST_SAMPLES) {
        reader->lost_samples += cursor_unsigned(&record->body, 8);
    }
}

static struct counted_address *code_at(const struct reader *reader, const struct epoch *epoch, uint64_t ip)
{
    for (uint32_t i = 0; i < epoch->mapping_count; i++) {
        const struct mapping *mapping = &reader->processes.mappings.items[epoch->first_mapping + i];
        if (ip < mapping->start || ip >= mapping->end)
            continue;
        vector_each (segment, &reader->link->segments) {
            const uint64_t offset = ip - mapping->file_base - segment->file_offset;
            if (offset < segment->stored_size && (segment->permissions & MAY_EXECUTE))
                return counter_at(reader->counter, segment->address + offset);
        }
    }
    return NULL;
}

/* .bss is mapped without a name, so data is found by where the code is. An address within code is left out:
 * it is that of an instruction which faulted, and that has been counted. */
static struct counted_address *data_at(const struct reader *reader, const struct epoch *epoch,
                                       uint64_t address)
{
    for (uint32_t i = 0; address && i < epoch->mapping_count; i++) {
        const uint64_t linked = address - reader->processes.mappings.items[epoch->first_mapping + i].bias;
        const uint32_t output = address_index_output(&reader->counter->index, linked);
        if (output != NO_ROW && !(reader->link->output_sections.items[output].flags & FLAG_CODE))
            return counter_at(reader->counter, linked);
    }
    return NULL;
}

static uint32_t holder_at(const struct reader *reader, const struct epoch *epoch, uint64_t ip)
{
    const struct counted_address *counted = code_at(reader, epoch, ip);
    return counted ? counted->holder : NO_ROW;
}

/* All but the first are return addresses, and a call may be the last instruction of its function. */
static void count_callchain(const struct reader *reader, const struct epoch *epoch, struct cursor chain,
                            bool is_user)
{
    uint32_t callee = NO_ROW;
    for (unsigned back = 0; cursor_has_more(&chain);) {
        const uint64_t ip = cursor_unsigned(&chain, 8);
        const bool is_context = ip >= FIRST_CONTEXT;
        is_user = is_context ? ip == CONTEXT_USER : is_user;
        const uint32_t caller = is_user && !is_context ? holder_at(reader, epoch, ip - back) : NO_ROW;
        counter_add_call(reader->counter, caller, callee, 1);
        callee = caller;
        back = !is_context;
    }
}

static void count_branches(const struct reader *reader, const struct epoch *epoch, struct cursor branches)
{
    while (cursor_has_more(&branches)) {
        const uint32_t caller = holder_at(reader, epoch, cursor_unsigned(&branches, 8));
        counter_add_call(reader->counter, caller, holder_at(reader, epoch, cursor_unsigned(&branches, 8)), 1);
        cursor_take(&branches, 8);
    }
}

static bool count_at(struct counted_address *counted)
{
    if (counted)
        counted->exact++;
    return counted;
}

/* Whether it is in the link. */
static bool count_sample(struct reader *reader, const struct record *record, const struct perf_sample *sample)
{
    const uint32_t mode = record->misc & MISC_MODE;
    const struct epoch *epoch = processes_at(&reader->processes, sample->pid,
                                             reader->processes.by_time ? sample->time : record->number);
    if (!epoch || (mode != MODE_USER && mode != MODE_KERNEL))
        return false;
    const uint64_t filter = reader->recording.events.items[sample->event].branch_filter;
    reader->counter->stack++;
    count_callchain(reader, epoch, sample->callchain, mode == MODE_USER);
    if ((filter & BRANCH_CALLS) && !(filter & BRANCH_OTHERS))
        count_branches(reader, epoch, sample->branches);
    const bool is_in_code = mode == MODE_USER && count_at(code_at(reader, epoch, sample->ip));
    return count_at(data_at(reader, epoch, sample->address)) || is_in_code;
}

static void count_record(void *context, struct record *record)
{
    struct reader *reader = context;
    struct perf_sample sample;
    if (record->type != RECORD_SAMPLE || !sample_parse(&reader->recording, record, &sample))
        return;
    for (uint32_t row; (row = sample_next_event(&reader->recording, &sample)) != NO_ROW;) {
        struct perf_event *event = &reader->recording.events.items[row];
        if (!event->is_counted)
            continue;
        event->samples++;
        reader->counter->samples->recorded++;
        reader->counter->samples->elsewhere += !count_sample(reader, record, &sample);
    }
}

/* `cycles` also chooses cycles:u. */
static bool choose_events(struct recording *recording)
{
    const char *wanted = recording->file->event;
    const char *names = "";
    bool is_found = false;
    vector_each (event, &recording->events) {
        event->is_counted = !wanted || (strncmp(event->name, wanted, strlen(wanted)) == 0 &&
                                        strchr(":/", event->name[strlen(wanted)]));
        is_found |= event->is_counted;
        if (strlen(names) < sizeof recording->error->message / 2)
            names = arena_format(&recording->arena, "%s%s%s", names, *names ? ", " : "", event->name);
    }
    if (!recording->events.count)
        return recording_fail(recording, "this perf.data lists no event; record it again");
    return is_found || recording_fail(recording, "it has no event '%s', only %s", wanted, names);
}

static bool sum_up(struct reader *reader)
{
    struct samples *samples = reader->counter->samples;
    vector_each (event, &reader->recording.events)
        if (event->samples)
            vector_push(
                &samples->events,
                (struct named_count){arena_copy_string(&samples->arena, event->name), event->samples});
    const uint64_t lost = larger_of(reader->lost_records, reader->lost_samples);
    if (lost)
        vector_push(&samples->warnings, arena_format(&samples->arena,
                                                     "%s: perf lost %" PRIu64 " records and kept %" PRIu64
                                                     " samples; record with a larger -m or a lower -F",
                                                     samples->path, lost, samples->recorded));
    if (!samples->recorded)
        return recording_fail(&reader->recording,
                              "it holds no sample; record for longer, or with a higher -F");
    return samples->elsewhere < samples->recorded ||
           recording_fail(&reader->recording,
                          "none of its %" PRIu64 " samples is in %s; record while that is at work",
                          samples->recorded, reader->link->output.path);
}

bool perf_read(struct counter *counter, const struct sample_file *file, struct error *error)
{
    const struct link *link = counter->samples->link;
    if (link->format != BINARY_ELF)
        return error_set(error, "%s: perf records ELF programs, and %s is %s; give a list of samples",
                         file->path, link->output.path, binary_format_names[link->format]);
    if (output_lacks_bytes(&link->output) || !link->segments.count)
        return error_set(error,
                         "%s: its samples are found by the segments of the program, which %s; give the "
                         "linked file itself",
                         file->path,
                         link->is_saved ? "this saved link lacks" : "a map or a debug file lacks");
    struct reader reader = {.recording = {.file = file, .error = error}, .counter = counter, .link = link};
    struct recording *recording = &reader.recording;
    const bool done = recording_open(recording) && recording_visit(recording, learn_from, &reader) &&
                      choose_events(recording) &&
                      processes_find_link(&reader.processes, recording, counter->samples) &&
                      processes_replay(&reader.processes, recording, link) &&
                      recording_visit(recording, count_record, &reader) && sum_up(&reader);
    processes_free(&reader.processes);
    recording_close(recording);
    return done;
}
