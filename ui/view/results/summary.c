/* A link on one screen. */
#include "ui/view/results/details.h"
#include "ui/view/results/regions.h"
#include "ui/view/results/results.h"

enum {
    SHOWN_RANKS = 5,
    SHOWN_FINDINGS = 3
};

static const char *describe_machine(struct sheet *sheet, const struct output *output)
{
    static const struct {
        enum machine machine;
        const char *name;
    } names[] = {{MACHINE_X86_64, "x86-64"},
                 {MACHINE_I386, "i386"},
                 {MACHINE_AARCH64, "AArch64"},
                 {MACHINE_ARM, "Arm"},
                 {MACHINE_RISCV, "RISC-V"},
                 {MACHINE_PPC, "PowerPC"},
                 {MACHINE_PPC64, "PowerPC64"},
                 {MACHINE_MIPS, "MIPS"},
                 {MACHINE_S390, "s390"},
                 {MACHINE_SPARCV9, "SPARC"},
                 {MACHINE_AVR, "AVR"},
                 {MACHINE_XTENSA, "Xtensa"},
                 {MACHINE_LOONGARCH, "LoongArch"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].machine == output->machine)
            return names[i].name;
    return arena_format(&sheet->arena, "machine %u", output->machine);
}

const char *linker_phrase(struct arena *arena, const struct output *output)
{
    const char *name = output->linker == LINKER_BFD ? "GNU ld" : linker_words[output->linker];
    return output->linker_version ? arena_format(arena, "%s %s", name, output->linker_version) : name;
}

void append_output(struct sheet *sheet, const struct output *output)
{
    static const char *const kinds[OUTPUT_KINDS] = {"executable", "PIE",           "static executable",
                                                    "static PIE", "shared object", "relocatable object",
                                                    "file"};
    sheet_append(sheet, "%s %s, %s", describe_machine(sheet, output), kinds[output->kind],
                 output->from_map ? "known by its map alone" : size_phrase(sheet, output->file_size));
    if (!output->from_map && (!output->has_symbol_table || output->symbol_file))
        sheet_list(sheet, "stripped");
    if (output->linker)
        sheet_list(sheet, "linked by %s", linker_phrase(&sheet->arena, output));
}

static void start_fact(struct sheet *sheet, const char *label)
{
    sheet_name(sheet, BLOCK_FACT, label, NULL)->label_style = STYLE_STRONG;
}

static void add_inputs(struct sheet *sheet, const struct link *link, const struct summary *summary)
{
    struct arena *arena = &sheet->arena;
    const char *used =
        link->has_output ? arena_format(arena, "%s of ", format_count(summary->used_members).text) : "";
    start_fact(sheet, "Inputs");
    if (!link->inputs.count)
        sheet_list(sheet, "none given; add the objects and archives to see what came from where");
    if (summary->objects)
        sheet_list(sheet, "%s", count_phrase(arena, summary->objects, "object"));
    if (summary->archives)
        sheet_list(sheet, "%s%s of %s", used, count_phrase(arena, summary->members, "member"),
                   count_phrase(arena, summary->archives, "archive"));
    if (summary->unused_objects)
        sheet_list(sheet, "%s not in this link", count_phrase(arena, summary->unused_objects, "object"));
}

static void add_fates(struct sheet *sheet, const struct link *link, const struct summary *summary)
{
    start_fact(sheet, "Sections");
    if (!link->has_output)
        sheet_list(sheet, "%s; add the linked file to see where they went",
                   format_count(summary->sections).text);
    for (unsigned i = 0; i < FATES && link->has_output; i++) {
        const enum fate fate = (i + FATE_PLACED) % FATES; /* unknown comes last, and is never left out */
        if (summary->fates[fate] || fate == FATE_UNKNOWN)
            sheet_list(sheet, "%s %s", format_count(summary->fates[fate]).text, fate_words[fate]);
    }
}

static void add_bytes(struct sheet *sheet, const struct link *link, const struct summary *summary)
{
    static const char *const words[SPAN_KINDS] = {"placed",  "merged",  "linker",
                                                  "padding", "unknown", "reserved"};
    const uint64_t total = summary->loaded_bytes + summary->unloaded_bytes;
    start_fact(sheet, "Bytes");
    for (unsigned kind = 0; kind < SPAN_KINDS; kind++) {
        const uint64_t bytes = summary->bytes[kind];
        if (bytes || kind == SPAN_UNKNOWN)
            sheet_list(
                sheet, "%s %s",
                (sheet->scene->exact_sizes ? format_size(bytes, true) : format_percent(bytes, total)).text,
                words[kind]);
    }
    if (summary->bytes[SPAN_UNKNOWN] > total / 4 && !link->linker_named_inputs)
        sheet_append(sheet, "; inputs seem to be missing, and --deps would name them all");
}

