#include "core/place/verify/verify.h"

enum {
    LONGEST_INSTRUCTION = 15,
    LONGEST_STACK_CHECK = 32,
    MAX_SHIFTS = 64,
    /* A section has one edit, and another for each this many bytes. */
    BYTES_PER_EDIT = 8
};

struct comparison {
    const struct section_buffer *buffer;
    uint64_t edits_left;
};

/* The length of the nop or jump that a linker could have written at this offset of the output, or 0. */
static unsigned edit_at(const struct section_buffer *buffer, uint64_t offset)
{
    const struct relocated_section *view = &buffer->view;
    const struct bytes code = bytes_slice(view->output, offset, view->output.size - offset);
    const struct thunk jump = arch_read_jump(buffer->arch, code, view->address + offset);
    if (jump.size && jump.destination - view->address >= view->input.size &&
        space_bytes(view->space, jump.destination).size)
        return jump.size;
    return buffer->arch->nop_size(code);
}

/* Where the edit that covers this differing byte ends, or 0. An edit starts at an instruction, which may
 * share its first bytes with the old one. A lone byte that became 0x90 is as likely an operand. */
static uint64_t end_of_edit(const struct section_buffer *buffer, uint64_t offset)
{
    const unsigned step = buffer->arch->instruction_alignment;
    for (uint64_t back = offset % step; back <= offset && back < LONGEST_INSTRUCTION; back += step) {
        uint64_t end = offset - back + edit_at(buffer, offset - back);
        if (end - (offset - back) == 1)
            end += edit_at(buffer, end);
        if (end > offset && end - (offset - back) > 1 &&
            (!back || step > 1 ||
             buffer->arch->nop_size(bytes_slice(buffer->view.output, offset - back, end - offset + back))))
            return end;
    }
    return 0;
}

static bool stretch_is_explained(struct comparison *comparison, struct plain_stretch stretch, uint64_t shift)
{
    const struct relocated_section *view = &comparison->buffer->view;
    if (shift > stretch.start || !bytes_at(view->output, stretch.start - shift, stretch.end - stretch.start))
        return false;
    for (uint64_t at = stretch.start; at < stretch.end; at++) {
        if (view->input.data[at] == view->output.data[at - shift])
            continue;
        const uint64_t end = comparison->edits_left ? end_of_edit(comparison->buffer, at - shift) : 0;
        if (!end)
            return false;
        comparison->edits_left--;
        at = end + shift - 1;
    }
    return true;
}

/* How many bytes may have gone so far. */
struct shifts {
    uint64_t items[MAX_SHIFTS];
    unsigned count;
};

static struct shifts shifts_after(struct comparison *comparison, const struct shifts *before,
                                  uint64_t removable, struct plain_stretch stretch)
{
    const unsigned step = comparison->buffer->arch->instruction_alignment;
    const uint64_t allowance = comparison->edits_left;
    uint64_t most_left = 0;
    struct shifts after = {0};
    uint64_t shift = 0;
    for (unsigned at = 0; at < before->count; at++) {
        for (shift = larger_of(shift, before->items[at]);
             shift <= before->items[at] + smaller_of(removable, (uint64_t)MAX_SHIFTS * step) &&
             after.count < MAX_SHIFTS;
             shift += step) {
            comparison->edits_left = allowance;
            if (!stretch_is_explained(comparison, stretch, shift))
                continue;
            after.items[after.count++] = shift;
            most_left = larger_of(most_left, comparison->edits_left);
        }
    }
    comparison->edits_left = most_left;
    return after;
}

/* gold and lld rewrite the stack check at the start of a function that calls code without one. */
static uint64_t end_of_stack_check(const struct section_buffer *buffer, uint64_t offset)
{
    for (uint32_t row = buffer->section->first_symbol; row != NO_ROW;
         row = buffer->view.symbols[row].next_in_section)
        if (offset - buffer->view.symbols[row].value < LONGEST_STACK_CHECK)
            return buffer->view.symbols[row].value + LONGEST_STACK_CHECK;
    return offset;
}

static bool only_stack_checks_differ(const struct section_buffer *buffer)
{
    const struct relocated_section *view = &buffer->view;
    for (struct plain_stretch stretch = {0}; section_buffer_next_plain(buffer, &stretch);)
        for (uint64_t at = stretch.start; at < stretch.end; at++)
            if (!bytes_at(view->output, at, 1) ||
                (view->input.data[at] != view->output.data[at] && end_of_stack_check(buffer, at) == at))
                return false;
    return true;
}

bool edits_explain(const struct section_buffer *buffer, bool splits_stack, uint64_t *size)
{
    const struct relocated_section *view = &buffer->view;
    const struct arch *arch = buffer->arch;
    if (!view->is_code || !view->input.data || !view->output.data || !arch->nop_size)
        return false;
    if (splits_stack && only_stack_checks_differ(buffer)) {
        *size = view->input.size;
        return true;
    }
    const uint64_t jumps = arch->closing_jumps_size ? arch->closing_jumps_size(view) : 0;
    const uint64_t body_end = view->input.size - jumps;
    struct comparison comparison = {buffer, 1 + view->input.size / BYTES_PER_EDIT};
    struct shifts shifts = {.count = 1};
    uint64_t last_end = 0;
    for (struct plain_stretch stretch = {0};
         section_buffer_next_plain(buffer, &stretch) && stretch.start < body_end; last_end = stretch.end) {
        stretch.end = smaller_of(stretch.end, body_end);
        shifts =
            shifts_after(&comparison, &shifts, arch->find_deletions ? stretch.start - last_end : 0, stretch);
    }
    const uint64_t loose_end = arch->find_deletions ? view->input.size - last_end : jumps;
    if (!*size) {
        *size = shifts.count == 1 && !loose_end ? view->input.size - shifts.items[0] : 0;
        return shifts.count;
    }
    for (unsigned at = 0; at < shifts.count; at++)
        if (view->input.size - *size - shifts.items[at] <= loose_end)
            return true;
    return false;
}
