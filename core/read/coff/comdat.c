/* A COMDAT section competes with those of other objects under the name of its first symbol. An *associative*
 * one has no name, and is kept if its leader is. So a leader and its associates make what ELF calls a group,
 * with the leader as the group's row. A COMDAT that allows no duplicate, or whose name is static, competes
 * with nothing: it is how a compiler lets the linker collect and fold a section. */
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/read/coff/object.h"

enum {
    MOST_ASSOCIATIONS = 16 /* from a section to its leader */
};

static struct symbol *key_of(const struct object *object, uint32_t number)
{
    const struct coff_definition *definition = &object->definitions[number];
    return definition->has_key ? &object->symbols[definition->key_symbol] : NULL;
}

static bool is_one_string(const struct input_section *section, unsigned unit)
{
    uint64_t at = 0;
    while (field_at(section_bytes(section), at, unit))
        at += unit;
    return at + unit == section->size;
}

/* Microsoft's ABI names a string literal after its text, so linkers merge equal ones as COMDATs, and lld may
 * also merge their tails. The name then says no more than the bytes do. */
static bool take_as_string(struct object *object, uint32_t number)
{
    struct input_section *section = &object->sections[number];
    struct symbol *key = key_of(object, number);
    const unsigned unit = key && text_starts_with(key->name, "??_C@_1") ? 2 : 1;
    if (!key || !text_starts_with(key->name, "??_C@") || section->relocations != NO_ROW ||
        (section->flags & (FLAG_WRITABLE | FLAG_CODE)) || key->next_in_section != NO_ROW ||
        section->first_symbol != object->input->first_symbol + object->definitions[number].key_symbol ||
        !section->data)
        return false;
    const bool is_string = is_one_string(section, unit); /* else it holds a NUL, and is still merged whole */
    section->flags |= FLAG_MERGE | (is_string ? FLAG_STRINGS : 0U);
    section->entsize = is_string ? unit : (uint32_t)section->size;
    section->first_symbol = NO_ROW;
    *key =
        (struct symbol){.name = "", .section = key->section, .next_in_section = NO_ROW, .value = key->value};
    return true;
}

/* The signature of a group is the first symbol of its row. */
static void put_first(struct object *object, struct input_section *section, uint32_t index)
{
    const uint32_t first = object->input->first_symbol;
    uint32_t *link = &section->first_symbol;
    while (*link != first + index)
        link = &object->symbols[*link - first].next_in_section;
    *link = object->symbols[index].next_in_section;
    object->symbols[index].next_in_section = section->first_symbol;
    section->first_symbol = first + index;
}

static void lead_group(struct object *object, uint32_t number)
{
    struct input_section *section = &object->sections[number];
    const struct coff_definition *definition = &object->definitions[number];
    const struct symbol *key = key_of(object, number);
    if (!key || key->binding == BINDING_LOCAL || definition->selection == SELECT_NO_DUPLICATES ||
        definition->selection == SELECT_ASSOCIATIVE || take_as_string(object, number))
        return;
    put_first(object, section, definition->key_symbol);
    section->group = object->input->first_section + number;
    section->flags |= definition->selection == SELECT_LARGEST ? FLAG_LARGEST_WINS : 0U;
}

/* GCC associates nothing. It ends the names of .text$f, .xdata$f and .pdata$f alike, and only the first has a
 * symbol. */
static void associate_by_name(struct object *object)
{
    struct text_table functions = {0};
    for (int associates = 0; associates < 2; associates++) {
        for (uint32_t number = 1; number <= object->file.section_count; number++) {
            const struct input_section *section = &object->sections[number];
            struct coff_definition *definition = &object->definitions[number];
            const char *ending = section->flags & FLAG_GROUP ? strchr(section->name, '$') : NULL;
            if (!ending || definition->selection == SELECT_ASSOCIATIVE)
                continue;
            if (!associates && definition->has_key && (section->flags & FLAG_CODE))
                *text_table_slot(&functions, 0, ending, strlen(ending)) = number;
            if (associates && !definition->has_key) {
                definition->associate = text_table_find(&functions, 0, ending, strlen(ending));
                definition->selection =
                    definition->associate == NO_ROW ? SELECT_UNSTATED : SELECT_ASSOCIATIVE;
            }
        }
    }
    text_table_free(&functions);
}

static bool follow_leader(struct object *object, uint32_t number)
{
    uint32_t leader = number;
    for (unsigned steps = 0; object->definitions[leader].selection == SELECT_ASSOCIATIVE; steps++) {
        leader = object->definitions[leader].associate;
        if (!leader || leader > object->file.section_count || steps == MOST_ASSOCIATIONS)
            return coff_file_damaged(&object->file, "section %u is associated with none that leads", number);
    }
    if (leader != number) {
        object->sections[number].leader = object->input->first_section + leader;
        object->sections[number].group = object->sections[leader].group;
    }
    return true;
}

bool object_form_groups(struct object *object)
{
    const uint32_t count = object->file.section_count;
    for (uint32_t number = 1; number <= count; number++) {
        if (object->sections[number].flags & FLAG_GROUP)
            lead_group(object, number);
        else
            object->definitions[number].selection = SELECT_UNSTATED;
    }
    associate_by_name(object);
    for (uint32_t number = 1; number <= count; number++)
        if (!follow_leader(object, number))
            return false;
    return true;
}
