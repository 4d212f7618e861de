#include "core/model/linkers.h"

static const struct linker_traits elf_linkers[LINKERS] = {
    [LINKER_BFD] = {.lacks_icf = true, .collects_whole_objects = true, .always_merges = true},
    [LINKER_GOLD] = {.keeps_exception_tables = true,
                     .keeps_overridden_weak = true,
                     .keeps_most_aligned_twin = true,
                     .parts_buckets = true,
                     .keeps_relocated_ctors_order = true,
                     .copies_tables_whole = true,
                     .always_merges = true,
                     .keeps_pools_whole = true},
    [LINKER_LLD] = {.remembers_members = true,
                    .has_one_bucket = true,
                    .can_shuffle = true,
                    .ends_without_padding = true,
                    .collects_pieces = true,
                    .keeps_pools_whole = true,
                    .mixes_constant_alignments = true,
                    .skips_lone_jumps = true,
                    .copies_tables_whole = true,
                    .bases_on_got = true},
    [LINKER_MOLD] = {.remembers_members = true,
                     .keeps_archive_order = true,
                     .keeps_first_common = true,
                     .keeps_all_macro_groups = true,
                     .drops_folded_symbols = true,
                     .has_one_bucket = true,
                     .can_shuffle = true,
                     .ends_without_padding = true,
                     .bases_on_got = true,
                     .bases_i386_on_got = true,
                     .copies_tables_whole = true,
                     .makes_descriptors = true,
                     .collects_pieces = true,
                     .always_merges = true,
                     .mixes_string_alignments = true,
                     .mixes_constant_alignments = true,
                     .never_merges_tails = true},
};

#define LLD_LINK_GATHERING                                                                                   \
    "lld sorts sections by name, but for MinGW no COMDAT; list their symbols in a file, and link with "      \
    "/order:@FILE (-Wl,-Xlink=/order:@FILE)"

static const struct linker_traits coff_linkers[LINKERS] = {
    [LINKER_UNKNOWN] = {.collects_only_comdat = true,
                        .can_shuffle = true,
                        .gathering_hint = LLD_LINK_GATHERING},
    [LINKER_BFD] = {.lacks_icf = true,
                    .collects_whole_objects = true,
                    .gathering_hint =
                        "GNU ld sorts only the names that have a $; link with -Wl,--sort-section=name"},
    [LINKER_LLD] = {.queues_members = true,
                    .gathering_hint = LLD_LINK_GATHERING,
                    .collects_only_comdat = true,
                    .can_shuffle = true,
                    .ends_without_padding = true,
                    .mixes_string_alignments = true},
};

#define LD64_TRAITS                                                                                          \
    .remembers_members = true, .keeps_last_common = true, .lays_out_needs_first = true,                      \
    .collects_pieces = true, .folds_to_jumps = true, .can_shuffle = true, .mixes_string_alignments = true,   \
    .mixes_constant_alignments = true,                                                                       \
    .duplicates_hint = "ld64.lld merges them unless it is given --no-deduplicate-strings",                   \
    .tails_hint = "ld64.lld merges tails with -Wl,--tail-merge-strings",                                     \
    .gathering_hint = "ld64.lld puts cold functions last, but for those that -order_file names"

/* ld64.lld does not name itself in a file for an old system. */
static const struct linker_traits macho_linkers[LINKERS] = {
    [LINKER_UNKNOWN] = {LD64_TRAITS},
    [LINKER_LD64_LLD] = {LD64_TRAITS, .ends_without_padding = true, .keeps_pools_whole = true},
};

const struct format_traits format_traits[BINARY_FORMATS] = {
    [BINARY_ELF] = {.linkers = elf_linkers,
                    .collector = "--gc-sections",
                    .has_variant_sections = true,
                    .has_pool_sections = true,
                    .shows_all_roots = true},
    [BINARY_COFF] = {.linkers = coff_linkers,
                     .collector = "/opt:ref or --gc-sections",
                     .symbols_lack_sizes = true,
                     .lacks_file_symbols = true,
                     .groups_by_name = true,
                     .cuts_names = true,
                     .without_dwarf =
                         "has no debug info in DWARF, and a PDB is not read; compile with -gdwarf",
                     .mixes_in_loader_tables = true},
    [BINARY_MACHO] = {.linkers = macho_linkers,
                      .symbols_lack_sizes = true,
                      .has_pool_sections = true,
                      .collector = "-dead_strip",
                      .without_dwarf = "has its debug info in the objects or a dSYM, where it is not read",
                      .lacks_file_symbols = true,
                      .exports_what_it_keeps = true,
                      .prefixes_names = true,
                      .drops_overridden_weak = true,
                      .maps_symbols = true},
};
