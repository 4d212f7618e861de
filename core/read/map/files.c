/* The inputs that a map names: "a.o", or "lib.a(a.o)" with nothing quoted. */
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/read/archive.h"
#include "core/read/file.h"
#include "core/read/lto.h"
#include "core/read/map/map.h"
#include "core/read/recorded_paths.h"

struct split_name {
    uint32_t path;      /* among the recorded paths */
    const char *member; /* or null */
};

struct finder {
    struct map *map;
    struct sources *sources;
    struct recorded_paths recorded;
    struct split_name *names;  /* by the map's file */
    struct text_table members; /* in the scope of an archive's row, the first source of each name */
};

/* Where the parenthesis that closes the name opens, or null. */
static const char *find_member(const char *printed)
{
    unsigned depth = 0;
    if (!text_ends_with(printed, ")") || file_exists(printed))
        return NULL;
    for (const char *at = strchr(printed, '\0') - 1; at > printed; at--) {
        depth += *at == ')';
        if (*at == '(' && !--depth)
            return at;
    }
    return NULL;
}

static void split_name(struct finder *finder, struct text_table *paths, uint32_t file)
{
    struct arena *scratch = &finder->sources->scratch;
    const char *printed = finder->map->files.items[file].printed;
    const char *open = find_member(printed);
    const size_t size = open ? (size_t)(open - printed) : strlen(printed);
    uint32_t *row = text_table_slot(paths, 0, printed, size);
    if (*row == NO_ROW) {
        *row = finder->recorded.paths.count;
        vector_push(&finder->recorded.paths,
                    (struct recorded_path){arena_copy(scratch, printed, size), NO_ROW});
    }
    finder->names[file] =
        (struct split_name){*row, open ? arena_copy(scratch, open + 1, strlen(open) - 2) : NULL};
}

/* GNU ld prints a thin archive's member as a plain object, so the archive has to come up before it. */
static void split_names(struct finder *finder)
{
    struct text_table paths = {0};
    vector_each (file, &finder->map->loaded)
        split_name(finder, &paths, *file);
    for (uint32_t file = 0; file < finder->map->files.count; file++)
        if (!finder->map->files.items[file].is_bare_member)
            split_name(finder, &paths, file);
    text_table_free(&paths);
}

static void index_members(struct finder *finder)
{
    const struct sources *sources = finder->sources;
    for (uint32_t file = 0; file < sources->files.count; file++) {
        const struct known_file *known = &sources->files.items[file];
        for (uint32_t row = known->first_source + known->source_count; row-- > known->first_source;) {
            const char *member = sources->objects.items[row].input.member;
            if (member)
                *text_table_slot(&finder->members, file, member, strlen(member)) = row;
        }
    }
}

static uint32_t source_of_object(const struct sources *sources, uint32_t file)
{
    const struct known_file *known = file == NO_ROW ? NULL : &sources->files.items[file];
    if (!known || !known->source_count)
        return NO_ROW;
    const struct source *source = &sources->objects.items[known->first_source];
    return source->bytes.data == known->bytes.data ? known->first_source : NO_ROW;
}

/* lld prints a thin archive's member as the archive has it. gold and mold print its path. */
static uint32_t find_thin_member(struct finder *finder, const char *archive, const char *member)
{
    struct sources *sources = finder->sources;
    const char *beside = path_beside(&sources->scratch, archive, member);
    const char *located = recorded_paths_locate(&finder->recorded, &sources->scratch, member);
    const bool as_stored = finder->map->linker == LINKER_LLD;
    const uint32_t source = source_of_object(sources, sources_find(sources, as_stored ? beside : located));
    return source != NO_ROW ? source
                            : source_of_object(sources, sources_find(sources, as_stored ? located : beside));
}

static uint32_t find_source(struct finder *finder, struct split_name name)
{
    const uint32_t file = finder->recorded.paths.items[name.path].file;
    if (file == NO_ROW || !name.member)
        return source_of_object(finder->sources, file);
    const struct known_file *archive = &finder->sources->files.items[file];
    const uint32_t thin =
        archive_open(archive->bytes).thin ? find_thin_member(finder, archive->path, name.member) : NO_ROW;
    return thin != NO_ROW ? thin : text_table_find(&finder->members, file, name.member, strlen(name.member));
}

