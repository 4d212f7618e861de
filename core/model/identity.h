/* Hashes of names that leave out what changes from build to build while the thing stays the same. */
#ifndef SECMAP_MODEL_IDENTITY_H
#define SECMAP_MODEL_IDENTITY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of a symbol or section, without .llvm.N (ThinLTO), .lto_priv.N (GCC's LTO), .__uniq.N (clang's unique
 * internal names) and the hashes in Rust's names. */
uint64_t name_identity(const char *name);

/* The same without any number between dots, since GCC numbers statics (count.3) and rustc constants by their
 * place in the file; and without the first part that equals `label`, which may be null. */
uint64_t name_loose_identity(const char *name, const char *label);

/* The length of a name without any final .llvm.N and .lto_priv.N. */
size_t name_length_before_lto(const char *name);

bool name_has_rust_hash(const char *name);

/* Of a file, without its directory and without long runs of hex digits, as in Cargo's libx-<hash>.rlib. */
uint64_t file_loose_identity(const char *path);

#endif
