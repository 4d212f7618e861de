#include "core/model/terms.h"

#include "core/base/text.h"
#include "core/model/pool.h"

const char *const binary_format_words[BINARY_FORMATS] = {"elf", "coff", "macho"};
const char *const binary_format_names[BINARY_FORMATS] = {"ELF", "PE/COFF", "Mach-O"};
const char *const output_kind_words[OUTPUT_KINDS] = {"executable", "pie",         "static", "static-pie",
                                                     "shared",     "relocatable", "unknown"};
const char *const linker_words[LINKERS] = {NULL, "bfd", "gold", "lld", "mold", "ld64.lld"};
const char *const input_kind_words[INPUT_KINDS] = {"elf", "bitcode", "slim-lto", "missing"};
const char *const family_words[FAMILIES] = {NULL,    "text",  "rodata",  "data.rel.ro", "data",
                                            "bss",   "tdata", "tbss",    "ltext",       "lrodata",
                                            "ldata", "lbss",  "srodata", "sdata",       "sbss"};
const char *const prefix_words[PREFIXES] = {NULL, "hot", "unlikely", "startup", "exit", "split", "unknown"};
const char *const fate_words[FATES] = {"unknown", "placed", "merged", "rebuilt", "folded", "discarded"};
const char *const reason_words[REASONS] = {NULL,       "comdat",     "unreferenced", "stripped",
                                           "empty",    "metadata",   "no-output",    "ambiguous",
                                           "mismatch", "no-evidence"};
const char *const evidence_words[EVIDENCES] = {NULL, "map", "symbol", "relocation", "content", "order"};
const char *const span_kind_words[SPAN_KINDS] = {"inputs",  "merged",  "linker",
                                                 "padding", "unknown", "reserved"};
const char *const pool_basis_words[POOL_BASES] = {"observed", "predicted", "output-only"};
const char *const piece_fate_words[PIECE_FATES] = {"stored", "tail", "dropped"};

bool term_from_word(const char *const *words, unsigned count, const char *word, unsigned *index)
{
    for (unsigned i = 0; i < count; i++) {
        if (words[i] && text_equals(words[i], word)) {
            *index = i;
            return true;
        }
    }
    return false;
}
