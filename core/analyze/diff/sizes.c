/* Turns the cells into the result's rows: the tree of sections, parts and details, and the sums by owner and
 * by archive. */
#include "core/analyze/diff/comparison.h"
#include "core/base/memory.h"

/* The details of one cell, once they are sorted. */
struct detail_range {
    uint32_t first, count;
};

static struct detail_range *sort_details(struct comparison *comparison)
{
    struct detail_range *ranges = memory_zeroed(comparison->cells.count + 1, sizeof *ranges);
    sort_largest_first(entry, &comparison->details, change_size(entry->detail.size));
    sort_largest_first(entry, &comparison->details, entry->cell);
    vector_each (entry, &comparison->details) {
        if (ranges[entry->cell].count++ == 0)
            ranges[entry->cell].first = comparison->diff->details.count;
        vector_push(&comparison->diff->details, entry->detail);
    }
    return ranges;
}

/* A group is quiet if it kept its size and no input or name changed in it. Bytes may still have gone from
 * padding to unknown, but that says only that one side was traced further than the other. */
static bool *find_changed_groups(const struct comparison *comparison, const struct detail_range *ranges)
{
    bool *changed = memory_zeroed(comparison->groups.count + 1, sizeof *changed);
    for (uint32_t row = 0; row < comparison->groups.count; row++) {
        const struct group *group = &comparison->groups.items[row];
        changed[row] = diff_delta(group->size) || group->present[DIFF_OLD] != group->present[DIFF_NEW];
    }
    for (uint32_t row = 0; row < comparison->cells.count; row++) {
        const struct cell *cell = &comparison->cells.items[row];
        changed[cell->group] |= ranges[row].count || (cell->owner >= OWNER_INPUT && diff_delta(cell->size));
    }
    return changed;
}

static void list_tree(struct comparison *comparison, const struct detail_range *ranges, const bool *changed)
{
    struct diff *diff = comparison->diff;
    const struct cell *cells = comparison->cells.items;
    row_list rows = {0};
    for (uint32_t row = 0; row < comparison->cells.count; row++)
        if (changed[cells[row].group] && (ranges[row].count || diff_delta(cells[row].size)))
            vector_push(&rows, row);
    sort_largest_first(row, &rows, change_size(cells[*row].size));
    sort_largest_first(row, &rows, ~cells[*row].group);

    uint32_t next = 0;
    for (uint32_t row = 0; row < comparison->groups.count; row++) {
        const struct group *group = &comparison->groups.items[row];
        const uint32_t first = next;
        for (; next < rows.count && cells[rows.items[next]].group == row; next++) {
            const struct cell *cell = &cells[rows.items[next]];
            vector_push(&diff->parts,
                        (struct diff_part){.owner = owner_named(comparison, cell->owner),
                                           .size = {cell->size[DIFF_OLD], cell->size[DIFF_NEW]},
                                           .status = comparison->owners.items[cell->owner].status,
                                           .first_detail = ranges[rows.items[next]].first,
                                           .detail_count = ranges[rows.items[next]].count});
        }
        if (changed[row])
            vector_push(
                &diff->sections,
                (struct diff_section){.name = group->name,
                                      .size = {group->size[DIFF_OLD], group->size[DIFF_NEW]},
                                      .status = status_of(group->present[DIFF_OLD], group->present[DIFF_NEW]),
                                      .allocated = group->allocated,
                                      .is_symbol_table = is_symbol_table(group->name),
                                      .first_part = first,
                                      .part_count = next - first});
    }
    sort_largest_first(section, &diff->sections, change_size(section->size));
    sort_largest_first(section, &diff->sections, section->allocated);
    vector_free(&rows);
}

/* Returns the name that the archive goes by. */
static const char *add_to_archive(struct diff *diff, struct text_table *rows,
                                  const struct diff_owner_row *owner)
{
    const char *file = owner->owner.input->file;
    uint32_t *row = text_table_slot(rows, 0, file, strlen(file));
    if (*row == NO_ROW) {
        *row = diff->archives.count;
        vector_push(&diff->archives, (struct diff_archive){.file = file});
    }
    each_side(side)
    {
        diff->archives.items[*row].size[side] += owner->size[side];
        diff->archives.items[*row].allocated[side] += owner->allocated[side];
    }
    return diff->archives.items[*row].file;
}

/* A member that only the old side has is named by the old path of its archive. This maps that to the new. */
static void learn_archive_paths(const struct comparison *comparison, struct text_table *rows)
{
    struct diff *diff = comparison->diff;
    vector_each (owner, &comparison->owners) {
        if (owner->inputs[DIFF_OLD] == NO_ROW || owner->inputs[DIFF_NEW] == NO_ROW)
            continue;
        const struct input *old_input = &diff->links[DIFF_OLD]->inputs.items[owner->inputs[DIFF_OLD]];
        const struct input *new_input = &diff->links[DIFF_NEW]->inputs.items[owner->inputs[DIFF_NEW]];
        if (!old_input->member || !new_input->member)
            continue;
        add_to_archive(diff, rows, &(struct diff_owner_row){.owner = {OWNER_INPUT, new_input}});
        const uint32_t row = text_table_find(rows, 0, new_input->file, strlen(new_input->file));
        uint32_t *old_row = text_table_slot(rows, 0, old_input->file, strlen(old_input->file));
        if (*old_row == NO_ROW)
            *old_row = row;
    }
}

static void list_owners(struct comparison *comparison, const bool *changed)
{
    struct diff *diff = comparison->diff;
    struct diff_owner_row *rows = memory_zeroed(comparison->owners.count, sizeof *rows);
    vector_each (cell, &comparison->cells) {
        each_side(side)
        {
            const uint64_t size = changed[cell->group]
                                      ? cell->size[side]
                                      : smaller_of(cell->size[DIFF_OLD], cell->size[DIFF_NEW]);
            rows[cell->owner].size[side] += size;
            rows[cell->owner].allocated[side] += comparison->groups.items[cell->group].allocated ? size : 0;
        }
    }

    struct text_table archive_rows = {0};
    learn_archive_paths(comparison, &archive_rows);
    for (uint32_t owner = 0; owner < comparison->owners.count; owner++) {
        struct diff_owner_row row = rows[owner];
        row.owner = owner_named(comparison, owner);
        row.status = comparison->owners.items[owner].status;
        if (row.owner.input && row.owner.input->member)
            row.archive = add_to_archive(diff, &archive_rows, &row);
        if (diff_delta(row.size) || diff_delta(row.allocated))
            vector_push(&diff->owners, row);
    }
    text_table_free(&archive_rows);
    free(rows);

    sort_largest_first(row, &diff->owners, change_size(row->size));
    sort_largest_first(archive, &diff->archives, change_size(archive->size));
    sort_largest_first(row, &diff->owners, change_size(row->allocated));
    sort_largest_first(archive, &diff->archives, change_size(archive->allocated));
    uint32_t changed_archives = 0;
    vector_each (archive, &diff->archives)
        changed_archives += diff_delta(archive->size) || diff_delta(archive->allocated);
    diff->archives.count = changed_archives;
}

void list_sizes(struct comparison *comparison)
{
    struct detail_range *ranges = sort_details(comparison);
    bool *changed = find_changed_groups(comparison, ranges);
    list_tree(comparison, ranges, changed);
    list_owners(comparison, changed);
    free(changed);
    free(ranges);
}
