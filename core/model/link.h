/* The model of one link: flat arrays of rows, joined by 32-bit indexes, with NO_ROW for none.
 *
 * read/ fills in what the files say, place/ what the linker did, and the layers above only look. A snapshot
 * loads into the same rows with only some `data`, and a report with none, so an analysis must do without.
 * Names are raw bytes of a file: never null unless noted, and not always UTF-8. */
#ifndef SECMAP_MODEL_LINK_H
#define SECMAP_MODEL_LINK_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/vector.h"
#include "core/model/contents.h"
#include "core/model/kinds.h"
#include "core/model/memory.h"
#include "core/model/pool.h"
#include "core/model/terms.h"

/* The file that came out of the link. */
struct output {
    const char *path;
    const char *linker_version; /* such as "22.1.8", or null */
    const char *build_id;       /* in hex, or null */
    const char *symbol_file;    /* the separate file that gave the symbols, or null */
    const uint8_t *data;        /* the whole file, if it is at hand */
    uint64_t file_size;
    uint64_t entry;
    uint64_t image_base; /* what relative addresses count from, in a format that has them */
    uint64_t init, fini; /* the functions that the loader calls first and last, or 0 */
    uint64_t tls_address, tls_size, tls_alignment; /* of the TLS block, or zeros */
    enum output_kind kind;
    enum linker linker;
    enum machine machine;
    uint32_t native_flags; /* of the file's header, as its format and machine define them */
    bool is_64, big_endian;
    bool has_symbol_table; /* a .symtab, its own or from `symbol_file` */
    bool has_relro;
    bool debug_only; /* from objcopy --only-keep-debug: every loaded section but the notes is SECTION_ZEROS */
    bool rewritten;  /* changed after the link, as by BOLT or patchelf */
    bool from_map;   /* there is no linked file: its map gave the sections, without their bytes */
    bool has_listed_load_addresses; /* by that map: see link_has_load_addresses() */
};

/* Every section of the output but the null one, in the order of its headers. */
struct output_section {
    const char *name;
    const uint8_t
        *data; /* `size` bytes, decompressed; null for SECTION_ZEROS, and where nothing needs them */
    const char *region, *load_region; /* as the linker script assigns them, or null */
    uint64_t address;
    uint64_t load_offset; /* see output_load_address() */
    uint64_t size;        /* decompressed */
    uint64_t stored_size; /* in the file: less if compressed, 0 for SECTION_ZEROS */
    uint64_t flags;       /* enum section_flag */
    uint64_t alignment;   /* a power of two */
    uint64_t entsize;
    uint64_t digest;         /* in a saved link: see output_section_digest() */
    uint32_t native_type;    /* as its format numbers it: only to report and to compare */
    uint32_t segment_number; /* from 1, or 0 for none: see output_segment() */
    enum section_kind kind;
    enum family family;
    enum prefix prefix; /* none for a look-alike */
    enum reserve reserve;
    bool in_relro;

    uint64_t bytes[SPAN_KINDS];      /* these add up to `size` */
    uint32_t first_span, span_count; /* they tile the section, in address order */
};

/* A stretch of an output section. */
struct span {
    uint64_t offset, size;
    uint32_t row; /* the input section of SPAN_INPUT, the pool of SPAN_MERGED, else NO_ROW */
    enum span_kind kind;
};

/* An object file or an archive member. The members of one archive are neighbours, in archive order. */
struct input {
    const char *file;   /* as the user, the list or the map named it */
    const char *member; /* null for a plain object */
    const char *source; /* its first SYMBOL_FILE name, or null */
    const char *unit;   /* with NEED_SOURCES: the one file that it was compiled from, or null */
    struct bytes bytes; /* the whole object, if it is at hand */
    uint64_t disk_key;  /* with `bytes`: a hash of where on disk they lie, and since when */
    uint32_t namesake;  /* 0, or n for the n-th of several members of one name in an archive */
    uint32_t rank;      /* of its file in the linker's dependency file, from 1; else 0 */
    uint32_t first_section,
        section_count;                   /* row = first_section + index in its file; COMMON rows come last */
    uint32_t first_symbol, symbol_count; /* row = first_symbol + index in its file */
    enum input_kind kind;
    enum input_kind lto_kind; /* of a fat object, what it is to a link with LTO; else INPUT_OBJECT */
    enum machine machine;
    bool is_64, big_endian;
    bool optional; /* a member, or found below a directory: that it was given does not say it was linked */
    bool splits_stack;    /* compiled with -fsplit-stack */
    bool rebuilt;         /* its symbols are in the output and its bytes are not */
    bool embeds_bitcode;  /* as rustc's objects do, for its own LTO */
    bool made_by_lto;     /* a temporary */
    bool has_temporaries; /* of bytecode: all that LTO made of it is among the inputs */
    enum usage used;      /* without an output, every input counts as used */
};

