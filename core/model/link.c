#include "core/model/link.h"

#include <sys/mman.h>
#include <unistd.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/model/linkers.h"

enum {
    MIN_RELEASED_PAGES = 16
};

void link_free(struct link *link)
{
    vector_each (file, &link->mapped_files)
        munmap(file->start, file->size);
    vector_free(&link->mapped_files);
    vector_free(&link->read_paths);
    vector_free(&link->output_sections);
    vector_free(&link->output_symbols);
    vector_free(&link->dynamic_relocations);
    vector_free(&link->saved.charges);
    vector_free(&link->linker_ranges);
    vector_free(&link->spans);
    vector_free(&link->inputs);
    vector_free(&link->sections);
    vector_free(&link->symbols);
    vector_free(&link->map_rows);
    vector_free(&link->map_skips);
    vector_free(&link->name_ranks);
    vector_free(&link->pools);
    vector_free(&link->pieces);
    vector_free(&link->piece_copies);
    vector_free(&link->origins);
    vector_free(&link->piece_origins);
    vector_free(&link->references);
    vector_free(&link->roots);
    vector_free(&link->digests);
    vector_free(&link->symbol_digests);
    vector_free(&link->contents.bodies);
    vector_free(&link->saved.output_alone.bodies);
    vector_free(&link->saved.stripped.bodies);
    vector_free(&link->headers);
    vector_free(&link->symbol_versions);
    vector_free(&link->other_libraries);
    vector_free(&link->command);
    vector_free(&link->regions);
    vector_free(&link->segments);
    vector_free(&link->source_runs);
    vector_free(&link->warnings);
    arena_free(&link->arena);
    *link = (struct link){0};
}

void link_warn(struct link *link, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *warning = arena_format_list(&link->arena, format, arguments);
    va_end(arguments);
    vector_push(&link->warnings, warning);
}

void link_release_pages(const struct link *link, struct bytes bytes)
{
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    if (bytes.size < MIN_RELEASED_PAGES * page)
        return;
    vector_each (file, &link->mapped_files) {
        const uint64_t offset = (uintptr_t)bytes.data - (uintptr_t)file->start;
        if (range_fits(offset, bytes.size, file->size)) {
            const uint64_t start = align_up(offset, page);
            madvise((uint8_t *)file->start + start, (size_t)((offset + bytes.size - start) / page * page),
                    MADV_DONTNEED);
            return;
        }
    }
}

void link_release_files(const struct link *link)
{
    const size_t least = MIN_RELEASED_PAGES * (size_t)sysconf(_SC_PAGESIZE);
    vector_each (file, &link->mapped_files)
        if (file->size >= least)
            madvise(file->start, file->size, MADV_DONTNEED);
}

const char *input_label(struct arena *arena, const struct input *input)
{
    if (!input->member)
        return input->file;
    if (input->namesake)
        return arena_format(arena, "%s(%s#%u)", input->file, input->member, input->namesake);
    return arena_format(arena, "%s(%s)", input->file, input->member);
}

uint32_t link_find_output_section(const struct link *link, const char *name)
{
    for (uint32_t row = 0; row < link->output_sections.count; row++)
        if (text_equals(link->output_sections.items[row].name, name))
            return row;
    return NO_ROW;
}

/* Both tools may keep hidden globals, which are local too, and the linker's own markers. */
uint64_t link_files_digest(const struct link *link)
{
    if (link->is_saved || link->output.from_map)
        return link->saved.files_digest;
    if (link->has_output)
        return hash_bytes(link->output.data, (size_t)link->output.file_size);
    uint64_t digest = 0;
    vector_each (file, &link->mapped_files)
        digest += hash_bytes(file->start, file->size);
    return digest;
}

uint64_t output_section_digest(const struct output_section *section)
{
    if (section->digest || !section->data)
        return section->digest;
    return hash_combine(hash_bytes(section->data, (size_t)section->size), 0);
}

const struct span *link_span_at(const struct link *link, const struct output_section *section,
                                uint64_t offset)
{
    if (!section->span_count)
        return NULL;
    const struct span *span = &link->spans.items[section->first_span];
    for (uint32_t count = section->span_count; count > 1; count -= count / 2)
        if (span[count / 2].offset <= offset)
            span += count / 2;
    return span;
}

const char *link_load_address_advice(const struct link *link)
{
    if (!link->has_output || link->output.kind == OUTPUT_RELOCATABLE)
        return "objects have no addresses yet, so give the linked file";
    if (link->output.debug_only)
        return "a debug-only file does not say what is stored, so give the program too";
    return link->is_saved ? "an older secmap saved no load addresses, so save it again"
                          : "the file has no segments to load";
}

bool link_has_local_symbols(const struct link *link)
{
    const bool lacks_files = format_traits_of(link)->lacks_file_symbols;
    bool saw_file = false;
    vector_each (symbol, &link->output_symbols) {
        saw_file = symbol->type == SYMBOL_FILE ? symbol->name[0] : saw_file;
        if ((lacks_files ? symbol->visibility == VISIBILITY_DEFAULT : saw_file) &&
            symbol->binding == BINDING_LOCAL && symbol->section != NO_ROW && symbol->size)
            return true;
    }
    return false;
}

uint32_t link_end_of_file(const struct link *link, uint32_t input)
{
    const struct input *inputs = link->inputs.items;
    uint32_t end = input + 1;
    while (end < link->inputs.count && inputs[end].member &&
           text_equals(inputs[end].file, inputs[input].file))
        end++;
    return end;
}

struct input_section section_blank(void)
{
    return (struct input_section){.name = "",
                                  .input = NO_ROW,
                                  .relocations = NO_ROW,
                                  .group = NO_ROW,
                                  .leader = NO_ROW,
                                  .first_symbol = NO_ROW,
                                  .output = NO_ROW,
                                  .twin = NO_ROW};
}

/* Arm, AArch64 and RISC-V mark where code and data begin with $a, $t, $x and $d, perhaps with an ending. */
static bool is_mapping_name(const char *name)
{
    return name[0] == '$' && name[1] && strchr("atxd", name[1]) &&
           (!name[2] || name[2] == '.' || text_starts_with(name, "$xrv"));
}

bool symbol_is_named(const struct symbol *symbol)
{
    const char *name = symbol->name;
    if (symbol->type == SYMBOL_SECTION || symbol->type == SYMBOL_FILE ||
        symbol->type == SYMBOL_PRIVATE_LABEL || !name[0])
        return false;
    return symbol->binding != BINDING_LOCAL || !((name[0] == '.' && name[1] == 'L') || is_mapping_name(name));
}
