/* Finds the symbols that a profiler names: as the link spells them, or demangled, with or without their
 * parameters. */
#include "core/model/demangle.h"
#include "core/read/samples/counter.h"

/* One place that a spelling may mean. */
struct meaning {
    uint64_t address;
    uint32_t next;
    uint32_t listed; /* of the first: its row among the ambiguous names, or NO_ROW */
};

struct speller {
    struct counter *counter;
    struct text_table spellings; /* scope 0 has the link's own, and scope 1 the demangled */
    VECTOR(struct meaning) meanings;
    struct text_table unmatched;
    bool has_demangled;
    struct arena arena;
};

/* Symbols come in address order, so one that is listed twice follows itself. */
static void add_spelling(struct speller *speller, uint32_t scope, const char *text, size_t length,
                         uint64_t address)
{
    uint32_t *first = text_table_slot(&speller->spellings, scope, text, length);
    if (*first != NO_ROW && speller->meanings.items[*first].address == address)
        return;
    vector_push(&speller->meanings, (struct meaning){address, *first, NO_ROW});
    *first = speller->meanings.count - 1;
}

static void add_demangled_spellings(struct speller *speller)
{
    speller->has_demangled = true;
    vector_each (name, &speller->counter->index.names) {
        const char *text = demangle(&speller->arena, name->symbol->name);
        if (text == name->symbol->name)
            continue;
        add_spelling(speller, 1, text, strlen(text), name->address);
        add_spelling(speller, 1, text, demangled_name_length(text), name->address);
    }
}

static uint32_t find_meaning(struct speller *speller, const char *text, size_t length)
{
    const uint32_t row = text_table_find(&speller->spellings, 0, text, length);
    if (row != NO_ROW)
        return row;
    if (!speller->has_demangled)
        add_demangled_spellings(speller);
    return text_table_find(&speller->spellings, 1, text, length);
}

static void add_to(struct samples *samples, named_count_list *list, uint32_t *row, struct named_count name)
{
    if (slot_keep_first(row, list->count) == list->count)
        vector_push(list, (struct named_count){arena_copy_string(&samples->arena, name.name), 0});
    list->items[*row].count += name.count;
}

/* The row of its holder, or NO_ROW. */
static uint32_t count_name(struct speller *speller, uint32_t row, struct named_count name)
{
    struct samples *samples = speller->counter->samples;
    struct meaning *meaning = row == NO_ROW ? NULL : &speller->meanings.items[row];
    struct counted_address *counted =
        meaning && meaning->next == NO_ROW ? counter_at(speller->counter, meaning->address) : NULL;
    if (counted) {
        counted->spread += name.count;
        return counted->holder;
    }
    if (name.count && meaning)
        add_to(samples, &samples->ambiguous, &meaning->listed, name);
    else if (name.count)
        add_to(samples, &samples->unmatched,
               text_table_slot(&speller->unmatched, 0, name.name, strlen(name.name)), name);
    return NO_ROW;
}

/* A semicolon within a name, as in Rust's [u8; 4], has a blank after it. */
static size_t frame_length(const char *stack)
{
    const char *end = strchr(stack, ';');
    while (end && end[1] == ' ')
        end = strchr(end + 1, ';');
    return end ? (size_t)(end - stack) : strlen(stack);
}

static void count_stack(struct speller *speller, struct named_count stack)
{
    speller->counter->stack++;
    uint32_t caller = NO_ROW;
    for (const char *frame = stack.name;; frame++) {
        const size_t length = frame_length(frame);
        const uint32_t callee = count_name(speller, find_meaning(speller, frame, length),
                                           (struct named_count){frame, frame[length] ? 0 : stack.count});
        counter_add_call(speller->counter, caller, callee, stack.count);
        caller = callee;
        frame += length;
        if (!*frame)
            return;
    }
}

static void list_candidates(struct speller *speller, const struct meaning *first)
{
    struct samples *samples = speller->counter->samples;
    for (uint32_t row = (uint32_t)(first - speller->meanings.items); row != NO_ROW;
         row = speller->meanings.items[row].next) {
        const struct counted_address *counted =
            counter_at(speller->counter, speller->meanings.items[row].address);
        if (counted)
            vector_push(&samples->candidates,
                        (struct sample){.count = samples->ambiguous.items[first->listed].count,
                                        .holder = counted->holder});
    }
}

void count_names(struct counter *counter, const named_count_list *names)
{
    if (!names->count)
        return;
    struct speller speller = {.counter = counter};
    vector_each (name, &counter->index.names)
        add_spelling(&speller, 0, name->symbol->name, strlen(name->symbol->name), name->address);
    vector_each (name, names)
        if (name->count)
            count_stack(&speller, *name);
    vector_each (meaning, &speller.meanings)
        if (meaning->listed != NO_ROW)
            list_candidates(&speller, meaning);
    text_table_free(&speller.spellings);
    text_table_free(&speller.unmatched);
    vector_free(&speller.meanings);
    arena_free(&speller.arena);
}
