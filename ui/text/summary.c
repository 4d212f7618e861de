#include "ui/text/summary.h"

#include "ui/text/gate.h"
#include "ui/text/paths.h"

enum {
    SHOWN_RANKS = 5,
    LABEL_WIDTH = 10
};

static const char *describe_machine(struct printer *printer, const struct output *output)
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
    return arena_format(&printer->arena, "machine %u", output->machine);
}

const char *describe_output(struct printer *printer, const struct output *output)
{
    static const char *const kinds[OUTPUT_KINDS] = {"executable", "PIE",           "static executable",
                                                    "static PIE", "shared object", "relocatable object",
                                                    "file"};
    static const char *const linkers[LINKERS] = {NULL, "GNU ld", "gold", "lld", "mold"};
    struct arena *arena = &printer->arena;
    const char *version = output->linker_version ? arena_format(arena, " %s", output->linker_version) : "";
    const char *const parts[] = {
        arena_format(arena, "%s %s", describe_machine(printer, output), kinds[output->kind]),
        output->from_map ? "known by its map alone" : size_phrase(printer, output->file_size),
        output->from_map || (output->has_symbol_table && !output->symbol_file) ? NULL : "stripped",
        output->linker ? arena_format(arena, "linked by %s%s", linkers[output->linker], version) : NULL};
    return list_phrase(printer, parts, COUNT_OF(parts));
}

static const char *describe_inputs(struct printer *printer, const struct link *link,
                                   const struct summary *summary)
{
    struct arena *arena = &printer->arena;
    if (!link->inputs.count)
        return "none given; add the objects and archives to see what came from where";
    const char *members = count_phrase(printer, summary->members, "member");
    if (link->has_output)
        members = arena_format(arena, "%s of %s", format_count(summary->used_members).text, members);
    const char *const parts[] = {
        summary->objects ? count_phrase(printer, summary->objects, "object") : NULL,
        summary->archives
            ? arena_format(arena, "%s of %s", members, count_phrase(printer, summary->archives, "archive"))
            : NULL,
        summary->unused_objects ? arena_format(arena, "%s not in this link",
                                               count_phrase(printer, summary->unused_objects, "object"))
                                : NULL};
    return list_phrase(printer, parts, COUNT_OF(parts));
}

static const char *describe_fates(struct printer *printer, const struct link *link,
                                  const struct summary *summary)
{
    if (!summary->sections)
        return NULL;
    if (!link->has_output)
        return arena_format(&printer->arena, "%s; add the linked file to see where they went",
                            format_count(summary->sections).text);
    const char *parts[FATES] = {0};
    for (unsigned i = 0; i < FATES; i++) {
        const enum fate fate = (i + FATE_PLACED) % FATES; /* unknown comes last, and is never left out */
        if (summary->fates[fate] || fate == FATE_UNKNOWN)
            parts[i] = arena_format(&printer->arena, "%s %s", format_count(summary->fates[fate]).text,
                                    fate_words[fate]);
    }
    return list_phrase(printer, parts, FATES);
}

static const char *describe_bytes(struct printer *printer, const struct link *link,
                                  const struct summary *summary)
{
    static const char *const words[SPAN_KINDS] = {"placed", "merged", "linker", "padding", "unknown"};
    const uint64_t total = summary->loaded_bytes + summary->unloaded_bytes;
    if (!link->has_output || !link->inputs.count)
        return NULL;
    const char *parts[SPAN_KINDS] = {0};
    for (unsigned kind = 0; kind < SPAN_KINDS; kind++) {
        const uint64_t bytes = summary->bytes[kind];
        if (bytes || kind == SPAN_UNKNOWN)
            parts[kind] = arena_format(&printer->arena, "%s %s",
                                       printer->exact_sizes ? size_text(printer, bytes)
                                                            : format_percent(bytes, total).text,
                                       words[kind]);
    }
    const bool lacks_inputs = summary->bytes[SPAN_UNKNOWN] > total / 4 && !link->linker_named_inputs;
    return arena_format(&printer->arena, "%s%s", list_phrase(printer, parts, SPAN_KINDS),
                        lacks_inputs ? "; inputs seem to be missing, and --deps would name them all" : "");
}

static const char *describe_layouts(struct printer *printer, const struct link *link,
                                    const struct summary *summary)
{
    const char *words[DOMAINS];
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        words[domain] = summary->layouts[domain] == FOUND_UNKNOWN && !link->has_output
                            ? "has prefixes"
                            : found_layout_words[summary->layouts[domain]];
    return arena_format(&printer->arena, "data: %s; text: %s%s", words[DOMAIN_DATA], words[DOMAIN_TEXT],
                        link->inputs.count ? "" : " (as far as the output shows)");
}

