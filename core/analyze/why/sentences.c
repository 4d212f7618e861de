#include "core/analyze/why/sentences.h"

#include "core/analyze/strings/pools.h"
#include "core/model/linkers.h"
#include "core/model/origin.h"

const char *section_label(struct arena *arena, const struct link *link, uint32_t row)
{
    const struct input_section *section = &link->sections.items[row];
    return arena_format(arena, "%s:(%s)", input_label(arena, &link->inputs.items[section_owner(link, row)]),
                        section->name);
}

static const char *output_name(const struct link *link, uint32_t output)
{
    return output == NO_ROW ? "the output" : link->output_sections.items[output].name;
}

static const char *placed_outcome(struct arena *arena, const struct link_graph *graph, uint32_t row)
{
    const struct link *link = graph->link;
    const struct input_section *section = &link->sections.items[row];
    const char *outcome = arena_format(arena, "placed in %s", output_name(link, section->output));
    if (section->shrunk_by)
        outcome = arena_format(arena, "%s, where relaxation took %u bytes off its section", outcome,
                               section->shrunk_by);
    const struct keyed_range folded = sections_folded_onto(graph, row);
    if (!folded.count)
        return outcome;
    return arena_format(arena, "%s, where it also stands in for the identical %s%s", outcome,
                        section_label(arena, link, folded.items[0].row),
                        folded.count > 1 ? arena_format(arena, " and %u more", folded.count - 1) : "");
}

static const char *discarded_outcome(struct arena *arena, const struct link *link,
                                     const struct input_section *section)
{
    switch (section->reason) {
    case REASON_COMDAT:
        if (section->twin == NO_ROW)
            return "discarded: the linker kept another object's copy of its COMDAT group";
        return arena_format(
            arena, "discarded: the linker kept the copy of its COMDAT group in %s",
            input_label(arena, &link->inputs.items[link->sections.items[section->twin].input]));
    case REASON_UNREFERENCED:
        return arena_format(
            arena, "discarded: nothing that was kept refers to its section, so %s%s removed it",
            format_traits_of(link)->collector, link->format == BINARY_ELF ? " or a script" : "");
    case REASON_STRIPPED:
        return "discarded: it is not loaded at run time, and the linked file was stripped of it";
    case REASON_EMPTY:
        return "discarded: its section is empty, or the linker left nothing of it";
    case REASON_METADATA:
        return "not copied: the linker only reads a section of this kind";
    default:
        return "discarded";
    }
}

static const char *unknown_outcome(struct arena *arena, const struct link *link,
                                   const struct input_section *section)
{
    const char *cause = "no symbol, relocation or content shows where its section is";
    if (!link->has_output)
        cause = "no linked file was given";
    else if (link->inputs.items[section->input].rebuilt)
        cause = "its object was rebuilt after the link";
    else if (link->inputs.items[section->input].used == USAGE_UNKNOWN)
        cause = "nothing shows whether its object was linked";
    else if (section->reason == REASON_AMBIGUOUS)
        cause = "its section fits several places, or a place that another fits too; --map would decide";
    else if (section->reason == REASON_MISMATCH)
        cause = "the linked file has other bytes where its section belongs";
    if (section->output == NO_ROW)
        return arena_format(arena, "unknown: %s", cause);
    return arena_format(arena, "in %s at an unknown place: %s", output_name(link, section->output), cause);
}

const char *section_outcome(struct arena *arena, const struct link_graph *graph, uint32_t row)
{
    const struct link *link = graph->link;
    const struct input_section *section = &link->sections.items[row];
    const struct input *input = &link->inputs.items[section->input];
    const char *output = output_name(link, section->output);
    if (input->used == USAGE_UNUSED)
        return input->member ? "not linked: nothing of this archive member is in the output, and nothing "
                               "there asks for it"
                             : "not linked: its object is no part of this link";
    switch (section->fate) {
    case FATE_PLACED:
        return placed_outcome(arena, graph, row);
    case FATE_MERGED:
        return arena_format(arena, "split into pieces, and merged with equal ones in %s", output);
    case FATE_REBUILT:
        return arena_format(arena, "rewritten by the linker into %s", output);
    case FATE_FOLDED:
        return arena_format(arena, "folded by --icf onto the identical %s, in %s",
                            section->twin == NO_ROW ? "twin" : section_label(arena, link, section->twin),
                            output);
    case FATE_DISCARDED:
        return discarded_outcome(arena, link, section);
    default:
        return unknown_outcome(arena, link, section);
    }
}