static void add_merging(struct sheet *sheet, const struct pool_totals *totals)
{
    const struct pool_figures *figures = &totals->figures;
    start_fact(sheet, "Merging");
    if (totals->basis == POOL_OUTPUT_ONLY)
        sheet_append(sheet, "%s", size_phrase(sheet, figures->output_bytes));
    else
        sheet_append(sheet, "%s %s of %s (%s)", totals->basis == POOL_PREDICTED ? "would save" : "saved",
                     size_phrase(sheet, pool_saved_bytes(figures)), size_phrase(sheet, figures->input_bytes),
                     format_percent(pool_saved_bytes(figures), figures->input_bytes).text);
    sheet_append(sheet, " in %s", count_phrase(&sheet->arena, totals->pools, "pool"));
}

static const char *layout_word(const struct link *link, enum found_layout layout)
{
    return layout == FOUND_UNKNOWN && !link->has_output ? "has prefixes" : found_layout_words[layout];
}

/* The largest sections beside the largest owners. */
static void add_ranks(struct sheet *sheet, const struct summary *summary)
{
    static const struct column columns[] = {{"Size", COLUMN_SIZE, 0, NULL},
                                            {"Largest sections", COLUMN_TEXT, 0, NULL},
                                            {"Size", COLUMN_SIZE, 0, NULL},
                                            {"Largest owners", COLUMN_PATH, 0, NULL}};
    const ranked_list *sections = &summary->largest_sections;
    const ranked_list *owners = &summary->largest_owners;
    struct table table = sheet_table(sheet, columns);
    for (uint32_t i = 0; i < SHOWN_RANKS && (i < sections->count || i < owners->count); i++) {
        const struct ranked *section = i < sections->count ? &sections->items[i] : NULL;
        const struct ranked *owner = i < owners->count ? &owners->items[i] : NULL;
        table_add_values(&table, section ? plain_number(section->bytes) : BLANK,
                         plain_text(section ? section->name : NULL),
                         owner ? plain_number(owner->bytes) : BLANK,
                         plain_text(owner ? scene_path(sheet->scene, owner->name) : NULL));
    }
    sheet->wants_gap = true;
    sheet_add_table(sheet, &table);
    sheet->wants_gap = true;
}

static void add_findings(struct sheet *sheet, const struct gate *gate)
{
    const struct findings *findings = &gate->findings;
    start_fact(sheet, "Check");
    append_verdict(sheet);
    vector_each (doubt, &gate->doubts)
        sheet_fact(sheet, "", "%s", *doubt);
    sheet->depth++;
    for (uint32_t i = 0; i < findings->list.count && i < SHOWN_FINDINGS; i++)
        add_headline(sheet, &findings->list.items[i]);
    if (findings->list.count > SHOWN_FINDINGS)
        sheet_line(sheet, STYLE_FAINT, "and %s more; 'secmap check' has them all, with causes and fixes",
                   format_count(findings->list.count - SHOWN_FINDINGS).text);
    else if (findings->list.count)
        sheet_line(sheet, STYLE_FAINT, "'secmap check' has the causes and fixes");
    sheet->depth--;
}

void describe_summary(struct sheet *sheet, const struct summary *summary)
{
    const struct link *link = sheet->scene->link;
    const bool is_document = sheet->scene->medium == MEDIUM_DOCUMENT;
    if (link->has_output) {
        sheet_name(sheet, BLOCK_TITLE, NULL, link->output.path)->text = is_document ? "" : ": ";
        if (is_document)
            sheet_name(sheet, BLOCK_LINE, NULL, NULL);
        append_output(sheet, &link->output);
    } else if (is_document) {
        sheet_name(sheet, BLOCK_TITLE, "The inputs", NULL);
    }
    sheet->wants_gap = true;
    add_inputs(sheet, link, summary);
    if (summary->sections)
        add_fates(sheet, link, summary);
    start_fact(sheet, "Size");
    sheet_append(sheet, "%s in memory, and %s of debug info, symbols and the like",
                 size_phrase(sheet, summary->loaded_bytes), size_phrase(sheet, summary->unloaded_bytes));
    if (link->has_output) {
        start_fact(sheet, "Image");
        append_image_sizes(sheet);
    }
    if (link->has_output && link->inputs.count)
        add_bytes(sheet, link, summary);
    if (summary->pools.pools)
        add_merging(sheet, &summary->pools);
    start_fact(sheet, "Layout");
    sheet_append(sheet, "data: %s; text: %s%s", layout_word(link, summary->layouts[DOMAIN_DATA]),
                 layout_word(link, summary->layouts[DOMAIN_TEXT]),
                 link->inputs.count ? "" : " (as far as the output shows)");
    add_regions(sheet);
    add_ranks(sheet, summary);
    add_findings(sheet, sheet->scene->gate);
}
