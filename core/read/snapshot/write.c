#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/read/snapshot/blocks.h"
#include "core/read/snapshot/heaps.h"
#include "core/read/snapshot/schema.h"
#include "core/read/snapshot/snapshot.h"

/* One block of a column or, without one, of a heap. They are listed in the order of the file. */
struct task {
    const struct saved_column *column;
    const struct heap *heap;
    uint32_t index;
    struct block block;
};

struct writer {
    const struct link *link;
    struct heap strings, bytes;
    VECTOR(struct task) tasks;
    struct packer packers[MAX_JOBS];

    uint8_t *file; /* null while the size is being measured */
    uint64_t size;
    const struct task *next;
};

/* One block of a column, as the model has it. */
struct cells {
    const struct saved_column *column;
    const uint8_t *rows;
    uint32_t count;
    uint64_t *values, *sizes; /* the sizes of bytes */
};

static struct cells cells_get(const struct link *link, const struct saved_column *column, uint32_t index)
{
    const struct rows rows = table_rows(link, column->table);
    struct cells cells = {.column = column,
                          .rows = rows.items + (size_t)index * BLOCK_ROWS * column->table->row_size,
                          .count = block_share(rows.count, BLOCK_ROWS, index)};
    cells.values = memory_zeroed(cells.count, 2 * sizeof *cells.values);
    cells.sizes = cells.values + cells.count;
    column->get(cells.rows, cells.count, cells.values);
    if (column->size)
        column->size(cells.rows, cells.count, cells.sizes);
    return cells;
}

static struct bytes pointed_to(const struct cells *cells, uint32_t at, uint64_t cell)
{
    const void *start = cell_pointer(cell);
    return (struct bytes){start, cells->column->type == COLUMN_NAME ? strlen(start) + 1 : cells->sizes[at]};
}

static uint32_t block_count(const struct writer *writer, const struct saved_column *column)
{
    return blocks_for(table_rows(writer->link, column->table).count, BLOCK_ROWS);
}

static void fill_heap(const struct writer *writer, struct heap *heap, enum column_type type)
{
    for (const struct saved_column *column = saved_columns; column < saved_columns + saved_column_count;
         column++) {
        for (uint32_t index = 0; column->type == type && index < block_count(writer, column); index++) {
            const struct cells cells = cells_get(writer->link, column, index);
            for (uint32_t at = 0; at < cells.count; at++)
                if (cells.values[at])
                    heap_add(heap, pointed_to(&cells, at, cells.values[at]));
            free(cells.values);
        }
    }
}

static void gather_strings(void *context)
{
    struct writer *writer = context;
    fill_heap(writer, &writer->strings, COLUMN_NAME);
    heap_share_tails(&writer->strings);
    heap_finish(&writer->strings);
}

static void gather_bytes(void *context)
{
    struct writer *writer = context;
    heap_add_sections(&writer->bytes, writer->link);
    fill_heap(writer, &writer->bytes, COLUMN_BYTES);
    heap_finish(&writer->bytes);
}

static uint64_t number_of(const struct writer *writer, const struct cells *cells, uint32_t at, uint64_t cell)
{
    const enum column_type type = cells->column->type;
    if (type == COLUMN_ROW)
        return cell == NO_ROW ? 0 : cell + 1;
    if (!cell || (type != COLUMN_NAME && type != COLUMN_BYTES))
        return cell;
    return heap_offset(type == COLUMN_NAME ? &writer->strings : &writer->bytes, pointed_to(cells, at, cell)) +
           1;
}

static uint64_t stored_number(const struct writer *writer, const struct cells *cells, uint32_t at)
{
    const struct saved_column *column = cells->column;
    const void *row = cells->rows + at * column->table->row_size;
    if (column->applies && !column->applies(row))
        return 0;
    return number_of(writer, cells, at, cells->values[at]) ^
           (column->base ? number_of(writer, cells, at, column->base(writer->link, row)) : 0);
}

static void pack_block(void *context, uint32_t index, unsigned worker)
{
    struct writer *writer = context;
    struct task *task = &writer->tasks.items[index];
    if (task->heap) {
        const struct bytes bytes = {task->heap->data + (size_t)task->index * HEAP_BLOCK_BYTES,
                                    block_share(task->heap->size, HEAP_BLOCK_BYTES, task->index)};
        task->block = block_of_bytes(&writer->packers[worker], bytes, task->heap == &writer->strings);
        return;
    }
    const struct cells cells = cells_get(writer->link, task->column, task->index);
    for (uint32_t at = 0; at < cells.count; at++)
        cells.values[at] = stored_number(writer, &cells, at);
    task->block = block_of_numbers(&writer->packers[worker], cells.values, cells.count);
    free(cells.values);
}

