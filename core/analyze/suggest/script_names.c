#include "core/analyze/suggest/script_names.h"

#include "core/base/text.h"
#include "core/model/section_name.h"

static bool is_plain(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           byte == '.' || byte == '_' || byte == '$' || byte == '-';
}

char *name_as_pattern(struct arena *arena, const char *name)
{
    char *pattern = arena_copy_string(arena, name);
    for (char *at = pattern; *at; at++)
        if (!is_plain(*at))
            *at = '?';
    return pattern;
}

static void count_name(struct text_table *table, const char *name)
{
    uint32_t *count = text_table_slot(table, 0, name, strlen(name));
    *count = *count == NO_ROW ? 1 : *count + 1;
}

static bool is_shared(const struct text_table *table, const char *name)
{
    return text_table_find(table, 0, name, strlen(name)) != 1;
}

/* The ending of the path that has one more folder than `ending`. */
static const char *longer_ending(const char *path, const char *ending)
{
    ending--;
    while (ending > path && ending[-1] != '/')
        ending--;
    return ending;
}

struct script_names script_names_of(struct arena *arena, const struct link *link)
{
    struct script_names names = {.link = link, .arena = arena};
    vector_each (section, &link->sections)
        if (section->flags & FLAG_LOADED && section->fate != FATE_DISCARDED &&
            section_is_listed(link, section))
            count_name(&names.sections, section->name);
    for (uint32_t row = 0; row < link->inputs.count; row = link_end_of_file(link, row)) {
        const char *path = link->inputs.items[row].file;
        const char *ending = path_base_name(path);
        for (count_name(&names.paths, ending); ending > path;)
            count_name(&names.paths, ending = longer_ending(path, ending));
    }
    return names;
}

/* The linker may have run in another folder, so this has no more of the path than tells the file from others.
 */
static const char *file_pattern(const struct script_names *names, const char *path)
{
    const char *ending = path_base_name(path);
    while (ending > path && is_shared(&names->paths, ending))
        ending = longer_ending(path, ending);
    ending += text_starts_with(ending, "./") ? strlen("./") : 0;
    char *pattern = name_as_pattern(names->arena, ending);
    for (size_t i = 1; ending[0] && ending[i]; i++)
        if (ending[i] == '/')
            pattern[i] = '/';
    return pattern;
}

const char *script_selector(const struct script_names *names, const struct input_section *section)
{
    struct arena *arena = names->arena;
    const struct input *input = &names->link->inputs.items[section->input];
    char *name = name_as_pattern(arena, section->name);
    if (name[0] != '.' && section->index != COMMON_INDEX && name[0])
        name[0] = '?'; /* it could be a keyword */
    /* LTO names its temporaries anew in each link. */
    const bool is_known_unique =
        !is_shared(&names->sections, section->name) && !section_name_parse(section->name).is_grouped;
    if (is_known_unique || input->made_by_lto)
        return arena_format(arena, "*(%s)", name);
    const char *file = file_pattern(names, input->file);
    if (input->member) { /* GNU ld knows the member of a thin archive by its path */
        const char *member = name_as_pattern(arena, path_base_name(input->member));
        if (names->is_for_gold)
            return arena_format(arena, "*%s?%s?(%s) *%s?*/%s?(%s)", file, member, name, file, member, name);
        return arena_format(arena, "*%s:%s(%s) *%s:*/%s(%s)", file, member, name, file, member, name);
    }
    /* `*a.o` would match data.o too, and GNU ld loads a file that is named with no wildcard. */
    return file[0] == '?' || !file[0]
               ? arena_format(arena, "*%s(%s)", file, name)
               : arena_format(arena, "[%c]%s(%s) */%s(%s)", file[0], file + 1, name, file, name);
}

void script_names_free(struct script_names *names)
{
    text_table_free(&names->sections);
    text_table_free(&names->paths);
}
