/* An import library has a member for each of thousands of names. A short member has no sections, since the
 * linker makes them. Those of a long one are a few relocated fields, which would fit anywhere:
 *
 *     .idata$6   a hint, and the name
 *     .idata$4   its address, in the list that the loader reads
 *     .idata$5   the same, in the slot that the loader fills; here is the symbol __imp_NAME
 *     .idata$7   the address of _head_LIBRARY, which is the library's entry in the table of imports
 *
 * So the output's own imports have to say which members are there, and where. */
#include "core/base/text.h"
#include "core/place/evidence/evidence.h"
#include "core/place/solve/claims.h"

enum {
    HINT_SIZE = 2,
    SLOT_SIZE = 8
};

#define SLOT_PREFIX "__imp_"

static uint32_t find_part(const struct link *link, const struct input *input, const char *name)
{
    each_section_of (row, input)
        if (link->sections.items[row].size && text_equals(link->sections.items[row].name, name))
            return row;
    return NO_ROW;
}

static uint32_t find_symbol(const struct link *link, const struct input *input, const char *start,
                            bool is_undefined)
{
    each_symbol_of (row, input)
        if (link->symbols.items[row].undefined == is_undefined &&
            text_starts_with(link->symbols.items[row].name, start))
            return row;
    return NO_ROW;
}

/* Null for an input that is no such member. */
static const char *imported_name(const struct link *link, const struct input *input)
{
    const uint32_t part = find_part(link, input, ".idata$6");
    const uint32_t slot =
        part != NO_ROW || input->section_count == 1 ? find_symbol(link, input, SLOT_PREFIX, false) : NO_ROW;
    if (slot == NO_ROW)
        return NULL;
    return part == NO_ROW ? link->symbols.items[slot].name + strlen(SLOT_PREFIX)
                          : bytes_string(section_bytes(&link->sections.items[part]), HINT_SIZE);
}

enum {
    ONCE,
    AGAIN /* as when fileno and _fileno both import the latter */
};

void imports_match_members(struct placer *placer)
{
    const struct link *link = placer->link;
    if (!link->linker_ranges.count)
        return;
    struct text_table imports = {0};
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        if (symbol->undefined &&
            slot_keep_first(text_table_slot(&imports, ONCE, symbol->name, strlen(symbol->name)), row) != row)
            *text_table_slot(&imports, AGAIN, symbol->name, strlen(symbol->name)) = row;
    }
    for (uint32_t index = 0; index < link->inputs.count; index++) {
        const struct input *input = &link->inputs.items[index];
        const char *name = input->member ? imported_name(link, input) : NULL;
        if (!name)
            continue;
        placer->inputs[index].import_number = text_table_find(&imports, ONCE, name, strlen(name)) + 1;
        placer->inputs[index].shares_import = text_table_find(&imports, AGAIN, name, strlen(name)) != NO_ROW;
        each_section_of (row, input)
            placer->sections[row].is_absent = !placer->inputs[index].import_number && input->optional;
    }
    text_table_free(&imports);
}

/* The words of the linker's ranges, by their value. */
struct words {
    VECTOR(uint64_t) locations;
    struct number_table first, second;
};

static void index_words(struct words *words, const struct image *image)
{
    vector_each (range, &image->link->linker_ranges) {
        const uint64_t address = align_up(range->address, 4);
        const uint64_t start = image_location(image, address);
        const struct bytes bytes = image_bytes_from(image, start);
        for (uint64_t at = 0; at < range->size && bytes_at(bytes, at, 4); at += 4) {
            const uint64_t value = load_unsigned(bytes.data + at, 4, false);
            const bool is_new = number_table_find(&words->first, value) == NO_ROW;
            slot_keep_first(number_table_slot(is_new ? &words->first : &words->second, value),
                            words->locations.count);
            vector_push(&words->locations, start + at);
        }
    }
}

static uint64_t pointer_to(const struct words *words, const struct number_table *which,
                           const struct image *image, uint64_t location)
{
    const uint32_t found =
        location ? number_table_find(which, image_address(image, location) - image->link->output.image_base)
                 : NO_ROW;
    return found < words->locations.count ? words->locations.items[found] : NO_LOCATION;
}

/* An import's name points into the bytes of its section. */
static uint64_t location_of_hint(const struct link *link, const char *name)
{
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        const uint64_t offset = (uintptr_t)name - (uintptr_t)section->data;
        if (section->data && offset < section->size)
            return location_before(location_at(row, offset), HINT_SIZE);
    }
    return NO_LOCATION;
}

/* A library's list follows the zero that ends the list or the table before it. */
static uint64_t start_of_list(const struct image *image, uint64_t entry)
{
    for (const uint8_t *before;
         (before = bytes_at(image_bytes_from(image, location_before(entry, SLOT_SIZE)), 0, SLOT_SIZE)) &&
         !is_all_zero(before, SLOT_SIZE);)
        entry -= SLOT_SIZE;
    return entry;
}

/* A name that is imported twice does not say which hint is this member's. */
static uint64_t hint_of_member(const struct placer *placer, uint32_t index)
{
    const struct link *link = placer->link;
    if (!placer->inputs[index].shares_import)
        return location_of_hint(link,
                                link->output_symbols.items[placer->inputs[index].import_number - 1].name);
    const uint32_t own = find_part(link, &link->inputs.items[index], ".idata$6");
    return own != NO_ROW && placer_section(placer, own)->fate == FATE_PLACED
               ? placer_location_in(placer, own, 0)
               : NO_LOCATION;
}

static void propose_member(struct placer *placer, const struct words *words, uint32_t index)
{
    const struct link *link = placer->link;
    const struct image *image = &placer->image;
    const struct input *input = &link->inputs.items[index];
    const uint64_t hint = hint_of_member(placer, index);
    const uint64_t entry = pointer_to(words, &words->first, image, hint);
    const uint64_t slot = pointer_to(words, &words->second, image, hint);
    const uint32_t own_entry = find_part(link, input, ".idata$4");
    const uint32_t head = find_symbol(link, input, "_head_", true);
    if (!slot || own_entry == NO_ROW)
        return;
    if (!placer->inputs[index].contributes) {
        propose_symbol_at(placer, find_symbol(link, input, SLOT_PREFIX, false), slot);
        return;
    }
    claims_propose(placer, (struct proposal){own_entry, entry, 0, .evidence = EVIDENCE_RELOCATION,
                                             .certainty = CERTAINTY_FIRM});
    const struct name *library = head == NO_ROW ? NULL : name_of(&placer->names, link, head);
    if (library && !library->tried_location)
        propose_symbol_at(placer, head, pointer_to(words, &words->first, image, start_of_list(image, entry)));
}

void propose_by_imports(struct placer *placer)
{
    struct words words = {0};
    index_words(&words, &placer->image);
    placer->referrer = NO_ROW;
    for (uint32_t index = 0; index < placer->link->inputs.count; index++)
        if (placer->inputs[index].import_number && placer->inputs[index].is_wanted)
            propose_member(placer, &words, index);
    vector_free(&words.locations);
    number_table_free(&words.first);
    number_table_free(&words.second);
}
