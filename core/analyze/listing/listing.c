#include "core/analyze/listing/listing.h"

#include <inttypes.h>

#include "core/analyze/diff/match.h"
#include "core/analyze/listing/lines.h"
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/search.h"
#include "core/place/bodies/bodies.h"

enum {
    CONTEXT_LINES = 3,
    LARGEST_BODY = 4 << 20
};

const char *const line_marks[LINE_CHANGES] = {"  ", "- ", "+ "};

struct merging {
    struct arena *arena;
    line_list lines[DIFF_SIDES];
    uint32_t *partners; /* by old line */
    bool is_code;
    VECTOR(struct listed_line) merged;
};

static void read_lines(struct merging *merging, const struct diff *diff, enum diff_side side,
                       const struct body *body)
{
    struct body_reading reading = {.wants_all = true};
    body_reader_read(diff->readers[side], body, &reading);
    merging->is_code = reading.is_code;
    if (reading.is_code)
        lines_of_code(merging->arena, &reading, body->section != NO_ROW, &merging->lines[side]);
    else
        lines_of_data(merging->arena, &reading, &merging->lines[side]);
    body_reading_free(&reading);
}

static uint64_t *keys_of(const line_list *lines, bool by_text)
{
    uint64_t *keys = memory_zeroed(lines->count + 1, sizeof *keys);
    for (uint32_t at = 0; at < lines->count; at++)
        keys[at] = by_text ? hash_string(lines->items[at].text) : lines->items[at].opcode;
    return keys;
}

/* Opcodes align the code, so that another register does not break the alignment. What is equal at the ends is
 * set aside first, since a run of calls has the same opcodes all along. */
static void align_lines(struct merging *merging)
{
    uint32_t ends[DIFF_SIDES] = {merging->lines[DIFF_OLD].count, merging->lines[DIFF_NEW].count};
    uint64_t *texts[DIFF_SIDES];
    uint64_t *opcodes[DIFF_SIDES];
    each_side (side) {
        texts[side] = keys_of(&merging->lines[side], true);
        opcodes[side] = keys_of(&merging->lines[side], false);
    }
    uint32_t first = 0;
    merging->partners = no_rows(ends[DIFF_OLD]);
    const bool is_by_place = !merging->is_code && ends[DIFF_OLD] == ends[DIFF_NEW];
    for (; first < ends[DIFF_OLD] && first < ends[DIFF_NEW] &&
           (is_by_place || texts[DIFF_OLD][first] == texts[DIFF_NEW][first]);
         first++)
        merging->partners[first] = first;
    while (first < ends[DIFF_OLD] && first < ends[DIFF_NEW] &&
           texts[DIFF_OLD][ends[DIFF_OLD] - 1] == texts[DIFF_NEW][ends[DIFF_NEW] - 1])
        merging->partners[--ends[DIFF_OLD]] = --ends[DIFF_NEW];
    align_sequences((struct sequence){opcodes[DIFF_OLD] + first, ends[DIFF_OLD] - first},
                    (struct sequence){opcodes[DIFF_NEW] + first, ends[DIFF_NEW] - first}, first,
                    merging->partners + first);
    each_side (side) {
        free(texts[side]);
        free(opcodes[side]);
    }
}

static struct line *line_at(const line_list *lines, uint64_t offset)
{
    return &lines->items[larger_of(count_through(lines->items, lines->count, offset, offset), 1) - 1];
}

/* Lines that stand for each other share a label. So do the targets of such lines, unless either has a partner
 * of its own. */
static void number_labels(struct merging *merging)
{
    line_list *lines = merging->lines;
    uint32_t labels = 0;
    each_side (side)
        vector_each (line, &lines[side])
            if (line->ending)
                line_at(&lines[side], line->target_offset)->label = NO_ROW;
    for (uint32_t at = 0; at < lines[DIFF_OLD].count; at++) {
        struct line *line = &lines[DIFF_OLD].items[at];
        struct line *partner =
            merging->partners[at] == NO_ROW ? NULL : &lines[DIFF_NEW].items[merging->partners[at]];
        if (line->label || (partner && partner->label))
            line->label = ++labels;
        if (partner)
            partner->label = line->label;
    }
    for (uint32_t at = 0; at < lines[DIFF_OLD].count; at++) {
        const struct line *line = &lines[DIFF_OLD].items[at];
        const struct line *partner =
            merging->partners[at] == NO_ROW ? NULL : &lines[DIFF_NEW].items[merging->partners[at]];
        if (!line->ending || !partner || !partner->ending)
            continue;
        const struct line *was = line_at(&lines[DIFF_OLD], line->target_offset);
        struct line *is = line_at(&lines[DIFF_NEW], partner->target_offset);
        if (is->label == NO_ROW && merging->partners[was - lines[DIFF_OLD].items] == NO_ROW)
            is->label = was->label;
    }
    vector_each (line, &lines[DIFF_NEW])
        if (line->label == NO_ROW)
            line->label = ++labels;
    each_side (side)
        vector_each (line, &lines[side])
            if (line->ending)
                line->text = arena_format(merging->arena, "%s.L%u%s", line->text,
                                          line_at(&lines[side], line->target_offset)->label, line->ending);
}

