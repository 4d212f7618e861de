/* A script that adds rules to the built-in ones of GNU ld or lld. It names every variant of the layout, so it
 * serves later builds too: a linker drops an output section that stays empty. */
#include "core/analyze/lacking_inputs.h"
#include "core/analyze/suggest/grouping.h"
#include "core/analyze/suggest/script_names.h"
#include "core/analyze/suggest/suggest.h"
#include "core/base/text.h"

struct planner {
    struct suggestion *suggestion;
    const struct link *link;
    const enum layout *layouts;
    struct output target; /* the link's, with the linker that the script is for */
    struct labels labels;
    bool knows_labels;              /* of every input */
    bool folds[FAMILIES];           /* it needs a rule to stay in one output section */
    row_list look_alikes[FAMILIES]; /* that a variant's rule would take */
};

static bool has_variant(const struct planner *planner, enum family family, enum prefix prefix)
{
    return family_has_variants(family) && (prefix != PREFIX_SPLIT || family_is_code(family)) &&
           layout_requires(planner->layouts[domain_of(family)], prefix);
}

static bool is_split_up(const struct planner *planner, enum family family)
{
    return has_variant(planner, family, PREFIX_UNLIKELY);
}

static void find_look_alikes(struct planner *planner)
{
    const struct link *link = planner->link;
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section_is_listed(link, section) && rule_takes_look_alike(&planner->labels, section) &&
            has_variant(planner, section->family, section_name_parse(section->name).prefix))
            vector_push(&planner->look_alikes[section->family], row);
    }
}

/* The inputs count too, since the output may have been linked with an earlier script. */
static void find_leaks(struct planner *planner)
{
    for (unsigned family = FAMILY_LTEXT; family < FAMILIES; family++)
        for (unsigned prefix = PREFIX_HOT; prefix < PREFIXES; prefix++)
            planner->folds[family] |= planner->labels.is_used[family][prefix] &&
                                      (family == FAMILY_LTEXT || planner->target.linker == LINKER_LLD);
    vector_each (section, &planner->link->output_sections)
        planner->folds[section->family] |=
            section->family >= FAMILY_LTEXT && prefix_is_hotness(section->prefix);
    for (unsigned family = FAMILY_LTEXT; family < FAMILIES; family++)
        planner->folds[family] &= planner->layouts[domain_of(family)] != LAYOUT_ANY;
}

static void note_unwanted_variants(const struct planner *planner)
{
    bool is_noted[DOMAINS] = {0};
    vector_each (section, &planner->link->output_sections) {
        const enum domain domain = domain_of(section->family);
        if (!prefix_is_hotness(section->prefix) || !family_has_variants(section->family) ||
            is_noted[domain] || layout_allows(planner->layouts[domain], section->prefix))
            continue;
        is_noted[domain] = true;
        suggestion_note(planner->suggestion,
                        "--%s=%s has no %s: link without the option or rule that makes it",
                        domain_words[domain], layout_words[planner->layouts[domain]], section->name);
    }
}

/* What a domain takes: nothing, an option or rules. */
struct means {
    const char *option;
    bool needs_rules;
};

/* Where the linker takes no rules, only the prefixes that this link has count. An option keeps every prefix,
 * and goes by names alone. */
static struct means means_for(const struct planner *planner, enum domain domain)
{
    const bool skips_unused = planner->knows_labels && !linker_adds_rules(planner->target.linker);
    struct means means = {0};
    for (unsigned family = FAMILY_TEXT; family < FAMILIES; family++) {
        if (domain_of(family) != domain)
            continue;
        const bool *is_used = planner->labels.is_used[family];
        const bool may_keep_hot =
            planner->layouts[domain] == LAYOUT_SPLIT || (skips_unused && !is_used[PREFIX_HOT]);
        means.needs_rules |= planner->folds[family];
        for (unsigned prefix = PREFIX_HOT; prefix < PREFIXES; prefix++) {
            const char *option = grouping_option(&planner->target, family, prefix);
            if (!has_variant(planner, family, prefix) ||
                (!is_used[prefix] &&
                 (skips_unused || (prefix == PREFIX_SPLIT && !linker_adds_rules(planner->target.linker)))))
                continue;
            means.option = option ? option : means.option;
            means.needs_rules |= !option || !may_keep_hot || planner->look_alikes[family].count;
        }
    }
    return means;
}

