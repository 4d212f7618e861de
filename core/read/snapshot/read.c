/* Reads the columns that are needed in three rounds of parallel work, and of the heap only the blocks that
 * some row points into. */
#include <stdatomic.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/read/saved.h"
#include "core/read/snapshot/directory.h"
#include "core/read/snapshot/snapshot.h"

enum round {
    ROUND_FIRST_TABLES,
    ROUND_MAIN,
    ROUND_WITH_BASES
};

static const char unknown_word[] = "has a word that this secmap does not know";

/* One block of a table or, without one, of a heap. */
struct task {
    const struct saved_table *table;
    const struct found_heap *heap;
    uint32_t index;
    const char *flaw;
    const struct saved_column *flawed;
    uint64_t referred_bytes;
};

struct reader {
    struct link *link;
    struct directory directory;
    unsigned needs, jobs;
    enum round round;
    uint8_t *strings, *bytes;
    atomic_bool *is_wanted; /* by block of the bytes */
    VECTOR(struct task) tasks;
    ZSTD_DCtx *contexts[MAX_JOBS];
};

static uint32_t row_count(const struct reader *reader, const struct saved_table *table)
{
    return reader->directory.row_counts[table - saved_tables];
}

static bool is_needed(const struct reader *reader, unsigned needs)
{
    return !needs || (reader->needs & needs);
}

static bool is_due(const struct reader *reader, const struct saved_column *column)
{
    const enum round round = column->table->is_first ? ROUND_FIRST_TABLES
                             : column->base          ? ROUND_WITH_BASES
                                                     : ROUND_MAIN;
    return round == reader->round && is_needed(reader, column->table->needs) &&
           is_needed(reader, column->needs);
}

static const char *resolve_words(const row_list *words, uint64_t *cells, uint32_t count)
{
    for (uint32_t at = 0; at < count; at++) {
        if (cells[at] >= words->count)
            return "has a number that stands for no word";
        cells[at] = words->items[cells[at]];
        if (cells[at] == NO_ROW)
            return unknown_word;
    }
    return NULL;
}

static const char *resolve_rows(uint32_t rows, uint64_t *cells, uint32_t count)
{
    bool is_outside = false;
    for (uint32_t at = 0; at < count; at++) {
        is_outside |= cells[at] > rows;
        cells[at] = (uint32_t)(cells[at] - 1);
    }
    return is_outside ? "refers to a row that does not exist" : NULL;
}

static const char *resolve_names(const struct reader *reader, uint64_t *cells, uint32_t count)
{
    const uint64_t size = reader->directory.strings.size;
    const uint64_t base = (uintptr_t)reader->strings - 1;
    bool is_outside = false;
    for (uint32_t at = 0; at < count; at++) {
        is_outside |= cells[at] > size;
        cells[at] = cells[at] ? base + cells[at] : 0;
    }
    return is_outside ? "points outside the string table" : NULL;
}

static const char *resolve_bytes(const struct reader *reader, struct task *task, const uint64_t *sizes,
                                 uint64_t *cells, uint32_t count)
{
    for (uint32_t at = 0; at < count; at++) {
        if (!cells[at])
            continue;
        const uint64_t offset = cells[at] - 1;
        const uint8_t *start =
            bytes_at((struct bytes){reader->bytes, reader->directory.bytes.size}, offset, sizes[at]);
        if (!start)
            return "points outside the heap";
        cells[at] = (uintptr_t)start;
        task->referred_bytes += sizes[at];
        for (uint64_t block = offset / HEAP_BLOCK_BYTES; block * HEAP_BLOCK_BYTES < offset + sizes[at];
             block++)
            atomic_store_explicit(&reader->is_wanted[block], true, memory_order_relaxed);
    }
    return NULL;
}

static const char *check_presence(const struct saved_column *column, const uint8_t *rows,
                                  const uint64_t *cells, uint32_t count)
{
    for (uint32_t at = 0; column->is_required && at < count; at++)
        if (!cells[at])
            return "is missing";
    for (uint32_t at = 0; column->applies && at < count; at++)
        if (cells[at] && !column->applies(rows + at * column->table->row_size))
            return "is set in a row that can have none";
    return NULL;
}

static void undo_bases(const struct reader *reader, const struct saved_column *column, const uint8_t *rows,
                       uint64_t *cells, uint32_t count)
{
    for (uint32_t at = 0; at < count; at++) {
        const uint64_t base = column->base(reader->link, rows + at * column->table->row_size);
        cells[at] ^= base && column->type == COLUMN_NAME ? base - (uintptr_t)reader->strings + 1 : base;
    }
}