static void count_entries(struct map *map)
{
    vector_each (entry, &map->entries)
        if (map->outputs.items[entry->output].row != NO_ROW && !map_entry_may_be_synthetic(map, entry))
            map->files.items[entry->file].entry_count++;
}

/* lld 14 calls every LTO object lto.tmp, whatever name --save-temps gives it. */
static void find_stand_ins(struct map *map, const struct sources *sources)
{
    bool *is_named = memory_zeroed(sources->objects.count, sizeof *is_named);
    vector_each (file, &map->files)
        if (file->source != NO_ROW)
            is_named[file->source] = true;
    for (uint32_t row = 0; row < sources->objects.count; row++) {
        const struct source *source = &sources->objects.items[row];
        if (!is_named[row] && !source->left_out && !source->input.member &&
            source->input.kind == INPUT_OBJECT && lto_is_temporary(source->input.file))
            vector_push(&map->stand_ins, row);
    }
    free(is_named);
}

static void add_missing(struct finder *finder, struct map_file *file, struct split_name name)
{
    struct sources *sources = finder->sources;
    struct arena *arena = &sources->link->arena;
    const struct recorded_path *path = &finder->recorded.paths.items[name.path];
    file->is_stand_in = finder->map->stand_ins.count && lto_is_temporary(file->printed);
    if (file->is_stand_in) {
        file->source = finder->map->stand_ins.items[0];
        return;
    }
    const struct input input = {.file = arena_copy_string(arena, path->written),
                                .member = name.member ? arena_copy_string(arena, name.member) : NULL,
                                .section_count = 1 + file->entry_count,
                                .kind = INPUT_MISSING};
    file->source = sources->objects.count;
    vector_push(&sources->objects, (struct source){.input = input, .file = NO_ROW, .row = NO_ROW});
}

static void warn_of_missing(const struct map *map, const struct sources *sources, uint32_t first_missing)
{
    const struct input *first = NULL;
    uint32_t count = 0;
    for (uint32_t row = sources->objects.count; row-- > first_missing;)
        if (!lto_is_temporary(sources->objects.items[row].input.file)) {
            first = &sources->objects.items[row].input;
            count++;
        }
    if (!first)
        return;
    struct link *link = sources->link;
    const char *others = count > 1 ? arena_format(&link->arena, " and %u more", count - 1) : "";
    link_warn(link,
              "%s: names %s%s, which cannot be found as an object, so only what the map says is known of %s; "
              "give the "
              "inputs, or the directory that holds them",
              map->lines.path, input_label(&link->arena, first), others, count > 1 ? "them" : "it");
}

static void find_sources(struct finder *finder)
{
    struct map *map = finder->map;
    struct sources *sources = finder->sources;
    index_members(finder);
    for (uint32_t i = 0; i < map->files.count; i++) {
        struct map_file *file = &map->files.items[i];
        if (!file->is_bare_member)
            file->source = find_source(finder, finder->names[i]);
        sources->link->map_is_partial |= file->is_bare_member && file->source == NO_ROW;
        if (file->source == NO_ROW || !file->has_sections)
            continue;
        struct input *input = &sources->objects.items[file->source].input;
        input->optional &= input->namesake > 0;
    }
    count_entries(map);
    find_stand_ins(map, sources);
    const uint32_t first_missing = sources->objects.count;
    for (uint32_t i = 0; i < map->files.count; i++) {
        struct map_file *file = &map->files.items[i];
        if (file->source == NO_ROW && file->entry_count && !file->is_bare_member)
            add_missing(finder, file, finder->names[i]);
    }
    warn_of_missing(map, sources, first_missing);
}

bool map_add_inputs(struct map *map, struct sources *sources)
{
    struct finder finder = {.map = map,
                            .sources = sources,
                            .recorded = {.record = map->lines.path, .output_name = map->output_name},
                            .names = memory_zeroed(map->files.count, sizeof(struct split_name))};
    if (map->is_of_pe && map->linker == LINKER_LLD)
        map_find_bare_members(map, sources);
    split_names(&finder);
    const bool done = recorded_paths_add(&finder.recorded, sources);
    if (done)
        find_sources(&finder);
    vector_free(&finder.recorded.paths);
    text_table_free(&finder.members);
    free(finder.names);
    return done;
}
