#include "core/place/order/name_order.h"

#include "core/base/memory.h"
#include "core/base/sort.h"
#include "core/base/text.h"
#include "core/place/roles.h"

struct sort_name {
    const char *text;
    /* The parts of import tables go by library and member, not by link order. */
    const char *member;
    uint64_t library;
    uint32_t length, section;
    enum family family;
};

/* Other sections that a linker merges into those of the families come after them. */
static unsigned family_turn(enum family family)
{
    return family == FAMILY_TEXT ? 0 : family == FAMILY_RODATA ? 1 : family == FAMILY_DATA ? 2 : 3;
}

static int by_sort_name(const void *left, const void *right)
{
    const struct sort_name *a = left;
    const struct sort_name *b = right;
    int order = compare_numbers(family_turn(a->family), family_turn(b->family));
    order = order ? order : memcmp(a->text, b->text, (size_t)smaller_of(a->length, b->length));
    order = order ? order : compare_numbers(a->length, b->length);
    order = order ? order : compare_numbers(a->library, b->library);
    return order ? order : strcmp(a->member, b->member);
}

/* The linker sorted the libraries by the paths that it was given, which the order of the imports shows. */
static uint64_t turn_of_library(const struct placer *placer, uint32_t first, uint32_t end)
{
    uint64_t earliest = UINT32_MAX;
    for (uint32_t row = first; row < end; row++)
        earliest = smaller_of(earliest, placer->inputs[row].import_number - 1);
    return earliest << 32 | first;
}

/* Compilers for MinGW end the name of a COMDAT section with its symbol. */
static bool is_mingw_link(const struct link *link)
{
    vector_each (section, &link->sections) {
        const char *ending = section->flags & FLAG_GROUP ? strchr(section->name, '$') : NULL;
        if (ending && section->first_symbol != NO_ROW &&
            text_ends_with(ending, link->symbols.items[section->first_symbol].name))
            return true;
    }
    return false;
}

/* How much of the name counts. For MinGW, lld leaves out the endings of the usual COMDATs. GNU ld's script
 * takes all of .text.* in one go, and likewise .xdata*. */
static size_t sorted_length(const struct link *link, const struct input_section *section, bool is_mingw)
{
    const char *name = section->name;
    const size_t stem = name[0] ? 1 + strcspn(name + 1, "$.") : 0;
    const bool is_unwinding = text_starts_with(name, ".xdata");
    if (link->output.linker == LINKER_BFD) {
        if (is_unwinding || !(section->flags & FLAG_LOADED))
            return stem;
        return section->family == FAMILY_TEXT && name[stem] == '.' ? stem + 1 : strlen(name);
    }
    const bool is_usual = is_unwinding || family_turn(section->family) < family_turn(FAMILY_NONE);
    return is_mingw && is_usual && (section->flags & FLAG_GROUP) && name[stem] == '$' ? stem : strlen(name);
}

static void rank_names(const struct placer *placer)
{
    struct link *link = placer->link;
    const bool is_mingw = is_mingw_link(link);
    VECTOR(struct sort_name) names = {0};
    uint64_t library = 0;
    for (uint32_t index = 0, end_of_file = 0; index < link->inputs.count; index++) {
        const struct input *input = &link->inputs.items[index];
        if (index == end_of_file) {
            end_of_file = link_end_of_file(link, index);
            library = turn_of_library(placer, index, end_of_file);
        }
        each_section_of (row, input) {
            const struct input_section *section = &link->sections.items[row];
            if (placer->sections[row].role != ROLE_COPY || placer->sections[row].is_absent ||
                section->index == COMMON_INDEX)
                continue;
            const bool is_import = section_is_import_part(section) && input->member;
            vector_push(&names, (struct sort_name){
                                    section->name, is_import ? input->member : "", is_import ? library : 0,
                                    (uint32_t)sorted_length(link, section, is_mingw), row, section->family});
        }
    }
    vector_sort(&names, by_sort_name);
    uint32_t rank = 0;
    vector_each (name, &names) {
        rank += name == names.items || by_sort_name(name - 1, name);
        link->name_ranks.items[name->section].name = rank;
    }
    vector_free(&names);
}

/* lld takes an object's plain sections first, then each COMDAT as it meets its symbol, then their associates.
 */
static void rank_within(struct link *link, const struct input *input)
{
    struct number_table keys = {0}; /* of a weak definition, that is its stand-in, which comes last */
    each_symbol_of (row, input) {
        const struct symbol *symbol = &link->symbols.items[row];
        if (symbol->section != NO_ROW && symbol->type != SYMBOL_SECTION && symbol->binding != BINDING_WEAK)
            slot_keep_first(number_table_slot(&keys, symbol->section), row);
    }
    keyed_list turns = {0};
    each_section_of (row, input) {
        const struct input_section *section = &link->sections.items[row];
        const bool waits = link->output.linker == LINKER_LLD && (section->flags & FLAG_GROUP);
        const uint64_t key = !waits                      ? 0
                             : section->leader != NO_ROW ? UINT64_MAX
                                                         : UINT64_C(1) + number_table_find(&keys, row);
        vector_push(&turns, (struct keyed_row){key, row});
    }
    sort_keyed_rows(turns.items, turns.count);
    for (uint32_t turn = 0; turn < turns.count; turn++)
        link->name_ranks.items[turns.items[turn].row].in_input = turn;
    vector_free(&turns);
    number_table_free(&keys);
}

void name_order_rank(const struct placer *placer)
{
    struct link *link = placer->link;
    if (!format_traits_of(link)->groups_by_name || !link->sections.count)
        return;
    link->name_ranks.items = memory_zeroed(link->sections.count, sizeof *link->name_ranks.items);
    link->name_ranks.count = link->name_ranks.capacity = link->sections.count;
    rank_names(placer);
    vector_each (input, &link->inputs)
        rank_within(link, input);
}
