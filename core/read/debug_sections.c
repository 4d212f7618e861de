#include "core/read/debug_sections.h"

#include "core/base/text.h"

enum {
    MAX_BUILD_ID_SIZE = 256
};

const char *const debug_section_names[DEBUG_SECTIONS] = {[DEBUG_INFO] = ".debug_info",
                                                         [DEBUG_ABBREV] = ".debug_abbrev",
                                                         [DEBUG_ADDR] = ".debug_addr",
                                                         [DEBUG_LINE] = ".debug_line",
                                                         [DEBUG_LINE_STR] = ".debug_line_str",
                                                         [DEBUG_RANGES] = ".debug_ranges",
                                                         [DEBUG_RNGLISTS] = ".debug_rnglists",
                                                         [DEBUG_STR] = ".debug_str",
                                                         [DEBUG_STR_OFFSETS] = ".debug_str_offsets",
                                                         [DEBUG_CU_INDEX] = ".debug_cu_index",
                                                         [DEBUG_ALTLINK] = ".gnu_debugaltlink"};

enum debug_section debug_section_named(const char *name, bool is_split)
{
    for (unsigned which = 0; which < DEBUG_SECTIONS; which++) {
        const char *stem = debug_section_names[which];
        if (text_starts_with(name, stem) &&
            text_equals(name + strlen(stem), is_split && which != DEBUG_CU_INDEX ? ".dwo" : ""))
            return which;
    }
    return DEBUG_SECTIONS;
}

const char *build_id_in_hex(struct arena *arena, struct bytes id)
{
    if (!id.size || id.size > MAX_BUILD_ID_SIZE)
        return NULL;
    char *hex = arena_allocate(arena, (size_t)id.size * 2 + 1, 1);
    for (size_t i = 0; i < id.size; i++) {
        hex[2 * i] = "0123456789abcdef"[id.data[i] >> 4];
        hex[2 * i + 1] = "0123456789abcdef"[id.data[i] & 15];
    }
    return hex;
}

const char *build_id_path(struct arena *arena, const char *id)
{
    return arena_format(arena, DEBUG_ROOT "/.build-id/%.2s/%s.debug", id, id + 2);
}
