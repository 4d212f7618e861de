#include "ui/view/results/details.h"

#include <inttypes.h>

#include "ui/view/results/regions.h"

void add_name(struct sheet *sheet, const char *label, const char *raw)
{
    sheet_fact(sheet, label, "%s", scene_name(sheet->scene, raw))->style = STYLE_STRONG;
}

void add_other_spelling(struct sheet *sheet, const char *raw)
{
    const bool shows_raw = on_screen(sheet->scene) && !sheet->scene->demangles;
    const char *demangled =
        shows_raw ? names_demangled(&sheet->scene->names, raw) : scene_name(sheet->scene, raw);
    if (demangled != raw)
        sheet_name(sheet, BLOCK_FACT, shows_raw ? "means" : "raw name", shows_raw ? demangled : raw);
}

void append_bytes(struct sheet *sheet, uint64_t bytes, const char *words)
{
    if (bytes)
        sheet_list(sheet, "%s %s", size_phrase(sheet, bytes), words);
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

const char *symbol_type_word(const struct symbol *symbol)
{
    switch (symbol->type) {
    case SYMBOL_FUNCTION:
    case SYMBOL_INDIRECT:
        return "function";
    case SYMBOL_VARIABLE:
    case SYMBOL_COMMON:
        return "variable";
    case SYMBOL_TLS:
        return "thread-local variable";
    default:
        return "symbol";
    }
}

const char *symbol_binding_word(const struct symbol *symbol)
{
    return symbol->binding == BINDING_LOCAL ? "local" : symbol->binding == BINDING_WEAK ? "weak" : "global";
}

static void add_prefixed_bytes(struct sheet *sheet, const struct contribution *contribution)
{
    if (contribution->by_prefix[PREFIX_NONE] == contribution->kept)
        return;
    sheet_fact(sheet, "prefixes", "%s", "");
    for (enum prefix prefix = PREFIX_NONE + 1; prefix < PREFIXES; prefix++)
        append_bytes(sheet, contribution->by_prefix[prefix], prefix_words[prefix]);
    append_bytes(sheet, contribution->by_prefix[PREFIX_NONE], "plain");
}

static void describe_output(struct scene *scene, uint32_t row, struct sheet *sheet)
{
    static const char *const parts[SPAN_KINDS] = {"copied from inputs", "merged",  "made by the linker",
                                                  "of padding",         "unknown", "reserved"};
    const struct output_section *output = &scene->link->output_sections.items[row];
    add_name(sheet, "section", output->name);
    sheet_fact(sheet, "place", "%s", size_phrase(sheet, output->size));
    if (output->flags & FLAG_LOADED)
        sheet_append(sheet, " at 0x%" PRIx64, output->address);
    sheet_list(sheet, "aligned to %" PRIu64, output->alignment);
    append_flags(sheet, output->kind, output->flags);
    if (output->in_relro)
        sheet_list(sheet, "RELRO");
    if (output->stored_size != output->size)
        append_bytes(sheet, output->stored_size, "compressed");
    add_load_address(sheet, row, 0);
    if (output->size)
        sheet_fact(sheet, "holds", "%s", "");
    for (enum span_kind kind = SPAN_INPUT; kind < SPAN_KINDS; kind++)
        append_bytes(sheet, output->bytes[kind], parts[kind]);
    add_prefixed_bytes(sheet, &scene->contributions->outputs[row]);
    if (output->bytes[SPAN_UNKNOWN] && !scene->link->inputs.count)
        sheet_fact(sheet, "note", "Give the objects that were linked to see where these bytes came from.")
            ->style = STYLE_WARNING;
}

static void describe_span_kind(const struct table *table, const struct row *row, struct sheet *sheet)
{
    static const char *const meanings[SPAN_KINDS] = {
        [SPAN_LINKER] = "the linker wrote these bytes itself, or rebuilt them from what the inputs gave",
        [SPAN_PADDING] = "these bytes fill the gaps that alignment leaves between sections",
        [SPAN_UNKNOWN] = "no input could be shown to lie here",
        [SPAN_RESERVED] = "this room is set aside, as for a stack or a heap, and no variable lies in it"};
    const struct output_section *output = &table->scene->link->output_sections.items[table->index];
    add_name(sheet, "name", row->label);
    sheet_fact(sheet, "place", "%s in %s", size_phrase(sheet, row->size), output->name);
    sheet_fact(sheet, "why", "%s", meanings[row->index]);
}

static const char *usage_words(const struct link *link, const struct input *input)
{
    if (input->rebuilt)
        return "it was rebuilt since the link: its symbols are in the output and its bytes are not";
    if (input->kind == INPUT_MISSING)
        return "the map names it and it is gone, so only the map's rows are known";
    if (input->made_by_lto)
        return "LTO made it; what has a known origin counts for that object";
    if (input->kind != INPUT_OBJECT && !input->has_temporaries)
        return "it is compiled at link time; the real inputs are the LTO temporaries";
    if (!link->has_output || input->used == USAGE_USED)
        return NULL;
    return input->used == USAGE_UNUSED ? "the link did not use it" : "whether the link used it is not known";
}

static void describe_file(const struct table *table, const struct row *row, struct sheet *sheet)
{
    const struct scene *scene = table->scene;
    const struct input *input = &scene->link->inputs.items[row->index];
    const struct contribution contribution = row_contribution(table, row);
    const bool is_archive = row->kind == ROW_ARCHIVE;
    const char *usage = is_archive ? NULL : usage_words(scene->link, input);
    sheet_fact(sheet, is_archive ? "archive" : "object", "%s",
               is_archive ? input->file : input_label(&sheet->arena, input))
        ->style = STYLE_STRONG;
    if (usage)
        sheet_fact(sheet, "note", "%s", usage)->style = STYLE_WARNING;
    if (is_archive)
        sheet_fact(sheet, "members", "%s", format_count(contribution.inputs).text);
    if (is_archive && scene->link->has_output)
        sheet_list(sheet, "of which the link used %s", format_count(contribution.used_inputs).text);
    if (!row->gone)
        sheet_fact(sheet, "brings", "%s in %s", size_phrase(sheet, contribution.kept),
                   count_phrase(&sheet->arena, contribution.kept_sections, "section"));
    if (scene->link->has_output &&
        (contribution.kept || contribution.by_fate[FATE_DISCARDED] || contribution.by_fate[FATE_FOLDED])) {
        sheet_fact(sheet, "fates", "%s", "");
        for (enum fate fate = FATE_PLACED; fate < FATES; fate++)
            append_bytes(sheet, contribution.by_fate[fate], fate_words[fate]);
        append_bytes(sheet, contribution.by_fate[FATE_UNKNOWN], fate_words[FATE_UNKNOWN]);
    }
    add_prefixed_bytes(sheet, &contribution);
    if (!is_archive && input->source)
        sheet_fact(sheet, "source", "%s", input->source);
}

static struct subject subject_of(const struct table *table, const struct row *row)
{
    switch (row->kind) {
    case ROW_SPAN:
        return (struct subject){
            .kind = SUBJECT_ADDRESS, .row = table->index, .offset = row_extent(table, row).offset};
    case ROW_SYMBOL:
        return (struct subject){.kind = SUBJECT_SYMBOL, .row = row->index};
    case ROW_OUTPUT_SYMBOL:
        return (struct subject){.kind = SUBJECT_OUTPUT_SYMBOL, .row = row->index};
    case ROW_PIECE:
        return (struct subject){.kind = SUBJECT_PIECE, .row = row->index, .pool = table->index};
    default:
        return (struct subject){.kind = SUBJECT_SECTION, .row = row->index};
    }
}

void describe_row(const struct table *table, const struct row *row, struct sheet *sheet)
{
    if (row->kind == ROW_OUTPUT)
        describe_output(table->scene, row->index, sheet);
    else if (row->kind == ROW_SPAN_KIND)
        describe_span_kind(table, row, sheet);
    else if (row->kind == ROW_ARCHIVE || row->kind == ROW_INPUT)
        describe_file(table, row, sheet);
    else if (row->kind == ROW_POOL)
        describe_pool(sheet, row->index);
    else
        describe_subject(sheet, subject_of(table, row));
}
