#include "core/read/recorded_paths.h"

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/read/file.h"

enum {
    MAX_PARENTS = 4,   /* of the record's folder, that are tried as the linker's */
    MAX_SAMPLES = 256, /* of the relative paths, that judge a folder */
    MAX_ENDINGS = 16,  /* of a path, that are compared */
    SEVERAL = NO_ROW - 1
};

enum ending_scope {
    ENDING_GIVEN,
    ENDING_RECORDED
};

static const char *in_folder(struct arena *arena, const char *folder, const char *written)
{
    return written[0] == '/' || !folder[0] ? written : arena_format(arena, "%s%s", folder, written);
}

const char *recorded_paths_locate(const struct recorded_paths *recorded, struct arena *arena,
                                  const char *written)
{
    return in_folder(arena, recorded->folder, written);
}

/* Files found count first. Between equals, the folder from which the record names this very output wins. */
static unsigned judge_folder(const struct recorded_paths *recorded, struct sources *sources,
                             const char *folder)
{
    const struct link *link = sources->link;
    unsigned samples = 0;
    unsigned found = 0;
    vector_each (path, &recorded->paths)
        if (path->written[0] != '/' && samples++ < MAX_SAMPLES)
            found += file_exists(in_folder(&sources->scratch, folder, path->written));
    const bool names_output =
        link->has_output && recorded->output_name && recorded->output_name[0] != '/' &&
        file_is_same(in_folder(&sources->scratch, folder, recorded->output_name), link->output.path);
    return 2 * found + names_output;
}

static const char *parent_folder(struct arena *arena, const char *folder)
{
    if (text_equals(folder, "/"))
        return folder;
    const char *name = arena_copy(arena, folder, strlen(folder) - (folder[0] != '\0'));
    const char *last = path_base_name(name);
    if (!last[0] || text_equals(last, ".") || text_equals(last, ".."))
        return arena_format(arena, "%s../", folder);
    return path_beside(arena, name, "");
}

static const char *choose_folder(const struct recorded_paths *recorded, struct sources *sources)
{
    struct arena *scratch = &sources->scratch;
    const char *folders[3 + MAX_PARENTS];
    unsigned count = 0;
    folders[count++] = path_beside(scratch, recorded->record, "");
    if (sources->link->has_output)
        folders[count++] = path_beside(scratch, sources->link->output.path, "");
    folders[count++] = "";
    const char *parent = folders[0];
    for (unsigned i = 0; i < MAX_PARENTS; i++)
        folders[count++] = parent = parent_folder(scratch, parent);
    const char *best = "";
    unsigned best_score = 0;
    for (unsigned i = 0; i < count; i++) {
        const unsigned score = judge_folder(recorded, sources, folders[i]);
        if (score > best_score) {
            best = folders[i];
            best_score = score;
        }
    }
    return best;
}

/* The endings of a/b/c.o are c.o, b/c.o and a/b/c.o. Null after the last. */
static const char *longer_ending(const char *path, const char *ending)
{
    if (ending == path)
        return NULL;
    for (ending--; ending > path && ending[-1] != '/';)
        ending--;
    return ending;
}

static void index_endings(struct text_table *endings, enum ending_scope scope, const char *path, uint32_t row)
{
    const char *ending = path_base_name(path);
    for (unsigned i = 0; ending && i < MAX_ENDINGS; i++, ending = longer_ending(path, ending)) {
        uint32_t *slot = text_table_slot(endings, scope, ending, strlen(ending));
        *slot = *slot == NO_ROW ? row : SEVERAL;
    }
}

/* The given file that shares an ending with this path, where no other on either side does. */
static uint32_t find_by_ending(const struct text_table *endings, const char *path)
{
    const char *ending = path_base_name(path);
    for (unsigned i = 0; ending && i < MAX_ENDINGS; i++, ending = longer_ending(path, ending)) {
        const uint32_t file = text_table_find(endings, ENDING_GIVEN, ending, strlen(ending));
        if (file < SEVERAL && text_table_find(endings, ENDING_RECORDED, ending, strlen(ending)) < SEVERAL)
            return file;
    }
    return NO_ROW;
}

/* A file that was only found below a directory may be another program's, so it stands in only for one that
 * is gone. */
static void prefer_given_files(struct recorded_paths *recorded, struct sources *sources, uint32_t given_count)
{
    const struct known_file *files = sources->files.items;
    bool *is_recorded = memory_zeroed(given_count, sizeof *is_recorded);
    struct text_table endings = {0};
    for (uint32_t row = 0; row < recorded->paths.count; row++) {
        const struct recorded_path *path = &recorded->paths.items[row];
        if (path->file < given_count)
            is_recorded[path->file] = true;
        else
            index_endings(&endings, ENDING_RECORDED, path->written, row);
    }
    for (uint32_t file = 0; file < given_count; file++)
        if (!is_recorded[file] && files[file].source_count)
            index_endings(&endings, ENDING_GIVEN, files[file].path, file);
    vector_each (path, &recorded->paths) {
        const uint32_t given = path->file < given_count ? NO_ROW : find_by_ending(&endings, path->written);
        if (given != NO_ROW && (path->file == NO_ROW || files[given].origin <= ORIGIN_LIST))
            path->file = given;
    }
    text_table_free(&endings);
    free(is_recorded);
}

/* A cross linker on Windows writes backslashes. */
static void use_slashes(struct recorded_paths *recorded, struct arena *arena)
{
    vector_each (path, &recorded->paths) {
        if (!strchr(path->written, '\\') || file_exists(path->written))
            continue;
        char *copy = arena_copy_string(arena, path->written);
        for (char *at = copy; (at = strchr(at, '\\'));)
            *at = '/';
        path->written = copy;
    }
}

bool recorded_paths_add(struct recorded_paths *recorded, struct sources *sources)
{
    const uint32_t given_count = sources->files.count;
    use_slashes(recorded, &sources->scratch);
    recorded->folder = choose_folder(recorded, sources);
    vector_each (path, &recorded->paths) {
        const char *located = recorded_paths_locate(recorded, &sources->scratch, path->written);
        path->file = text_table_find(&sources->moved_files, 0, path->written, strlen(path->written));
        if (path->file == NO_ROW && file_exists(located) && !sources_identify(sources, located, &path->file))
            return false;
    }
    prefer_given_files(recorded, sources, given_count);
    vector_each (path, &recorded->paths) {
        if (path->file == NO_ROW)
            continue;
        sources->files.items[path->file].is_recorded = true;
        const struct known_file known = sources->files.items[path->file];
        const char *name = path->file < given_count ? known.name : path->written;
        if (!sources_add_path(sources, known.path, name, ORIGIN_RECORD))
            return false;
    }
    return true;
}
