/* The rules of the layouts: hot-leak, unlikely-leak, orphan, misplaced and relro-escape. */
#include "core/analyze/gate/passes.h"
#include "core/model/bolt.h"

struct checker {
    struct findings *findings;
    const struct link *link;
    const enum layout *layouts;
    struct unexplained unexplained;
    struct adviser adviser;
};

/* Neighbours in a sorted list of input sections. */
struct run {
    const struct keyed_row *items;
    uint32_t count;
};

enum {
    OUTPUT_SHIFT = 16 /* a key is the output section, then the family, then the prefix */
};

static uint64_t key_of(uint32_t output, const struct input_section *section)
{
    return (uint64_t)output << OUTPUT_SHIFT | (unsigned)section->family << 8 | section->prefix;
}

/* Takes the leading items whose keys, without their low `shift` bits, are `key`. */
static struct run take_run(struct run *rest, uint64_t key, unsigned shift)
{
    struct run run = {rest->items, 0};
    while (run.count < rest->count && run.items[run.count].key >> shift == key)
        run.count++;
    if (run.count)
        *rest = (struct run){rest->items + run.count, rest->count - run.count};
    return run;
}

static const struct input_section *section_at(const struct checker *checker, struct run run, uint32_t index)
{
    return &checker->link->sections.items[run.items[index].row];
}

static bool same_heat(const struct input_section *input, const struct output_section *output)
{
    return prefix_heat(input->prefix) == prefix_heat(output->prefix);
}

static enum layout layout_of(const struct checker *checker, enum family family)
{
    return checker->layouts[domain_of(family)];
}

static enum rule leak_rule(enum prefix prefix)
{
    return prefix == PREFIX_HOT ? RULE_HOT_LEAK : RULE_UNLIKELY_LEAK;
}

static void report_inputs(struct checker *checker, struct finding finding, struct run run)
{
    finding.subject = finding.message;
    for (uint32_t i = 0; i < run.count; i++)
        finding.bytes += section_output_size(section_at(checker, run, i));
    findings_add(checker->findings, finding);
    for (uint32_t i = 0; i < run.count; i++)
        findings_add_section(checker->findings, checker->link, run.items[i].row);
}

/* The inputs that share the output's prefix are its causes. The others are reported as misplaced. */
static void report_output(struct checker *checker, struct finding finding, struct run run)
{
    const struct output_section *output = &checker->link->output_sections.items[finding.output];
    bool has_own = false;
    for (uint32_t i = 0; i < run.count; i++)
        has_own |= same_heat(section_at(checker, run, i), output);
    finding.bytes = output->size;
    findings_add(checker->findings, finding);
    for (uint32_t i = 0; i < run.count; i++)
        if (!has_own || same_heat(section_at(checker, run, i), output))
            findings_add_section(checker->findings, checker->link, run.items[i].row);
    unexplained_add_causes(checker->findings, &checker->unexplained, finding.output);
}

static bool is_unprotected(const struct link *link, const struct output_section *output)
{
    return link->output.has_relro && !output->in_relro && output->size && output->flags & FLAG_WRITABLE;
}

static void check_variant(struct checker *checker, uint32_t row, struct run run)
{
    const struct link *link = checker->link;
    const struct output_section *output = &link->output_sections.items[row];
    struct arena *arena = &checker->findings->arena;
    const char *prefix = prefix_words[output->prefix];
    struct finding finding = {.output = row};
    /* BOLT's hot code is in .text, so no name has leaked. */
    if (output_is_labelled_by_bolt(output) &&
        (output->prefix == PREFIX_HOT || layout_allows(layout_of(checker, output->family), output->prefix)))
        return;
    if (!layout_allows(layout_of(checker, output->family), output->prefix)) {
        finding.rule = leak_rule(output->prefix);
        finding.message = arena_format(arena, "%s section '%s' leaked into the output", prefix, output->name);
        finding.hint =
            hint_for_leak(&checker->adviser, output, run.count ? section_at(checker, run, 0) : NULL);
        report_output(checker, finding, run);
    } else if (!section_name_parse(output->name).is_grouped) {
        finding.rule = RULE_ORPHAN;
        finding.message = arena_format(arena, "'%s' kept its input name instead of joining '.%s.%s'",
                                       output->name, family_words[output->family], prefix);
        finding.hint = hint_for_orphan(&checker->adviser, output);
        report_output(checker, finding, run);
    }
    if (output->family == FAMILY_DATA_REL_RO && is_unprotected(link, output)) {
        finding.rule = RULE_RELRO_ESCAPE;
        finding.message = arena_format(
            arena, "'%s' is outside the PT_GNU_RELRO that the loader protects, and stays writable",
            output->name);
        finding.hint = hint_for_relro(&checker->adviser, output);
        report_output(checker, finding, run);
    }
}

static const char *describe_inputs(struct arena *arena, const struct input_section *input)
{
    const char *hotness = input->prefix ? prefix_words[input->prefix] : "plain";
    return input->family ? arena_format(arena, "%s .%s input", hotness, family_words[input->family])
                         : "plain input";
}

static bool is_in_foreign_variant(const struct checker *checker, const struct input_section *input,
                                  const struct output_section *output)
{
    const enum layout of_input = layout_of(checker, input->family ? input->family : output->family);
    const enum layout of_output = layout_of(checker, output->family);
    if (prefixes_cross(input->prefix, output->prefix))
        return of_input != LAYOUT_ANY || of_output != LAYOUT_ANY;
    /* Hot data in .text.hot, say, where only code may be split. */
    return prefix_is_hotness(input->prefix) && same_heat(input, output) &&
           !layout_allows(of_input, input->prefix) && layout_allows(of_output, output->prefix);
}

