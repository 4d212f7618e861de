/* What the load commands tell dyld, for the diff. */
#include <inttypes.h>

#include "core/base/hash.h"
#include "core/read/macho/output.h"

enum {
    MOST_COMMANDS = 4096, /* far more than a linker writes */
    LONGEST_VALUE = 4096,
    LC_LOAD_UPWARD_DYLIB = 0x23,
    LC_VERSION_MIN_MACOSX = 0x24,
    LC_VERSION_MIN_IPHONEOS = 0x25
};

static void add(struct link *link, const char *name, const char *value)
{
    vector_push(&link->headers, (struct header){name, value, 0, hash_string(value), hash_string(value)});
}

/* For a number that shifts with the sizes, or an address that is yet to be named. */
static void add_shifting(struct link *link, const char *name, const char *value, uint64_t address)
{
    vector_push(&link->headers, (struct header){name, value, address, 0, hash_string(value)});
}

static const char *path_in(struct arena *arena, struct bytes command)
{
    const char *path = bytes_string(command, word_at(command, 8));
    return arena_format(arena, "%.*s", LONGEST_VALUE, path ? path : "");
}

static const char *library_in(struct arena *arena, struct bytes command)
{
    return arena_format(arena, "%s, version %s, compatible with %s", path_in(arena, command),
                        macho_version(arena, word_at(command, 16)),
                        macho_version(arena, word_at(command, 20)));
}

static const char *name_of_library_command(unsigned type)
{
    return type == LC_ID_DYLIB            ? "install name"
           : type == LC_LOAD_DYLIB        ? "needed library"
           : type == LC_LOAD_WEAK_DYLIB   ? "weak library"
           : type == LC_REEXPORT_DYLIB    ? "re-exported library"
           : type == LC_LOAD_UPWARD_DYLIB ? "upward library"
                                          : NULL;
}

static void read_command(struct link *link, unsigned type, struct bytes command)
{
    struct arena *arena = &link->arena;
    if (name_of_library_command(type))
        add(link, name_of_library_command(type), library_in(arena, command));
    else if (type == LC_RPATH || type == LC_LOAD_DYLINKER)
        add(link, type == LC_RPATH ? "run path" : "interpreter", path_in(arena, command));
    else if (type == LC_MAIN && number_at(command, 16, 8))
        add(link, "stack size", arena_format(arena, "%#" PRIx64, number_at(command, 16, 8)));
    else if (type == LC_BUILD_VERSION || type == LC_VERSION_MIN_MACOSX || type == LC_VERSION_MIN_IPHONEOS) {
        const uint64_t at = type == LC_BUILD_VERSION ? 12 : 8;
        const uint32_t platform =
            type == LC_BUILD_VERSION ? word_at(command, 8) : type - LC_VERSION_MIN_MACOSX + 1;
        add(link, "platform",
            arena_format(arena, "%u, from version %s, SDK %s", platform,
                         macho_version(arena, word_at(command, at)),
                         macho_version(arena, word_at(command, at + 4))));
    }
}

static void read_segment(struct link *link, const struct segment *segment)
{
    struct arena *arena = &link->arena;
    add(link, arena_format(arena, "segment %s", segment->name),
        arena_format(arena, "%c%c%c%s", segment->permissions & MAY_READ ? 'r' : '-',
                     segment->permissions & MAY_WRITE ? 'w' : '-',
                     segment->permissions & MAY_EXECUTE ? 'x' : '-',
                     segment->relro_size ? ", then read-only" : ""));
    add_shifting(link, arena_format(arena, "extent of segment %s", segment->name),
                 arena_format(arena, "%" PRIu64 " bytes at %#" PRIx64, segment->size, segment->address), 0);
}

void macho_read_headers(struct link *link, const struct macho_file *file)
{
    struct arena *arena = &link->arena;
    add(link, "kind", file->type == MH_BUNDLE ? "bundle" : output_kind_words[link->output.kind]);
    add(link, "target",
        arena_format(arena, "%s, flags %#x",
                     macho_arch_name(word_at(file->bytes, 4), word_at(file->bytes, 8)), file->flags));
    add(link, "load address", arena_format(arena, "%#" PRIx64, macho_base_address(file)));
    if (link->output.entry)
        add_shifting(link, "entry point", arena_format(arena, "%#" PRIx64, link->output.entry),
                     link->output.entry);
    for (uint32_t row = 0; row < link->segments.count && row < MOST_COMMANDS; row++)
        read_segment(link, &link->segments.items[row]);
    for (uint32_t row = 0; row < file->commands.count && row < MOST_COMMANDS; row++)
        read_command(link, file->commands.items[row].type, file->commands.items[row].bytes);
}
