#include "core/place/image/padding.h"

static bool repeats(struct bytes bytes, uint8_t value)
{
    return bytes.data[0] == value && memcmp(bytes.data, bytes.data + 1, (size_t)bytes.size - 1) == 0;
}

/* lld fills Arm and AArch64 code with 0xd4. */
bool bytes_are_fill(const struct link *link, struct bytes bytes, bool is_code)
{
    if (!bytes.data || !bytes.size || repeats(bytes, 0))
        return true;
    const struct arch *arch = arch_of(link);
    return is_code &&
           ((arch->read_thunk && repeats(bytes, 0xd4)) || (arch->is_code_fill && arch->is_code_fill(bytes)));
}

bool is_fill(const struct image *image, uint64_t start, uint64_t end)
{
    const bool is_code = image->link->output_sections.items[location_output(start)].flags & FLAG_CODE;
    return bytes_are_fill(image->link, bytes_slice(image_bytes_from(image, start), 0, end - start), is_code);
}

bool is_padding(const struct image *image, uint64_t start, uint64_t end, uint64_t alignment)
{
    if (start >= end)
        return start == end;
    const uint64_t address = image_address(image, end);
    return location_offset(start) &&
           end - start < smaller_of(alignment, address ? address & -address : alignment) &&
           is_fill(image, start, end);
}

uint64_t padding_alignment(const struct output_section *output, const struct input_section *next)
{
    if (!next)
        return output->flags & FLAG_LOADED ? larger_of(output->alignment, 8) : output->alignment;
    return output->kind == SECTION_ZEROS ? section_alignment(next)
                                         : larger_of(output->alignment, section_alignment(next));
}
