#include "core/read/dwarf/handle.h"

#include "core/base/memory.h"
#include "core/read/elf/reader.h"

__attribute__((noreturn)) static void out_of_memory(void)
{
    memory_exhausted();
}

/* libdw 0.188 does not check that a string ends. */
static void drop_unended_string(struct bytes *strings)
{
    while (strings->size && strings->data[strings->size - 1])
        strings->size--;
}

struct handle handle_open(const struct debug_sections *sections)
{
    struct handle handle = {.sections = *sections};
    drop_unended_string(&handle.sections.of[DEBUG_STR]);
    drop_unended_string(&handle.sections.of[DEBUG_LINE_STR]);
    /* libdw refuses a file of nothing but strings, which is what dwz leaves where no entries are shared. */
    static const uint8_t no_lines[1];
    if (!sections->of[DEBUG_INFO].size && !sections->of[DEBUG_LINE].size)
        handle.sections.of[DEBUG_LINE] = (struct bytes){no_lines, sizeof no_lines};
    handle.dwarf = dwarf_begin_elf(elf_frame_open(&handle.frame, &handle.sections), DWARF_C_READ, NULL);
    if (handle.dwarf)
        dwarf_new_oom_handler(handle.dwarf, out_of_memory);
    return handle;
}

void handle_close(struct handle *handle)
{
    dwarf_end(handle->dwarf);
    elf_frame_close(handle->frame);
    *handle = (struct handle){0};
}

const char *entry_string(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute found;
    return dwarf_formstring(dwarf_attr(entry, attribute, &found));
}

struct bytes entry_contribution(Dwarf_Die *entry, unsigned attribute, struct bytes section)
{
    Dwarf_Attribute found;
    Dwarf_Word offset = 0;
    if (dwarf_formudata(dwarf_attr(entry, attribute, &found), &offset) != 0)
        return (struct bytes){0};
    return bytes_slice(section, offset, section.size - offset);
}
