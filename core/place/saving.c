/* Code that came from a given object is known by the hashes of its bodies and by its references, and is left
 * out. But a hash cannot tell an address from a number. So the code is kept where much of it has no object,
 * as after LTO or in a linked file alone, and where no relocation of the output marks its addresses. */
#include "core/place/saving.h"

#include "core/base/text.h"
#include "core/place/bodies/bodies.h"
#include "core/place/charges/charges.h"
#include "core/place/load.h"
#include "core/read/snapshot/snapshot.h"
#include "core/target/arch.h"

enum {
    UNTRACED_CODE_SHARE = 16 /* one part in this many is much */
};

static bool needs_code(const struct link *link)
{
    uint64_t code = 0;
    uint64_t untraced = 0;
    vector_each (section, &link->output_sections)
        code += section->flags & FLAG_CODE ? section->size : 0;
    vector_each (body, &link->contents.bodies)
        if (body->section == NO_ROW && (link->output_sections.items[body->output].flags & FLAG_CODE))
            untraced += body->size;
    const bool has_fixed_addresses =
        link->has_output && (link->output.kind == OUTPUT_EXECUTABLE || link->output.kind == OUTPUT_STATIC);
    return !link->inputs.count || has_fixed_addresses || untraced > code / UNTRACED_CODE_SHARE;
}

/* The gate judges each of these by itself. One that does not load gets no snapshot, and does not pass. */
static void save_libraries(struct link *link, unsigned jobs)
{
    vector_each (library, &link->other_libraries) {
        const bool is_input = library_is_input(link, library);
        const struct link_request request = {
            .files = &library->path, .file_count = 1, .needs = is_input ? 0 : NEED_ALL, .jobs = jobs};
        struct link alone = {0};
        struct error ignored;
        if (link_load(&alone, &request, &ignored)) {
            vector_each (section, &alone.output_sections)
                section->data = is_input && !section->prefix ? NULL : section->data;
            library->snapshot = link_save(&link->arena, &alone, jobs);
        }
        link_free(&alone);
    }
}

/* A diff against a side that knows less reads this one again, as if it knew as little. */
static void read_lesser_contents(struct link *link, unsigned jobs)
{
    if (!link->has_output || !link->contents.is_known)
        return;
    link->saved.output_alone = contents_of_output_alone(link, false, jobs);
    if (link->output.has_symbol_table)
        link->saved.stripped = contents_of_output_alone(link, true, jobs);
}

/* The others only serve to read code. */
static void keep_copy_relocations(struct link *link)
{
    uint32_t kept = 0;
    vector_each (relocation, &link->dynamic_relocations)
        if (relocation->type == arch_of(link)->dynamic.copy)
            link->dynamic_relocations.items[kept++] = *relocation;
    link->dynamic_relocations.count = kept;
}

static bool is_loaded_data(const char *name, uint64_t flags)
{
    return (flags & (FLAG_LOADED | FLAG_CODE)) == FLAG_LOADED && !text_starts_with(name, ".eh_frame");
}

static bool keeps_output_bytes(const struct link *link, const struct output_section *section)
{
    if (!(section->flags & FLAG_LOADED))
        return section->bytes[SPAN_MERGED];
    /* A string that a diff misses in a pool may lie among the unknown bytes. */
    return link->saved.has_code || (section->bytes[SPAN_MERGED] && section->bytes[SPAN_UNKNOWN]) ||
           (is_loaded_data(section->name, section->flags) && section->kind != SECTION_RELOCATIONS);
}

static bool keeps_input_bytes(const struct input_section *section)
{
    return is_loaded_data(section->name, section->flags) ||
           (section_is_mergeable(section) && section->first_symbol != NO_ROW);
}

/* The same bytes in the output, if it has them, so that they are stored once. */
static const uint8_t *shared_with_output(const struct link *link, uint32_t output, uint64_t offset,
                                         struct bytes own)
{
    const uint8_t *there =
        output == NO_ROW ? NULL
                         : bytes_at(output_bytes(&link->output_sections.items[output]), offset, own.size);
    return there && own.data && memcmp(there, own.data, (size_t)own.size) == 0 ? there : own.data;
}

static void choose_bytes(struct link *link)
{
    vector_each (section, &link->output_sections) {
        section->digest = output_section_digest(section);
        if (!keeps_output_bytes(link, section))
            section->data = NULL;
    }
    vector_each (section, &link->sections)
        section->data =
            keeps_input_bytes(section)
                ? shared_with_output(link, section->output, section->offset, section_bytes(section))
                : NULL;
    vector_each (pool, &link->pools) {
        for (uint32_t row = pool->first_piece; row < pool->first_piece + pool->piece_count; row++) {
            struct piece *piece = &link->pieces.items[row];
            piece->data = shared_with_output(link, pool->output, piece->offset,
                                             (struct bytes){piece->data, piece->size});
        }
    }
}

/* Without a layout that follows each input, the gate names symbols only for these. The spans of a linked file
 * alone are made from its bytes. */
static bool is_read_closely(const struct link *link)
{
    vector_each (section, &link->output_sections)
        if (section->prefix)
            return true;
    vector_each (section, &link->sections)
        if (section->prefix && section->family == FAMILY_DATA_REL_RO)
            return true;
    return !link->has_output || !link->inputs.count;
}

struct bytes link_save(struct arena *arena, struct link *link, unsigned jobs)
{
    if (!link->is_saved) {
        link->saved.files_digest = link_files_digest(link);
        save_libraries(link, jobs);
        /* A build waits for its record, and storing the code is much quicker than reading it twice. */
        link->saved.has_code = link->command.count || needs_code(link);
        if (!link->saved.has_code) {
            read_lesser_contents(link, jobs);
            link_store_charges(link, jobs);
            keep_copy_relocations(link);
        }
    }
    if (!link->inputs.count && !link->from_report)
        link->contents.bodies.count = 0; /* they are read from the bytes again */
    if (link->source_flaw)
        link->warnings.count--; /* a reader that asks for sources gets that warning again */
    link->saved.is_read_closely = is_read_closely(link);
    choose_bytes(link);
    return snapshot_write(arena, link, jobs);
}