static void add_line(struct merging *merging, enum line_change change, const struct line *line)
{
    const char *margin = !merging->is_code ? arena_format(merging->arena, "0x%" PRIx64 ":", line->offset)
                         : line->label     ? arena_format(merging->arena, ".L%u:", line->label)
                                           : "";
    vector_push(&merging->merged,
                (struct listed_line){change, arena_format(merging->arena, "%-6s %s", margin, line->text)});
}

/* In each run of changes, the removed lines come first. */
static void merge_lines(struct merging *merging)
{
    const line_list *lines = merging->lines;
    uint32_t next = 0;
    for (uint32_t at = 0; at <= lines[DIFF_OLD].count; at++) {
        const uint32_t partner = at < lines[DIFF_OLD].count ? merging->partners[at] : lines[DIFF_NEW].count;
        if (at < lines[DIFF_OLD].count &&
            (partner == NO_ROW ||
             strcmp(lines[DIFF_OLD].items[at].text, lines[DIFF_NEW].items[partner].text) != 0)) {
            add_line(merging, LINE_REMOVED, &lines[DIFF_OLD].items[at]);
            continue;
        }
        while (next < partner)
            add_line(merging, LINE_ADDED, &lines[DIFF_NEW].items[next++]);
        if (next < lines[DIFF_NEW].count)
            add_line(merging, LINE_SAME, &lines[DIFF_NEW].items[next++]);
    }
}

static bool is_near_change(const struct merging *merging, uint32_t index)
{
    for (uint32_t at = index - (uint32_t)smaller_of(index, CONTEXT_LINES);
         at <= index + CONTEXT_LINES && at < merging->merged.count; at++)
        if (merging->merged.items[at].change != LINE_SAME)
            return true;
    return false;
}

static void keep_changes(const struct merging *merging, struct listing *listing)
{
    struct listed_line *kept = arena_allocate(merging->arena, merging->merged.count + 1, sizeof *kept);
    bool has_change = false;
    for (uint32_t at = 0; at < merging->merged.count; at++) {
        has_change |= merging->merged.items[at].change != LINE_SAME;
        if (is_near_change(merging, at))
            kept[listing->line_count++] = merging->merged.items[at];
        else if (!at || is_near_change(merging, at - 1))
            kept[listing->line_count++] = (struct listed_line){LINE_SAME, "..."};
    }
    listing->lines = kept;
    listing->line_count *= has_change;
    if (!has_change)
        listing->obstacle = listing->size[DIFF_OLD] == listing->size[DIFF_NEW]
                                ? "It reads the same, and differs in an encoding or the kind of a relocation."
                                : "Only its size changed.";
}

struct listing listing_of(struct arena *arena, const struct diff *diff, uint32_t row)
{
    const struct diff_pair *pair = &diff->pairs.items[row];
    const struct body *newest = pair_newest(pair);
    struct listing listing = {newest->name, body_section_name(diff->links[newest - pair->bodies], newest),
                              .size = {pair->bodies[DIFF_OLD].size, pair->bodies[DIFF_NEW].size}};
    each_side (side) {
        if (listing.size[side] > LARGEST_BODY)
            listing.obstacle = "It is larger than 4 MiB, the most that is listed.";
        else if (listing.size[side] && !body_is_readable(diff->links[side], &pair->bodies[side]))
            listing.obstacle =
                diff->links[side]->from_report
                    ? "A saved report holds no instructions or data. Give the files of that build."
                    : "A snapshot holds no instructions or relocations of objects. Give the files of that "
                      "build.";
    }
    if (listing.obstacle)
        return listing;
    struct merging merging = {.arena = arena};
    each_side (side)
        if (listing.size[side])
            read_lines(&merging, diff, side, &pair->bodies[side]);
    align_lines(&merging);
    number_labels(&merging);
    merge_lines(&merging);
    keep_changes(&merging, &listing);
    each_side (side)
        vector_free(&merging.lines[side]);
    vector_free(&merging.merged);
    free(merging.partners);
    return listing;
}
