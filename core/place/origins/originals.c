#include "core/place/origins/originals.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/read/file_kind.h"

struct item {
    const char *text;
    size_t size;
    enum bytecode_item item;
};

/* Of one input. */
struct reading {
    const struct originals *originals;
    VECTOR(struct item) items;
    struct arena *arena;
    bool failed;
};

struct readings {
    struct reading *by_input;
    struct arena *arenas; /* by worker */
    bool wants_texts;
};

static enum text_scope scope_of(enum bytecode_item item)
{
    return item == ITEM_STRING ? SCOPE_STRING : SCOPE_NAME;
}

static uint32_t intern(struct originals *originals, enum text_scope scope, const void *text, size_t size)
{
    const uint32_t row =
        slot_keep_first(text_table_slot(&originals->by_text, scope, text, size), originals->texts.count);
    if (row == originals->texts.count)
        vector_push(&originals->texts, (struct defined_text){.globals = NO_ROW, .statics = NO_ROW});
    return row;
}

void originals_ask_for(struct originals *originals, enum text_scope scope, const void *text, size_t size)
{
    intern(originals, scope, text, size);
}

static void keep_item(void *context, enum bytecode_item item, struct bytes text)
{
    struct reading *reading = context;
    const size_t size = (size_t)text.size;
    const bool only_if_asked = item == ITEM_UNDEFINED || item == ITEM_IDENTIFIER || item == ITEM_STRING;
    if (size &&
        (!only_if_asked || originals_find(reading->originals, scope_of(item), text.data, size) != NO_ROW))
        vector_push(&reading->items, (struct item){arena_copy(reading->arena, text.data, size), size, item});
}

static void read_input(void *context, uint32_t row, unsigned worker)
{
    const struct readings *readings = context;
    struct reading *reading = &readings->by_input[row];
    const struct input *input = &reading->originals->link->inputs.items[row];
    if (!input_is_bytecode(input) || !input->bytes.data)
        return;
    reading->arena = &readings->arenas[worker];
    const struct bytecode_visitor visitor = {keep_item, reading, readings->wants_texts};
    reading->failed = file_kind_of(input->bytes) == FILE_BITCODE ? !bitcode_read(input->bytes, &visitor)
                                                                 : !elf_read_bytecode(input->bytes, &visitor);
    link_release_pages(reading->originals->link, input->bytes);
}

/* The first thing that an input says of a name holds: GCC's globals have bodies and identifiers too. */
static void add_item(struct originals *originals, uint32_t input, const struct item *item)
{
    struct input *original = &originals->link->inputs.items[input];
    if (item->item == ITEM_SOURCE) {
        if (!original->source)
            original->source = arena_copy_string(&originals->link->arena, path_base_name(item->text));
        return;
    }
    const uint32_t text = intern(originals, scope_of(item->item), item->text, item->size);
    const uint32_t row = originals->definitions.count;
    if (slot_keep_first(number_table_slot(&originals->by_text_and_input, (uint64_t)text << 32 | input),
                        row) != row)
        return;
    struct defined_text *defined = &originals->texts.items[text];
    uint32_t *list = item->item < ITEM_STATIC ? &defined->globals : &defined->statics;
    vector_push(&originals->definitions, (struct definition){input, *list, item->item});
    if (item->item != ITEM_UNDEFINED)
        *list = row;
}

void originals_read(struct originals *originals, unsigned jobs)
{
    struct link *link = originals->link;
    struct readings readings = {memory_zeroed(link->inputs.count, sizeof(struct reading)),
                                memory_zeroed(jobs, sizeof(struct arena)), originals->texts.count};
    for (uint32_t row = 0; row < link->inputs.count; row++)
        readings.by_input[row].originals = originals;
    parallel_for(jobs, link->inputs.count, read_input, &readings);

    originals->are_all_read = true;
    originals->round = 1;
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        struct reading *reading = &readings.by_input[row];
        if (reading->failed && originals->are_all_read)
            link_warn(
                link,
                "%s: its LTO bytecode is damaged or of an unknown version, so the origin of some code and "
                "data is not known",
                input_label(&link->arena, &link->inputs.items[row]));
        originals->are_all_read &= !reading->failed;
        for (uint32_t at = 0; at < reading->items.count && !reading->failed; at++)
            add_item(originals, row, &reading->items.items[at]);
        vector_free(&reading->items);
    }
    for (unsigned worker = 0; worker < jobs; worker++)
        arena_adopt(&originals->arena, &readings.arenas[worker]);
    free(readings.arenas);
    free(readings.by_input);
}

enum bytecode_item originals_item(const struct originals *originals, uint32_t text, uint32_t input)
{
    const struct definition *definition = definition_at(
        originals, number_table_find(&originals->by_text_and_input, (uint64_t)text << 32 | input));
    return definition ? definition->item : ITEM_UNDEFINED;
}

/* A strong definition wins if its object was linked, and otherwise the first weak one that the linker read.
 * That is known only of a plain object that it lists before all others: it may come back to an archive. */
static uint32_t find_winner(const struct originals *originals, uint32_t globals)
{
    const struct input *inputs = originals->link->inputs.items;
    const struct definition *first = definition_at(originals, globals);
    if (!first || first->next == NO_ROW)
        return first ? first->input : NO_ROW;
    uint32_t strong = NO_ROW;
    bool goes_by_order = true;
    each_in_list(definition, originals, globals)
    {
        const struct input *input = &inputs[definition->input];
        if (definition->item == ITEM_STRONG && input->used == USAGE_USED) {
            if (strong != NO_ROW)
                return NO_ROW;
            strong = definition->input;
        }
        goes_by_order &= definition->item == ITEM_WEAK && input->rank;
        first = input->rank < inputs[first->input].rank ? definition : first;
    }
    return goes_by_order && !inputs[first->input].member ? first->input : strong;
}

uint32_t originals_winner(struct originals *originals, uint32_t text)
{
    struct defined_text *defined = &originals->texts.items[text];
    if (defined->winner_round != originals->round)
        defined->winner = find_winner(originals, defined->globals);
    defined->winner_round = originals->round;
    return defined->winner;
}

void originals_free(struct originals *originals)
{
    text_table_free(&originals->by_text);
    vector_free(&originals->texts);
    vector_free(&originals->definitions);
    number_table_free(&originals->by_text_and_input);
    arena_free(&originals->arena);
}
