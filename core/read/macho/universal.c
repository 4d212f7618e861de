#include "core/read/macho/universal.h"

#include <stdio.h>

#include "core/base/text.h"
#include "core/read/macho/macho_file.h"

#define UNIVERSAL_MAGIC UINT32_C(0xcafebabe) /* one more, and its offsets have 64 bits */

enum {
    /* A Java class has the same magic number, and in the place of the count its version, from 45. */
    MAX_SLICES = 32
};

bool file_is_universal(struct bytes file)
{
    struct cursor header = {.bytes = file, .big_endian = true};
    return cursor_unsigned(&header, 4) - UNIVERSAL_MAGIC <= 1 && cursor_unsigned(&header, 4) - 1 < MAX_SLICES;
}

const char *thin_file_arch(struct bytes file)
{
    const char *description = NULL;
    return macho_kind_of(file, &description) == FILE_OTHER
               ? NULL
               : macho_arch_name(word_at(file, 4), word_at(file, 8));
}

bool universal_take_slice(struct bytes *file, const char *arch, const char *path, struct error *error)
{
    struct cursor header = {.bytes = *file, .big_endian = true};
    const unsigned width = cursor_unsigned(&header, 4) == UNIVERSAL_MAGIC ? 4 : 8;
    const uint64_t count = cursor_unsigned(&header, 4);
    char names[MAX_SLICES * sizeof " and another machine"] = "";
    for (uint64_t index = 0; index < count; index++) {
        const uint32_t type = (uint32_t)cursor_unsigned(&header, 4);
        const char *name = macho_arch_name(type, (uint32_t)cursor_unsigned(&header, 4));
        const uint64_t offset = cursor_unsigned(&header, width);
        const struct bytes slice = bytes_slice(*file, offset, cursor_unsigned(&header, width));
        cursor_unsigned(&header, width); /* its alignment */
        if (header.failed || !slice.size || file_is_universal(slice))
            return macho_file_damaged(&(struct macho_file){.path = path, .error = error},
                                      "its slice for %s lies outside the file", name);
        if (arch ? text_equals(arch, name) : count == 1) {
            *file = slice;
            return true;
        }
        (void)snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s",
                       !index              ? ""
                       : index + 1 < count ? ", "
                                           : " and ",
                       name);
    }
    return arch ? error_set(error, "%s: has no slice for %s, only for %s", path, arch, names)
                : error_set(error, "%s: is a universal file, with slices for %s; choose one with --arch",
                            path, names);
}
