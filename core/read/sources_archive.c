/* The members of archives. A thin archive holds only their paths, and may refer to other archives. */
#include "core/base/text.h"
#include "core/read/archive.h"
#include "core/read/file.h"
#include "core/read/file_kind.h"
#include "core/read/sources.h"

static bool is_input(struct bytes bytes)
{
    const enum file_kind kind = file_kind_of(bytes);
    return kind == FILE_OBJECT || kind == FILE_BITCODE;
}

static bool add_thin_member(struct sources *sources, const char *archive_path, struct input input)
{
    const char *path = path_beside(&sources->scratch, archive_path, input.member);
    if (!file_exists(path))
        return error_set(sources->error,
                         "%s(%s): %s is missing; a thin archive holds only the paths of its members, so keep "
                         "them in their places beside it",
                         input.file, input.member, path);
    uint32_t file = NO_ROW;
    if (!sources_load(sources, path, &file))
        return false;
    struct known_file *known = &sources->files.items[file];
    if (file_kind_of(known->bytes) == FILE_ARCHIVE)
        return sources_descend(sources, file, sources_add_archive);
    if (!known->added && is_input(known->bytes)) {
        known->added = true;
        known->first_source = sources->objects.count;
        known->source_count = 1;
        sources_add_object(sources, (struct source){.input = input, .bytes = known->bytes, .file = file});
    }
    return true;
}

static void number_namesakes(struct sources *sources, const struct known_file *archive)
{
    struct text_table latest = {0};
    for (uint32_t row = archive->first_source; row < sources->objects.count; row++) {
        struct input *input = &sources->objects.items[row].input;
        uint32_t *slot = text_table_slot(&latest, 0, input->member, strlen(input->member));
        if (*slot != NO_ROW) {
            struct input *earlier = &sources->objects.items[*slot].input;
            earlier->namesake += !earlier->namesake;
            input->namesake = earlier->namesake + 1;
        }
        *slot = row;
    }
    text_table_free(&latest);
}

bool sources_add_archive(struct sources *sources, uint32_t file)
{
    const struct known_file known = sources->files.items[file];
    const uint32_t first_source = sources->objects.count;
    struct archive archive = archive_open(known.bytes);
    struct archive_member member;
    struct bytes foreign = {0};
    while (archive_next(&archive, &member)) {
        const char *name = arena_copy(&sources->link->arena, member.name.data, (size_t)member.name.size);
        const struct input input = {.file = known.name, .member = name, .optional = true};
        if (archive.thin && !add_thin_member(sources, known.path, input))
            return false;
        if (is_input(member.bytes))
            sources_add_object(sources, (struct source){.input = input, .bytes = member.bytes, .file = file});
        else if (text_ends_with(name, ".o") || text_ends_with(name, ".obj"))
            foreign = member.bytes;
    }
    if (archive.damage)
        return error_set(sources->error,
                         "%s: %s; the archive is truncated or damaged, so build or copy it again", known.name,
                         archive.damage);
    struct known_file *added = &sources->files.items[file];
    added->first_source = first_source;
    added->source_count = sources->objects.count - first_source;
    if (!added->source_count && foreign.data && known.origin <= ORIGIN_LIST)
        return error_set(sources->error, "%s: holds no object that secmap reads: a member is %s", known.name,
                         file_describe(foreign));
    if (!archive.thin)
        number_namesakes(sources, added);
    return true;
}
