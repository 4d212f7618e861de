/* The pieces of a pool, and the objects that bring each. */
#include <inttypes.h>

#include "core/model/origin.h"
#include "ui/view/escape.h"
#include "ui/view/results/details.h"
#include "ui/view/views.h"

static const struct table_type owners_table;

const char *quoted_text(struct arena *arena, const char *text, size_t width)
{
    return arena_format(arena, "\"%s\"", text_shorten(arena, text, width));
}

const char *piece_label(struct arena *arena, const struct link *link, struct pooled_piece which)
{
    const char *text = piece_text(arena, link, which);
    return link->pools.items[which.pool].is_strings ? quoted_text(arena, text, LONGEST_QUOTED)
                                                    : arena_format(arena, "bytes %s", text);
}

const char *place_text(struct arena *arena, const struct link *link, uint32_t output, uint64_t offset)
{
    const struct output_section *section = &link->output_sections.items[output];
    return output_has_address(link, output) ? arena_format(arena, "0x%" PRIx64, section->address + offset)
                                            : arena_format(arena, "%s+0x%" PRIx64, section->name, offset);
}

static void add_piece(struct table *table, uint32_t row)
{
    const struct link *link = table->scene->link;
    const struct piece *piece = &link->pieces.items[row];
    const char *text = piece_text(table->arena, link, (struct pooled_piece){table->index, row});
    table_add(table, ROW_PIECE, row, *text ? text : "\"\"", piece->size)->gone = piece->fate == PIECE_DROPPED;
}

/* Those that an input section or an owner brings. The other is NO_ROW. */
static void add_pieces_from(struct table *table, uint32_t section, uint32_t owner)
{
    const struct link *link = table->scene->link;
    const struct pool *pool = &link->pools.items[table->index];
    uint32_t added = NO_ROW;
    for (uint32_t i = 0; i < pool->copy_count; i++) {
        const struct piece_copy *copy = &link->piece_copies.items[pool->first_copy + i];
        if ((copy->section == section || copy_owner(link, *copy) == owner) && copy->piece != added)
            add_piece(table, added = copy->piece);
    }
}

static void fill_pieces(struct table *table)
{
    const struct link *link = table->scene->link;
    const struct pool *pool = &link->pools.items[table->index];
    table->sizes_overlap = true;
    table->when_empty = pools_limit(link, &(row_list){&table->index, 1, 1}, true);
    if (table->item) {
        const struct input *input = table->item;
        table->title = scene_input(table->scene, (uint32_t)(input - link->inputs.items));
        add_pieces_from(table, NO_ROW, (uint32_t)(input - link->inputs.items));
        return;
    }
    if (table->detail != NO_ROW) {
        table->title = link->sections.items[table->detail].name;
        add_pieces_from(table, table->detail, NO_ROW);
        return;
    }
    table->title =
        arena_format(&table->scene->arena, "%s in %s", pool_contents(table->arena, pool), pool->name);
    for (uint32_t i = 0; i < pool->piece_count; i++)
        add_piece(table, pool->first_piece + i);
}

static struct value copies_value(const struct table *table, const struct row *row)
{
    return nonzero_value(table->scene->link->pieces.items[row->index].copies, STYLE_PLAIN);
}

static struct value piece_fate_value(const struct table *table, const struct row *row)
{
    const enum piece_fate fate = table->scene->link->pieces.items[row->index].fate;
    return text_value(fate == PIECE_STORED ? NULL : piece_fate_words[fate], STYLE_MERGED);
}

static struct route open_piece(const struct table *table, const struct row *row)
{
    return route_to(pool_has_owners(&table->scene->link->pools.items[table->index]) ? &owners_table : NULL,
                    table->index, row->index);
}

static const struct column piece_columns[] = {
    {"Size", COLUMN_SIZE, 0, size_value},       {"Copies", COLUMN_COUNT, 0, copies_value},
    {"", COLUMN_MARK, 0, mark_value},           {"Piece", COLUMN_TEXT, 0, label_value},
    {"Fate", COLUMN_WORD, 1, piece_fate_value}, {"Address", COLUMN_ADDRESS, 2, address_value},
};

const struct table_type pieces_table = {COLUMNS(piece_columns), .fill = fill_pieces, .describe = describe_row,
                                        .open = open_piece, .extent = row_extent};

/* The size of these rows is a number of copies. */
static void fill_owners(struct table *table)
{
    const struct link *link = table->scene->link;
    owner_list owners = {0};
    piece_owners(link, (struct pooled_piece){table->index, table->detail}, &owners);
    table->title = "owners";
    table->when_empty = "No input brings this piece: the linker added it.";
    table->sizes_overlap = true;
    vector_each (owner, &owners)
        table_add(table, ROW_SECTION, owner->section, link->sections.items[owner->section].name,
                  owner->copies);
    vector_free(&owners);
}

static void describe_owned_piece(const struct table *table, const struct row *row, struct sheet *sheet)
{
    (void)row;
    describe_row(table, &(struct row){.kind = ROW_PIECE, .index = table->detail}, sheet);
}

static const struct column owner_columns[] = {
    {"Copies", COLUMN_COUNT, 0, size_value},
    {"File", COLUMN_PATH, 0, file_value},
    {"Section", COLUMN_NAME, 1, name_value},
    {"Prefix", COLUMN_WORD, 2, prefix_value},
};

static const struct table_type owners_table = {COLUMNS(owner_columns), .fill = fill_owners,
                                               .describe = describe_owned_piece, .open = show_in_inputs};
