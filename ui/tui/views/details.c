#include "ui/tui/views/details.h"

#include <inttypes.h>

#include "ui/tui/wording.h"

const char *sheet_bytes(struct sheet *sheet, const struct scene *scene, uint64_t bytes)
{
    return bytes_words(&sheet->arena, bytes, scene->exact_sizes);
}

void add_name(struct sheet *sheet, struct scene *scene, const char *label, const char *raw)
{
    sheet_add(sheet, label, "%s", scene_name(scene, raw))->style = STYLE_STRONG;
}

void add_other_spelling(struct sheet *sheet, struct scene *scene, const char *raw)
{
    const char *demangled = names_demangled(&scene->names, raw);
    if (demangled != raw)
        sheet_add(sheet, scene->demangles ? "raw" : "means", "%s", scene->demangles ? raw : demangled);
}

void append_bytes(struct sheet *sheet, const struct scene *scene, uint64_t bytes, const char *words)
{
    if (bytes)
        sheet_list(sheet, "%s %s", sheet_bytes(sheet, scene, bytes), words);
}

void append_flags(struct sheet *sheet, enum section_kind kind, uint64_t flags)
{
    static const struct {
        uint64_t flag;
        const char *word;
    } words[] = {{FLAG_CODE, "code"},
                 {FLAG_WRITABLE, "writable"},
                 {FLAG_TLS, "thread-local"},
                 {FLAG_GROUP, "in a group"}};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (flags & words[i].flag)
            sheet_list(sheet, "%s", words[i].word);
    if (!(flags & FLAG_LOADED))
        sheet_list(sheet, "not loaded");
    if (kind == SECTION_ZEROS)
        sheet_list(sheet, "not stored in the file");
}

void append_remainder(struct sheet *sheet, uint32_t count, uint32_t listed)
{
    if (count > listed)
        sheet_list(sheet, "and %s more", count_words(&sheet->arena, count - listed));
}

const char *symbol_type_word(const struct symbol *symbol)
{
    switch (symbol->type) {
    case SYMBOL_FUNCTION:
    case SYMBOL_INDIRECT:
        return "function";
    case SYMBOL_VARIABLE:
    case SYMBOL_COMMON:
    case SYMBOL_TLS:
        return "variable";
    default:
        return "label";
    }
}

const char *symbol_binding_word(const struct symbol *symbol)
{
    return symbol->binding == BINDING_LOCAL ? "local" : symbol->binding == BINDING_WEAK ? "weak" : "global";
}

static void add_prefixed_bytes(struct sheet *sheet, const struct scene *scene,
                               const struct contribution *contribution)
{
    if (contribution->by_prefix[PREFIX_NONE] == contribution->kept)
        return;
    sheet_add(sheet, "prefixes", "%s", "");
    for (enum prefix prefix = PREFIX_NONE + 1; prefix < PREFIXES; prefix++)
        append_bytes(sheet, scene, contribution->by_prefix[prefix], prefix_words[prefix]);
    append_bytes(sheet, scene, contribution->by_prefix[PREFIX_NONE], "plain");
}

static void describe_output(struct scene *scene, uint32_t row, struct sheet *sheet)
{
    static const char *const parts[SPAN_KINDS] = {"copied from inputs", "merged", "made by the linker",
                                                  "of padding", "unknown"};
    const struct output_section *output = &scene->link->output_sections.items[row];
    add_name(sheet, scene, "section", output->name);
    sheet_add(sheet, "place", "%s", sheet_bytes(sheet, scene, output->size));
    if (output->flags & FLAG_LOADED)
        sheet_append(sheet, " at 0x%" PRIx64, output->address);
    sheet_list(sheet, "aligned to %" PRIu64, output->alignment);
    append_flags(sheet, output->kind, output->flags);
    if (output->in_relro)
        sheet_list(sheet, "RELRO");
    if (output->stored_size != output->size)
        append_bytes(sheet, scene, output->stored_size, "compressed");
    if (output->size)
        sheet_add(sheet, "holds", "%s", "");
    for (enum span_kind kind = SPAN_INPUT; kind < SPAN_KINDS; kind++)
        append_bytes(sheet, scene, output->bytes[kind], parts[kind]);
    add_prefixed_bytes(sheet, scene, &scene->contributions.outputs[row]);
    if (output->bytes[SPAN_UNKNOWN] && !scene->link->inputs.count)
        sheet_add(sheet, "note", "Give the objects that were linked to see where these bytes came from.")
            ->style = STYLE_DOUBT;
}

