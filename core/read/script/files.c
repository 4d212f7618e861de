/* The files of a script, and where INCLUDE finds them. */
#include "core/base/text.h"
#include "core/read/file.h"
#include "core/read/lines.h"
#include "core/read/script/script.h"

static bool ends_in_name(const char *path, const char *name)
{
    const size_t folder = strlen(path) - strlen(name);
    return text_ends_with(path, name) && (!folder || path[folder - 1] == '/');
}

/* The linker looks in its working directory and along -L, which may not be known here. So a script that was
 * given, or that the link read, comes first, and the folders of the scripts come last. */
const char *script_locate(const struct scanner *scanner, const char *name)
{
    struct script *script = scanner->script;
    vector_each (path, &script->link->read_paths)
        if (ends_in_name(*path, name) && !text_equals(*path, scanner->file->path))
            return *path;
    if (file_exists(name))
        return name;
    vector_each (folder, &script->folders) {
        const char *path = arena_format(&script->arena, "%s/%s", *folder, name);
        if (file_exists(path))
            return path;
    }
    const char *beside = path_beside(&script->arena, scanner->file->path, name);
    if (!file_exists(beside))
        beside = path_beside(&script->arena, script->files.items[0]->path, name);
    return file_exists(beside) ? beside : NULL;
}

struct script_file *script_load(struct script *script, const char *path)
{
    vector_each (file, &script->files)
        if (text_equals((*file)->path, path))
            return *file;
    struct lines lines;
    struct error error;
    struct script_file *file = NULL;
    if (lines_open(&lines, path, "a linker script", &error)) {
        file = arena_allocate(&script->arena, 1, sizeof *file);
        *file =
            (struct script_file){.path = path, .text = arena_copy(&script->arena, lines.text, lines.size)};
        vector_push(&script->files, file);
        vector_push(&script->link->read_paths, arena_copy_string(&script->link->arena, path));
    } else {
        vector_push(&script->flaws, arena_copy_string(&script->arena, error.message));
    }
    lines_close(&lines);
    return file;
}

/* Returns how many of the first `count` files no other includes. */
static uint32_t parse_outermost(struct script *script, uint32_t count)
{
    for (uint32_t row = 0; row < count; row++)
        if (!script->files.items[row]->is_included)
            script_parse(script, script->files.items[row]);
    uint32_t outermost = 0;
    for (uint32_t row = 0; row < count; row++)
        outermost += !script->files.items[row]->is_included;
    return outermost;
}

void script_read(struct script *script, const char *const *paths, size_t count)
{
    for (size_t i = 0; i < count; i++)
        (void)script_load(script, paths[i]);
    const uint32_t given = script->files.count;
    const uint32_t unreadable = script->flaws.count;
    const uint32_t outermost = parse_outermost(script, given);
    if (outermost == given || !outermost)
        return;
    /* A part may have been read as a whole script, before the one that includes it. */
    script->assignments.count = script->regions.count = script->aliases.count = script->sections.count = 0;
    script->flaws.count = unreadable;
    script->includes = 0;
    script->bytes_read = 0;
    (void)parse_outermost(script, given);
}

void script_free(struct script *script)
{
    vector_free(&script->files);
    vector_free(&script->assignments);
    vector_free(&script->regions);
    vector_free(&script->aliases);
    vector_free(&script->sections);
    vector_free(&script->flaws);
    arena_free(&script->arena);
}

static struct script_region *region_named(const struct script *script, const char *name)
{
    vector_each (region, &script->regions)
        if (text_equals(region->name, name))
            return region;
    return NULL;
}

/* An alias may be of an earlier one. */
struct script_region *script_find_region(const struct script *script, const char *name)
{
    for (uint32_t row = script->aliases.count; row--;)
        if (text_equals(script->aliases.items[row].name, name))
            name = script->aliases.items[row].region;
    return region_named(script, name);
}