static const char *describe_pools(struct printer *printer, const struct pool_totals *totals)
{
    const struct pool_figures *figures = &totals->figures;
    if (!totals->pools)
        return NULL;
    const char *pools = count_phrase(printer, totals->pools, "pool");
    if (totals->basis == POOL_OUTPUT_ONLY)
        return arena_format(&printer->arena, "%s in %s", size_phrase(printer, figures->output_bytes), pools);
    return arena_format(
        &printer->arena, "%s %s of %s (%s) in %s", totals->basis == POOL_PREDICTED ? "would save" : "saved",
        size_phrase(printer, pool_saved_bytes(figures)), size_phrase(printer, figures->input_bytes),
        format_percent(pool_saved_bytes(figures), figures->input_bytes).text, pools);
}

void summary_facts(struct fact facts[SUMMARY_FACTS], struct printer *printer, const struct link *link,
                   const struct summary *summary)
{
    const char *size = arena_format(
        &printer->arena, "%s in memory, and %s of debug info, symbols and the like",
        size_phrase(printer, summary->loaded_bytes), size_phrase(printer, summary->unloaded_bytes));
    const struct fact found[SUMMARY_FACTS] = {{"Inputs", describe_inputs(printer, link, summary)},
                                              {"Sections", describe_fates(printer, link, summary)},
                                              {"Size", size},
                                              {"Bytes", describe_bytes(printer, link, summary)},
                                              {"Merging", describe_pools(printer, &summary->pools)},
                                              {"Layout", describe_layouts(printer, link, summary)}};
    memcpy(facts, found, sizeof found);
}

static void add_rank(struct table *table, const ranked_list *ranks, uint32_t index,
                     const struct short_paths *paths)
{
    const struct ranked *rank = index < ranks->count ? &ranks->items[index] : NULL;
    table_text(table, STYLE_PLAIN, rank ? size_text(table->printer, rank->bytes) : NULL);
    table_text(table, STYLE_PLAIN, rank ? short_path(paths, rank->name) : NULL);
}

struct table summary_ranks(struct printer *printer, const struct link *link, const struct summary *summary)
{
    static const struct column columns[] = {{"Size", COLUMN_NUMBER},
                                            {"Largest sections", COLUMN_NAME},
                                            {"Size", COLUMN_NUMBER},
                                            {"Largest owners", COLUMN_NAME}};
    struct table table = TABLE(printer, columns);
    struct short_paths paths;
    short_paths_make(&paths, link);
    for (uint32_t i = 0;
         i < SHOWN_RANKS && (i < summary->largest_sections.count || i < summary->largest_owners.count); i++) {
        add_rank(&table, &summary->largest_sections, i, &(struct short_paths){0});
        add_rank(&table, &summary->largest_owners, i, &paths);
    }
    short_paths_free(&paths);
    return table;
}

static void print_fact(struct printer *printer, struct fact fact)
{
    print(printer, STYLE_STRONG, "%-*s", LABEL_WIDTH, fact.label);
    print_flowing(printer, STYLE_PLAIN, LABEL_WIDTH, fact.text);
}

static void print_findings(struct printer *printer, const struct gate *gate)
{
    const struct findings *findings = &gate->findings;
    print(printer, STYLE_STRONG, "%-*s", LABEL_WIDTH, "Check");
    print_line(printer, gate->outcome == OUTCOME_PASSED ? STYLE_GOOD : STYLE_BAD, "%s",
               gate_verdict(printer, gate));
    vector_each (doubt, &gate->doubts)
        print_fact(printer, (struct fact){"", *doubt});
    for (uint32_t i = 0; i < findings->list.count && i < SUMMARY_FINDINGS; i++) {
        print_text(printer, STYLE_PLAIN, "  ");
        print_headline(printer, &findings->list.items[i]);
    }
    if (findings->list.count > SUMMARY_FINDINGS)
        print_line(printer, STYLE_FAINT, "  and %s more; 'secmap check' has them all, with causes and fixes",
                   format_count(findings->list.count - SUMMARY_FINDINGS).text);
    else if (findings->list.count)
        print_line(printer, STYLE_FAINT, "  'secmap check' has the causes and fixes");
}

void print_summary(struct printer *printer, const struct link *link, const struct summary *summary,
                   const struct gate *gate)
{
    if (link->has_output) {
        print(printer, STYLE_STRONG, "%s: ", link->output.path);
        print_line(printer, STYLE_PLAIN, "%s", describe_output(printer, &link->output));
        print_newline(printer);
    }
    struct fact facts[SUMMARY_FACTS];
    summary_facts(facts, printer, link, summary);
    for (size_t i = 0; i < SUMMARY_FACTS; i++)
        if (facts[i].text)
            print_fact(printer, facts[i]);
    print_newline(printer);
    struct table ranks = summary_ranks(printer, link, summary);
    if (ranks.cells.count) {
        table_print(&ranks);
        print_newline(printer);
    }
    print_findings(printer, gate);
}