static void add_look_alikes(const struct planner *planner, enum family family, text_list *rules)
{
    struct arena *arena = &planner->suggestion->arena;
    struct script_names names = script_names_of(arena, planner->link);
    vector_push(rules, arena_format(arena, ".%s.plain : { /* named after a symbol, not labelled */",
                                    family_words[family]));
    vector_each (row, &planner->look_alikes[family])
        vector_push(rules, arena_format(arena, "  %s",
                                        script_selector(&names, &planner->link->sections.items[*row])));
    vector_push(rules, "}");
    script_names_free(&names);
}

/* The first rule that matches takes a section. To be freed. */
static text_list rules_for(const struct planner *planner, enum family family)
{
    struct arena *arena = &planner->suggestion->arena;
    text_list rules = {0};
    if (planner->folds[family])
        vector_push(&rules, folding_rule(arena, family));
    if (planner->look_alikes[family].count)
        add_look_alikes(planner, family, &rules);
    for (unsigned prefix = PREFIX_HOT; prefix < PREFIXES; prefix++)
        if (has_variant(planner, family, prefix))
            vector_push(&rules, grouping_rule(arena, &planner->labels, family, prefix));
    return rules;
}

static void write_rules(const struct planner *planner, enum family family)
{
    text_list rules = rules_for(planner, family);
    vector_each (rule, &rules)
        suggestion_line(planner->suggestion, "  %s", *rule);
    vector_free(&rules);
}

/* A section of GNU ld's built-in script that has the family's permissions. */
static enum family anchor_of(enum family family)
{
    switch (family) {
    case FAMILY_LTEXT:
        return FAMILY_TEXT;
    case FAMILY_LRODATA:
    case FAMILY_SRODATA:
        return FAMILY_RODATA;
    case FAMILY_LDATA:
    case FAMILY_SDATA:
        return FAMILY_DATA;
    case FAMILY_LBSS:
    case FAMILY_SBSS:
        return FAMILY_BSS;
    default:
        return family;
    }
}

static void write_for_bfd(const struct planner *planner, enum family family)
{
    suggestion_line(planner->suggestion, "SECTIONS {");
    write_rules(planner, family);
    suggestion_line(planner->suggestion, "} INSERT AFTER .%s;", family_words[anchor_of(family)]);
}

/* lld refuses to INSERT after a section that ends up empty. It places these sections by their flags, in the
 * order of the script, so naming the plain one keeps it first, where __data_start and __bss_start are. It
 * knows RELRO sections by their names, or by their being read between the two functions. */
static void write_for_lld(const struct planner *planner, enum family family)
{
    struct suggestion *suggestion = planner->suggestion;
    const bool marks_relro = family == FAMILY_DATA_REL_RO && planner->target.has_relro;
    if (marks_relro && !linker_is_at_least(&planner->target, LINKER_LLD, FIRST_LLD_WITH_RELRO_RULES)) {
        suggestion_note(suggestion,
                        ".data.rel.ro is left whole: only an lld that is known to be %d or later keeps its "
                        "variants in RELRO",
                        FIRST_LLD_WITH_RELRO_RULES);
        return;
    }
    if (marks_relro) {
        suggestion_line(suggestion, "/* From lld %d on, what stands between these two lines is RELRO. */",
                        FIRST_LLD_WITH_RELRO_RULES);
        suggestion_line(suggestion, "PROVIDE(__secmap_relro_start = DATA_SEGMENT_ALIGN(1, 1));");
    }
    suggestion_line(suggestion, "OVERWRITE_SECTIONS {");
    if (family == FAMILY_DATA || family == FAMILY_BSS)
        suggestion_line(suggestion, "  .%s : { }", family_words[family]);
    write_rules(planner, family);
    suggestion_line(suggestion, "}");
    if (marks_relro)
        suggestion_line(suggestion, "PROVIDE(__secmap_relro_end = DATA_SEGMENT_RELRO_END(0, 0));");
}

