/* Two equal objects that define a strong symbol cannot both have been linked, and nothing in the output shows
 * which was. Left as rivals, they would make each other unknown. */
#include "core/place/order/usage.h"
#include "core/place/review/review.h"
#include "core/place/solve/claims.h"
#include "core/read/lto.h"

enum {
    MAX_RIVALS_COMPARED = 16
};

static bool have_equal_bytes(const struct input_section *a, const struct input_section *b)
{
    return a->native_type == b->native_type && a->size == b->size && a->stored_size == b->stored_size &&
           !a->data == !b->data && (!a->data || memcmp(a->data, b->data, (size_t)a->stored_size) == 0);
}

/* Debug sections that the output lacks may differ. */
static bool link_alike(const struct placer *placer, const struct input *a, const struct input *b)
{
    if (a->section_count != b->section_count || a->symbol_count != b->symbol_count)
        return false;
    for (uint32_t index = 0; index < a->section_count; index++) {
        const struct input_section *first = placer_section(placer, a->first_section + index);
        const struct input_section *second = placer_section(placer, b->first_section + index);
        if (!(first->flags & FLAG_LOADED) &&
            (placer->sections[a->first_section + index].role == ROLE_METADATA ||
             placer_expected_output(placer, first) == NO_ROW))
            continue;
        if (!have_equal_bytes(first, second) ||
            (first->relocations == NO_ROW) != (second->relocations == NO_ROW) ||
            (first->relocations != NO_ROW && !have_equal_bytes(placer_section(placer, first->relocations),
                                                               placer_section(placer, second->relocations))))
            return false;
    }
    for (uint32_t index = 0; index < a->symbol_count; index++)
        if (placer->link->symbols.items[a->first_symbol + index].name_hash !=
            placer->link->symbols.items[b->first_symbol + index].name_hash)
            return false;
    return true;
}

static bool is_loose(const struct input *input)
{
    return input->optional && !input->member;
}

static uint32_t find_original(const struct placer *placer, uint32_t row)
{
    const struct link *link = placer->link;
    const struct input *input = &link->inputs.items[row];
    each_symbol_of (symbol, input) {
        const struct name *name = symbol_is_strong(link, &link->symbols.items[symbol])
                                      ? name_of(&placer->names, link, symbol)
                                      : NULL;
        if (!name)
            continue;
        unsigned compared = 0;
        each_definition (definition, &placer->names, name) {
            const uint32_t other = placer_section(placer, link->symbols.items[definition].section)->input;
            if (++compared > MAX_RIVALS_COMPARED)
                break;
            if ((other < row || !is_loose(&link->inputs.items[other])) &&
                !placer->inputs[other].is_set_aside && link_alike(placer, input, &link->inputs.items[other]))
                return other;
        }
        break;
    }
    return NO_ROW;
}

/* It stays among the inputs, since it may be the one that was linked, and its sections are listed once. */
static void unlist(struct placer *placer, struct input *input)
{
    each_section_of (row, input) {
        placer->sections[row].role = ROLE_METADATA;
        placer_section(placer, row)->kind = SECTION_NULL;
        placer_section(placer, row)->prefix = PREFIX_NONE;
    }
    input->symbol_count = 0;
}

void set_copies_aside(struct placer *placer)
{
    struct link *link = placer->link;
    const char *example = NULL;
    uint32_t count = 0;
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        const struct input *input = &link->inputs.items[row];
        const uint32_t original = is_loose(input) ? find_original(placer, row) : NO_ROW;
        if (original == NO_ROW)
            continue;
        placer->inputs[row].is_set_aside = true;
        unlist(placer, &link->inputs.items[row]);
        if (!count++)
            example = arena_format(&link->arena, "%s: is reported as %s, which it equals", input->file,
                                   input_label(&link->arena, &link->inputs.items[original]));
    }
    if (count)
        link_warn(link, "%s%s; nothing shows which was linked, so %s to be sure of the names", example,
                  count > 1 ? arena_format(&link->arena, ", and likewise %u more", count - 1) : "",
                  link->linker_named_inputs ? "leave out the directory" : "use --deps");
}

static bool is_fat(const struct input *input)
{
    return input->kind == INPUT_OBJECT && input->lto_kind != INPUT_OBJECT && !lto_is_temporary(input->file);
}

static bool fat_code_was_replaced(struct placer *placer, struct layout *layout)
{
    const struct link *link = placer->link;
    bool has_fat = false;
    vector_each (input, &link->inputs) {
        has_fat |= is_fat(input);
        for (uint32_t row = input->first_section;
             is_fat(input) && row < input->first_section + input->section_count; row++)
            if (section_is_stale(placer, row))
                return true;
    }
    if (!has_fat || !link->linker_named_inputs || link->map_path)
        return false;
    missing_inputs_detect(placer, layout);
    return !link->has_all_inputs;
}

void set_fat_objects_aside(struct placer *placer, struct layout *layout)
{
    struct link *link = placer->link;
    if (!fat_code_was_replaced(placer, layout))
        return;
    vector_each (input, &link->inputs) {
        if (!is_fat(input))
            continue;
        each_section_of (row, input)
            claims_doubt(placer, row);
        unlist(placer, input);
        input->kind = input->lto_kind;
    }
    withdraw_doubted_inputs(placer);
    layout->piece_references.count = 0;
    lto_warn(link);
}
