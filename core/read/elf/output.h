/* The linked file into rows. */
#ifndef SECMAP_READ_ELF_OUTPUT_H
#define SECMAP_READ_ELF_OUTPUT_H

#include "core/read/elf/elf_file.h"

enum output_kind output_kind_of(const struct elf_file *file);
/* What objcopy --only-keep-debug leaves: the headers of the loaded sections, without their bytes. */
bool output_is_debug_only(const struct elf_file *file);

/* Fills `output` and `output_sections`, where the section of ELF index n has row n - 1. */
bool output_read_headers(struct link *link, const struct elf_file *file);

/* Fills `segments`, and gives each output section its segment and load address. */
void segments_read(struct link *link, const struct elf_file *file, const GElf_Phdr *relro);

bool output_decompress(struct link *link, const struct elf_file *file, unsigned jobs);

/* Appends the SHT_SYMTAB or SHT_DYNSYM table of the output, or of its separate debug file. */
bool output_read_symbols(struct link *link, const struct elf_file *file, uint32_t type);

/* Needs .dynsym, which starts at the row `first_symbol`. */
bool output_read_relocations(struct link *link, const struct elf_file *file, uint32_t first_symbol);

/* What the loader is told, apart from bytes and symbols. */

/* Fills `headers` and `symbol_versions`. A table that is damaged is read as far as it goes. */
void headers_read(struct link *link, const struct elf_file *file, uint32_t first_dynamic_symbol);

/* The marks that tools leave in a linked file. */

/* In hex, or null. */
const char *marks_build_id(const struct elf_file *file, struct arena *arena);

/* Sets the linker and its version where the file shows them. */
void marks_find_linker(const struct elf_file *file, struct output *output, struct arena *arena);

/* The tool that moved parts of the file after the link, or null. */
const char *marks_rewriter(const struct elf_file *file);

/* The separate file that holds a stripped output's symbols. */

/* Reads the symbols of `path`, and refuses it unless it belongs to the output. */
bool debug_file_read(struct link *link, const struct elf_file *output, const char *path);

/* Looks where debuggers do, by build ID and by .gnu_debuglink. A file that does not belong gets a warning. */
void debug_file_search(struct link *link, const struct elf_file *output);

#endif
