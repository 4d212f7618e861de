/* The compiler matches an allocation context to code by function, line and column, and ignores which frames
 * were inlined. A profile merged from two binaries can therefore hold one context twice. This reads one
 * function at a time, and keeps only the repeats that disagree on coldness. */
#include "core/read/profile/heap.h"

#include <strings.h>

#include "core/base/sort.h"

/* LLVM's default thresholds. The profile stores densities times 100, so this is 0.05. */
enum {
    COLD_DENSITY_BELOW = 5,
    COLD_LIFETIME_MS = 200000
};

struct site {
    struct heap_context context;
    uint32_t first_frame, frame_count;
};

struct function {
    uint64_t guid;
    VECTOR(struct site) sites;
    VECTOR(struct heap_frame) frames;
    keyed_list order; /* the sites, each keyed by the first that has its call stack */
};

/* llvm-profdata prints a GUID, and takes a name too. */
static uint64_t read_guid(struct stream *stream)
{
    const char *text = stream_text(stream, stream->key);
    if (strncasecmp(text, "0x", 2) == 0 || !text[strspn(text, "0123456789")])
        return stream_number(stream, stream->key, UINT64_MAX);
    const char *suffix = strstr(text, ".llvm.");
    return profile_hash(text, suffix ? (size_t)(suffix - text) : strlen(text));
}

static void read_frame(struct stream *stream, struct function *function, struct site *site)
{
    const uint64_t line = stream_line(stream);
    struct heap_frame frame = {0};
    bool has_function = false;
    for (bool more = stream_enter_mapping(stream, "a frame"); more && stream_next_key(stream);) {
        if (stream_key_is(stream, "Function")) {
            frame.function = read_guid(stream);
            has_function = true;
        } else if (stream_key_is(stream, "LineOffset")) {
            frame.line_offset = (uint32_t)stream_number(stream, stream->key, UINT32_MAX);
        } else if (stream_key_is(stream, "Column")) {
            frame.column = (uint32_t)stream_number(stream, stream->key, UINT32_MAX);
        } else if (stream_key_is(stream, "IsInlineFrame")) {
            site->context.inline_frames += stream_boolean(stream, stream->key);
        } else {
            stream_skip(stream);
        }
    }
    if (!has_function)
        stream_fail_at(stream, line, "this frame has no Function");
    vector_push(&function->frames, frame);
    site->frame_count++;
}

static void read_totals(struct stream *stream, struct heap_context *context)
{
    for (bool more = stream_enter_mapping(stream, stream->key); more && stream_next_key(stream);) {
        if (stream_key_is(stream, "AllocCount"))
            context->allocations = stream_number(stream, stream->key, UINT64_MAX);
        else if (stream_key_is(stream, "TotalSize"))
            context->bytes = stream_number(stream, stream->key, UINT64_MAX);
        else if (stream_key_is(stream, "TotalLifetime"))
            context->lifetime_ms = stream_number(stream, stream->key, UINT64_MAX);
        else if (stream_key_is(stream, "TotalLifetimeAccessDensity"))
            context->access_density = stream_number(stream, stream->key, UINT64_MAX);
        else
            stream_skip(stream);
    }
    context->cold = context->allocations &&
                    context->access_density / context->allocations < COLD_DENSITY_BELOW &&
                    context->lifetime_ms / context->allocations >= COLD_LIFETIME_MS;
}

static void read_site(struct stream *stream, struct function *function)
{
    const uint64_t line = stream_line(stream);
    struct site site = {.first_frame = function->frames.count};
    bool has_totals = false;
    for (bool more = stream_enter_mapping(stream, "an allocation site"); more && stream_next_key(stream);) {
        if (stream_key_is(stream, "Callstack")) {
            for (bool frames = stream_enter_list(stream, stream->key); frames && stream_next_item(stream);)
                read_frame(stream, function, &site);
        } else if (stream_key_is(stream, "MemInfoBlock")) {
            read_totals(stream, &site.context);
            has_totals = true;
        } else {
            stream_skip(stream);
        }
    }
    if (!site.frame_count || !has_totals)
        stream_fail_at(stream, line, "this allocation site needs a Callstack and a MemInfoBlock");
    vector_push(&function->sites, site);
}

static void read_function(struct stream *stream, struct function *function)
{
    const uint64_t line = stream_line(stream);
    bool has_guid = false;
    function->sites.count = function->frames.count = 0;
    for (bool more = stream_enter_mapping(stream, "a heap record"); more && stream_next_key(stream);) {
        if (stream_key_is(stream, "GUID")) {
            function->guid = read_guid(stream);
            has_guid = true;
        } else if (stream_key_is(stream, "AllocSites")) {
            for (bool sites = stream_enter_list(stream, stream->key); sites && stream_next_item(stream);)
                read_site(stream, function);
        } else {
            stream_skip(stream);
        }
    }
    if (!has_guid)
        stream_fail_at(stream, line, "this heap record has no GUID");
}

static void group_equal_stacks(struct function *function)
{
    _Static_assert(sizeof(struct heap_frame) == 16, "frames are compared as bytes, so they have no padding");
    struct text_table stacks = {0};
    function->order.count = 0;
    for (uint32_t row = 0; row < function->sites.count; row++) {
        const struct site *site = &function->sites.items[row];
        uint32_t *first = text_table_slot(&stacks, 0, function->frames.items + site->first_frame,
                                          site->frame_count * sizeof(struct heap_frame));
        if (*first == NO_ROW)
            *first = row;
        vector_push(&function->order, (struct keyed_row){*first, row});
    }
    text_table_free(&stacks);
    sort_keyed_rows(function->order.items, function->order.count);
}

static void keep_if_conflict(struct profile *profile, const struct function *function,
                             const struct keyed_row *group, uint32_t count)
{
    uint32_t cold = 0;
    for (uint32_t i = 0; i < count; i++)
        cold += function->sites.items[group[i].row].context.cold;
    if (cold == 0 || cold == count)
        return;
    const struct site *first = &function->sites.items[group->row];
    vector_push(&profile->conflicts,
                (struct heap_conflict){function->guid, profile->frames.count, first->frame_count,
                                       profile->contexts.count, count});
    for (uint32_t i = 0; i < first->frame_count; i++)
        vector_push(&profile->frames, function->frames.items[first->first_frame + i]);
    for (uint32_t i = 0; i < count; i++)
        vector_push(&profile->contexts, function->sites.items[group[i].row].context);
}

static void keep_conflicts(struct profile *profile, struct function *function)
{
    group_equal_stacks(function);
    const struct keyed_row *order = function->order.items;
    for (uint32_t start = 0, end = 0; start < function->order.count; start = end) {
        while (end < function->order.count && order[end].key == order[start].key)
            end++;
        keep_if_conflict(profile, function, order + start, end - start);
    }
}

void profile_read_heap(struct profile *profile, struct stream *stream)
{
    struct function function = {0};
    for (bool more = stream_enter_list(stream, stream->key); more && stream_next_item(stream);) {
        read_function(stream, &function);
        profile->heap_functions++;
        profile->heap_contexts += function.sites.count;
        if (!stream->failed && function.sites.count > 1)
            keep_conflicts(profile, &function);
    }
    vector_free(&function.sites);
    vector_free(&function.frames);
    vector_free(&function.order);
}