static void check_gathering(struct checker *checker, uint32_t row, struct run run)
{
    const struct output_section *output = &checker->link->output_sections.items[row];
    const struct input_section *input = section_at(checker, run, 0);
    struct arena *arena = &checker->findings->arena;
    if (layout_gathering(checker->link, output, prefix_heat(input->prefix)).foreign_bytes)
        report_inputs(
            checker,
            (struct finding){.rule = RULE_MISPLACED,
                             .output = row,
                             .message = arena_format(arena, "%s is scattered among the rest of '%s'",
                                                     describe_inputs(arena, input), output->name),
                             .hint = traits_of(checker->link)->gathering_hint},
            run);
}

/* The run holds the inputs of one family and prefix. */
static void check_placement(struct checker *checker, uint32_t row, struct run run)
{
    const struct link *link = checker->link;
    const struct output_section *output = &link->output_sections.items[row];
    const struct input_section *input = section_at(checker, run, 0);
    const enum layout layout = layout_of(checker, input->family);
    struct arena *arena = &checker->findings->arena;
    const bool needs_variant = layout_requires(layout, input->prefix) && family_has_variants(input->family);
    struct finding finding = {.rule = RULE_MISPLACED, .output = row};
    if (is_in_foreign_variant(checker, input, output)) {
        finding.message = arena_format(arena, "%s sits in the %s section '%s'", describe_inputs(arena, input),
                                       prefix_words[output->prefix], output->name);
        finding.hint = hint_for_crossing(&checker->adviser, output, input);
        report_inputs(checker, finding, run);
    } else if (needs_variant && !format_traits_of(link)->has_variant_sections) {
        check_gathering(checker, row, run);
    } else if (needs_variant && (!same_heat(input, output) || input->family != output->family)) {
        finding.message =
            arena_format(arena, "%s went to '%s' instead of '.%s.%s'", describe_inputs(arena, input),
                         output->name, family_words[input->family], prefix_words[input->prefix]);
        finding.hint = hint_for_grouping(&checker->adviser, input);
        report_inputs(checker, finding, run);
    }
    const bool is_reported_whole = output->family == FAMILY_DATA_REL_RO && prefix_is_hotness(output->prefix);
    if (input->family == FAMILY_DATA_REL_RO && prefix_is_hotness(input->prefix) && layout != LAYOUT_ANY &&
        is_unprotected(link, output) && !is_reported_whole) {
        finding.rule = RULE_RELRO_ESCAPE;
        finding.message = arena_format(arena, "%s went to '%s', outside PT_GNU_RELRO, and stays writable",
                                       describe_inputs(arena, input), output->name);
        finding.hint = hint_for_relro(&checker->adviser, output);
        report_inputs(checker, finding, run);
    }
}

static void check_outputs(struct checker *checker, keyed_list *sections)
{
    const struct link *link = checker->link;
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section_reached_output(section) &&
            (prefix_is_hotness(section->prefix) ||
             prefix_is_hotness(link->output_sections.items[section->output].prefix)))
            vector_push(sections, (struct keyed_row){key_of(section->output, section), row});
    }
    sort_keyed_rows(sections->items, sections->count);
    unexplained_gather(&checker->unexplained, link);

    struct run rest = {sections->items, sections->count};
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *output = &link->output_sections.items[row];
        struct run held = take_run(&rest, row, OUTPUT_SHIFT);
        if (prefix_is_hotness(output->prefix) && layout_of(checker, output->family) != LAYOUT_ANY)
            check_variant(checker, row, held);
        while (held.count)
            check_placement(checker, row, take_run(&held, held.items->key, 0));
    }
    unexplained_free(&checker->unexplained);
}

static void check_inputs_alone(struct checker *checker, keyed_list *sections)
{
    const struct link *link = checker->link;
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (prefix_is_hotness(section->prefix) && section->size && section_is_listed(link, section) &&
            !layout_allows(layout_of(checker, section->family), section->prefix))
            vector_push(sections, (struct keyed_row){key_of(0, section), row});
    }
    sort_keyed_rows(sections->items, sections->count);

    struct arena *arena = &checker->findings->arena;
    for (struct run rest = {sections->items, sections->count}; rest.count;) {
        const struct run run = take_run(&rest, rest.items->key, 0);
        const struct input_section *input = section_at(checker, run, 0);
        report_inputs(checker,
                      (struct finding){.rule = leak_rule(input->prefix),
                                       .output = NO_ROW,
                                       .message = arena_format(arena, "the inputs hold %s .%s sections",
                                                               prefix_words[input->prefix],
                                                               family_words[input->family]),
                                       .hint = hint_for_unlinked_leak(&checker->adviser, input)},
                      run);
    }
}

void gate_check_layouts(struct findings *findings, const struct link *link, const enum layout *layouts)
{
    struct checker checker = {.findings = findings,
                              .link = link,
                              .layouts = layouts,
                              .adviser = adviser_for(&findings->arena, link, layouts)};
    keyed_list sections = {0};
    if (link->has_output)
        check_outputs(&checker, &sections);
    else
        check_inputs_alone(&checker, &sections);
    vector_free(&sections);
}
