/* The names in these lists, and the meaning of their numbers, are the file format: add to them, and change
 * none. The fields that they map onto may change freely. docs/snapshots.md names each table and column. */
#include "core/read/snapshot/schema.h"

#include "core/base/memory.h"
#include "core/model/request.h"

_Static_assert(CONTENT_HASHING == 1, "rename the column hashed_as_1, so that older hashes read as unknown");

static const char *const usage_words[] = {
    [USAGE_UNKNOWN] = "unknown", [USAGE_USED] = "used", [USAGE_UNUSED] = "unused"};

static const char *const section_kind_words[SECTION_KINDS] = {[SECTION_NULL] = "null",
                                                              [SECTION_BYTES] = "bytes",
                                                              [SECTION_ZEROS] = "zeros",
                                                              [SECTION_NOTE] = "note",
                                                              [SECTION_CONSTRUCTORS] = "constructors",
                                                              [SECTION_DESTRUCTORS] = "destructors",
                                                              [SECTION_EARLY_CONSTRUCTORS] =
                                                                  "early-constructors",
                                                              [SECTION_OTHER] = "other",
                                                              [SECTION_LOADER_TABLE] = "loader-table",
                                                              [SECTION_RELATIVE_MAP] = "relative-map",
                                                              [SECTION_LINKER_HINT] = "linker-hint",
                                                              [SECTION_GROUP] = "group",
                                                              [SECTION_SYMBOLS] = "symbols",
                                                              [SECTION_NAMES] = "names",
                                                              [SECTION_RELOCATIONS] = "relocations"};

static const char *const reserve_words[] = {[RESERVE_SOME] = "some", [RESERVE_ALL] = "all"};

static bool is_group(const void *row)
{
    return ((const struct input_section *)row)->kind == SECTION_GROUP;
}

static bool has_pool(const void *row)
{
    return section_is_mergeable(row);
}

static bool has_twin(const void *row)
{
    return !section_is_mergeable(row);
}

static bool is_input_span(const void *row)
{
    return ((const struct span *)row)->kind == SPAN_INPUT;
}

static bool is_merged_span(const void *row)
{
    return ((const struct span *)row)->kind == SPAN_MERGED;
}

static uint64_t name_of(const struct link *link, uint32_t section)
{
    return section == NO_ROW ? 0 : (uintptr_t)link->sections.items[section].name;
}

static uint64_t size_of(const struct link *link, uint32_t section)
{
    return section == NO_ROW ? 0 : link->sections.items[section].size;
}

static uint64_t symbol_name_base(const struct link *link, const void *row)
{
    return name_of(link, ((const struct symbol *)row)->section);
}

static uint64_t symbol_size_base(const struct link *link, const void *row)
{
    const struct symbol *symbol = row;
    return symbol->type == SYMBOL_FUNCTION || symbol->type == SYMBOL_VARIABLE ? size_of(link, symbol->section)
                                                                              : 0;
}

static uint64_t body_name_base(const struct link *link, const void *row)
{
    return name_of(link, ((const struct body *)row)->section);
}

static uint64_t body_size_base(const struct link *link, const void *row)
{
    return size_of(link, ((const struct body *)row)->section);
}

static uint64_t body_digest_base(const struct link *link, const void *row)
{
    (void)link;
    return ((const struct body *)row)->digest;
}

/* A debug pool has no copies by now, unless they are needed. */
static bool wants_copies(const struct link *link, uint32_t first, uint32_t count)
{
    vector_each (pool, &link->pools)
        if (pool->copy_count && pool->first_copy < first + count &&
            first < (uint64_t)pool->first_copy + pool->copy_count)
            return true;
    return false;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression,performance-no-int-to-ptr)

#define WITH_SYMBOLS (NEED_SYMBOLS | NEED_OUTPUT_SYMBOLS | NEED_REFERENCES)