/* Turns numbers of the file into the fields of at most STRIDE rows. Gives the flaw, if there is one. */
static const char *fill_fields(const struct reader *reader, struct task *task,
                               const struct saved_column *column, uint8_t *rows, uint64_t *cells,
                               uint32_t count)
{
    const struct found_column *found = &reader->directory.columns[column - saved_columns];
    uint64_t others[STRIDE];
    column_getter *other = column->shares_field ? column->get : column->size;
    if (column->base && found->is_found)
        undo_bases(reader, column, rows, cells, count);
    if (other)
        other(rows, count, others);
    const char *flaw = check_presence(column, rows, cells, count);
    if (flaw)
        return flaw;
    if (column->type == COLUMN_WORD && found->is_found)
        flaw = resolve_words(&found->words, cells, count);
    else if (column->type == COLUMN_ROW)
        flaw = resolve_rows(row_count(reader, column->target), cells, count);
    else if (column->type == COLUMN_NAME)
        flaw = resolve_names(reader, cells, count);
    else if (other && column->type == COLUMN_BYTES)
        flaw = resolve_bytes(reader, task, others, cells, count);
    for (uint32_t at = 0; column->shares_field && other && at < count; at++)
        cells[at] = cells[at] == NO_ROW ? others[at] : cells[at];
    return flaw || column->set(rows, count, cells) ? flaw : "is too large";
}

struct open_column {
    const struct saved_column *column;
    struct unpacker unpacker;
};

typedef VECTOR(struct open_column) open_columns;

/* New rows are zeroed, so most columns of zeros need no work. */
static bool zeros_need_work(const struct saved_column *column)
{
    return column->is_required || column->base || column->type == COLUMN_WORD ||
           (column->type == COLUMN_ROW && !column->shares_field);
}

static void expand_columns(struct reader *reader, struct task *task, unsigned worker, open_columns *columns)
{
    const uint32_t count = block_share(row_count(reader, task->table), BLOCK_ROWS, task->index);
    for (uint32_t index = 0; index < saved_column_count && !task->flaw; index++) {
        const struct saved_column *column = task->flawed = &saved_columns[index];
        const struct found_column *found = &reader->directory.columns[index];
        if (column->table != task->table || !is_due(reader, column))
            continue;
        /* Rows that are not read cannot be referred to. */
        const bool is_read = found->is_found && (!column->target || is_needed(reader, column->target->needs));
        const struct block block = is_read ? reader->directory.blocks.items[found->first_block + task->index]
                                           : (struct block){.packing = 0};
        const size_t size = (size_t)count * (block.packing & WIDTH_MASK);
        if (!size && !zeros_need_work(column))
            continue;
        const struct unpacker unpacker = {
            .planes = memory_resize(NULL, size + STRIDE, 1), .count = count, .packing = block.packing};
        memset(unpacker.planes + size, 0, STRIDE);
        vector_push(columns, (struct open_column){column, unpacker});
        if (!block_expand(&reader->contexts[worker], block, unpacker.planes, size))
            task->flaw = "does not decompress";
    }
}

static void read_rows(struct reader *reader, struct task *task, unsigned worker)
{
    const struct saved_table *table = task->table;
    const struct rows rows = table_rows(reader->link, table);
    const uint32_t first = task->index * BLOCK_ROWS;
    const uint32_t end = first + block_share(rows.count, BLOCK_ROWS, task->index);
    if (table->wants && !table->wants(reader->link, first, end - first))
        return;
    open_columns columns = {0};
    expand_columns(reader, task, worker, &columns);
    for (uint32_t row = first; row < end && !task->flaw; row += STRIDE) {
        const uint32_t count = (uint32_t)smaller_of(end - row, STRIDE);
        for (uint32_t index = 0; index < columns.count && !task->flaw; index++) {
            uint64_t cells[STRIDE];
            unpacker_take(&columns.items[index].unpacker, cells, count);
            task->flawed = columns.items[index].column;
            task->flaw =
                fill_fields(reader, task, task->flawed, rows.items + row * table->row_size, cells, count);
        }
    }
    vector_each (column, &columns)
        free(column->unpacker.planes);
    vector_free(&columns);
}

static void run_task(void *context, uint32_t index, unsigned worker)
{
    struct reader *reader = context;
    struct task *task = &reader->tasks.items[index];
    if (task->table) {
        read_rows(reader, task, worker);
        return;
    }
    uint8_t *heap = task->heap == &reader->directory.strings ? reader->strings : reader->bytes;
    if (!block_expand(&reader->contexts[worker],
                      reader->directory.blocks.items[task->heap->first_block + task->index],
                      heap + (size_t)task->index * HEAP_BLOCK_BYTES,
                      block_share(task->heap->size, HEAP_BLOCK_BYTES, task->index)))
        task->flaw = "a heap does not decompress";
}

