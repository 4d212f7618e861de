/* A body's digest is a sum: of a hash of its bytes, and of one for each reference. That lets the references
 * to nameless constants be added last, since a constant's end is known only once all references have been
 * seen. */
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/bodies/source.h"

enum {
    /* How many constants deep a reference is followed. Each is compared in its own right too. */
    CONSTANT_DEPTH = 3,
    /* It is taken for a string whatever follows its NUL. */
    SHORTEST_SURE_TEXT = 5,
    BODIES_PER_TASK = 64
};

struct sums {
    uint64_t digest, literal_digest;
};

struct waiting_reference {
    struct body_reference reference;
    uint32_t owner;
};

struct worker {
    struct body_reading reading;
    VECTOR(struct waiting_reference) waiting;
};

struct digesting {
    struct body_source *source;
    const struct part *ranges;
    struct body *bodies;
    uint32_t count;
    struct worker *workers;
};

static void add_reference(struct sums *sums, const struct body_reference *reference)
{
    const uint64_t field = hash_combine(reference->offset + 1, reference->type);
    const struct referent *referent = &reference->referent;
    const uint64_t hash = hash_combine(hash_combine(field, referent->key), referent->offset);
    sums->digest += hash;
    sums->literal_digest += reference->is_guess ? hash_combine(field, reference->number) : hash;
}

static struct sums sum_reading(const struct part *range, const struct body_reading *reading)
{
    const uint64_t hash = reading->bytes.count ? hash_bytes(reading->bytes.items, reading->bytes.count)
                                               : range->end - range->start;
    struct sums sums = {hash, reading->is_opaque ? 0 : hash};
    vector_each (reference, &reading->references)
        if (!reference->referent.location)
            add_reference(&sums, reference);
    return sums;
}

static bool is_constants(const struct part *range)
{
    return !range->symbol && range->is_constant && range->data;
}

bool bytes_are_text(struct bytes bytes)
{
    unsigned awaited = 0;
    for (uint64_t at = 0; at < bytes.size; at++) {
        const uint8_t byte = bytes.data[at];
        if ((byte >> 6 == 2) != (awaited > 0) || byte > 0xf4 ||
            (byte < ' ' && !strchr("\a\b\t\n\v\f\r\033", byte)))
            return false;
        awaited = awaited ? awaited - 1 : (unsigned)((byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0));
    }
    return true;
}

/* From the start of the constant to that of the next. */
static struct part constant_range(const struct body_source *source, uint32_t index)
{
    const struct keyed_row *start = &source->constant_starts.items[index];
    const struct part *part = source_part_at(source, start->key);
    struct part range = part_slice(
        part, start->key,
        index + 1 < source->constant_starts.count ? smaller_of(start[1].key, part->end) : part->end);
    range.is_table = true;
    return range;
}

static struct bytes without_padding(struct bytes bytes)
{
    while (bytes.size && !bytes.data[bytes.size - 1])
        bytes.size--;
    return bytes;
}

/* A string may run on into its tail, which is referred to as well; strings that nothing refers to may follow
 * it. */
static void find_constant(const struct body_source *source, struct referent *referent)
{
    const uint32_t index =
        first_key_from(source->constant_starts.items, source->constant_starts.count, referent->location);
    const struct part *part = source_part_at(source, referent->location);
    const struct part rest = part_slice(part, referent->location, part->end);
    const bool is_known =
        index < source->constants.count && source->constant_starts.items[index].key == referent->location;
    const struct constant constant = is_known ? source->constants.items[index] : (struct constant){0};
    const struct referent text = referent_of_string(part_bytes(&rest), 1);
    referent->key = constant.digest;
    referent->location = NO_LOCATION;
    const bool is_words = text.bytes.size >= SHORTEST_SURE_TEXT && !constant.has_references;
    if ((is_words || (is_known ? constant.is_text : text.bytes.size > 0)) && bytes_are_text(text.bytes)) {
        *referent = text;
    } else if (is_known && !constant.has_references) {
        const struct part range = constant_range(source, index);
        referent->bytes = part_bytes(&range);
    }
}

static void set_aside(struct worker *worker, uint32_t owner)
{
    vector_each (reference, &worker->reading.references)
        if (reference->referent.location)
            vector_push(&worker->waiting, (struct waiting_reference){*reference, owner});
}

static void digest_some(void *context, uint32_t task, unsigned index)
{
    const struct digesting *digesting = context;
    struct worker *worker = &digesting->workers[index];
    for (uint32_t row = task * BODIES_PER_TASK; row < digesting->count && row / BODIES_PER_TASK == task;
         row++) {
        digesting->source->read(digesting->source, &digesting->ranges[row], &worker->reading);
        const struct sums sums = sum_reading(&digesting->ranges[row], &worker->reading);
        digesting->bodies[row].digest = sums.digest;
        digesting->bodies[row].literal_digest = sums.literal_digest;
        set_aside(worker, row);
    }
}