enum compression {
    COMPRESSION_NONE,
    COMPRESSION_ZLIB,
    COMPRESSION_ZSTD
};

/* There are millions of these, so the enums are packed. Index 0 of each input has a row too, of type
 * SECTION_NULL: see section_is_listed(). Each common symbol gets a SECTION_ZEROS row named COMMON. */
struct input_section {
    const char *name; /* .zdebug_x is named .debug_x */
    /* `size` bytes; null for SECTION_ZEROS and when the input is not at hand. While `compression` is set,
     * this is the compressed stream instead, past its header, and `stored_size` long. */
    const uint8_t *data;
    uint64_t size;   /* decompressed */
    uint64_t offset; /* in `output`, when placed or folded */
    uint64_t stored_size;
    uint32_t shrunk_by;   /* bytes that linker relaxation removed: see section_output_size() */
    uint32_t flags;       /* enum section_flag */
    uint32_t native_type; /* as its format numbers it: only to report and to compare */
    uint32_t entsize;
    uint32_t input;
    uint32_t index;       /* in its file; COMMON_INDEX for a COMMON row */
    uint32_t relocations; /* the row of the SECTION_RELOCATIONS that applies to it */
    uint32_t group;       /* the row of its COMDAT group: a SECTION_GROUP section, or else the first member */
    uint32_t leader;      /* while it is placed: the section that it is kept and discarded with, if any */
    uint32_t first_symbol; /* see each_defined_symbol; of a COMDAT SECTION_GROUP section, its signature */
    uint32_t output;       /* when placed, folded, merged or rebuilt; with fate unknown, set if known */
    union {
        uint32_t twin; /* folded: the section that stands in; discarded as comdat: the kept copy, if known */
        uint32_t pool; /* when section_is_mergeable(): the pool that counts its pieces, if any */
    };
    uint8_t alignment_log2;
    enum section_kind kind : 8;
    enum compression compression : 8;
    enum family family : 8;
    enum prefix prefix : 8; /* none for a look-alike */
    enum fate fate : 8;
    enum reason reason : 8;
    enum evidence evidence : 8;
};

/* Where a section comes in the order of core/place/order/name_order.h. */
struct name_rank {
    uint32_t name;     /* from 1, and equal for those that sort alike; 0 if it has no place in the order */
    uint32_t in_input; /* from 0 */
};

/* A stretch of a section that LTO made, and the input that it was compiled from. See origin.h. */
struct origin_run {
    uint32_t section, input;
    uint64_t offset, size;
    uint64_t shrunk_by; /* how much of it is not known to be left after linker relaxation */
};

/* A function or variable, or a stretch of a unit's code between those, and its source. See source_map.h. */
struct source_run {
    const char *file;   /* relative to the link's `source_root`, unless it lies far from there */
    const char *symbol; /* the one that the debug info describes, or null */
    uint64_t offset, size;
    uint32_t section; /* a row of `output_sections` or, without an output, of `sections` */
    uint32_t line;    /* of the definition, or 0 */
};

/* A symbol of an input, or of the output. */
struct symbol {
    const char *name; /* of a SYMBOL_SECTION symbol, its section's */
    /* The offset in `section`: without the Thumb bit, and for TLS too. Without a section, st_value. */
    uint64_t value;
    uint64_t size;
    uint32_t section; /* a row of `sections`, or of `output_sections`; NO_ROW if undefined or absolute */
    uint32_t next_in_section;
    uint32_t name_hash; /* the low half of hash_string(name), where symbol_is_named() */
    enum symbol_type type : 8;
    enum symbol_binding binding : 8;
    enum symbol_visibility visibility : 8;
    bool undefined : 1;
    bool absolute : 1;
    bool exported : 1; /* of the output: it comes from .dynsym */
};

