/* Feeds rows to jansson a batch at a time. Threads parse a batch; one then reads it in order. */
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/read/limits.h"
#include "core/read/report/reader.h"
#include "core/read/report/scan.h"

enum {
    ROWS_PER_TASK = 128,
    BATCH_ROWS = 32 * ROWS_PER_TASK,
    BATCH_BYTES = 1 << 21,
    PARSE_FLAGS = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES
};

struct batch {
    struct bytes texts[BATCH_ROWS];
    json_t *rows[BATCH_ROWS];
    uint32_t count;
};

static json_t *parse(struct bytes text, json_error_t *problem)
{
    return json_loadb((const char *)text.data, (size_t)text.size, PARSE_FLAGS, problem);
}

static void parse_some(void *context, uint32_t task, unsigned worker)
{
    (void)worker;
    struct batch *batch = context;
    for (uint32_t i = task * ROWS_PER_TASK; i < (task + 1) * ROWS_PER_TASK && i < batch->count; i++) {
        json_decref(batch->rows[i]);
        batch->rows[i] = parse(batch->texts[i], NULL);
    }
}

/* `row` is null if `text` did not parse. */
static bool read_parsed(struct reader *reader, struct bytes text, const json_t *row, row_reader *read)
{
    if (!row) {
        json_error_t problem;
        json_t *second_try = parse(text, &problem);
        if (second_try || !problem.text[0] || json_error_code(&problem) == json_error_out_of_memory)
            memory_exhausted();
        return refuse(reader, "%s", problem.text);
    }
    reader->row = row;
    read(reader);
    reader->row = NULL;
    return !reader->failed;
}

bool read_one_row(struct reader *reader, struct bytes text, row_reader *read)
{
    json_t *row = parse(text, NULL);
    reader->position = NO_ROW;
    const bool sound = read_parsed(reader, text, row, read);
    json_decref(row);
    return sound;
}

static bool fill_batch(struct batch *batch, struct scan *scan, unsigned jobs)
{
    const uint64_t start = scan->at;
    batch->count = 0;
    while (batch->count < BATCH_ROWS && scan->at - start < BATCH_BYTES &&
           scan_item(scan, &batch->texts[batch->count]))
        batch->count++;
    parallel_for(jobs, (batch->count + ROWS_PER_TASK - 1) / ROWS_PER_TASK, parse_some, batch);
    return batch->count > 0;
}

bool read_rows(struct reader *reader, struct bytes text, uint32_t count, row_reader *read)
{
    struct batch *batch = memory_zeroed(1, sizeof *batch);
    struct scan scan = {.text = text, .link = reader->link};
    const uint32_t most = count == NO_ROW ? MAX_LINK_SYMBOLS : count;
    reader->position = reader->filling = 0;
    while (!reader->failed && fill_batch(batch, &scan, reader->jobs))
        for (uint32_t i = 0; i < batch->count && insist(reader, reader->position < most, "one row too many");
             i++)
            reader->position += read_parsed(reader, batch->texts[i], batch->rows[i], read);
    for (uint32_t i = 0; i < BATCH_ROWS; i++)
        json_decref(batch->rows[i]);
    free(batch);
    return insist(reader, scan.state == SCAN_DONE, "this is not a list of rows") &&
           insist(reader, count == NO_ROW || reader->position == count, "the row is missing");
}