static void list_constants(const struct digesting *digesting, unsigned jobs)
{
    keyed_list *starts = &digesting->source->constant_starts;
    starts->count = 0;
    for (const struct worker *worker = digesting->workers; worker < digesting->workers + jobs; worker++)
        vector_each (waiting, &worker->waiting)
            vector_push(starts, (struct keyed_row){waiting->reference.referent.location, true});
    for (const struct part *range = digesting->ranges; range < digesting->ranges + digesting->count; range++)
        if (is_constants(range))
            vector_push(starts, (struct keyed_row){range->start, false});
    sort_keyed_rows(starts->items, starts->count);
    uint32_t kept = 0;
    vector_each (start, starts)
        if (!kept || starts->items[kept - 1].key != start->key)
            starts->items[kept++] = *start;
    starts->count = kept;
}

/* The strings between the NULs, in any order. */
static uint64_t sum_of_strings(struct bytes bytes)
{
    uint64_t sum = 0;
    for (uint64_t at = 0, length; at < bytes.size; at += length + 1) {
        length = strnlen((const char *)bytes.data + at, (size_t)(bytes.size - at));
        sum += length ? hash_bytes(bytes.data + at, (size_t)length) : 0;
    }
    return sum;
}

/* Wide strings and small numbers are single characters between zeros. An empty string is followed by a whole
 * one. */
static bool is_wide(struct bytes bytes)
{
    for (uint64_t at = 0; at + 1 < bytes.size; at++)
        if (bytes.data[at] && bytes.data[at + 1])
            return false;
    return bytes.size > 1;
}

static struct constant read_constant(const struct body_source *source, uint32_t index,
                                     struct body_reading *reading)
{
    const struct part range = constant_range(source, index);
    source->read(source, &range, reading);
    const struct bytes bytes = without_padding(reading->code.bytes);
    reading->bytes.count = (uint32_t)larger_of(bytes.size, 1);
    const struct sums sums = sum_reading(&range, reading);
    const bool has_references = reading->references.count;
    const bool holds_text = !has_references && bytes_are_text(bytes);
    return (struct constant){sums.digest, holds_text ? sum_of_strings(bytes) : sums.literal_digest,
                             has_references, holds_text && !is_wide(bytes)};
}

static void digest_constants(struct body_source *source, struct worker *worker)
{
    const uint32_t count = source->constant_starts.count;
    const uint32_t first_nested = worker->waiting.count;
    source->constants.count = 0;
    for (uint32_t index = 0; index < count; index++) {
        const struct constant constant = read_constant(source, index, &worker->reading);
        vector_push(&source->constants, constant);
        set_aside(worker, index);
    }
    for (unsigned depth = 0; depth < CONSTANT_DEPTH && first_nested < worker->waiting.count; depth++) {
        struct sums *added = memory_zeroed(count, sizeof *added);
        for (uint32_t at = first_nested; at < worker->waiting.count; at++) {
            struct body_reference reference = worker->waiting.items[at].reference;
            find_constant(source, &reference.referent);
            add_reference(&added[worker->waiting.items[at].owner], &reference);
        }
        for (uint32_t index = 0; index < count; index++) {
            source->constants.items[index].digest += added[index].digest;
            source->constants.items[index].literal_digest += added[index].literal_digest;
        }
        free(added);
    }
    worker->waiting.count = first_nested;
}

/* Linkers pool strings and constants in any order. What is referred to is told of with its referrers. */
static void sum_constants(const struct body_source *source, const struct part *range, struct body *body)
{
    const struct keyed_row *starts = source->constant_starts.items;
    body->digest = body->literal_digest = 0;
    for (uint32_t at = first_key_from(starts, source->constant_starts.count, range->start);
         at < source->constant_starts.count && starts[at].key < range->end; at++) {
        body->digest += source->constants.items[at].digest;
        body->literal_digest += source->constants.items[at].literal_digest;
        body->is_derived |= starts[at].row;
    }
}

void source_digest(struct body_source *source, const struct part *ranges, struct body *bodies, uint32_t count,
                   unsigned jobs)
{
    struct digesting digesting = {source, ranges, bodies, count, memory_zeroed(jobs, sizeof(struct worker))};
    parallel_for(jobs, (count + BODIES_PER_TASK - 1) / BODIES_PER_TASK, digest_some, &digesting);
    list_constants(&digesting, jobs);
    digest_constants(source, digesting.workers);
    for (struct worker *worker = digesting.workers; worker < digesting.workers + jobs; worker++) {
        vector_each (waiting, &worker->waiting) {
            struct sums sums = {0};
            find_constant(source, &waiting->reference.referent);
            add_reference(&sums, &waiting->reference);
            bodies[waiting->owner].digest += sums.digest;
            bodies[waiting->owner].literal_digest += sums.literal_digest;
        }
        vector_free(&worker->waiting);
        body_reading_free(&worker->reading);
    }
    for (uint32_t row = 0; row < count; row++)
        if (is_constants(&ranges[row]))
            sum_constants(source, &ranges[row], &bodies[row]);
    free(digesting.workers);
}

void source_read(const struct body_source *source, const struct part *range, struct body_reading *reading)
{
    source->read(source, range, reading);
    vector_each (reference, &reading->references)
        if (reference->referent.location)
            find_constant(source, &reference->referent);
    sort_largest_first(reference, &reading->references, ~reference->offset);
}

uint64_t source_digest_again(const struct body_source *source, const struct part *range,
                             struct body_reading *reading)
{
    struct body constants = {0};
    if (is_constants(range)) {
        sum_constants(source, range, &constants);
        return constants.digest;
    }
    source_read(source, range, reading);
    return sum_reading(range, reading).digest;
}