/* A relocation that the dynamic loader, or a static program's start-up code, applies to the output. RELR
 * needs no rows, since its fields hold their link-time values already. */
struct dynamic_relocation {
    uint64_t address;
    uint64_t addend;
    uint32_t type;
    uint32_t symbol; /* a row of `output_symbols` */
    bool has_addend;
};

/* A table that the output's headers point to, such as that of its imports, in a section that inputs share.
 * Some import libraries bring its parts as sections, so what is placed there counts first. */
struct linker_range {
    uint64_t address, size;
};

/* What a linker's map says of one input section that it kept. Nothing here has been verified. */
struct map_row {
    const char *name;
    uint64_t offset, size;
    uint32_t input;
    uint32_t section; /* set for an INPUT_MISSING input, whose sections were made from these rows */
    uint32_t output;
    uint32_t line;
    bool offset_known; /* false where this linker is known to print a false one */
};

/* What a linker's map says of bytes that the script skipped, by an assignment to the location counter. */
struct map_skip {
    uint64_t offset, size;
    uint32_t output;
    bool only_aligns;
};

/* Section `from` has a relocation against section `to`, with symbols resolved as the linker did. */
struct reference {
    uint32_t from, to;
    uint32_t symbol; /* the definition, or a section symbol */
    uint32_t piece;  /* when `to` was merged */
};

/* A shared library that was named after the output. It brings no bytes to the link. */
struct other_library {
    const char *path;
    bool is_listed;        /* in a list of files, not on the command line */
    struct bytes snapshot; /* of it alone, where the link is saved */
};

/* Bytes of the output that exist only for the function or variable at another place. */
struct saved_charge {
    uint32_t output, subject_output;
    uint64_t offset, size, subject_offset;
};

/* What a saved link holds in place of its files. */
struct stand_ins {
    uint64_t files_digest;
    uint64_t program_digest;                /* of a record: see `struct format`. Else 0. */
    bool has_code;                          /* every loaded byte of the output */
    bool is_read_closely;                   /* any command may look at its symbols and bytes */
    struct contents output_alone, stripped; /* as the linked file gives them without the inputs */
    VECTOR(struct saved_charge) charges;    /* where it lacks the code */
};

struct mapped_file {
    void *start;
    size_t size;
    const char *path;
};

struct link {
    enum binary_format format; /* of the output and of every object */
    bool has_output;
    bool is_saved;             /* loaded from a snapshot or a report */
    bool from_report;          /* no bytes, references or debug pieces */
    bool has_relocation_table; /* for this machine; without one, relocation evidence is not used */
    bool has_all_inputs;       /* nothing in the output points to another, but for the C runtime's start */
    bool linker_named_inputs;  /* in a dependency file or a map, so none was forgotten */
    bool saw_gc, saw_icf;      /* the output shows that --gc-sections, or --icf, removed something */
    struct output output;
    const char *label;       /* the name that it was saved under, or null */
    const char *script_path; /* a linker script among the files that replaces the built-in rules, or null */
    const char *map_path;    /* or null */
    bool map_is_partial;     /* some sections that were copied have no map row */
    /* The output's symbols were read only for NEED_OUTPUT_SYMBOLS, which brought so many of the last
     * warnings. */
    bool has_optional_symbols;
    uint32_t symbol_warning_count;

    VECTOR(struct segment) segments; /* in the order of their headers */
    VECTOR(struct output_section) output_sections;
    VECTOR(struct symbol) output_symbols; /* .symtab in its order, then .dynsym in its order */
    VECTOR(struct dynamic_relocation) dynamic_relocations;
    VECTOR(struct linker_range) linker_ranges; /* sorted; they do not overlap */
    VECTOR(struct span) spans;