static bool run_tasks(struct reader *reader)
{
    struct directory *directory = &reader->directory;
    parallel_for(reader->jobs, reader->tasks.count, run_task, reader);
    vector_each (task, &reader->tasks) {
        if (task->flaw == unknown_word)
            return error_set(directory->error, "%s: the snapshot's %s.%s %s; use a newer secmap",
                             directory->path, task->table->name, task->flawed->name, unknown_word);
        if (task->flaw)
            return task->table ? snapshot_damaged(directory, "%s.%s %s", task->table->name,
                                                  task->flawed->name, task->flaw)
                               : snapshot_damaged(directory, "%s", task->flaw);
        if (!directory_weigh(directory, task->referred_bytes, 1))
            return false;
    }
    reader->tasks.count = 0;
    return true;
}

static bool run_round(struct reader *reader, enum round round)
{
    reader->round = round;
    const struct saved_table *last = NULL;
    for (const struct saved_column *column = saved_columns; column < saved_columns + saved_column_count;
         column++) {
        if (column->table == last || !is_due(reader, column))
            continue;
        last = column->table;
        for (uint32_t index = 0; index < blocks_for(row_count(reader, last), BLOCK_ROWS); index++)
            vector_push(&reader->tasks, (struct task){.table = last, .index = index});
    }
    return run_tasks(reader);
}

static void allocate_tables(const struct reader *reader, bool first_ones)
{
    for (const struct saved_table *table = saved_tables; table < saved_tables + saved_table_count; table++)
        if (table->is_first == first_ones && is_needed(reader, table->needs))
            table_allocate(reader->link, table, row_count(reader, table));
}

static void settle_needs(struct reader *reader)
{
    if (reader->link->saved.is_read_closely)
        reader->needs |= NEED_SYMBOLS | NEED_BYTES;
    vector_each (pool, &reader->link->pools)
        if (!pool->allocated && !(reader->needs & NEED_DEBUG_OWNERS))
            pool->copy_count = 0;
}

static bool read_first_tables(struct reader *reader)
{
    const struct found_heap *strings = &reader->directory.strings;
    const struct found_heap *bytes = &reader->directory.bytes;
    /* The byte after the table ends its last string, whatever the file holds. */
    reader->strings = arena_allocate(&reader->link->arena, (size_t)strings->size + 1, 1);
    reader->bytes = arena_allocate(&reader->link->arena, (size_t)bytes->size + 1, 1);
    reader->is_wanted = memory_zeroed(blocks_for(bytes->size, HEAP_BLOCK_BYTES), sizeof *reader->is_wanted);
    allocate_tables(reader, true);
    return run_round(reader, ROUND_FIRST_TABLES);
}

static bool read_other_tables(struct reader *reader)
{
    const struct found_heap *strings = &reader->directory.strings;
    const struct found_heap *bytes = &reader->directory.bytes;
    settle_needs(reader);
    allocate_tables(reader, false);
    for (uint32_t index = 0; index < blocks_for(strings->size, HEAP_BLOCK_BYTES); index++)
        vector_push(&reader->tasks, (struct task){.heap = strings, .index = index});
    if (!run_round(reader, ROUND_MAIN))
        return false;

    for (uint32_t index = 0; index < blocks_for(bytes->size, HEAP_BLOCK_BYTES); index++)
        if (reader->is_wanted[index])
            vector_push(&reader->tasks, (struct task){.heap = bytes, .index = index});
    return run_round(reader, ROUND_WITH_BASES);
}

/* A library's snapshot may expand as much again. */
static bool weigh_libraries(struct reader *reader)
{
    vector_each (library, &reader->link->other_libraries)
        if (!directory_weigh(&reader->directory, library->snapshot.size, MAX_EXPANSION))
            return false;
    return true;
}

static bool complete(const struct reader *reader)
{
    const struct flaw flaw = saved_link_complete(reader->link, reader->needs, reader->jobs);
    return !flaw.complaint ||
           snapshot_damaged(&reader->directory, "%s[%u]: %s", flaw.table, flaw.row, flaw.complaint);
}

static bool read_snapshot(struct link *link, const char *path, struct bytes file,
                          const struct link_request *request, bool is_whole, struct error *error)
{
    struct reader reader = {.link = link,
                            .directory = {.path = path, .error = error, .skips_checksum = !is_whole},
                            .needs = request->needs,
                            .jobs = request->jobs};
    link->is_saved = true;
    const bool sound =
        directory_read(&reader.directory, file) && read_first_tables(&reader) &&
        (!is_whole || (read_other_tables(&reader) && weigh_libraries(&reader) && complete(&reader)));
    for (unsigned worker = 0; worker < reader.jobs; worker++)
        ZSTD_freeDCtx(reader.contexts[worker]);
    vector_free(&reader.tasks);
    free(reader.is_wanted);
    directory_free(&reader.directory);
    return sound;
}

bool snapshot_read(struct link *link, const char *path, struct bytes file, const struct link_request *request,
                   struct error *error)
{
    return read_snapshot(link, path, file, request, true, error);
}

bool snapshot_peek(struct link *link, const char *path, struct bytes file, struct error *error)
{
    return read_snapshot(link, path, file, &(struct link_request){.jobs = 1}, false, error);
}
