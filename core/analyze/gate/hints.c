/* The fix for each finding, on the linker that made the link: see suggest/grouping.h. Rules are spelled out
 * only for a link's own script. Those for the built-in one depend on each other, and come from `secmap
 * suggest`. */
#include "core/analyze/gate/passes.h"
#include "core/base/text.h"
#include "core/model/bolt.h"

struct adviser adviser_for(struct arena *arena, const struct link *link, const enum layout *layouts)
{
    struct adviser adviser = {.arena = arena,
                              .link = link,
                              .layouts = layouts,
                              .labels = labels_of(link),
                              .has_own_script = link->has_output && own_script_sign(arena, link)};
    vector_each (section, &link->output_sections)
        if (section->prefix == PREFIX_HOT && section_name_parse(section->name).is_grouped)
            adviser.keeps_hot[domain_of(section->family)] = true;
    return adviser;
}

/* What to write comes last, to be copied. */
static const char *way_to_add(const struct adviser *adviser, enum family family, const char *rule)
{
    struct arena *arena = adviser->arena;
    const struct output *file = &adviser->link->output;
    if (file->linker != LINKER_MOLD && (adviser->has_own_script || file->kind == OUTPUT_RELOCATABLE))
        return arena_format(arena, "ahead of wider rules%s, add a rule to the linker script: %s",
                            family_is_code(family) || family_has_pools(family)
                                ? ""
                                : ", and inside the bounds that start-up code copies or clears",
                            rule);
    const char *change =
        file->linker == LINKER_GOLD || file->linker == LINKER_MOLD
            ? arena_format(arena, "%s cannot add to its built-in rules: change to GNU ld or lld, and then ",
                           linker_words[file->linker])
            : "";
    return arena_format(arena, "%sask 'secmap suggest script --data=%s --text=%s FILE...' what to link with",
                        change, layout_words[adviser->layouts[DOMAIN_DATA]],
                        layout_words[adviser->layouts[DOMAIN_TEXT]]);
}

static const char *rule_for(const struct adviser *adviser, enum family family, enum prefix prefix)
{
    return grouping_rule(adviser->arena, &adviser->labels, family, prefix);
}

static const char *cause_of_leak(const struct adviser *adviser, const struct output_section *output,
                                 const struct input_section *input)
{
    struct arena *arena = adviser->arena;
    const struct output *file = &adviser->link->output;
    const char *base = family_words[output->family];
    const char *rule = folding_rule(arena, output->family);
    const bool is_grouped = section_name_parse(output->name).is_grouped;
    if (file->kind == OUTPUT_RELOCATABLE)
        return arena_format(arena, "ld -r keeps input names: link with %s-T and a script of: SECTIONS { %s }",
                            file->linker == LINKER_MOLD ? "GNU ld, " : "", rule);
    if ((!is_grouped || file->linker == LINKER_MOLD) && !family_has_variants(output->family))
        return arena_format(arena, "the linker has no rule for this name; %s",
                            way_to_add(adviser, output->family, rule));
    if (file->linker == LINKER_MOLD)
        return "link without --unique";
    if (is_grouped && !input)
        return arena_format(arena, "have the linker script put *(.%s.*) in .%s", base, base);
    if (is_grouped && !text_equals(input->name, output->name))
        return arena_format(arena, "remove the linker script's rule for %s, so that its inputs join .%s",
                            output->name, base);
    return arena_format(arena, "the linker script likely has no rule for this name: put *(.%s .%s.*) in .%s",
                        base, base, base);
}

const char *hint_for_leak(const struct adviser *adviser, const struct output_section *output,
                          const struct input_section *input)
{
    struct arena *arena = adviser->arena;
    const struct output *file = &adviser->link->output;
    if (output_is_labelled_by_bolt(output))
        return "BOLT made it: check with --text=split, or check the file that the linker wrote";
    if (format_traits_of(adviser->link)->groups_by_name)
        return "the linker joins sections only at a $: name it as in .data$hot";
    const char *cause = cause_of_leak(adviser, output, input);
    if (!section_name_parse(output->name).is_grouped || file->kind == OUTPUT_RELOCATABLE ||
        !family_has_variants(output->family))
        return cause;
    const enum domain domain = domain_of(output->family);
    const char *layout =
        arena_format(arena, "--%s=%s", domain_words[domain], adviser->keeps_hot[domain] ? "split" : "cold");
    const char *option = grouping_option(file, output->family, output->prefix);
    if (!option)
        return arena_format(arena, "%s; if it is meant, check with %s", cause, layout);
    const bool has_scripts = file->linker != LINKER_MOLD;
    return arena_format(arena, "if it is meant, check with %s; if not, link without %s%s%s", layout, option,
                        has_scripts ? ", or " : "", has_scripts ? cause : "");
}

const char *hint_for_unlinked_leak(const struct adviser *adviser, const struct input_section *input)
{
    const char *origin =
        family_is_code(input->family)
            ? "a profile or a function attribute"
            : "-fpartition-static-data-sections, a section attribute or a function's jump table";
    return arena_format(
        adviser->arena,
        "the label comes from %s; a linker may yet fold it into .%s: give the linked file to see", origin,
        family_words[input->family]);
}

/* The families that have variants become orphans only under a script. */
const char *hint_for_orphan(const struct adviser *adviser, const struct output_section *output)
{
    if (family_has_variants(output->family) && adviser->link->output.linker == LINKER_MOLD)
        return "link without --unique";
    return way_to_add(adviser, output->family, rule_for(adviser, output->family, output->prefix));
}

const char *hint_for_grouping(const struct adviser *adviser, const struct input_section *input)
{
    const struct output *file = &adviser->link->output;
    const char *option = grouping_option(file, input->family, input->prefix);
    const bool may_keep_hot =
        adviser->layouts[domain_of(input->family)] == LAYOUT_SPLIT ||
        (input->family == FAMILY_TEXT && !adviser->labels.is_used[FAMILY_TEXT][PREFIX_HOT]);
    if (option && may_keep_hot && !adviser->has_own_script)
        return arena_format(adviser->arena, "link with %s", option);
    const char *way = way_to_add(adviser, input->family, rule_for(adviser, input->family, input->prefix));
    if (file->linker == LINKER_BFD && input->family == FAMILY_TEXT)
        return arena_format(adviser->arena, "GNU ld ignores -z keep-text-section-prefix; %s", way);
    return way;
}

const char *hint_for_crossing(const struct adviser *adviser, const struct output_section *output,
                              const struct input_section *input)
{
    if (!input->prefix && section_name_parse(input->name).prefix)
        return arena_format(
            adviser->arena,
            "%s is named after a symbol, and the linker takes that for a prefix: rename the symbol",
            input->name);
    return arena_format(adviser->arena, "the linker script's rule for %s matches too much; narrow it to: %s",
                        output->name, rule_for(adviser, output->family, output->prefix));
}

const char *hint_for_relro(const struct adviser *adviser, const struct output_section *output)
{
    if (output->family != FAMILY_DATA_REL_RO)
        return "have the linker script match *(.data.rel.ro .data.rel.ro.*) before any wider pattern, such "
               "as *(.data.*)";
    if (!adviser->has_own_script)
        return arena_format(adviser->arena, "in place of the rule that makes it, %s",
                            way_to_add(adviser, output->family, ""));
    return "in the linker script, place it between DATA_SEGMENT_ALIGN and DATA_SEGMENT_RELRO_END, beside "
           ".data.rel.ro";
}
