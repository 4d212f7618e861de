/* Rules that are added to a link move sections out of .data and .bss. A loader maps whole segments, and does
 * not mind. The start-up code of firmware copies and clears only what lies between two symbols of its script,
 * so there the link succeeds and the program runs on garbage. */
#include "core/analyze/suggest/grouping.h"
#include "core/base/text.h"

static const char *sign_in_sections(struct arena *arena, const struct link *link)
{
    vector_each (section, &link->output_sections) {
        if (output_has_load_image(section))
            return arena_format(arena, "%s is stored at another address than it is used at", section->name);
        if (section->prefix && family_has_variants(section->family) && link->output.linker != LINKER_MOLD &&
            !section_name_parse(section->name).is_grouped)
            return arena_format(arena, "%s kept its input name, as under a script that has no rule for it",
                                section->name);
    }
    vector_each (section, &link->sections) {
        if (!section_reached_output(section) || !family_has_variants(section->family) ||
            section->index == COMMON_INDEX)
            continue;
        const struct output_section *output = &link->output_sections.items[section->output];
        if (family_has_variants(output->family) && output->family != section->family)
            return arena_format(arena, "%s went to %s, where only a script puts it", section->name,
                                output->name);
    }
    return NULL;
}

/* The built-in rules for an operating system load the file's headers, at one of a few addresses. */
static bool starts_as_built_in(const struct link *link)
{
    static const uint64_t bases[] = {0x10000, 0x200000, 0x400000, 0x1000000, 0x8048000, 0x10000000};
    const struct segment *first = link->segments.items;
    if (!link->segments.count || first->file_offset)
        return false;
    bool is_usual = link->output.kind == OUTPUT_STATIC_PIE && !first->address;
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        is_usual |= first->address == bases[i];
    return is_usual;
}

static bool has_loader(const struct link *link)
{
    if (link->output.kind != OUTPUT_STATIC && link->output.kind != OUTPUT_STATIC_PIE)
        return true;
    return link_find_output_section(link, ".note.ABI-tag") != NO_ROW || starts_as_built_in(link);
}

const char *own_script_sign(struct arena *arena, const struct link *link)
{
    if (link->script_path)
        return arena_format(arena, "it has a script of its own, %s", link->script_path);
    if (link->regions.count)
        return "it has memory regions";
    if (linker_is_at_least(&link->output, LINKER_LLD, FIRST_LLD_WITH_RELRO_RULES) && link->output.has_relro &&
        link_find_output_section(link, ".relro_padding") == NO_ROW)
        return "it has no .relro_padding, which lld leaves out only under a script";
    const char *sign = sign_in_sections(arena, link);
    return sign || has_loader(link) ? sign : "it is not laid out for an operating system's loader";
}