/* The name, the vector of struct link, and the rest of its struct saved_table. */
#define TABLES(X) \
    X(warnings,            warnings, ) \
    X(command,             command, ) \
    X(regions,             regions, ) \
    X(segments,            segments, ) \
    X(libraries,           other_libraries, ) \
    X(output_sections,     output_sections, ) \
    X(linker_ranges,       linker_ranges, ) \
    X(spans,               spans, ) \
    X(output_symbols,      output_symbols,  .needs = WITH_SYMBOLS) \
    X(dynamic_relocations, dynamic_relocations, .needs = WITH_SYMBOLS) \
    X(charges,             saved.charges,   .needs = NEED_CHARGES) \
    X(inputs,              inputs, ) \
    X(sections,            sections, ) \
    X(symbols,             symbols,         .needs = WITH_SYMBOLS) \
    X(pools,               pools,           .is_first = true) \
    X(pieces,              pieces, ) \
    X(copies,              piece_copies,    .wants = wants_copies) \
    X(origins,             origins, ) \
    X(piece_origins,       piece_origins, ) \
    X(sources,             source_runs,     .needs = NEED_SOURCES) \
    X(references,          references,      .needs = NEED_REFERENCES) \
    X(roots,               roots,           .needs = NEED_REFERENCES) \
    X(section_digests,     digests,         .needs = NEED_SAVED_DIGESTS) \
    X(symbol_digests,      symbol_digests,  .needs = NEED_SAVED_DIGESTS) \
    X(symbol_versions,     symbol_versions, .needs = NEED_CONTENTS) \
    X(headers,             headers,         .needs = NEED_CONTENTS) \
    X(bodies,              contents.bodies, .needs = NEED_CONTENTS) \
    X(output_bodies,       saved.output_alone.bodies, .needs = NEED_CONTENTS) \
    X(stripped_bodies,     saved.stripped.bodies,     .needs = NEED_CONTENTS)

#define WORDS(list) .words = list, .word_count = COUNT_OF(list)
#define OF(table) .target = &saved_tables[table##_index]
#define REQUIRED .is_required = true

