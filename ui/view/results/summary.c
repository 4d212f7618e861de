/* A link on one screen. */
#include "ui/view/results/details.h"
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
    } names[] = {{MACHINE_X86_64, "x86-64"},   {MACHINE_I386, "i386"},    {MACHINE_AARCH64, "AArch64"},
                 {MACHINE_ARM, "Arm"},         {MACHINE_RISCV, "RISC-V"}, {MACHINE_PPC, "PowerPC"},
                 {MACHINE_PPC64, "PowerPC64"}, {MACHINE_MIPS, "MIPS"},    {MACHINE_S390, "s390"},
                 {MACHINE_SPARCV9, "SPARC"},   {MACHINE_AVR, "AVR"},      {MACHINE_XTENSA, "Xtensa"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].machine == output->machine)
            return names[i].name;
    return arena_format(&sheet->arena, "machine %u", output->machine);
}

static const char *describe_output(struct sheet *sheet, const struct output *output)
{
    static const char *const kinds[OUTPUT_KINDS] = {"executable", "PIE",           "static executable",
                                                    "static PIE", "shared object", "relocatable object",
                                                    "file"};
    static const char *const linkers[LINKERS] = {NULL, "GNU ld", "gold", "lld", "mold"};
    struct arena *arena = &sheet->arena;
    const char *version = output->linker_version ? arena_format(arena, " %s", output->linker_version) : "";
    const char *const parts[] = {
        arena_format(arena, "%s %s", describe_machine(sheet, output), kinds[output->kind]),
        output->from_map ? "known by its map alone" : size_phrase(sheet, output->file_size),
        output->from_map || (output->has_symbol_table && !output->symbol_file) ? NULL : "stripped",
        output->linker ? arena_format(arena, "linked by %s%s", linkers[output->linker], version) : NULL};
    return list_phrase(&sheet->arena, parts, COUNT_OF(parts));
}

static const char *describe_inputs(struct sheet *sheet, const struct link *link,
                                   const struct summary *summary)
{
    struct arena *arena = &sheet->arena;
    if (!link->inputs.count)
        return "none given; add the objects and archives to see what came from where";
    const char *members = count_phrase(&sheet->arena, summary->members, "member");
    if (link->has_output)
        members = arena_format(arena, "%s of %s", format_count(summary->used_members).text, members);
    const char *const parts[] = {
        summary->objects ? count_phrase(&sheet->arena, summary->objects, "object") : NULL,
        summary->archives ? arena_format(arena, "%s of %s", members,
                                         count_phrase(&sheet->arena, summary->archives, "archive"))
                          : NULL,
        summary->unused_objects ? arena_format(arena, "%s not in this link",
                                               count_phrase(&sheet->arena, summary->unused_objects, "object"))
                                : NULL};
    return list_phrase(&sheet->arena, parts, COUNT_OF(parts));
}

static const char *describe_fates(struct sheet *sheet, const struct link *link, const struct summary *summary)
{
    if (!summary->sections)
        return NULL;
    if (!link->has_output)
        return arena_format(&sheet->arena, "%s; add the linked file to see where they went",
                            format_count(summary->sections).text);
    const char *parts[FATES] = {0};
    for (unsigned i = 0; i < FATES; i++) {
        const enum fate fate = (i + FATE_PLACED) % FATES; /* unknown comes last, and is never left out */
        if (summary->fates[fate] || fate == FATE_UNKNOWN)
            parts[i] = arena_format(&sheet->arena, "%s %s", format_count(summary->fates[fate]).text,
                                    fate_words[fate]);
    }
    return list_phrase(&sheet->arena, parts, FATES);
}

static const char *describe_bytes(struct sheet *sheet, const struct link *link, const struct summary *summary)
{
    static const char *const words[SPAN_KINDS] = {"placed", "merged", "linker", "padding", "unknown"};
    const uint64_t total = summary->loaded_bytes + summary->unloaded_bytes;
    if (!link->has_output || !link->inputs.count)
        return NULL;
    const char *parts[SPAN_KINDS] = {0};
    for (unsigned kind = 0; kind < SPAN_KINDS; kind++) {
        const uint64_t bytes = summary->bytes[kind];
        if (bytes || kind == SPAN_UNKNOWN)
            parts[kind] = arena_format(&sheet->arena, "%s %s",
                                       sheet->scene->exact_sizes ? format_size(bytes, true).text
                                                                 : format_percent(bytes, total).text,
                                       words[kind]);
    }
    const bool lacks_inputs = summary->bytes[SPAN_UNKNOWN] > total / 4 && !link->linker_named_inputs;
    return arena_format(&sheet->arena, "%s%s", list_phrase(&sheet->arena, parts, SPAN_KINDS),
                        lacks_inputs ? "; inputs seem to be missing, and --deps would name them all" : "");
}

static const char *describe_layouts(struct sheet *sheet, const struct link *link,
                                    const struct summary *summary)
{
    const char *words[DOMAINS];
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        words[domain] = summary->layouts[domain] == FOUND_UNKNOWN && !link->has_output
                            ? "has prefixes"
                            : found_layout_words[summary->layouts[domain]];
    return arena_format(&sheet->arena, "data: %s; text: %s%s", words[DOMAIN_DATA], words[DOMAIN_TEXT],
                        link->inputs.count ? "" : " (as far as the output shows)");
}

static const char *describe_merging(struct sheet *sheet, const struct pool_totals *totals)
{
    const struct pool_figures *figures = &totals->figures;
    if (!totals->pools)
        return NULL;
    const char *pools = count_phrase(&sheet->arena, totals->pools, "pool");
    if (totals->basis == POOL_OUTPUT_ONLY)
        return arena_format(&sheet->arena, "%s in %s", size_phrase(sheet, figures->output_bytes), pools);
    return arena_format(
        &sheet->arena, "%s %s of %s (%s) in %s", totals->basis == POOL_PREDICTED ? "would save" : "saved",
        size_phrase(sheet, pool_saved_bytes(figures)), size_phrase(sheet, figures->input_bytes),
        format_percent(pool_saved_bytes(figures), figures->input_bytes).text, pools);
}

static void add_fact(struct sheet *sheet, const char *label, const char *text)
{
    if (text)
        sheet_fact(sheet, label, "%s", text)->label_style = STYLE_STRONG;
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
    scene_shorten_paths(sheet->scene);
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
    add_fact(sheet, "Check", "");
    append_verdict(sheet);
    vector_each (doubt, &gate->doubts)
        add_fact(sheet, "", *doubt);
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
        sheet_append(sheet, "%s", describe_output(sheet, &link->output));
    } else if (is_document) {
        sheet_name(sheet, BLOCK_TITLE, "The inputs", NULL);
    }
    sheet->wants_gap = true;
    add_fact(sheet, "Inputs", describe_inputs(sheet, link, summary));
    add_fact(sheet, "Sections", describe_fates(sheet, link, summary));
    add_fact(sheet, "Size", size_phrase(sheet, summary->loaded_bytes));
    sheet_append(sheet, " in memory, and %s of debug info, symbols and the like",
                 size_phrase(sheet, summary->unloaded_bytes));
    add_fact(sheet, "Bytes", describe_bytes(sheet, link, summary));
    add_fact(sheet, "Merging", describe_merging(sheet, &summary->pools));
    add_fact(sheet, "Layout", describe_layouts(sheet, link, summary));
    add_ranks(sheet, summary);
    add_findings(sheet, sheet->scene->gate);
}
