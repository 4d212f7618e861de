/* @LIST: a file on each line. A line that names no file as it stands is split into words as a shell would,
 * which takes quotes, escaped spaces, and the response files of build tools. */
#include "core/read/file.h"
#include "core/read/lines.h"
#include "core/read/sources.h"

/* A relative name is looked for in the current directory, then beside the list. Null if it is in neither. */
static const char *locate(struct sources *sources, const char *list, const char *name)
{
    if (file_exists(name))
        return name;
    const char *beside = path_beside(&sources->scratch, list, name);
    return name[0] && file_exists(beside) ? beside : NULL;
}

/* Leaves `found` false, and does nothing, if there is no such file. */
static bool add_name(struct sources *sources, const char *list, const char *name, bool *found)
{
    const char *inner_list = name[0] == '@' ? locate(sources, list, name + 1) : NULL;
    const char *path = inner_list ? inner_list : locate(sources, list, name);
    *found = path;
    if (inner_list)
        return sources_add_list(sources, inner_list);
    return !path || sources_add_path(sources, path, name, ORIGIN_LIST);
}

static bool add_line(struct sources *sources, const struct lines *lines, const char *line)
{
    bool found = false;
    if (!add_name(sources, lines->path, line, &found))
        return false;
    if (found)
        return true;
    char *rest = arena_copy_string(&sources->scratch, line);
    bool unclosed = false;
    bool first = true;
    for (const char *word; (word = line_next_word(&rest, &unclosed)); first = false) {
        if (!add_name(sources, lines->path, word, &found))
            return false;
        if (!found)
            return error_set(sources->error, "%s:%u: %.1000s: no such file, here or beside the list%s",
                             lines->path, lines->number, first && *rest ? line : word,
                             word[0] == '-' ? "; a list holds files, not options" : "");
    }
    return !unclosed || error_set(sources->error, "%s:%u: %.1000s: no such file, or a quote is never closed",
                                  lines->path, lines->number, line);
}

static bool add_lines(struct sources *sources, uint32_t file)
{
    struct lines lines;
    bool done = lines_open(&lines, sources->files.items[file].path, "a list of files", sources->error);
    bool is_blank = true;
    for (char *line; done && (line = lines_next(&lines));) {
        line = line_trim(line);
        done = !*line || add_line(sources, &lines, line);
        is_blank &= !*line;
    }
    if (done && is_blank)
        link_warn(sources->link, "%s: this list names no files", lines.path);
    lines_close(&lines);
    return done;
}

bool sources_add_list(struct sources *sources, const char *path)
{
    uint32_t file = NO_ROW;
    if (!path[0])
        return error_set(sources->error, "@ needs the name of a list of files, as in @inputs.txt");
    return sources_identify(sources, path, &file) && sources_descend(sources, file, add_lines);
}
