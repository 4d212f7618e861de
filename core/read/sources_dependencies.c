/* A linker's --dependency-file: a Make rule, then an empty rule for each file.
 *
 *     app: a.o \
 *       my lib.a
 *     a.o:
 *     my lib.a:
 *
 * Only lld escapes spaces, and mold writes the first rule on one line. So the empty rules, with one name on
 * each line, are the better list. */
#include "core/base/text.h"
#include "core/read/file.h"
#include "core/read/lines.h"
#include "core/read/lto.h"
#include "core/read/recorded_paths.h"

typedef VECTOR(char *) line_list;

struct rules {
    char *target;
    line_list prerequisites; /* the lines of the first rule */
    line_list empty_rules;   /* their targets */
};

static char *without_ending(char *line, const char *ending)
{
    if (text_ends_with(line, ending))
        line[strlen(line) - strlen(ending)] = '\0';
    return line_trim(line);
}

static char *find_colon(char *line)
{
    char *colon = line;
    while ((colon = strchr(colon, ':')) && colon[1] && !strchr(" \t\\", colon[1]))
        colon++;
    return colon;
}

static bool split_rules(struct lines *lines, struct rules *rules, struct error *error)
{
    bool continued = false;
    for (char *line; (line = lines_next(lines));) {
        line = line_trim(line);
        if (!*line || (*line == '#' && !continued && !text_ends_with(line, ":")))
            continue;
        const bool goes_on = text_ends_with(line, "\\");
        char *colon = continued ? NULL : find_colon(line);
        if (!continued && !colon)
            return error_set(
                error,
                "%s:%u: is not a Make rule; --deps takes what -Wl,--dependency-file=FILE writes, "
                "and a plain list of files is given as @%s",
                lines->path, lines->number, lines->path);
        if (colon && rules->target && text_ends_with(line, ":")) {
            vector_push(&rules->empty_rules, without_ending(line, ":"));
        } else {
            if (colon)
                *colon = '\0';
            rules->target = rules->target ? rules->target : line;
            vector_push(&rules->prerequisites, without_ending(colon ? colon + 1 : line, "\\"));
        }
        continued = goes_on;
    }
    return !continued ||
           error_set(error, "%s: ends inside a rule; it is cut short, so link again", lines->path);
}

static const char *unescape(char *name)
{
    char *to = name;
    for (const char *from = name; *from; from++) {
        from += (from[0] == '\\' && from[1] && strchr(" #", from[1])) || (from[0] == '$' && from[1] == '$');
        *to++ = *from;
    }
    *to = '\0';
    return name;
}

static void record(struct recorded_paths *recorded, char *name)
{
    const size_t length = strlen(name);
    const bool quoted = length > 2 && strchr("\"'", name[0]) && name[length - 1] == name[0];
    if (quoted)
        name[length - 1] = '\0';
    if (length)
        vector_push(&recorded->paths,
                    (struct recorded_path){file_exists(name) ? name : unescape(name + quoted), NO_ROW});
}

static bool empty_rules_are_complete(const struct rules *rules)
{
    size_t listed = 0;
    size_t repeated = 0;
    vector_each (line, &rules->prerequisites)
        listed += **line ? strlen(*line) + 1 : 0;
    vector_each (target, &rules->empty_rules)
        repeated += strlen(*target) + 1;
    return listed == repeated;
}

static void record_rules(struct recorded_paths *recorded, const struct rules *rules, struct arena *scratch)
{
    if (empty_rules_are_complete(rules)) {
        vector_each (target, &rules->empty_rules)
            record(recorded, *target);
        return;
    }
    vector_each (line, &rules->prerequisites) {
        if (**line && (file_exists(*line) || file_exists(path_beside(scratch, recorded->record, *line)))) {
            record(recorded, *line);
            continue;
        }
        bool unclosed = false;
        char *rest = arena_copy_string(scratch, *line);
        for (char *word; (word = line_next_word(&rest, &unclosed));)
            record(recorded, word);
        if (unclosed)
            record(recorded, *line);
    }
}

static bool is_named_like_input(const char *path)
{
    static const char *const endings[] = {".o", ".a", ".obj", ".lo", ".os", ".rlib"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(path, endings[i]))
            return true;
    return false;
}

/* Shared libraries bring no bytes, LTO has its own warning, and a file of another name is likely a script. */
static bool accept_missing(const struct recorded_paths *recorded, struct sources *sources, const char *path)
{
    if (text_ends_with(path, ".so") || strstr(path_base_name(path), ".so.") || lto_is_temporary(path))
        return true;
    if (is_named_like_input(path))
        return error_set(
            sources->error,
            "%s: names %.1000s, which cannot be found; give it, or the directory that holds it, or "
            "use --map, which needs no inputs",
            recorded->record, path);
    link_warn(sources->link, "%s: names %s, which cannot be found; give it if it is an object or an archive",
              recorded->record, path);
    return true;
}

static bool check_found(const struct recorded_paths *recorded, struct sources *sources)
{
    bool has_input = false;
    vector_each (path, &recorded->paths) {
        if (path->file != NO_ROW)
            has_input |= sources->files.items[path->file].source_count > 0;
        else if (!accept_missing(recorded, sources, path->written))
            return false;
    }
    return has_input || error_set(sources->error,
                                  "%s: names no object or archive; --deps takes the linker's dependency file "
                                  "(-Wl,--dependency-file=FILE), not the compiler's",
                                  recorded->record);
}

/* A build that puts the option into LDFLAGS has every link overwrite one file. */
static void warn_of_other_link(const struct recorded_paths *recorded, struct sources *sources)
{
    const struct format *format = format_of_link(sources->link);
    if (!sources->output || !recorded->output_name || !format->is_other_output)
        return;
    const char *target = recorded_paths_locate(recorded, &sources->scratch, recorded->output_name);
    if (format->is_other_output(sources->link, sources->output, target))
        link_warn(
            sources->link,
            "%s: was written by the link of %s, which is not %s; give each link a dependency file of its own",
            recorded->record, target, sources->link->output.path);
}

bool sources_add_dependencies(struct sources *sources, const char *path)
{
    struct lines lines;
    struct rules rules = {0};
    struct recorded_paths recorded = {.record = path};
    bool done = lines_open(&lines, path, "a dependency file", sources->error) &&
                split_rules(&lines, &rules, sources->error);
    if (done) {
        recorded.output_name = rules.target ? unescape(rules.target) : NULL;
        record_rules(&recorded, &rules, &sources->scratch);
        done = recorded_paths_add(&recorded, sources) && check_found(&recorded, sources);
    }
    for (uint32_t at = done ? recorded.paths.count : 0; at--;)
        if (recorded.paths.items[at].file != NO_ROW)
            sources->files.items[recorded.paths.items[at].file].rank = at + 1;
    if (done)
        warn_of_other_link(&recorded, sources);
    vector_free(&recorded.paths);
    vector_free(&rules.prerequisites);
    vector_free(&rules.empty_rules);
    lines_close(&lines);
    return done;
}
