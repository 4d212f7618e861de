/* The tables and columns of a snapshot, and how each maps onto struct link. */
#ifndef SECMAP_READ_SNAPSHOT_SCHEMA_H
#define SECMAP_READ_SNAPSHOT_SCHEMA_H

#include "core/model/link.h"

/* In the file each is a number, and 0 is what a column that the file lacks reads as. */
enum column_type {
    COLUMN_NUMBER,
    COLUMN_WORD, /* an index into the words that the file lists for the column */
    COLUMN_ROW,  /* one more than a row of the target; 0 for NO_ROW */
    COLUMN_NAME, /* one more than an offset in the string table; 0 for null */
    COLUMN_BYTES /* the same in the heap of bytes */
};

/* A field as the model has it: a number, or for names and bytes an address. */
typedef void column_getter(const void *rows, uint32_t count, uint64_t *cells);
/* False if a cell does not fit its field. */
typedef bool column_setter(void *rows, uint32_t count, const uint64_t *cells);

struct saved_table {
    const char *name;
    size_t vector; /* its offset in struct link; 0 for the link itself, which is one row */
    size_t row_size;
    unsigned needs; /* enum need: it is read for any of these, or always */
    bool is_first;  /* it is read before the others, since it bears on what is needed of them */
    /* If set, only the blocks that this wants are read. */
    bool (*wants)(const struct link *link, uint32_t first, uint32_t count);
};

struct saved_column {
    const struct saved_table *table;
    const char *name;
    column_getter *get;
    column_setter *set;
    enum column_type type;
    unsigned needs;

    const struct saved_table *target; /* of a row */
    const char *const *words;         /* by the values of an enumeration */
    column_getter *size;              /* of bytes */
    /* A field that this one is mostly equal or close to. The file holds the XOR of their numbers. */
    uint64_t (*base)(const struct link *link, const void *row);
    bool (*applies)(const void *row); /* from earlier columns; if set, it is 0 in all other rows */
    unsigned word_count;
    bool shares_field; /* with an earlier column, whose value stays where this one is 0 */
    bool is_required;  /* never 0 */
};

/* The columns of one table are neighbours. */
extern const struct saved_table saved_tables[];
extern const struct saved_column saved_columns[];
extern const uint32_t saved_table_count, saved_column_count;

struct rows {
    uint8_t *items;
    uint32_t count, capacity;
};

struct rows table_rows(const struct link *link, const struct saved_table *table);
/* Gives an empty table that many zeroed rows. */
void table_allocate(struct link *link, const struct saved_table *table, uint32_t count);

static inline const void *cell_pointer(uint64_t cell)
{
    return (const void *)(uintptr_t)cell; // NOLINT(performance-no-int-to-ptr)
}

#endif