    VECTOR(struct input) inputs;
    VECTOR(struct input_section) sections;
    VECTOR(struct symbol) symbols;
    VECTOR(struct map_row) map_rows;
    VECTOR(struct map_skip) map_skips;
    VECTOR(struct name_rank) name_ranks; /* by section, while they are placed; empty in most formats */

    VECTOR(struct pool) pools;
    VECTOR(struct piece) pieces;
    VECTOR(struct piece_copy) piece_copies;

    VECTOR(struct origin_run) origins; /* sorted by section, then by offset; they do not overlap */
    row_list piece_origins;            /* by piece, as far as any has one: see copy_owner() */

    VECTOR(struct reference) references; /* with NEED_REFERENCES; sorted by `from`, each once */
    row_list roots; /* with NEED_REFERENCES: the entry point's section, then those of exported symbols */
    /* With NEED_DIGESTS, by section row: a hash of its bytes without the relocated fields, or 0. */
    VECTOR(uint64_t) digests;
    VECTOR(uint64_t)
    symbol_digests; /* the same by symbol row, for a symbol that is only a part of its section */

    /* These three come with NEED_SOURCES. */
    VECTOR(struct source_run) source_runs; /* sorted by holder, then by offset; they do not overlap */
    const char *source_root;               /* the top of the source tree when it was compiled, or null */
    const char *source_flaw;               /* why some of the debug info could not be read, or null */

    /* These three come with NEED_CONTENTS. */
    struct contents contents;
    VECTOR(struct header) headers;
    VECTOR(const char *) symbol_versions; /* by row of `output_symbols`: "@V", "@@V" or null */

    struct stand_ins saved;
    text_list command;             /* of a record: the linker's words, with response files in their places */
    VECTOR(struct region) regions; /* see core/analyze/regions.h for their use */

    VECTOR(struct other_library) other_libraries;
    VECTOR(const char *) warnings;
    VECTOR(const char *) read_paths; /* with the files that lists and scripts led to */
    VECTOR(struct mapped_file) mapped_files;
    struct arena arena;
};

/* A zeroed link is empty. This unmaps its files, frees it and leaves it empty. */
void link_free(struct link *link);
PRINTF_LIKE(2, 3) void link_warn(struct link *link, const char *format, ...);
/* Lets the system take back the memory behind a large range of a mapped file. The bytes stay readable. */
void link_release_pages(const struct link *link, struct bytes bytes);
void link_release_files(const struct link *link);
/* "a.o", "lib.a(a.o)", or "lib.a(a.o#2)" for one of several members of that name. */
const char *input_label(struct arena *arena, const struct input *input);
/* The first output section of that name, or NO_ROW. It searches, so keep it out of loops over sections. */
uint32_t link_find_output_section(const struct link *link, const char *name);

/* A hash of every byte of the output or, without one, of all the files. 0 if they are not known. */
uint64_t link_files_digest(const struct link *link);
/* 0 if it is not known. It hashes the bytes unless the link holds the digest. */
uint64_t output_section_digest(const struct output_section *section);
/* The span that holds the offset, or null if the section has none. */
const struct span *link_span_at(const struct link *link, const struct output_section *section,
                                uint64_t offset);

/* Why link_has_load_addresses() is false, and what to give. */
const char *link_load_address_advice(const struct link *link);

/* Whether the output still names its statics, as it does not after ld -x or strip -x. */
bool link_has_local_symbols(const struct link *link);

/* The row after the last input of the same file: of an archive's members, or of one object. */
uint32_t link_end_of_file(const struct link *link, uint32_t input);

/* A section with every index NO_ROW. */
struct input_section section_blank(void);

/* False for symbols that name no variable or function: sections, files, .L labels and Arm's $x and $d. */
bool symbol_is_named(const struct symbol *symbol);

/* Declares `row` as each named symbol that an input section defines, in symbol table order. */
// NOLINTBEGIN(bugprone-macro-parentheses): `row` is declared
#define each_defined_symbol(row, link, section)                                                              \
    for (uint32_t row = (section)->kind == SECTION_GROUP ? NO_ROW : (section)->first_symbol; row != NO_ROW;  \
         row = (link)->symbols.items[row].next_in_section)
#define each_section_of(row, input)                                                                          \
    for (uint32_t row = (input)->first_section; row < (input)->first_section + (input)->section_count; row++)
