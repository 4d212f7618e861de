/* The events, their names and the build IDs: from the header of a file, or from the first records of a pipe.
 */
#include <inttypes.h>

#include "core/read/file.h"
#include "core/read/samples/perf/recording.h"

enum {
    PIPE_HEADER_SIZE = 16,
    HEADER_SIZE = 104,
    SMALLEST_ATTRIBUTES = 64,
    SECTION_SIZE = 16,
    SAMPLE_ID_ALL_BIT = 18,
    UPDATE_NAME = 2
};

enum feature {
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST_NAME = 3,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_DIRECTORY = 24
};

bool recording_fail(struct recording *recording, const char *format, ...)
{
    if (recording->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    error_set(recording->error, "%s: %s", recording->file->path,
              arena_format_list(&recording->arena, format, arguments));
    va_end(arguments);
    recording->failed = true;
    return false;
}

bool recording_is_damaged(struct recording *recording, uint64_t position, const char *cause)
{
    return recording_fail(recording, "this perf.data is damaged at byte %" PRIu64 ": %s; record it again",
                          position, cause);
}

static bool is_cut_short(struct recording *recording, const char *part)
{
    return recording_fail(recording,
                          "this perf.data is cut short: it ends at byte %" PRIu64
                          ", before the end of %s; copy or record it again",
                          recording->file->bytes.size, part);
}

const char *build_id_text(struct arena *arena, const uint8_t *bytes, uint64_t size)
{
    size = smaller_of(size, BUILD_ID_BYTES);
    if (is_all_zero(bytes, size))
        return NULL;
    char *text = arena_allocate(arena, (size_t)size * 2 + 1, 1);
    for (size_t i = 0; i < size * 2; i++)
        text[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return text;
}

/* What an offset and a size in the table point to. */
static struct cursor take_section(const struct recording *recording, struct cursor *table)
{
    const uint64_t offset = cursor_unsigned(table, 8);
    const struct bytes bytes = bytes_slice(recording->file->bytes, offset, cursor_unsigned(table, 8));
    return (struct cursor){bytes, 0, recording->big_endian, table->failed || !bytes.data};
}

static void add_event(struct recording *recording, struct cursor attributes, struct cursor ids)
{
    const uint64_t type = cursor_unsigned(&attributes, 4);
    cursor_take(&attributes, 4);
    const uint64_t config = cursor_unsigned(&attributes, 8);
    struct perf_event event = {.name = arena_format(&recording->arena, "%" PRIu64 ":%" PRIu64, type, config)};
    cursor_take(&attributes, 8);
    event.fields = cursor_unsigned(&attributes, 8);
    event.read_format = cursor_unsigned(&attributes, 8);
    /* A bit field, which a big-endian machine fills from the top. */
    event.stamps_all = cursor_unsigned(&attributes, 8) >>
                           (recording->big_endian ? 63 - SAMPLE_ID_ALL_BIT : SAMPLE_ID_ALL_BIT) &
                       1;
    cursor_take(&attributes, 24);
    event.branch_filter = cursor_unsigned(&attributes, 8); /* 0 where an old perf ends sooner */
    while (cursor_has_more(&ids)) {
        *number_table_slot(&recording->counter_rows, cursor_unsigned(&ids, 8)) = recording->counters.count;
        vector_push(&recording->counters, (struct perf_counter){.event = recording->events.count});
    }
    vector_push(&recording->events, event);
}

static void add_build_id(struct recording *recording, uint32_t misc, struct cursor *body)
{
    cursor_take(body, 4);
    const uint8_t *id = cursor_take(body, BUILD_ID_BYTES + 4).bytes.data;
    const char *path = cursor_string(body);
    if (id && !body->failed && (misc & MISC_MODE) == MODE_USER)
        vector_push(&recording->build_ids,
                    (struct recorded_file){
                        arena_copy_string(&recording->arena, path),
                        build_id_text(&recording->arena, id,
                                      misc & MISC_BUILD_ID_SIZE ? id[BUILD_ID_BYTES] : BUILD_ID_BYTES)});
}

static void read_build_ids(struct recording *recording, struct cursor *table)
{
    while (cursor_has_more(table)) {
        cursor_take(table, 4);
        const uint32_t misc = (uint32_t)cursor_unsigned(table, 2);
        struct cursor body = cursor_take(table, cursor_unsigned(table, 2) - 8);
        add_build_id(recording, misc, &body);
        table->failed |= body.failed;
    }
}

static void read_event_names(struct recording *recording, struct cursor *table)
{
    const uint64_t count = cursor_unsigned(table, 4);
    const uint64_t attributes_size = cursor_unsigned(table, 4);
    for (uint32_t row = 0; row < count && row < recording->events.count && !table->failed; row++) {
        cursor_take(table, attributes_size);
        const uint64_t ids = cursor_unsigned(table, 4);
        struct cursor text = cursor_take(table, cursor_unsigned(table, 4));
        const char *name = cursor_string(&text);
        cursor_take(table, ids * 8);
        table->failed |= text.failed;
        if (!table->failed)
            recording->events.items[row].name = arena_copy_string(&recording->arena, name);
    }
}

static void load_parts(struct recording *recording)
{
    for (uint32_t number = recording->parts.count; !recording->failed; number++) {
        const char *path = arena_format(&recording->arena, "%s.%u", recording->file->path, number);
        if (number && !file_exists(path))
            return;
        struct bytes bytes = {0};
        if (!file_exists(path))
            recording_fail(recording, "this is the head of a recording by `perf record --threads`; give the "
                                      "folder that holds it with data.0 and the other parts");
        else
            recording->failed = !file_load(&recording->parts_owner, path, &bytes, recording->error);
        vector_push(&recording->parts, bytes);
    }
}

static void read_feature(struct recording *recording, uint64_t feature, struct cursor *body)
{
    if (feature == FEATURE_BUILD_IDS)
        read_build_ids(recording, body);
    else if (feature == FEATURE_EVENT_NAMES)
        read_event_names(recording, body);
    else if (feature == FEATURE_DIRECTORY && !recording->is_pipe)
        load_parts(recording);
}

/* The set is an array of `long`, so a big-endian machine of 32 bits has its halves the other way round. Every
 * recording names its host. */
static uint64_t read_feature_set(struct cursor *header)
{
    const uint64_t set = cursor_unsigned(header, 8);
    return header->big_endian && !(set >> FEATURE_HOST_NAME & 1) && set >> 32 ? set >> 32 | set << 32 : set;
}

static bool read_features(struct recording *recording, uint64_t set)
{
    struct cursor table = {recording->file->bytes, recording->records_end, recording->big_endian, false};
    for (unsigned feature = 0; feature < 64; feature++) {
        if (!(set >> feature & 1))
            continue;
        struct cursor body = take_section(recording, &table);
        if (body.failed)
            return is_cut_short(recording, "its build IDs and other tables");
        read_feature(recording, feature, &body);
        if (body.failed)
            return recording_is_damaged(recording, (uint64_t)(body.bytes.data - table.bytes.data) + body.at,
                                        "an entry does not fit its table");
    }
    return !recording->failed;
}

static bool read_events(struct recording *recording, struct cursor *header)
{
    const uint64_t position = header->at;
    const uint64_t entry_size = cursor_unsigned(header, 8);
    struct cursor table = take_section(recording, header);
    if (table.failed)
        return is_cut_short(recording, "its table of events");
    if (entry_size < SMALLEST_ATTRIBUTES + SECTION_SIZE || table.bytes.size % entry_size)
        return recording_is_damaged(recording, position, "its table of events has an impossible size");
    for (uint64_t id_bytes = 0; cursor_has_more(&table);) {
        const struct cursor attributes = cursor_take(&table, entry_size - SECTION_SIZE);
        const struct cursor ids = take_section(recording, &table);
        id_bytes += ids.bytes.size;
        if (ids.failed || id_bytes > recording->file->bytes.size)
            return recording_is_damaged(recording, position, "the IDs of an event lie outside the file");
        add_event(recording, attributes, ids);
    }
    return true;
}

bool recording_open(struct recording *recording)
{
    const struct bytes file = recording->file->bytes;
    recording->big_endian = file.data[0] != 'P';
    struct cursor header = {file, 8, recording->big_endian, false};
    const uint64_t header_size = cursor_unsigned(&header, 8);
    recording->is_pipe = header_size == PIPE_HEADER_SIZE;
    recording->records_start = header.at;
    recording->records_end = file.size;
    if (recording->is_pipe)
        return true;
    if (file.size < HEADER_SIZE)
        return is_cut_short(recording, "its header");
    if (header_size < HEADER_SIZE || header_size > file.size)
        return recording_is_damaged(recording, 8, "its header has an impossible size");
    if (!read_events(recording, &header))
        return false;
    const struct cursor records = take_section(recording, &header);
    if (records.failed)
        return is_cut_short(recording, "its records");
    if (!records.bytes.size)
        return recording_fail(recording, "`perf record` has not finished this file: it is still running, or "
                                         "was killed; end it with Ctrl-C or SIGTERM");
    recording->records_start = (uint64_t)(records.bytes.data - file.data);
    recording->records_end = recording->records_start + records.bytes.size;
    cursor_take(&header, SECTION_SIZE);
    return read_features(recording, read_feature_set(&header));
}

static void learn_event(struct recording *recording, struct cursor *body)
{
    struct cursor sizes = *body;
    cursor_take(&sizes, 4);
    const uint64_t size = cursor_unsigned(&sizes, 4);
    const struct cursor attributes = cursor_take(body, larger_of(size, SMALLEST_ATTRIBUTES));
    if (!body->failed)
        add_event(recording, attributes, *body);
}

static void learn_name(struct recording *recording, struct cursor *body)
{
    if (cursor_unsigned(body, 8) != UPDATE_NAME)
        return;
    const uint32_t row = number_table_find(&recording->counter_rows, cursor_unsigned(body, 8));
    const char *name = cursor_string(body);
    if (!body->failed && row != NO_ROW)
        recording->events.items[recording->counters.items[row].event].name =
            arena_copy_string(&recording->arena, name);
}

void recording_learn(struct recording *recording, struct record *record)
{
    if (record->type == RECORD_ATTRIBUTES)
        learn_event(recording, &record->body);
    else if (record->type == RECORD_BUILD_ID)
        add_build_id(recording, record->misc, &record->body);
    else if (record->type == RECORD_EVENT_UPDATE)
        learn_name(recording, &record->body);
    else if (record->type == RECORD_FEATURE && recording->is_pipe)
        read_feature(recording, cursor_unsigned(&record->body, 8), &record->body);
}

void recording_close(struct recording *recording)
{
    link_free(&recording->parts_owner);
    vector_free(&recording->parts);
    vector_free(&recording->events);
    vector_free(&recording->counters);
    number_table_free(&recording->counter_rows);
    vector_free(&recording->build_ids);
    arena_free(&recording->arena);
}
