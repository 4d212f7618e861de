/* A universal file holds a *slice* for each machine: a Mach-O file, an archive or bitcode. */
#ifndef SECMAP_READ_MACHO_UNIVERSAL_H
#define SECMAP_READ_MACHO_UNIVERSAL_H

#include "core/base/bytes.h"
#include "core/base/error.h"

bool file_is_universal(struct bytes file);
/* The name of a thin Mach-O file's machine, such as "arm64", or null for any other file. */
const char *thin_file_arch(struct bytes file);

/* Narrows `file` to the slice for `arch` or, if that is null, to its only one. */
bool universal_take_slice(struct bytes *file, const char *arch, const char *path, struct error *error);

#endif
