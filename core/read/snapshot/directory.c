#include "core/read/snapshot/directory.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/read/limits.h"

bool snapshot_damaged(const struct directory *directory, const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return error_set(directory->error,
                     "%s: the snapshot is damaged: %s; copy it again, or make a new one with 'secmap save'",
                     directory->path, cause);
}

static bool check_header(const struct directory *directory, struct bytes file)
{
    struct cursor header = {.bytes = file, .at = VERSION_OFFSET};
    const uint64_t version = cursor_unsigned(&header, 4);
    if (version > SNAPSHOT_VERSION)
        return error_set(directory->error,
                         "%s: the snapshot has version %" PRIu64 ", and this secmap reads up to version %d; "
                         "use a newer secmap, or save it again with this one",
                         directory->path, version, SNAPSHOT_VERSION);
    const uint64_t size = cursor_unsigned(&header, 8);
    const uint64_t checksum = cursor_unsigned(&header, 8);
    if (header.failed || file.size < size)
        return snapshot_damaged(directory, "it is cut short after %" PRIu64 " bytes", file.size);
    if (!version || file.size != size ||
        (!directory->skips_checksum &&
         hash_bytes(file.data + HEADER_SIZE, (size_t)size - HEADER_SIZE) != checksum))
        return snapshot_damaged(directory, "its checksum does not match");
    return true;
}

bool directory_weigh(struct directory *directory, uint64_t count, uint64_t weight)
{
    if (count > directory->allowance / weight)
        return snapshot_damaged(directory, "it expands past the limit of %d times its size", MAX_EXPANSION);
    directory->allowance -= count * weight;
    return true;
}

static uint32_t read_blocks(struct directory *directory, struct cursor *cursor, uint32_t count,
                            bool of_numbers)
{
    const uint32_t first = directory->blocks.count;
    for (uint32_t index = 0; index < count && !cursor->failed; index++) {
        const uint64_t packing = of_numbers ? cursor_uleb128(cursor) : 0;
        const uint64_t size = cursor_uleb128(cursor);
        const struct block block = {bytes_slice(cursor->bytes, cursor->at, size), (uint8_t)packing};
        cursor->at += block.stored.size;
        cursor->failed |= !block.stored.data || (packing & ~(uint64_t)AS_STEPS) > sizeof(uint64_t);
        vector_push(&directory->blocks, block);
    }
    return first;
}

static bool read_heap(struct directory *directory, struct cursor *cursor, struct found_heap *heap)
{
    heap->size = cursor_uleb128(cursor);
    if (!directory_weigh(directory, heap->size, 1))
        return false;
    heap->first_block = read_blocks(directory, cursor, blocks_for(heap->size, HEAP_BLOCK_BYTES), false);
    return true;
}

/* Null at the empty name that ends a list. */
static const char *next_name(struct cursor *cursor)
{
    const char *name = cursor_string(cursor);
    return !cursor->failed && *name ? name : NULL;
}

static uint32_t value_of_word(const struct saved_column *column, const char *word)
{
    for (unsigned value = 0; value < column->word_count; value++)
        if (text_equals(column->words[value] ? column->words[value] : "", word))
            return value;
    return NO_ROW;
}

/* A column of a later release is passed over. */
static void read_column(struct directory *directory, struct cursor *cursor, const struct saved_table *table,
                        const char *name, uint32_t rows)
{
    const struct saved_column *known = NULL;
    for (const struct saved_column *column = saved_columns; column < saved_columns + saved_column_count;
         column++)
        if (column->table == table && text_equals(column->name, name))
            known = column;
    struct found_column unknown = {0};
    struct found_column *found = known ? &directory->columns[known - saved_columns] : &unknown;
    cursor->failed |= found->is_found;
    found->is_found = true;
    for (uint64_t words = cursor_uleb128(cursor); words && !cursor->failed; words--) {
        const char *word = cursor_string(cursor);
        if (known && !cursor->failed)
            vector_push(&found->words, value_of_word(known, word));
    }
    found->first_block = read_blocks(directory, cursor, blocks_for(rows, BLOCK_ROWS), true);
}

static bool read_table(struct directory *directory, struct cursor *cursor, const char *name)
{
    const uint64_t rows = cursor_uleb128(cursor);
    if (!directory_weigh(directory, rows, ROW_WEIGHT))
        return false;
    cursor->failed |= !rows || rows > MAX_LINK_SYMBOLS;
    const struct saved_table *known = NULL;
    for (uint32_t index = 0; index < saved_table_count; index++) {
        if (text_equals(saved_tables[index].name, name)) {
            known = &saved_tables[index];
            cursor->failed |= directory->row_counts[index] > 0;
            directory->row_counts[index] = (uint32_t)rows;
        }
    }
    for (const char *column; (column = next_name(cursor));)
        read_column(directory, cursor, known, column, (uint32_t)rows);
    return true;
}

bool directory_read(struct directory *directory, struct bytes file)
{
    directory->row_counts = memory_zeroed(saved_table_count, sizeof *directory->row_counts);
    directory->columns = memory_zeroed(saved_column_count, sizeof *directory->columns);
    directory->allowance = smaller_of(file.size * MAX_EXPANSION, SIZE_MAX / 2);
    struct cursor cursor = {.bytes = file, .at = HEADER_SIZE};
    if (!check_header(directory, file) || !read_heap(directory, &cursor, &directory->strings) ||
        !read_heap(directory, &cursor, &directory->bytes))
        return false;
    for (const char *name; (name = next_name(&cursor));)
        if (!read_table(directory, &cursor, name))
            return false;
    return (!cursor.failed && directory->row_counts[0] == 1) ||
           snapshot_damaged(directory, "its list of tables is malformed");
}

void directory_free(struct directory *directory)
{
    for (uint32_t index = 0; index < saved_column_count; index++)
        vector_free(&directory->columns[index].words);
    free(directory->columns);
    free(directory->row_counts);
    vector_free(&directory->blocks);
}