const char *section_grounds(const struct link *link, uint32_t row)
{
    static const char *const of_places[EVIDENCES] = {
        [EVIDENCE_MAP] = "the linker's map puts its section there",
        [EVIDENCE_SYMBOL] = "a symbol that its section defines lies there in the linked file",
        [EVIDENCE_RELOCATION] = "a relocated field in the linked file points to its section",
        [EVIDENCE_CONTENT] = "the bytes of its section, relocated fields aside, fit only there",
        [EVIDENCE_ORDER] = "the order of the link leaves its section as the only one that fits there"};
    static const char *const of_absence[EVIDENCES] = {
        [EVIDENCE_MAP] = "the linker's map does not place its section",
        [EVIDENCE_SYMBOL] = "the symbols of the linked file do not lead to its section",
        [EVIDENCE_RELOCATION] = "no relocated field in the linked file points to its section",
        [EVIDENCE_CONTENT] = "the bytes of its section have no place in the linked file",
        [EVIDENCE_ORDER] = "the order of the link leaves no place for its section"};
    const struct input_section *section = &link->sections.items[row];
    if (section->fate == FATE_UNKNOWN)
        return NULL;
    return section->fate == FATE_DISCARDED ? of_absence[section->evidence] : of_places[section->evidence];
}

const char *piece_outcome(struct arena *arena, const struct link *link, struct pooled_piece which)
{
    const struct pool *pool = &link->pools.items[which.pool];
    const struct piece *piece = &link->pieces.items[which.piece];
    const char *contents = pool_contents(arena, pool);
    if (pool->basis == POOL_PREDICTED)
        return arena_format(arena, "would be merged with the %s of %s", contents, pool->name);
    if (piece->fate == PIECE_DROPPED)
        return arena_format(arena, "dropped: it is not among the %s of %s, as when %s finds no use of it",
                            contents, pool->name, format_traits_of(link)->collector);
    if (piece->fate == PIECE_TAIL)
        return arena_format(arena, "stored as the end of a longer string in %s", pool->name);
    if (piece->times_stored > 1)
        return arena_format(arena, "stored %u times among the %s of %s", piece->times_stored, contents,
                            pool->name);
    return arena_format(arena, "stored %samong the %s of %s", piece->copies > 1 ? "once " : "", contents,
                        pool->name);
}

const char *place_outcome(struct arena *arena, const struct link *link, uint32_t output, uint64_t offset)
{
    const struct span *span = span_at(link, output, offset);
    const char *name = output_name(link, output);
    const enum span_kind kind = span ? span->kind : SPAN_UNKNOWN;
    if (kind == SPAN_LINKER)
        return arena_format(arena, "in %s, made by the linker", name);
    if (kind == SPAN_PADDING)
        return arena_format(arena, "in %s, padding between sections", name);
    if (kind == SPAN_RESERVED)
        return arena_format(arena, "in %s, room that is reserved, as for a stack or a heap", name);
    if (kind == SPAN_MERGED)
        return arena_format(arena, "in a pool of %s: padding, a repeated copy or the linker's own", name);
    if (link->inputs.count)
        return arena_format(arena, "in %s, at a place that no given object is shown to fill", name);
    return arena_format(arena, "in %s", name);
}

const char *root_sentence(struct arena *arena, const struct link *link, enum root_kind root)
{
    static const char *const starts[ROOT_KINDS] = {
        [ROOT_ENTRY] = "reached from the entry point",
        [ROOT_MAIN] = "reached from main",
        [ROOT_EXPORTED] = "reached from an exported symbol",
        [ROOT_STARTUP] = "reached from what runs at start-up or exit, which every link keeps",
        [ROOT_RETAINED] = "reached from a note or a retained section, which every link keeps"};
    if (root)
        return starts[root];
    const struct format_traits *format = format_traits_of(link);
    const bool counts_exports = !format->exports_what_it_keeps || link->output.kind == OUTPUT_SHARED;
    const char *start = counts_exports
                            ? "no known chain leads to it from the entry point or an exported symbol"
                            : "no known chain leads to it from the entry point";
    if (!link->saw_gc)
        return arena_format(arena, "%s, and nothing shows that the link used %s", start, format->collector);
    return arena_format(arena, "%s: %s or a section that was not followed may keep it", start,
                        link->format == BINARY_ELF
                            ? "its COMDAT group, __start_ and __stop_ symbols, KEEP in a script"
                            : "an option that names it");
}