/* The table, the name, the field of its row, the type, and the rest of its struct saved_column. */
#define COLUMNS(X) \
    X(link, from_report,          .from_report,             NUMBER, ) \
    X(link, has_relocation_table, .has_relocation_table,    NUMBER, ) \
    X(link, has_all_inputs,       .has_all_inputs,          NUMBER, ) \
    X(link, linker_named_inputs,  .linker_named_inputs,     NUMBER, ) \
    X(link, saw_gc,               .saw_gc,                  NUMBER, ) \
    X(link, saw_icf,              .saw_icf,                 NUMBER, ) \
    X(link, map,                  .map_path,                NAME, ) \
    X(link, script,               .script_path,             NAME, ) \
    X(link, label,                .label,                   NAME, ) \
    X(link, files_digest,         .saved.files_digest,      NUMBER, ) \
    X(link, has_code,             .saved.has_code,          NUMBER, ) \
    X(link, program_digest,       .saved.program_digest,    NUMBER, ) \
    X(link, is_read_closely,      .saved.is_read_closely,   NUMBER, ) \
    X(link, optional_symbols,     .has_optional_symbols,    NUMBER, ) \
    X(link, symbol_warnings,      .symbol_warning_count,    NUMBER, ) \
    X(link, hashed_as_1,          .contents.is_known,       NUMBER, .needs = NEED_CONTENTS) \
    X(link, arrangement,          .contents.arrangement,    NUMBER, ) \
    X(link, has_output_bodies,    .saved.output_alone.is_known,    NUMBER, ) \
    X(link, output_arrangement,   .saved.output_alone.arrangement, NUMBER, ) \
    X(link, has_stripped_bodies,  .saved.stripped.is_known,        NUMBER, ) \
    X(link, stripped_arrangement, .saved.stripped.arrangement,     NUMBER, ) \
    X(link, format,               .format,                  WORD, WORDS(binary_format_words)) \
    X(link, source_root,          .source_root,             NAME, ) \
    X(link, source_flaw,          .source_flaw,             NAME, .needs = NEED_SOURCES) \
    X(link, has_output,           .has_output,              NUMBER, ) \
    X(link, file,                 .output.path,             NAME, ) \
    X(link, kind,                 .output.kind,             WORD, WORDS(output_kind_words)) \
    X(link, linker,               .output.linker,           WORD, WORDS(linker_words)) \
    X(link, linker_version,       .output.linker_version,   NAME, ) \
    X(link, build_id,             .output.build_id,         NAME, ) \
    X(link, symbol_file,          .output.symbol_file,      NAME, ) \
    X(link, size,                 .output.file_size,        NUMBER, ) \
    X(link, entry,                .output.entry,            NUMBER, ) \
    X(link, image_base,           .output.image_base,       NUMBER, ) \
    X(link, init,                 .output.init,             NUMBER, ) \
    X(link, fini,                 .output.fini,             NUMBER, ) \
    X(link, tls_address,          .output.tls_address,      NUMBER, ) \
    X(link, tls_size,             .output.tls_size,         NUMBER, ) \
    X(link, tls_alignment,        .output.tls_alignment,    NUMBER, ) \
    X(link, machine,              .output.machine,          NUMBER, ) \
    X(link, native_flags,         .output.native_flags,     NUMBER, ) \
    X(link, is_64,                .output.is_64,            NUMBER, ) \
    X(link, big_endian,           .output.big_endian,       NUMBER, ) \
    X(link, has_symbol_table,     .output.has_symbol_table, NUMBER, ) \
    X(link, has_relro,            .output.has_relro,        NUMBER, ) \
    X(link, debug_only,           .output.debug_only,       NUMBER, ) \
    X(link, rewritten,            .output.rewritten,        NUMBER, ) \
    X(link, from_map,             .output.from_map,         NUMBER, ) \
    X(link, listed_load_addresses, .output.has_listed_load_addresses, NUMBER, ) \
    \
    X(warnings, text, , NAME, REQUIRED) \
    X(command,  word, , NAME, REQUIRED) \
    \
    X(regions, name,   .name,   NAME, REQUIRED) \
    X(regions, origin, .origin, NUMBER, ) \
    X(regions, length, .length, NUMBER, ) \
    \
    X(segments, name,          .name,          NAME, ) \
    X(segments, address,       .address,       NUMBER, ) \
    X(segments, load_address,  .load_address,  NUMBER, ) \
    X(segments, file_offset,   .file_offset,   NUMBER, ) \
    X(segments, size,          .size,          NUMBER, ) \
    X(segments, stored_size,   .stored_size,   NUMBER, ) \
    X(segments, alignment,     .alignment,     NUMBER, ) \
    X(segments, relro_address, .relro_address, NUMBER, ) \
    X(segments, relro_size,    .relro_size,    NUMBER, ) \
    X(segments, permissions,   .permissions,   NUMBER, ) \
    \
    X(libraries, path,     .path,          NAME, REQUIRED) \
    X(libraries, listed,   .is_listed,     NUMBER, ) \
    X(libraries, size,     .snapshot.size, NUMBER, ) \
    X(libraries, snapshot, .snapshot.data, BYTES, .size = get_libraries_size) \
    \
    X(output_sections, name,          .name,        NAME, REQUIRED) \
    X(output_sections, address,       .address,     NUMBER, ) \
    X(output_sections, load_offset,   .load_offset, NUMBER, ) \
    X(output_sections, segment,       .segment_number, NUMBER, ) \
    X(output_sections, region,        .region,      NAME, ) \
    X(output_sections, load_region,   .load_region, NAME, ) \
    X(output_sections, size,          .size,        NUMBER, ) \
    X(output_sections, stored_size,   .stored_size, NUMBER, ) \
    X(output_sections, kind,          .kind,        WORD, WORDS(section_kind_words)) \
    X(output_sections, native_type,   .native_type, NUMBER, ) \
    X(output_sections, flags,         .flags,       NUMBER, ) \
    X(output_sections, alignment,     .alignment,   NUMBER, ) \
    X(output_sections, entsize,       .entsize,     NUMBER, ) \
    X(output_sections, family,        .family,      WORD, WORDS(family_words)) \
    X(output_sections, prefix,        .prefix,      WORD, WORDS(prefix_words)) \
    X(output_sections, in_relro,      .in_relro,    NUMBER, ) \
    X(output_sections, first_span,    .first_span,  NUMBER, ) \
    X(output_sections, span_count,    .span_count,  NUMBER, ) \
    X(output_sections, input_bytes,   .bytes[SPAN_INPUT],   NUMBER, ) \
    X(output_sections, merged_bytes,  .bytes[SPAN_MERGED],  NUMBER, ) \
    X(output_sections, linker_bytes,  .bytes[SPAN_LINKER],  NUMBER, ) \
    X(output_sections, padding_bytes, .bytes[SPAN_PADDING], NUMBER, ) \
    X(output_sections, unknown_bytes, .bytes[SPAN_UNKNOWN], NUMBER, ) \
    X(output_sections, reserved_bytes, .bytes[SPAN_RESERVED], NUMBER, ) \
    X(output_sections, reserve,       .reserve,     WORD, WORDS(reserve_words)) \
    X(output_sections, digest,        .digest,      NUMBER, ) \
    X(output_sections, data,          .data,        BYTES, .needs = NEED_BYTES, \
                                                           .size = get_output_sections_size) \
    \
    X(linker_ranges, address, .address, NUMBER, ) \
    X(linker_ranges, size,    .size,    NUMBER, ) \
    \
    X(spans, kind,    .kind,   WORD, WORDS(span_kind_words)) \
    X(spans, size,    .size,   NUMBER, ) \
    X(spans, section, .row,    ROW, OF(sections), .applies = is_input_span) \
    X(spans, pool,    .row,    ROW, OF(pools), .applies = is_merged_span, .shares_field = true) \
    \
    SYMBOL_COLUMNS(X, output_symbols, output_sections) \
    X(output_symbols, name,     .name,     NAME, REQUIRED) \
    X(output_symbols, size,     .size,     NUMBER, ) \
    X(output_symbols, exported, .exported, NUMBER, ) \
    \
    X(dynamic_relocations, address,    .address,    NUMBER, ) \
    X(dynamic_relocations, addend,     .addend,     NUMBER, ) \
    X(dynamic_relocations, has_addend, .has_addend, NUMBER, ) \
    X(dynamic_relocations, type,       .type,       NUMBER, ) \
    X(dynamic_relocations, symbol,     .symbol,     ROW, OF(output_symbols)) \
    \
    X(charges, output,         .output,         ROW, OF(output_sections), REQUIRED) \
    X(charges, offset,         .offset,         NUMBER, ) \
    X(charges, size,           .size,           NUMBER, ) \
    X(charges, subject_output, .subject_output, ROW, OF(output_sections), REQUIRED) \
    X(charges, subject_offset, .subject_offset, NUMBER, ) \
    \
    X(inputs, file,          .file,          NAME, REQUIRED) \
    X(inputs, member,        .member,        NAME, ) \
    X(inputs, source,        .source,        NAME, ) \
    X(inputs, unit,          .unit,          NAME, ) \
    X(inputs, namesake,      .namesake,      NUMBER, ) \
    X(inputs, kind,          .kind,          WORD, WORDS(input_kind_words)) \
    X(inputs, used,          .used,          WORD, WORDS(usage_words)) \
    X(inputs, machine,       .machine,       NUMBER, ) \
    X(inputs, is_64,         .is_64,         NUMBER, ) \
    X(inputs, big_endian,    .big_endian,    NUMBER, ) \
    X(inputs, optional,      .optional,      NUMBER, ) \
    X(inputs, rebuilt,       .rebuilt,       NUMBER, ) \
    X(inputs, made_by_lto,   .made_by_lto,   NUMBER, ) \
    X(inputs, has_temporaries, .has_temporaries, NUMBER, ) \
    X(inputs, first_section, .first_section, NUMBER, ) \
    X(inputs, section_count, .section_count, NUMBER, ) \
    X(inputs, first_symbol,  .first_symbol,  NUMBER, .needs = WITH_SYMBOLS) \
    X(inputs, symbol_count,  .symbol_count,  NUMBER, .needs = WITH_SYMBOLS) \
    \
    X(sections, name,           .name,           NAME, REQUIRED) \
    X(sections, input,          .input,          ROW, OF(inputs), REQUIRED) \
    X(sections, index,          .index,          NUMBER, ) \
    X(sections, size,           .size,           NUMBER, ) \
    X(sections, kind,           .kind,           WORD, WORDS(section_kind_words)) \
    X(sections, native_type,    .native_type,    NUMBER, ) \
    X(sections, flags,          .flags,          NUMBER, ) \
    X(sections, alignment_log2, .alignment_log2, NUMBER, ) \
    X(sections, entsize,        .entsize,        NUMBER, ) \
    X(sections, family,         .family,         WORD, WORDS(family_words)) \
    X(sections, prefix,         .prefix,         WORD, WORDS(prefix_words)) \
    X(sections, fate,           .fate,           WORD, WORDS(fate_words)) \
    X(sections, reason,         .reason,         WORD, WORDS(reason_words)) \
    X(sections, evidence,       .evidence,       WORD, WORDS(evidence_words)) \
    X(sections, output,         .output,         ROW, OF(output_sections)) \
    X(sections, offset,         .offset,         NUMBER, ) \
    X(sections, shrunk_by,      .shrunk_by,      NUMBER, ) \
    X(sections, relocations,    .relocations,    ROW, OF(sections)) \
    X(sections, group,          .group,          ROW, OF(sections)) \
    X(sections, signature,      .first_symbol,   ROW, OF(symbols), .applies = is_group) \
    X(sections, twin,           .twin,           ROW, OF(sections), .applies = has_twin) \
    X(sections, pool,           .pool,           ROW, OF(pools), .applies = has_pool, .shares_field = true) \
    X(sections, data,           .data,           BYTES, .needs = NEED_BYTES, .size = get_sections_size) \
    \
    SYMBOL_COLUMNS(X, symbols, sections) \
    X(symbols, name, .name, NAME, REQUIRED, .base = symbol_name_base) \
    X(symbols, size, .size, NUMBER, .base = symbol_size_base) \
    \
    X(pools, name,                .name,                    NAME, REQUIRED) \
    X(pools, output,              .output,                  ROW, OF(output_sections)) \
    X(pools, entsize,             .entsize,                 NUMBER, ) \
    X(pools, alignment,           .alignment,               NUMBER, ) \
    X(pools, offset,              .offset,                  NUMBER, ) \
    X(pools, end,                 .end,                     NUMBER, ) \
    X(pools, strings,             .is_strings,              NUMBER, ) \
    X(pools, allocated,           .allocated,               NUMBER, ) \
    X(pools, basis,               .basis,                   WORD, WORDS(pool_basis_words)) \
    X(pools, input_pieces,        .figures.input_pieces,    NUMBER, ) \
    X(pools, input_bytes,         .figures.input_bytes,     NUMBER, ) \
    X(pools, unique_pieces,       .figures.unique_pieces,   NUMBER, ) \
    X(pools, unique_bytes,        .figures.unique_bytes,    NUMBER, ) \
    X(pools, dropped_bytes,       .figures.dropped_bytes,   NUMBER, ) \
    X(pools, duplicate_bytes,     .figures.duplicate_bytes, NUMBER, ) \
    X(pools, tail_bytes,          .figures.tail_bytes,      NUMBER, ) \
    X(pools, added_bytes,         .figures.added_bytes,     NUMBER, ) \
    X(pools, output_bytes,        .figures.output_bytes,    NUMBER, ) \
    X(pools, repeated_bytes,      .repeated_bytes,          NUMBER, ) \
    X(pools, possible_tail_bytes, .possible_tail_bytes,     NUMBER, ) \
    X(pools, first_piece,         .first_piece,             NUMBER, ) \
    X(pools, piece_count,         .piece_count,             NUMBER, ) \
    X(pools, first_copy,          .first_copy,              NUMBER, ) \
    X(pools, copy_count,          .copy_count,              NUMBER, ) \
    \
    X(pieces, size,         .size,         NUMBER, ) \
    X(pieces, offset,       .offset,       NUMBER, ) \
    X(pieces, copies,       .copies,       NUMBER, ) \
    X(pieces, times_stored, .times_stored, NUMBER, ) \
    X(pieces, fate,         .fate,         WORD, WORDS(piece_fate_words)) \
    X(pieces, data,         .data,         BYTES, REQUIRED, .size = get_pieces_size) \
    \
    X(copies, piece,   .piece,   ROW, OF(pieces), REQUIRED) \
    X(copies, section, .section, ROW, OF(sections), REQUIRED) \
    \
    X(origins, section,   .section,   ROW, OF(sections), REQUIRED) \
    X(origins, input,     .input,     ROW, OF(inputs), REQUIRED) \
    X(origins, offset,    .offset,    NUMBER, ) \
    X(origins, size,      .size,      NUMBER, ) \
    X(origins, shrunk_by, .shrunk_by, NUMBER, ) \
    \
    X(piece_origins, input, , ROW, OF(inputs)) \
    \
    X(sources, section, .section, NUMBER, ) \
    X(sources, offset, .offset, NUMBER, ) \
    X(sources, size,   .size,   NUMBER, ) \
    X(sources, file,   .file,   NAME, REQUIRED) \
    X(sources, line,   .line,   NUMBER, ) \
    X(sources, symbol, .symbol, NAME, ) \
    \
    X(references, from,   .from,   ROW, OF(sections), REQUIRED) \
    X(references, symbol, .symbol, ROW, OF(symbols), REQUIRED) \
    X(references, piece,  .piece,  ROW, OF(pieces)) \
    \
    X(roots,           section, , ROW, OF(sections), REQUIRED) \
    X(section_digests, digest,  , NUMBER, ) \
    X(symbol_digests,  digest,  , NUMBER, ) \
    X(symbol_versions, version, , NAME, ) \
    \
    X(headers, name,           .name,           NAME, REQUIRED) \
    X(headers, value,          .value,          NAME, REQUIRED) \
    X(headers, digest,         .digest,         NUMBER, ) \
    X(headers, literal_digest, .literal_digest, NUMBER, ) \
    \
    BODY_COLUMNS(X, bodies) \
    BODY_COLUMNS(X, output_bodies) \
    BODY_COLUMNS(X, stripped_bodies)

