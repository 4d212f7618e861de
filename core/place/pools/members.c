/* A relocation against a piece shows its section's output. A section that nothing was seen to refer to is
 * looked for where others of its kind went, or else by its longest piece. */
#include "core/model/section_name.h"
#include "core/place/pools/passes.h"
#include "core/place/pools/split.h"

enum {
    PIECES_WEIGHED = 64,
    MAX_SEARCHES = 256
};

struct guide {
    const struct placer *placer;
    const struct layout *layout;
    struct number_table by_name, by_kind;
    unsigned searches;
};

static uint64_t kind_key(const struct input_section *section)
{
    const uint64_t shape =
        (uint64_t)section->entsize << 32 | (section->flags & (FLAG_STRINGS | FLAG_WRITABLE));
    return hash_combine(hash_combine(hash_combine(0, shape), section->alignment_log2),
                        (unsigned)section->family * PREFIXES + section->prefix);
}

static uint64_t name_key(const struct input_section *section)
{
    return hash_combine(hash_string(section->name), kind_key(section));
}

static void learn(struct guide *guide, const struct input_section *section)
{
    *number_table_slot(&guide->by_name, name_key(section)) = section->output;
    if (section->family != FAMILY_NONE)
        *number_table_slot(&guide->by_kind, kind_key(section)) = section->output;
}

static struct bytes longest_piece(const struct input_section *section)
{
    struct splitter splitter = {section_bytes(section), section->entsize, section->flags & FLAG_STRINGS, 0};
    uint64_t ends[PIECES_WEIGHED];
    struct bytes longest = {0};
    const uint32_t count = splitter.bytes.data ? splitter_next(&splitter, ends, PIECES_WEIGHED) : 0;
    for (uint64_t at = 0, start = 0; at < count; start = ends[at++])
        if (ends[at] - start > longest.size && !is_all_zero(section->data + start, ends[at] - start))
            longest = bytes_slice(splitter.bytes, start, ends[at] - start);
    return longest;
}

/* Where several output sections have the piece, its own prefix fits best, and then the plain section. */
static unsigned aptness(const struct output_section *output, const struct input_section *section,
                        bool is_likeliest)
{
    const enum prefix prefix = section_name_parse(output->name).prefix;
    return prefix && prefix == section->prefix ? 3 : is_likeliest ? 2 : 1;
}

static uint32_t search_gaps(const struct guide *guide, const struct input_section *section,
                            uint32_t likeliest)
{
    const struct link *link = guide->placer->link;
    const struct bytes piece = longest_piece(section);
    uint32_t found = NO_ROW;
    unsigned best = 0;
    bool is_ambiguous = false;
    vector_each (gap, &guide->layout->gaps) {
        const uint32_t row = location_output(gap->start);
        const struct output_section *output = &link->output_sections.items[row];
        const uint8_t *bytes =
            bytes_at(output_bytes(output), location_offset(gap->start), gap->end - gap->start);
        if (row == found || !piece.data || !bytes || !output_can_hold(output, section))
            continue;
        const unsigned score = aptness(output, section, row == likeliest);
        if (score < best || !memmem(bytes, (size_t)(gap->end - gap->start), piece.data, (size_t)piece.size))
            continue;
        is_ambiguous = score == best;
        best = score;
        found = row;
    }
    return is_ambiguous ? NO_ROW : found;
}

static uint32_t infer_output(struct guide *guide, struct input_section *section)
{
    const uint32_t likeliest = placer_expected_output(guide->placer, section);
    if (!(section->flags & FLAG_LOADED))
        return likeliest;
    uint32_t output = number_table_find(&guide->by_name, name_key(section));
    if (output == NO_ROW)
        output = number_table_find(&guide->by_kind, kind_key(section));
    if (output != NO_ROW)
        return output;
    section->output = guide->searches++ < MAX_SEARCHES ? search_gaps(guide, section, likeliest) : NO_ROW;
    if (section->output == NO_ROW)
        return likeliest;
    learn(guide, section);
    return section->output;
}

/* A group that holds only merge sections shows no winner. Its pieces are counted once. */
static bool is_counted_copy(const struct placer *placer, const struct input_section *section)
{
    if (section->group == NO_ROW)
        return true;
    const struct name *signature = signature_of(&placer->names, placer->link, section->group);
    if (signature->kept_group != NO_ROW)
        return signature->kept_group == section->group;
    each_group (group, &placer->names, signature)
        if (placer_takes_part(placer, placer_section(placer, group)->input))
            return group == section->group;
    return false;
}

/* Of an object that left no trace, GNU ld drops the debug sections too. Other linkers keep them, so if it has
 * any that were not found, it was not linked. */
static bool gave_unallocated_pieces(const struct placer *placer, uint32_t index)
{
    const struct input *input = &placer->link->inputs.items[index];
    for (uint32_t row = input->first_section;
         row < input->first_section + input->section_count && !placer->inputs[index].contributes; row++) {
        const struct input_section *section = placer_section(placer, row);
        if (placer->sections[row].role == ROLE_COPY && placer->sections[row].is_absent &&
            (!(section->flags & FLAG_LOADED) || traits_of(placer->link)->collects_whole_objects))
            return false;
    }
    return true;
}

row_list members_find(struct placer *placer, const struct layout *layout)
{
    struct guide guide = {.placer = placer, .layout = layout};
    vector_each (piece_reference, &placer->piece_references) {
        struct input_section *section = placer_section(placer, piece_reference->section);
        placer->inputs[section->input].contributes = true;
        if (section->output != location_output(piece_reference->location)) {
            section->output = location_output(piece_reference->location);
            section->evidence = EVIDENCE_RELOCATION;
            learn(&guide, section);
        }
    }
    row_list members = {0};
    for (uint32_t row = 0; row < placer->link->sections.count; row++) {
        if (placer->sections[row].role != ROLE_MERGE)
            continue;
        struct input_section *section = placer_section(placer, row);
        section->pool = NO_ROW;
        placer->inputs[section->input].is_in_pools = placer_takes_part(placer, section->input);
        if (!placer->inputs[section->input].is_in_pools || !is_counted_copy(placer, section))
            continue;
        if (!(section->flags & FLAG_LOADED) && !gave_unallocated_pieces(placer, section->input))
            continue;
        if (section->output == NO_ROW)
            section->output = infer_output(&guide, section);
        if (section->output != NO_ROW && section->data &&
            placer->link->output_sections.items[section->output].data)
            vector_push(&members, row);
    }
    number_table_free(&guide.by_name);
    number_table_free(&guide.by_kind);
    return members;
}
