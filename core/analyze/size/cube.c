#include "core/analyze/size/cube.h"

#include "core/base/memory.h"
#include "core/place/charges/holders.h"

enum {
    CHANGE_WEIGHT_BITS = 24
};

struct size_question cube_question(unsigned jobs)
{
    struct size_question question = {.measure = MEASURE_MEMORY, .counts_in_both_ways = true, .jobs = jobs};
    unsigned level = 0;
    for (enum dimension dimension = BY_REGION; dimension <= BY_SYMBOL; dimension++)
        question.by[level++] = dimension;
    return question;
}

unsigned cube_needs(void)
{
    const struct size_question question = cube_question(1);
    return size_needs(&question);
}

static uint64_t weight_of(const struct node *leaf, const struct size_question *question)
{
    const uint64_t change =
        larger_of(leaf->bytes, leaf->old_bytes) - smaller_of(leaf->bytes, leaf->old_bytes);
    return leaf->bytes + ((question->spans_builds ? change : leaf->old_bytes) << CHANGE_WEIGHT_BITS);
}

static void sort_names(struct cube *cube, unsigned level)
{
    struct cube_axis *axis = &cube->axes[level];
    sort_largest_first(name, &axis->names, name->weight);
    uint32_t *ranks = memory_zeroed(axis->names.count, sizeof *ranks);
    for (uint32_t rank = 0; rank < axis->names.count; rank++)
        ranks[axis->names.items[rank].first_seen] = rank;
    vector_each (row, &cube->rows)
        row->names[level] = ranks[row->names[level]];
    axis->kept = axis->names.count;
    free(ranks);
}

static uint32_t name_row(struct cube_axis *axis, struct text_table *rows, const struct node *node)
{
    const uint32_t next = axis->names.count;
    const uint32_t row =
        slot_keep_first(text_table_slot(rows, axis->dimension, node->name, strlen(node->name)), next);
    if (row == next)
        vector_push(&axis->names, (struct cube_name){node, 0, row});
    return row;
}

void cube_make(struct cube *cube, const struct tree *tree, const struct size_question *question)
{
    *cube = (struct cube){0};
    for (const enum dimension *dimension = question->by; *dimension; dimension++)
        cube->axes[cube->axis_count++].dimension = *dimension;
    struct text_table rows = {0};
    uint32_t *names = memory_zeroed(tree->nodes.count, sizeof *names);
    uint8_t *depths = memory_zeroed(tree->nodes.count, sizeof *depths);
    for (uint32_t at = ROOT_NODE + 1; at < tree->nodes.count; at++) {
        const struct node *node = &tree->nodes.items[at];
        depths[at] = (uint8_t)(depths[node->parent] + 1);
        names[at] = name_row(&cube->axes[depths[at] - 1], &rows, node);
        if (depths[at] < cube->axis_count)
            continue;
        struct cube_row row = {.size = {node->old_bytes, node->bytes}};
        for (uint32_t above = at; above != ROOT_NODE; above = tree->nodes.items[above].parent) {
            row.names[depths[above] - 1] = names[above];
            cube->axes[depths[above] - 1].names.items[names[above]].weight += weight_of(node, question);
        }
        vector_push(&cube->rows, row);
    }
    for (unsigned level = 0; level < cube->axis_count; level++)
        sort_names(cube, level);
    text_table_free(&rows);
    free(names);
    free(depths);
}

/* A row that is kept never moves again, so the table can borrow its names as the key. */
static void merge_rows(struct cube *cube)
{
    struct text_table firsts = {0};
    uint32_t count = 0;
    vector_each (row, &cube->rows) {
        struct cube_row *next = &cube->rows.items[count];
        *next = *row;
        for (unsigned level = 0; level < cube->axis_count; level++)
            next->names[level] = (uint32_t)smaller_of(next->names[level], cube->axes[level].kept);
        const uint32_t first =
            slot_keep_first(text_table_slot(&firsts, 0, next->names, sizeof next->names), count);
        if (first == count) {
            count++;
        } else {
            cube->rows.items[first].size[0] += next->size[0];
            cube->rows.items[first].size[1] += next->size[1];
        }
    }
    cube->rows.count = count;
    text_table_free(&firsts);
}

void cube_reduce(struct cube *cube, uint32_t most_names, uint32_t most_rows)
{
    do {
        for (unsigned level = 0; level < cube->axis_count; level++)
            cube->axes[level].kept = (uint32_t)smaller_of(cube->axes[level].kept, most_names);
        merge_rows(cube);
        most_names /= 2;
    } while (cube->rows.count > most_rows);
}

cube_place_list cube_places(struct cube *cube, const struct link *link)
{
    const struct cube_axis *symbols = cube_last_axis(cube);
    struct text_table ranks = {0};
    for (uint32_t rank = 0; rank < symbols->names.count; rank++) {
        const char *name = symbols->names.items[rank].node->name;
        *text_table_slot(&ranks, 0, name, strlen(name)) = rank;
    }
    cube_place_list places = {0};
    holder_list holders = holders_find(link);
    vector_each (holder, &holders) {
        const uint32_t rank = text_table_find(&ranks, 0, holder->symbol->name, strlen(holder->symbol->name));
        vector_push(&places,
                    (struct cube_place){rank, holder->start, holder->end - holder->start, holder->symbol});
    }
    sort_largest_first(place, &places, NO_ROW - place->rank);
    vector_free(&holders);
    text_table_free(&ranks);
    return places;
}

void cube_free(struct cube *cube)
{
    for (unsigned level = 0; level < cube->axis_count; level++)
        vector_free(&cube->axes[level].names);
    vector_free(&cube->rows);
}
