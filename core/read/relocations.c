#include "core/read/relocations.h"

#include "core/base/sort.h"
#include "core/read/format.h"

bool relocations_are_explicit(const struct link *link, const struct input_section *section)
{
    const struct format *format = format_of_link(link);
    return section->relocations == NO_ROW ||
           (format->has_explicit_addends &&
            format->has_explicit_addends(&link->sections.items[section->relocations]));
}

static bool put_in_order(struct relocation_list *list, uint64_t section_size)
{
    bool sorted = true;
    uint64_t previous = 0;
    vector_each (entry, list) {
        if (entry->offset > section_size)
            return false;
        sorted &= entry->offset >= previous;
        previous = entry->offset;
    }
    if (!sorted)
        sort_largest_first(entry, list, ~entry->offset);
    return true;
}

bool relocations_read(const struct link *link, const struct input_section *section,
                      struct relocation_list *list)
{
    list->count = 0;
    list->has_addends = list->fields_keep_addends = false;
    if (section->relocations == NO_ROW ||
        (format_of_link(link)->read_relocations(link, section, list) && put_in_order(list, section->size)))
        return true;
    list->count = 0;
    return false;
}
