#include "core/read/samples/perf/processes.h"

#include "core/base/sort.h"
#include "core/base/text.h"

enum {
    MAX_MAPPINGS = 64 /* of the link in one process */
};

static uint32_t file_row(struct processes *processes, struct recording *recording, const char *path,
                         const uint8_t *id)
{
    static const char deleted[] = " (deleted)";
    const size_t length = strlen(path) - (text_ends_with(path, deleted) ? strlen(deleted) : 0);
    const uint32_t scope = id ? (uint32_t)hash_bytes(id, 4 + BUILD_ID_BYTES) : 0;
    uint32_t row = text_table_find(&processes->file_rows, scope, path, length);
    if (row == NO_ROW) {
        const struct recorded_file name = {arena_copy(&recording->arena, path, length),
                                           id ? build_id_text(&recording->arena, id + 4, id[0]) : NULL};
        row = *text_table_slot(&processes->file_rows, scope, name.path, length) = processes->files.count;
        vector_push(&processes->files, (struct code_file){.name = name});
    }
    return row;
}

static bool parse_mapping(struct processes *processes, struct recording *recording, struct record *record,
                          struct process_change *change)
{
    struct cursor *body = &record->body;
    change->kind = CHANGE_MAP;
    change->start = cursor_unsigned(body, 8);
    change->size = smaller_of(cursor_unsigned(body, 8), ~change->start);
    change->file_offset = cursor_unsigned(body, 8);
    const uint8_t *id = cursor_take(body, record->type == RECORD_MMAP2 ? 32 : 0).bytes.data;
    const char *path = cursor_string(body);
    if (body->failed || (record->misc & MISC_MODE) != MODE_USER)
        return false;
    const bool has_id = record->type == RECORD_MMAP2 && (record->misc & MISC_MMAP_BUILD_ID);
    if (!(record->misc & MISC_MMAP_DATA))
        change->file = file_row(processes, recording, path, has_id ? id : NULL);
    return true;
}

void processes_note(struct processes *processes, struct recording *recording, struct record *record)
{
    const bool is_mapping = record->type == RECORD_MMAP || record->type == RECORD_MMAP2;
    const bool is_exec = record->type == RECORD_COMM && (record->misc & MISC_COMM_EXEC);
    if (!is_mapping && !is_exec && record->type != RECORD_FORK)
        return;
    struct process_change change = {
        .file = NO_ROW, .time = record_time(recording, record), .number = record->number};
    change.pid = (uint32_t)cursor_unsigned(&record->body, 4);
    change.parent = (uint32_t)cursor_unsigned(&record->body, 4);
    /* For a process that was running already, perf makes up a fork, and lists the mappings after it. */
    change.kind = is_exec || (record->misc & MISC_FORK_EXEC) ? CHANGE_EXEC : CHANGE_FORK;
    const bool is_thread = record->type == RECORD_FORK && change.pid == change.parent;
    if (is_mapping ? parse_mapping(processes, recording, record, &change) : !is_thread)
        vector_push(&processes->changes, change);
}

/* Segments may share a page of the file, so the one that starts nearest to the mapping is meant. */
const struct segment *segment_of_mapping(const struct link *link, const struct process_change *mapping)
{
    const struct segment *best = NULL;
    uint64_t least_distance = UINT64_MAX;
    vector_each (segment, &link->segments) {
        const bool starts_inside = segment->file_offset >= mapping->file_offset;
        const uint64_t distance = starts_inside ? segment->file_offset - mapping->file_offset
                                                : mapping->file_offset - segment->file_offset;
        if ((segment->permissions & MAY_EXECUTE) && distance < least_distance &&
            distance < (starts_inside ? mapping->size : segment->stored_size)) {
            best = segment;
            least_distance = distance;
        }
    }
    return best;
}

static struct epoch latest_epoch(const struct processes *processes, uint32_t pid)
{
    const uint32_t row = number_table_find(&processes->epoch_rows, pid);
    return row == NO_ROW ? (struct epoch){0} : processes->epochs.items[row];
}

static void add_mapping(struct processes *processes, struct mapping mapping, uint64_t start, uint64_t end)
{
    if (start < end)
        vector_push(&processes->mappings, (struct mapping){start, end, mapping.file_base, mapping.bias});
}

