/* What a linker writes among the inputs' bytes, beside the imports and exports. */
#include "core/base/sort.h"
#include "core/read/coff/image.h"

enum {
    AT_GUARD_FLAGS = 0x90,
    POINTER_SIZE = 8,
    PSEUDO_RELOCATION_SIZE = 12
};

void image_add_range(struct link *link, uint64_t address, uint64_t size)
{
    const uint32_t row = address ? image_section_at(link, address) : NO_ROW;
    if (row == NO_ROW || !size)
        return;
    const struct output_section *section = &link->output_sections.items[row];
    address += link->output.image_base;
    vector_push(&link->linker_ranges,
                (struct linker_range){address, smaller_of(size, section->address + section->size - address)});
}

static void add_debug_directory(struct link *link, const struct coff_file *file)
{
    const struct image_table directory = image_directory(file, DIRECTORY_DEBUG);
    const struct bytes entries = bytes_slice(image_bytes_at(link, directory.address), 0, directory.size);
    image_add_range(link, directory.address, entries.size);
    for (uint64_t at = 0; at < entries.size; at += DEBUG_ENTRY_SIZE)
        image_add_range(link, word_at(entries, at + 20), word_at(entries, at + 16));
}

/* The load configuration is an input's. It gives the address and the count of each list that the linker made
 * for Control Flow Guard. */
static void add_guard_tables(struct link *link, const struct coff_file *file)
{
    static const unsigned offsets[] = {0x80, 0xa0, 0xb0, 0x108};
    const struct image_table directory = image_directory(file, DIRECTORY_LOAD_CONFIGURATION);
    const struct bytes rest = directory.size ? image_bytes_at(link, directory.address) : (struct bytes){0};
    const struct bytes configuration = bytes_slice(rest, 0, word_at(rest, 0));
    const uint64_t entry_size = 4 + (word_at(configuration, AT_GUARD_FLAGS) >> 28);
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        image_add_range(link, field_at(configuration, offsets[i], POINTER_SIZE) - link->output.image_base,
                        word_at(configuration, offsets[i] + POINTER_SIZE) * entry_size);
}

static bool points_to_code(const struct link *link, uint64_t pointer)
{
    const uint32_t row = image_section_at(link, pointer - link->output.image_base);
    return row != NO_ROW && (link->output_sections.items[row].flags & FLAG_CODE);
}

/* MinGW's linkers write -1, the constructors, 0, and then the same for the destructors. `at` is that 0. */
static void add_constructor_frame(struct link *link, struct bytes bytes, uint64_t address, uint64_t at)
{
    uint64_t head = at - POINTER_SIZE;
    uint64_t tail = at + UINT64_C(2) * POINTER_SIZE;
    while (points_to_code(link, field_at(bytes, head, POINTER_SIZE)))
        head -= POINTER_SIZE;
    while (points_to_code(link, field_at(bytes, tail, POINTER_SIZE)))
        tail += POINTER_SIZE;
    if (field_at(bytes, head, POINTER_SIZE) != UINT64_MAX || !bytes_at(bytes, tail, POINTER_SIZE) ||
        field_at(bytes, tail, POINTER_SIZE))
        return;
    image_add_range(link, address + head, POINTER_SIZE);
    image_add_range(link, address + at, UINT64_C(2) * POINTER_SIZE);
    image_add_range(link, address + tail, POINTER_SIZE);
}

static bool is_pseudo_relocation(const struct link *link, struct bytes bytes, uint64_t at)
{
    const uint32_t bits = word_at(bytes, at + 8);
    return (bits == 32 || bits == 64) && image_section_at(link, word_at(bytes, at)) != NO_ROW &&
           image_section_at(link, word_at(bytes, at + 4)) != NO_ROW;
}

/* For a variable that is imported without saying so: a header of 0, 0 and 1, then slots, fields and widths.
 */
static void add_pseudo_relocations(struct link *link, struct bytes bytes, uint64_t address, uint64_t at)
{
    uint64_t end = at + PSEUDO_RELOCATION_SIZE;
    while (is_pseudo_relocation(link, bytes, end))
        end += PSEUDO_RELOCATION_SIZE;
    if (end > at + PSEUDO_RELOCATION_SIZE)
        image_add_range(link, address + at, end - at);
}

/* No header points to these. Their shapes could be chance, so an input that lies there has the last word. */
static void add_mingw_tables(struct link *link, const struct output_section *section)
{
    const struct bytes bytes = {section->data, section->stored_size};
    const uint64_t address = section->address - link->output.image_base;
    for (uint64_t at = 0; bytes_at(bytes, at, UINT64_C(2) * POINTER_SIZE); at += 4) {
        if (load_unsigned(bytes.data + at, POINTER_SIZE, false))
            continue;
        if (word_at(bytes, at + POINTER_SIZE) == 1)
            add_pseudo_relocations(link, bytes, address, at);
        else if (at % POINTER_SIZE == 0 && field_at(bytes, at + POINTER_SIZE, POINTER_SIZE) == UINT64_MAX)
            add_constructor_frame(link, bytes, address, at);
    }
}

/* Names in a table are aligned to 2, and tables to 8. */
static bool is_continued(const struct link *link, const struct linker_range *last,
                         const struct linker_range *next)
{
    const uint64_t end = last->address + last->size;
    const uint64_t base = link->output.image_base;
    const uint8_t *between = bytes_at(image_bytes_at(link, end - base), 0, next->address - end);
    return next->address < end ||
           (next->address - end < POINTER_SIZE && between && is_all_zero(between, next->address - end) &&
            image_section_at(link, last->address - base) == image_section_at(link, next->address - base));
}

static void join_ranges(struct link *link)
{
    sort_largest_first(range, &link->linker_ranges, ~range->address);
    uint32_t kept = 0;
    vector_each (range, &link->linker_ranges) {
        struct linker_range *last = kept ? &link->linker_ranges.items[kept - 1] : NULL;
        if (last && is_continued(link, last, range)) {
            last->size = larger_of(last->size, range->address + range->size - last->address);
        } else {
            link->linker_ranges.items[kept++] = *range;
        }
    }
    link->linker_ranges.count = kept;
}

void image_find_other_ranges(struct link *link, const struct coff_file *file)
{
    add_debug_directory(link, file);
    add_guard_tables(link, file);
    vector_each (section, &link->output_sections)
        if (link->inputs.count && (section->flags & (FLAG_LOADED | FLAG_WRITABLE)) == FLAG_LOADED)
            add_mingw_tables(link, section);
    join_ranges(link);
}
