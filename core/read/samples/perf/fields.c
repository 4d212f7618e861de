/* The fields of a record. Which it has depends on its event, and the event is known by one of them: perf sees
 * to it that the ID is at the same place for all. */
#include "core/read/samples/perf/recording.h"

enum read_format {
    READ_TIME_ENABLED = 1 << 0,
    READ_TIME_RUNNING = 1 << 1,
    READ_ID = 1 << 2,
    READ_GROUP = 1 << 3,
    READ_LOST = 1 << 4
};

enum {
    BRANCHES_HAVE_INDEX = 1 << 17,
    BRANCH_SIZE = 24
};

/* Each of these fields is 8 bytes. */
static uint64_t size_of(uint64_t present, uint64_t fields)
{
    return 8 * (uint64_t)__builtin_popcountll(present & fields);
}

static uint64_t number_at(struct cursor body, uint64_t offset)
{
    body.at = offset;
    return cursor_unsigned(&body, 8);
}

/* The records that perf makes up have the ID 0. */
static uint32_t event_of_id(const struct recording *recording, uint64_t id)
{
    const uint32_t row = number_table_find(&recording->counter_rows, id);
    return row != NO_ROW ? recording->counters.items[row].event : id ? NO_ROW : 0;
}

static uint32_t event_of_record(const struct recording *recording, const struct record *record)
{
    if (recording->events.count < 2)
        return recording->events.count ? 0 : NO_ROW;
    const uint64_t fields = recording->events.items[0].fields;
    const bool is_outermost = fields & FIELD_IDENTIFIER;
    if (!is_outermost && !(fields & FIELD_ID))
        return 0;
    const uint64_t before =
        is_outermost ? 0 : size_of(fields, FIELD_IP | FIELD_TID | FIELD_TIME | FIELD_ADDRESS);
    const uint64_t after = is_outermost ? 0 : size_of(fields, FIELD_STREAM_ID | FIELD_CPU);
    return event_of_id(recording, number_at(record->body, record->type == RECORD_SAMPLE
                                                              ? before
                                                              : record->body.bytes.size - after - 8));
}

uint64_t record_time(const struct recording *recording, const struct record *record)
{
    if (!recording->events.count || !recording->events.items[0].stamps_all)
        return 0;
    const uint32_t row = event_of_record(recording, record);
    const uint64_t fields = recording->events.items[row == NO_ROW ? 0 : row].fields;
    const uint64_t rest =
        size_of(fields, FIELD_TIME | FIELD_ID | FIELD_STREAM_ID | FIELD_CPU | FIELD_IDENTIFIER);
    return fields & FIELD_TIME ? number_at(record->body, record->body.bytes.size - rest) : 0;
}

static struct cursor take_array(struct cursor *body, uint64_t count, uint64_t item_size)
{
    return cursor_take(body, smaller_of(count, UINT32_MAX) * item_size);
}

static void parse_values(struct cursor *body, uint64_t format, struct perf_sample *sample)
{
    const uint64_t times_size = size_of(format, READ_TIME_ENABLED | READ_TIME_RUNNING);
    const uint64_t value_size = 8 + size_of(format, READ_ID | READ_LOST);
    if (!(format & READ_GROUP)) {
        sample->values = cursor_take(body, value_size + times_size);
        return;
    }
    const uint64_t count = cursor_unsigned(body, 8);
    cursor_take(body, times_size);
    sample->values = take_array(body, count, value_size);
    sample->values_left = format & READ_ID ? count : 1;
}

bool sample_parse(struct recording *recording, struct record *record, struct perf_sample *sample)
{
    struct cursor *body = &record->body;
    *sample = (struct perf_sample){.event = event_of_record(recording, record), .values_left = 1};
    if (sample->event == NO_ROW)
        return recording_is_damaged(recording, record->position, "a sample is of no event that was recorded");
    const struct perf_event *event = &recording->events.items[sample->event];
    const uint64_t fields = event->fields;
    cursor_take(body, size_of(fields, FIELD_IDENTIFIER));
    sample->ip = fields & FIELD_IP ? cursor_unsigned(body, 8) : 0;
    sample->pid = fields & FIELD_TID ? (uint32_t)cursor_unsigned(body, 4) : UINT32_MAX;
    cursor_take(body, fields & FIELD_TID ? 4 : 0);
    sample->time = fields & FIELD_TIME ? cursor_unsigned(body, 8) : 0;
    sample->address = fields & FIELD_ADDRESS ? cursor_unsigned(body, 8) : 0;
    cursor_take(body, size_of(fields, FIELD_ID | FIELD_STREAM_ID | FIELD_CPU | FIELD_PERIOD));
    if (fields & FIELD_READ)
        parse_values(body, event->read_format, sample);
    if (fields & FIELD_CALLCHAIN)
        sample->callchain = take_array(body, cursor_unsigned(body, 8), 8);
    if (fields & FIELD_RAW)
        cursor_take(body, cursor_unsigned(body, 4));
    if (fields & FIELD_BRANCHES) {
        const uint64_t count = cursor_unsigned(body, 8);
        cursor_take(body, size_of(event->branch_filter, BRANCHES_HAVE_INDEX));
        sample->branches = take_array(body, count, BRANCH_SIZE);
    }
    return !body->failed;
}

uint32_t sample_next_event(struct recording *recording, struct perf_sample *sample)
{
    const struct perf_event *event = &recording->events.items[sample->event];
    const uint64_t format = event->fields & FIELD_READ ? event->read_format : 0;
    while (sample->values_left) {
        sample->values_left--;
        if (!(format & READ_ID))
            return sample->event;
        const uint64_t value = cursor_unsigned(&sample->values, 8);
        cursor_take(&sample->values,
                    format & READ_GROUP ? 0 : size_of(format, READ_TIME_ENABLED | READ_TIME_RUNNING));
        const uint32_t row = number_table_find(&recording->counter_rows, cursor_unsigned(&sample->values, 8));
        cursor_take(&sample->values, size_of(format, READ_LOST));
        if (row != NO_ROW && recording->counters.items[row].last_value != value) {
            recording->counters.items[row].last_value = value;
            return recording->counters.items[row].event;
        }
    }
    return NO_ROW;
}
