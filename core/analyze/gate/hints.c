/* The likely fix for each finding. What a linker does with prefixes:
 *
 *   - All fold X.hot.* into X for the common families, unless a full SECTIONS script leaves the name
 * unmatched.
 *   - -z keep-text-section-prefix keeps those of code in lld, gold and mold. GNU ld ignores it.
 *   - lld 22 accepts -z keep-data-section-prefix and groups nothing. The option only lets the variants of
 *     .data.rel.ro count as RELRO.
 *   - None has a rule for .ltext.*, and some have none for the other large and small families. */
#include "core/analyze/gate/passes.h"
#include "core/base/text.h"

static const char *layout_option(struct arena *arena, enum family family, enum prefix prefix)
{
    return arena_format(arena, "--%s=%s", domain_words[domain_of(family)],
                        prefix == PREFIX_HOT ? "split" : "cold");
}

static const char *grouping_rule(struct arena *arena, enum family family, enum prefix prefix)
{
    const char *base = family_words[family];
    const char *word = prefix_words[prefix];
    const char *pools = family == FAMILY_RODATA
                            ? arena_format(arena, " .rodata.str*.%s.* .rodata.cst*.%s.*", word, word)
                            : "";
    const char *dotless =
        family_is_code(family) ? arena_format(arena, ".%s.%s ", base, word) : ""; /* gcc's */
    return arena_format(arena, ".%s.%s : { *(%s.%s.%s.*%s) }", base, word, dotless, base, word, pools);
}

static const char *cause_of_leak(struct arena *arena, const struct link *link,
                                 const struct output_section *output, const struct input_section *input)
{
    const char *base = family_words[output->family];
    const bool is_grouped = section_name_parse(output->name).is_grouped;
    if (link->output.kind == OUTPUT_RELOCATABLE)
        return arena_format(arena, "ld -r keeps input names: merge them with *(.%s .%s.*) in a linker script",
                            base, base);
    if (!is_grouped && !family_has_variants(output->family))
        return arena_format(
            arena, "the linker has no rule for this name: add .%s : { *(.%s .%s.*) } to a linker script",
            base, base, base);
    if (is_grouped && output->family == FAMILY_TEXT && link->output.linker != LINKER_BFD)
        return "link without -z keep-text-section-prefix, or have the linker script put *(.text.*) in .text";
    if (is_grouped && !input)
        return arena_format(arena, "have the linker script put *(.%s.*) in .%s", base, base);
    if (is_grouped && !text_equals(input->name, output->name))
        return arena_format(arena, "remove the linker script's rule for %s, so that its inputs join .%s",
                            output->name, base);
    return arena_format(arena, "the linker script likely has no rule for this name: put *(.%s .%s.*) in .%s",
                        base, base, base);
}

const char *hint_for_leak(struct arena *arena, const struct link *link, const struct output_section *output,
                          const struct input_section *input)
{
    const char *cause = cause_of_leak(arena, link, output, input);
    if (!section_name_parse(output->name).is_grouped)
        return cause;
    return arena_format(arena, "%s; if it is meant, check with %s", cause,
                        layout_option(arena, output->family, output->prefix));
}

const char *hint_for_unlinked_leak(struct arena *arena, const struct input_section *input)
{
    const char *origin =
        family_is_code(input->family)
            ? "a profile or a function attribute"
            : "-fpartition-static-data-sections, a section attribute or a function's jump table";
    return arena_format(
        arena, "the label comes from %s; a linker may yet fold it into .%s: give the linked file to see",
        origin, family_words[input->family]);
}

const char *hint_for_orphan(struct arena *arena, const struct output_section *output)
{
    return arena_format(arena, "add a rule to the linker script: %s",
                        grouping_rule(arena, output->family, output->prefix));
}

const char *hint_for_grouping(struct arena *arena, const struct link *link, enum family family,
                              enum prefix prefix)
{
    const enum linker linker = link->output.linker;
    const char *rule = grouping_rule(arena, family, prefix);
    const bool has_scripts = linker != LINKER_GOLD && linker != LINKER_MOLD;
    if (family == FAMILY_TEXT && !has_scripts)
        return "link with -z keep-text-section-prefix";
    if (family == FAMILY_TEXT && linker == LINKER_LLD)
        return arena_format(arena, "link with -z keep-text-section-prefix, or add to the linker script: %s",
                            rule);
    if (family == FAMILY_TEXT)
        return arena_format(arena, "GNU ld ignores -z keep-text-section-prefix; add to a linker script: %s",
                            rule);
    if (!has_scripts)
        return arena_format(
            arena, "%s cannot group data by prefix; link with lld or GNU ld and a script that has: %s",
            linker_words[linker], rule);
    return arena_format(
        arena, "%s may accept -z keep-data-section-prefix and group nothing; add to a linker script: %s",
        linker == LINKER_LLD ? "lld" : "a linker", rule);
}

const char *hint_for_crossing(struct arena *arena, const struct output_section *output)
{
    return arena_format(arena, "the linker script's rule for %s matches too much; narrow it to: %s",
                        output->name, grouping_rule(arena, output->family, output->prefix));
}

const char *hint_for_relro(const struct link *link, const struct output_section *output)
{
    if (output->family != FAMILY_DATA_REL_RO)
        return "have the linker script match *(.data.rel.ro .data.rel.ro.*) before any wider pattern, such "
               "as *(.data.*)";
    if (link->output.linker == LINKER_LLD)
        return "link with -z keep-data-section-prefix, name it .data.rel.ro.hot or .data.rel.ro.unlikely, "
               "and place it "
               "among the RELRO sections, as with INSERT AFTER .fini_array";
    return "place it among the RELRO sections in the linker script, as with INSERT AFTER .fini_array";
}
