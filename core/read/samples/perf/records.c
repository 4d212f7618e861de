/* Walks the records. With `perf record -z`, most lie in one zstd stream that is cut into records of its own,
 * at any byte. */
#include <inttypes.h>
#include <zstd.h>

#include "core/base/memory.h"
#include "core/read/samples/perf/recording.h"

enum {
    RECORD_HEADER_SIZE = 8,
    WINDOW_SIZE = 256 * 1024, /* a record has less than 64 KiB */
    LARGEST_RATIO = 4096
};

struct walk {
    struct recording *recording;
    record_visitor *visit;
    void *context;
    uint64_t position, number;
    ZSTD_DStream *unpacker;
    ZSTD_outBuffer window;
    uint64_t stored, unpacked;
};

/* False if the bytes end before the record does. */
static bool take_record(struct walk *walk, struct cursor *records, struct record *record)
{
    const uint8_t *header = bytes_at(records->bytes, records->at, RECORD_HEADER_SIZE);
    if (!header)
        return false;
    const uint64_t size = load_unsigned(header + 6, 2, records->big_endian);
    if (size < RECORD_HEADER_SIZE)
        return recording_is_damaged(walk->recording, walk->position, "a record is smaller than its header");
    if (!bytes_at(records->bytes, records->at, size))
        return false;
    records->at += size;
    *record = (struct record){
        .type = (uint32_t)load_unsigned(header, 4, records->big_endian),
        .misc = (uint32_t)load_unsigned(header + 4, 2, records->big_endian),
        .body = {{header + RECORD_HEADER_SIZE, size - RECORD_HEADER_SIZE}, 0, records->big_endian, false},
        .position = walk->position,
        .number = walk->number++};
    return true;
}

static void visit_unpacked(struct walk *walk, struct record *record)
{
    walk->visit(walk->context, record);
    if (record->body.failed)
        recording_is_damaged(walk->recording, walk->position, "a record is too small for its fields");
}

static void drain_window(struct walk *walk)
{
    struct cursor records = {{walk->window.dst, walk->window.pos}, 0, walk->recording->big_endian, false};
    for (struct record record; !walk->recording->failed && take_record(walk, &records, &record);)
        visit_unpacked(walk, &record);
    walk->unpacked += records.at;
    walk->window.pos -= (size_t)records.at;
    memmove(walk->window.dst, records.bytes.data + records.at, walk->window.pos);
}

static void unpack(struct walk *walk, struct record *record)
{
    struct recording *recording = walk->recording;
    if (!walk->unpacker) {
        walk->unpacker = ZSTD_createDStream();
        walk->window = (ZSTD_outBuffer){memory_resize(NULL, WINDOW_SIZE, 1), WINDOW_SIZE, 0};
    }
    if (!walk->unpacker)
        memory_exhausted();
    const struct cursor packed = record->type == RECORD_COMPRESSED
                                     ? record->body
                                     : cursor_take(&record->body, cursor_unsigned(&record->body, 8));
    ZSTD_inBuffer input = {packed.bytes.data, (size_t)packed.bytes.size, 0};
    for (bool is_full = true; !recording->failed && (is_full || input.pos < input.size);) {
        if (packed.failed || ZSTD_isError(ZSTD_decompressStream(walk->unpacker, &walk->window, &input)))
            recording_is_damaged(recording, walk->position, "a compressed record does not unpack");
        is_full = walk->window.pos == walk->window.size;
        drain_window(walk);
        if (walk->unpacked / LARGEST_RATIO > walk->stored)
            recording_is_damaged(recording, walk->position, "it unpacks to over 4,096 times its size");
    }
}

static void visit_stored(struct walk *walk, struct cursor *records, struct record *record)
{
    const char *path = walk->recording->file->path;
    switch (record->type) {
    case RECORD_COMPRESSED:
    case RECORD_COMPRESSED2:
        unpack(walk, record);
        break;
    case RECORD_TRACING_DATA: /* its size leaves out the data */
        cursor_take(records, cursor_unsigned(&record->body, 4));
        break;
    case RECORD_TRACE:
        recording_fail(walk->recording,
                       "this is a hardware trace, as of Intel PT or Arm SPE; make samples of it: perf inject "
                       "--itrace=i10us --strip -i %s -o samples.data",
                       path);
        break;
    case RECORD_STAT:
        recording_fail(walk->recording,
                       "this is from `perf stat record`, and has no samples; use `perf record`");
        break;
    default:
        visit_unpacked(walk, record);
    }
}

static void visit_part(struct walk walk, struct bytes bytes, uint64_t start)
{
    struct recording *recording = walk.recording;
    struct cursor records = {bytes, start, recording->big_endian, false};
    walk.stored = bytes.size;
    while (!recording->failed && cursor_has_more(&records)) {
        struct record record;
        walk.position = records.at;
        if (take_record(&walk, &records, &record))
            visit_stored(&walk, &records, &record);
        else
            records.failed = true;
    }
    if (records.failed && recording->is_pipe)
        recording_fail(recording,
                       "this perf.data is cut short, in the record at byte %" PRIu64
                       "; copy or record it again",
                       walk.position);
    if (records.failed || walk.window.pos)
        recording_is_damaged(recording, walk.position, "a record reaches past the end of all records");
    ZSTD_freeDStream(walk.unpacker);
    free(walk.window.dst);
}

bool recording_visit(struct recording *recording, record_visitor *visit, void *context)
{
    struct walk walk = {.recording = recording, .visit = visit, .context = context};
    visit_part(walk, (struct bytes){recording->file->bytes.data, recording->records_end},
               recording->records_start);
    vector_each (part, &recording->parts) {
        walk.number += UINT64_C(1) << 40;
        visit_part(walk, *part, 0);
    }
    return !recording->failed;
}