static void write_script(const struct planner *planner)
{
    struct suggestion *suggestion = planner->suggestion;
    const bool is_lld = planner->target.linker == LINKER_LLD;
    suggestion->option = "-T,";
    suggestion_line(suggestion, "/* secmap suggest script --data=%s --text=%s",
                    layout_words[planner->layouts[DOMAIN_DATA]], layout_words[planner->layouts[DOMAIN_TEXT]]);
    suggestion_line(suggestion,
                    "   Give it to %s with -T. It adds to the built-in rules, and replaces no script. */",
                    is_lld ? "lld" : "GNU ld");
    for (unsigned family = FAMILY_TEXT; family < FAMILIES; family++)
        if (is_split_up(planner, family) || planner->folds[family])
            (is_lld ? write_for_lld : write_for_bfd)(planner, family);
}

static void advise_editing(const struct planner *planner, const char *sign)
{
    struct suggestion *suggestion = planner->suggestion;
    suggestion_note(suggestion, "no added script is safe for %s: %s", planner->link->output.path, sign);
    suggestion_note(
        suggestion,
        "in the link's script, put each rule below ahead of wider ones, in its family's region, and "
        "inside the bounds that start-up code copies or clears:");
    for (unsigned family = FAMILY_TEXT; family < FAMILIES; family++) {
        text_list rules = rules_for(planner, family);
        vector_each (rule, &rules)
            suggestion_note(suggestion, "  %s", *rule);
        vector_free(&rules);
    }
}

static void advise_options(const struct planner *planner, const struct means *means)
{
    struct suggestion *suggestion = planner->suggestion;
    const char *linker = linker_words[planner->target.linker];
    for (unsigned domain = 0; domain < DOMAINS; domain++) {
        const char *layout = arena_format(&suggestion->arena, "--%s=%s", domain_words[domain],
                                          layout_words[planner->layouts[domain]]);
        if (means[domain].needs_rules)
            suggestion_note(suggestion,
                            "%s needs a script that adds to the built-in rules, and %s takes none: link with "
                            "GNU ld or lld, and ask again",
                            layout, linker);
        else if (means[domain].option)
            suggestion_note(suggestion, "%s needs no script: link with %s", layout, means[domain].option);
    }
    if (!suggestion->notes.count)
        suggestion_note(suggestion, "no script is needed: %s gives this link --data=%s --text=%s by itself",
                        linker, layout_words[planner->layouts[DOMAIN_DATA]],
                        layout_words[planner->layouts[DOMAIN_TEXT]]);
}

static void plan(struct planner *planner)
{
    find_look_alikes(planner);
    find_leaks(planner);
    note_unwanted_variants(planner);
    const struct means means[DOMAINS] = {means_for(planner, DOMAIN_DATA), means_for(planner, DOMAIN_TEXT)};
    const bool needs_rules = means[DOMAIN_DATA].needs_rules || means[DOMAIN_TEXT].needs_rules;
    const bool needs_any = needs_rules || means[DOMAIN_DATA].option || means[DOMAIN_TEXT].option;
    const char *sign = planner->suggestion->own_script;
    if (sign && needs_any && planner->target.linker != LINKER_MOLD)
        advise_editing(planner, sign);
    else if (sign && !needs_any && !planner->suggestion->notes.count)
        suggestion_note(
            planner->suggestion,
            "these layouts take no added rule; 'secmap check' says whether the link's own script gives them");
    else if (needs_rules && linker_adds_rules(planner->target.linker))
        write_script(planner);
    else
        advise_options(planner, means);
}

bool suggest_script(struct suggestion *suggestion, const struct link *link, const enum layout *layouts,
                    struct error *error)
{
    if (link->format != BINARY_ELF) {
        suggestion_note(
            suggestion,
            "linker scripts are for ELF, and this link is %s; 'secmap suggest order' packs its hot code",
            binary_format_names[link->format]);
        return true;
    }
    if (!suggestion_start(suggestion, link, error))
        return false;
    struct planner planner = {.suggestion = suggestion,
                              .link = link,
                              .layouts = layouts,
                              .target = link->output,
                              .labels = labels_of(link),
                              .knows_labels = link->inputs.count && !lacking_inputs(link)};
    if (suggestion->linker != link->output.linker) {
        planner.target.linker = suggestion->linker;
        planner.target.linker_version = NULL;
    }
    plan(&planner);
    for (unsigned family = 0; family < FAMILIES; family++)
        vector_free(&planner.look_alikes[family]);
    return true;
}