static void describe_span_kind(const struct page *page, const struct row *row, struct sheet *sheet)
{
    static const char *const meanings[SPAN_KINDS] = {
        [SPAN_LINKER] = "the linker wrote these bytes itself, or rebuilt them from what the inputs gave",
        [SPAN_PADDING] = "these bytes fill the gaps that alignment leaves between sections",
        [SPAN_UNKNOWN] = "no input could be shown to lie here"};
    const struct output_section *output = &page->scene->link->output_sections.items[page->index];
    add_name(sheet, page->scene, "name", row->label);
    sheet_add(sheet, "place", "%s in %s", sheet_bytes(sheet, page->scene, row->size), output->name);
    sheet_add(sheet, "why", "%s", meanings[row->index]);
}

static const char *usage_words(const struct link *link, const struct input *input)
{
    if (input->rebuilt)
        return "it was rebuilt since the link: its symbols are in the output and its bytes are not";
    if (input->kind == INPUT_MISSING)
        return "the map names it and it is gone, so only the map's rows are known";
    if (input->kind != INPUT_ELF)
        return "it is compiled at link time; the real inputs are the LTO temporaries";
    if (!link->has_output || input->used == USAGE_USED)
        return NULL;
    return input->used == USAGE_UNUSED ? "the link did not use it" : "whether the link used it is not known";
}

static void describe_file(const struct page *page, const struct row *row, struct sheet *sheet)
{
    const struct scene *scene = page->scene;
    const struct input *input = &scene->link->inputs.items[row->index];
    const struct contribution contribution = row_contribution(page, row);
    const bool is_archive = row->kind == ROW_ARCHIVE;
    const char *usage = is_archive ? NULL : usage_words(scene->link, input);
    sheet_add(sheet, is_archive ? "archive" : "object", "%s",
              is_archive ? input->file : input_label(&sheet->arena, input))
        ->style = STYLE_STRONG;
    if (usage)
        sheet_add(sheet, "note", "%s", usage)->style = STYLE_DOUBT;
    if (is_archive)
        sheet_add(sheet, "members", "%s", count_words(&sheet->arena, contribution.inputs));
    if (is_archive && scene->link->has_output)
        sheet_list(sheet, "of which the link used %s", count_words(&sheet->arena, contribution.used_inputs));
    if (!row->gone)
        sheet_add(sheet, "brings", "%s in %s", sheet_bytes(sheet, scene, contribution.kept),
                  counted_noun(&sheet->arena, contribution.kept_sections, "section"));
    if (scene->link->has_output &&
        (contribution.kept || contribution.by_fate[FATE_DISCARDED] || contribution.by_fate[FATE_FOLDED])) {
        sheet_add(sheet, "fates", "%s", "");
        for (enum fate fate = FATE_PLACED; fate < FATES; fate++)
            append_bytes(sheet, scene, contribution.by_fate[fate], fate_words[fate]);
        append_bytes(sheet, scene, contribution.by_fate[FATE_UNKNOWN], fate_words[FATE_UNKNOWN]);
    }
    add_prefixed_bytes(sheet, scene, &contribution);
    if (!is_archive && input->source)
        sheet_add(sheet, "source", "%s", input->source);
}

static struct subject subject_of(const struct page *page, const struct row *row)
{
    switch (row->kind) {
    case ROW_SPAN:
        return (struct subject){
            .kind = SUBJECT_ADDRESS, .row = page->index, .offset = row_extent(page, row).offset};
    case ROW_SYMBOL:
        return (struct subject){.kind = SUBJECT_SYMBOL, .row = row->index};
    case ROW_OUTPUT_SYMBOL:
        return (struct subject){.kind = SUBJECT_OUTPUT_SYMBOL, .row = row->index};
    case ROW_PIECE:
        return (struct subject){.kind = SUBJECT_PIECE, .row = row->index, .pool = page->index};
    default:
        return (struct subject){.kind = SUBJECT_SECTION, .row = row->index};
    }
}

void describe_row(const struct page *page, const struct row *row, struct sheet *sheet)
{
    if (row->kind == ROW_OUTPUT)
        describe_output(page->scene, row->index, sheet);
    else if (row->kind == ROW_SPAN_KIND)
        describe_span_kind(page, row, sheet);
    else if (row->kind == ROW_ARCHIVE || row->kind == ROW_INPUT)
        describe_file(page, row, sheet);
    else if (row->kind == ROW_POOL)
        describe_pool(page->scene, row->index, sheet);
    else
        describe_subject(page->scene, subject_of(page, row), sheet);
}
