/* What each format, and each linker of it, does differently. An unknown linker has none of these traits. */
#ifndef SECMAP_MODEL_LINKERS_H
#define SECMAP_MODEL_LINKERS_H

#include "core/model/link.h"

struct linker_traits {
    /* Taking inputs. */
    bool remembers_members;      /* that it has passed, and takes one the moment something needs it */
    bool queues_members;         /* it reads those that are needed only after every file that it was given */
    bool keeps_archive_order;    /* in the output, whichever member was needed first */
    bool lays_out_needs_first;   /* an input follows the members that it took: see order/needs.c */
    bool keeps_first_common;     /* whatever its size */
    bool keeps_last_common;      /* of equal ones, in an order of loading that the output does not show */
    bool keeps_all_macro_groups; /* every copy of those that gcc makes for .debug_macro */
    /* --gc-sections and ICF. */
    bool keeps_exception_tables;
    bool keeps_overridden_weak;  /* if it met the weak definition first */
    bool collects_pieces;        /* one by one, and not with their sections */
    bool collects_whole_objects; /* of one that keeps nothing loaded, the debug sections too */
    bool collects_only_comdat;   /* and folds nothing else */
    bool lacks_icf;
    bool keeps_most_aligned_twin;
    bool drops_folded_symbols;
    bool folds_to_jumps; /* a function whose address is taken may become a jump to its twin */
    /* Layout. */
    bool has_one_bucket; /* it sorts no kind of section ahead of another: see order_bucket() */
    bool parts_buckets;  /* unless a script mixes them; ICF may then keep the later of two twins */
    bool can_shuffle;
    bool ends_without_padding;
    bool keeps_relocated_ctors_order; /* it reverses the words of .ctors, and not their dynamic relocations */
    /* Merging. */
    bool always_merges;                                      /* as lld does not at -O0 */
    bool keeps_pools_whole;                                  /* each is one block of the output */
    bool mixes_string_alignments, mixes_constant_alignments; /* in one pool */
    bool never_merges_tails;
    /* Code. */
    bool skips_lone_jumps;    /* it may send a call of a function that only jumps to where that leads */
    bool copies_tables_whole; /* and removes no entry that is not needed: see `entry_size` in arch.h */
    bool makes_descriptors;   /* its own .opd, and copies no input's */
    bool bases_on_got;        /* off x86, GOT-relative fields count from .got */
    bool bases_i386_on_got;   /* and its _GLOBAL_OFFSET_TABLE_ is not that base */
    /* For sentences. */
    const char *duplicates_hint, *tails_hint; /* where these are not those of the ELF linkers */
    const char *gathering_hint; /* without variant sections: how inputs of one prefix come to lie together */
};

struct format_traits {
    const struct linker_traits *linkers; /* by enum linker */
    bool symbols_lack_sizes;             /* an input's reaches to the next: see link_size_output_symbols() */
    bool groups_by_name;                 /* .text$x goes into .text, sorted by its whole name */
    bool has_variant_sections; /* such as .text.hot; without them, a linker can only put a prefix together */
    bool has_pool_sections;    /* output sections that are all merged strings or constants */
    bool shows_all_roots;      /* of garbage collection, in the objects and the output */
    bool cuts_names;           /* of output sections: see section_name_cut_prefix() */
    bool lacks_file_symbols;
    bool exports_what_it_keeps;  /* in a program, so that being exported kept nothing */
    bool prefixes_names;         /* with an underscore: C's main is _main */
    bool drops_overridden_weak;  /* a weak definition's group loses to a strong definition too */
    bool maps_symbols;           /* a map lists symbols, and so no section that has none */
    bool mixes_in_loader_tables; /* among the inputs' bytes: see `linker_ranges` */
    /* For sentences. */
    const char *collector; /* what removes the sections that nothing refers to */
    const char
        *without_dwarf; /* follows a file's name, where its debug info goes to a file that is not read */
};

extern const struct format_traits format_traits[BINARY_FORMATS];

static inline const struct format_traits *format_traits_of(const struct link *link)
{
    return &format_traits[link->format];
}

/* The name as a compiler for ELF would write it. */
static inline const char *name_without_prefix(const struct link *link, const char *name)
{
    return name + (format_traits_of(link)->prefixes_names && name[0] == '_');
}

static inline const struct linker_traits *traits_of(const struct link *link)
{
    return &format_traits_of(link)->linkers[link->output.linker];
}

#endif