/* mprotect tells of a part anew, which then joins the rest again. */
static struct mapping joined(const struct processes *processes, struct mapping added, struct epoch before)
{
    for (uint32_t i = 0; i < before.mapping_count; i++) {
        const struct mapping old = processes->mappings.items[before.first_mapping + i];
        if (old.file_base == added.file_base && old.start <= added.end && added.start <= old.end) {
            added.start = smaller_of(added.start, old.start);
            added.end = larger_of(added.end, old.end);
        }
    }
    return added;
}

/* No record tells of munmap, so a mapping lasts until another takes its place. */
static struct epoch after_mapping(struct processes *processes, const struct link *link,
                                  const struct process_change *change, struct epoch before)
{
    const uint32_t first = processes->mappings.count;
    const struct segment *segment = change->file != NO_ROW && processes->files.items[change->file].is_the_link
                                        ? segment_of_mapping(link, change)
                                        : NULL;
    struct mapping added = {change->start, change->start + change->size, change->start - change->file_offset,
                            0};
    if (segment) {
        added.bias = added.file_base + segment->file_offset - segment->address;
        added = joined(processes, added, before);
        add_mapping(processes, added, added.start, added.end);
    }
    bool differs = segment;
    for (uint32_t i = 0; i < before.mapping_count; i++) {
        const struct mapping old = processes->mappings.items[before.first_mapping + i];
        differs |= old.start < added.end && added.start < old.end;
        add_mapping(processes, old, old.start, smaller_of(old.end, added.start));
        add_mapping(processes, old, larger_of(old.start, added.end), old.end);
    }
    if (differs)
        return (struct epoch){.first_mapping = first, .mapping_count = processes->mappings.count - first};
    processes->mappings.count = first;
    return before;
}

static void index_epochs(struct processes *processes)
{
    sort_largest_first(epoch, &processes->epochs, epoch->pid);
    for (uint32_t row = processes->epochs.count; row--;) {
        struct epoch *epoch = &processes->epochs.items[row];
        const bool has_later = row + 1 < processes->epochs.count && epoch[1].pid == epoch->pid;
        epoch->later_epochs = has_later ? epoch[1].later_epochs + 1 : 0;
        *number_table_slot(&processes->epoch_rows, epoch->pid) = row;
    }
}

bool processes_replay(struct processes *processes, struct recording *recording, const struct link *link)
{
    processes->by_time = true;
    vector_each (event, &recording->events)
        processes->by_time &= event->stamps_all && (event->fields & FIELD_TIME);
    if (processes->by_time)
        sort_largest_first(change, &processes->changes, ~change->time);
    vector_each (change, &processes->changes) {
        const struct epoch before = latest_epoch(processes, change->pid);
        struct epoch after = change->kind == CHANGE_MAP    ? after_mapping(processes, link, change, before)
                             : change->kind == CHANGE_FORK ? latest_epoch(processes, change->parent)
                                                           : (struct epoch){0};
        if (after.mapping_count > MAX_MAPPINGS)
            return recording_fail(recording, "process %u has over %d mappings of %s, which is the limit",
                                  change->pid, MAX_MAPPINGS, link->output.path);
        if (after.first_mapping == before.first_mapping && after.mapping_count == before.mapping_count)
            continue;
        after.pid = change->pid;
        after.since = processes->by_time ? change->time : change->number;
        *number_table_slot(&processes->epoch_rows, change->pid) = processes->epochs.count;
        vector_push(&processes->epochs, after);
    }
    index_epochs(processes);
    return true;
}

const struct epoch *processes_at(const struct processes *processes, uint32_t pid, uint64_t when)
{
    const uint32_t row = number_table_find(&processes->epoch_rows, pid);
    if (row == NO_ROW)
        return NULL;
    const struct epoch *first = &processes->epochs.items[row];
    const uint32_t begun = count_through(first, first->later_epochs + 1, since, when);
    return begun && first[begun - 1].mapping_count ? &first[begun - 1] : NULL;
}

void processes_free(struct processes *processes)
{
    vector_free(&processes->changes);
    vector_free(&processes->files);
    text_table_free(&processes->file_rows);
    vector_free(&processes->epochs);
    vector_free(&processes->mappings);
    number_table_free(&processes->epoch_rows);
}