#define each_symbol_of(row, input)                                                                           \
    for (uint32_t row = (input)->first_symbol; row < (input)->first_symbol + (input)->symbol_count; row++)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool linker_is_at_least(const struct output *output, enum linker linker, unsigned major)
{
    return output->linker == linker && output->linker_version &&
           strtoul(output->linker_version, NULL, 10) >= major;
}

/* Whether only symbols or a map say what the loaded sections hold. */
static inline bool output_lacks_bytes(const struct output *output)
{
    return output->debug_only || output->from_map;
}

/* Not so in a file that an older secmap saved. A debug-only file does not say which sections are stored. */
static inline bool link_has_load_addresses(const struct link *link)
{
    return link->output.has_listed_load_addresses || (link->segments.count && !link->output.debug_only);
}

static inline uint64_t output_load_address(const struct output_section *section)
{
    return section->address + section->load_offset;
}

/* Whether its contents are stored at one address, and copied to another to be used. */
static inline bool output_has_load_image(const struct output_section *section)
{
    return section->load_offset && section->kind != SECTION_ZEROS && section->size;
}

/* The addresses that it takes. .tbss takes none, since each thread has its own. */
static inline uint64_t output_memory_size(const struct output_section *section)
{
    return section->kind == SECTION_ZEROS && (section->flags & FLAG_TLS) ? 0 : section->size;
}

/* Null if it is in none. */
static inline const struct segment *output_segment(const struct link *link,
                                                   const struct output_section *section)
{
    const uint32_t row = section->segment_number - 1;
    return row < link->segments.count ? &link->segments.items[row] : NULL;
}

static inline bool link_is_snapshot(const struct link *link)
{
    return link->is_saved && !link->from_report;
}

static inline bool link_has_code(const struct link *link)
{
    return !link->is_saved || link->saved.has_code;
}

/* A snapshot never holds the code or the relocations of inputs. */
static inline bool body_is_readable(const struct link *link, const struct body *body)
{
    return body->section == NO_ROW ? link_has_code(link) : !link->is_saved;
}

/* Among the objects of a program, or in a list of them, a library is an input, not a second link. */
static inline bool library_is_input(const struct link *link, const struct other_library *library)
{
    return link->inputs.count && (library->is_listed || link->output.kind != OUTPUT_SHARED);
}

static inline struct bytes section_bytes(const struct input_section *section)
{
    return (struct bytes){section->compression ? NULL : section->data, section->size};
}

static inline struct bytes output_bytes(const struct output_section *section)
{
    return (struct bytes){section->data, section->size};
}

static inline uint64_t section_digest(const struct link *link, uint32_t row)
{
    return row < link->digests.count ? link->digests.items[row] : 0;
}

static inline uint64_t symbol_digest(const struct link *link, uint32_t row)
{
    return row < link->symbol_digests.count ? link->symbol_digests.items[row] : 0;
}

static inline const char *symbol_version(const struct link *link, uint32_t row)
{
    return row < link->symbol_versions.count ? link->symbol_versions.items[row] : NULL;
}

static inline const char *body_section_name(const struct link *link, const struct body *body)
{
    return body->section == NO_ROW ? link->output_sections.items[body->output].name
                                   : link->sections.items[body->section].name;
}

static inline uint64_t section_alignment(const struct input_section *section)
{
    return UINT64_C(1) << section->alignment_log2;
}

static inline uint64_t section_output_size(const struct input_section *section)
{
    return section->size - section->shrunk_by;
}

/* Linkers copy a merge section that has relocations as ordinary data. */
static inline bool section_is_mergeable(const struct input_section *section)
{
    return (section->flags & FLAG_MERGE) && section->entsize && section->relocations == NO_ROW &&
           section->kind != SECTION_ZEROS && section->fate != FATE_PLACED && section->fate != FATE_FOLDED;
}

/* Whether a report has a row for it: every real section of an input that may have been linked. */
static inline bool section_is_listed(const struct link *link, const struct input_section *section)
{
    return section->kind != SECTION_NULL && link->inputs.items[section->input].used != USAGE_UNUSED;
}

#endif