#define SYMBOL_COLUMNS(X, table, sections) \
    X(table, section,    .section,    ROW, OF(sections)) \
    X(table, value,      .value,      NUMBER, ) \
    X(table, type,       .type,       NUMBER, ) \
    X(table, binding,    .binding,    NUMBER, ) \
    X(table, visibility, .visibility, NUMBER, ) \
    X(table, undefined,  .undefined,  NUMBER, ) \
    X(table, absolute,   .absolute,   NUMBER, )

#define BODY_COLUMNS(X, table) \
    X(table, name,            .name,            NAME, .base = body_name_base) \
    X(table, section,         .section,         ROW, OF(sections)) \
    X(table, output,          .output,          ROW, OF(output_sections)) \
    X(table, offset,          .offset,          NUMBER, ) \
    X(table, size,            .size,            NUMBER, .base = body_size_base) \
    X(table, digest,          .digest,          NUMBER, ) \
    X(table, doubt,           .literal_digest,  NUMBER, .base = body_digest_base) \
    X(table, source,          .source,          NUMBER, ) \
    X(table, ends_in_padding, .ends_in_padding, NUMBER, ) \
    X(table, derived,         .is_derived,      NUMBER, )

/* The rest of this file turns the lists into code. Bit-fields have no offset, so a column is two loops. */