static void add_heap_tasks(struct writer *writer, const struct heap *heap)
{
    for (uint32_t index = 0; index < blocks_for(heap->size, HEAP_BLOCK_BYTES); index++)
        vector_push(&writer->tasks, (struct task){.heap = heap, .index = index});
}

static void list_tasks(struct writer *writer)
{
    add_heap_tasks(writer, &writer->strings);
    add_heap_tasks(writer, &writer->bytes);
    for (const struct saved_column *column = saved_columns; column < saved_columns + saved_column_count;
         column++)
        for (uint32_t index = 0; index < block_count(writer, column); index++)
            vector_push(&writer->tasks, (struct task){.column = column, .index = index});
}

static void put_bytes(struct writer *writer, const void *bytes, uint64_t size)
{
    if (writer->file && size)
        memcpy(writer->file + writer->size, bytes, (size_t)size);
    writer->size += size;
}

static void put_number(struct writer *writer, uint64_t number)
{
    do {
        put_bytes(writer, &(uint8_t){(uint8_t)((number & 0x7f) | (number > 0x7f ? 0x80 : 0))}, 1);
        number >>= 7;
    } while (number);
}

static void put_text(struct writer *writer, const char *text)
{
    put_bytes(writer, text, strlen(text) + 1);
}

static void put_blocks(struct writer *writer, uint32_t count)
{
    for (const struct task *end = writer->next + count; writer->next < end; writer->next++) {
        const struct block *block = &writer->next->block;
        if (writer->next->column)
            put_number(writer, block->packing);
        put_number(writer, block->stored.size);
        put_bytes(writer, block->stored.data, block->stored.size);
    }
}

static void put_heap(struct writer *writer, const struct heap *heap)
{
    put_number(writer, heap->size);
    put_blocks(writer, blocks_for(heap->size, HEAP_BLOCK_BYTES));
}

static void put_table(struct writer *writer, const struct saved_table *table)
{
    put_text(writer, table->name);
    put_number(writer, table_rows(writer->link, table).count);
    for (const struct saved_column *column = saved_columns; column < saved_columns + saved_column_count;
         column++) {
        if (column->table != table)
            continue;
        put_text(writer, column->name);
        put_number(writer, column->word_count);
        for (unsigned word = 0; word < column->word_count; word++)
            put_text(writer, column->words[word] ? column->words[word] : "");
        put_blocks(writer, block_count(writer, column));
    }
    put_text(writer, "");
}

/* Gives the least size that a reader accepts for these contents. */
static uint64_t put_contents(struct writer *writer)
{
    uint64_t weight = writer->strings.size + writer->bytes.size + writer->bytes.referred_bytes;
    vector_each (library, &writer->link->other_libraries)
        weight += library->snapshot.size * MAX_EXPANSION;
    writer->size = HEADER_SIZE;
    writer->next = writer->tasks.items;
    put_heap(writer, &writer->strings);
    put_heap(writer, &writer->bytes);
    for (const struct saved_table *table = saved_tables; table < saved_tables + saved_table_count; table++) {
        const uint32_t rows = table_rows(writer->link, table).count;
        weight += (uint64_t)rows * ROW_WEIGHT;
        if (rows)
            put_table(writer, table);
    }
    put_text(writer, "");
    return larger_of(writer->size, weight / MAX_EXPANSION + 1);
}

static void put_header(uint8_t *file, uint64_t size)
{
    memcpy(file, SNAPSHOT_MAGIC, VERSION_OFFSET);
    store_unsigned(file + VERSION_OFFSET, 4, false, SNAPSHOT_VERSION);
    store_unsigned(file + SIZE_OFFSET, 8, false, size);
    store_unsigned(file + CHECKSUM_OFFSET, 8, false,
                   hash_bytes(file + HEADER_SIZE, (size_t)size - HEADER_SIZE));
}

struct bytes snapshot_write(struct arena *arena, const struct link *link, unsigned jobs)
{
    struct writer writer = {.link = link};
    for (unsigned worker = 0; worker < jobs; worker++) /* a build waits for its record */
        writer.packers[worker].hurries = link->command.count && !link->is_saved;
    parallel_both(jobs, gather_strings, gather_bytes, &writer);
    list_tasks(&writer);
    parallel_for(jobs, writer.tasks.count, pack_block, &writer);

    const uint64_t size = put_contents(&writer);
    writer.file = arena_allocate(arena, (size_t)size, 1);
    put_contents(&writer);
    put_header(writer.file, size);

    vector_each (task, &writer.tasks)
        free((void *)task->block.stored.data);
    vector_free(&writer.tasks);
    for (unsigned worker = 0; worker < jobs; worker++)
        ZSTD_freeCCtx(writer.packers[worker].context);
    heap_free(&writer.strings);
    heap_free(&writer.bytes);
    return (struct bytes){writer.file, size};
}