#define DECLARE_TABLE(table, vector, ...) typedef __typeof__(*((struct link *)0)->vector.items) table##_row;
#define TABLE_INDEX(table, ...) table##_index,
#define DEFINE_TABLE(table, member, ...) \
    {.name = #table, .vector = offsetof(struct link, member), .row_size = sizeof(table##_row), __VA_ARGS__},

#define TO_CELL_NUMBER (uint64_t)
#define TO_CELL_WORD (uint64_t)
#define TO_CELL_ROW (uint64_t)
#define TO_CELL_NAME (uintptr_t)
#define TO_CELL_BYTES (uintptr_t)
#define FROM_CELL_NUMBER
#define FROM_CELL_WORD
#define FROM_CELL_ROW
#define FROM_CELL_NAME cell_pointer
#define FROM_CELL_BYTES cell_pointer

#define DEFINE_ACCESS(table, column, field, kind, ...) \
    static void get_##table##_##column(const void *rows, uint32_t count, uint64_t *cells) \
    { \
        for (uint32_t at = 0; at < count; at++) \
            cells[at] = TO_CELL_##kind((const table##_row *)rows)[at] field; \
    } \
    static bool set_##table##_##column(void *rows, uint32_t count, const uint64_t *cells) \
    { \
        uint64_t lost = 0; \
        for (uint32_t at = 0; at < count; at++) { \
            const uint64_t cell = cells[at]; \
            lost |= cell ^ TO_CELL_##kind(((table##_row *)rows)[at] field = FROM_CELL_##kind(cell)); \
        } \
        return !lost; \
    }
#define DEFINE_COLUMN(owner, column, field, kind, ...) \
    {.table = &saved_tables[owner##_index], .name = #column, .type = COLUMN_##kind, \
     .get = get_##owner##_##column, .set = set_##owner##_##column, __VA_ARGS__},

typedef struct link link_row;
TABLES(DECLARE_TABLE)
enum { link_index, TABLES(TABLE_INDEX) };

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion" /* a setter checks what it lost */
COLUMNS(DEFINE_ACCESS)
#pragma GCC diagnostic pop

const struct saved_table saved_tables[] = {
    {.name = "link", .row_size = sizeof(link_row), .is_first = true}, TABLES(DEFINE_TABLE)};
const struct saved_column saved_columns[] = {COLUMNS(DEFINE_COLUMN)};
const uint32_t saved_table_count = COUNT_OF(saved_tables), saved_column_count = COUNT_OF(saved_columns);

// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression,performance-no-int-to-ptr)
// clang-format on

struct rows table_rows(const struct link *link, const struct saved_table *table)
{
    struct rows rows = {(uint8_t *)link, 1, 1};
    if (table->vector)
        memcpy(&rows, (const uint8_t *)link + table->vector, sizeof rows);
    return rows;
}

void table_allocate(struct link *link, const struct saved_table *table, uint32_t count)
{
    if (!table->vector || !count)
        return;
    const struct rows rows = {memory_zeroed(count, table->row_size), count, count};
    memcpy((uint8_t *)link + table->vector, &rows, sizeof rows);
}
