/* The fix for each finding, on the linker that made the link. What a linker does with prefixes:
 *
 *   - All fold X.hot.* into X for the common families, unless a full SECTIONS script leaves the name
 *     unmatched. None has a rule for .ltext.*, and some have none for the other large and small families.
 *   - -z keep-text-section-prefix keeps those of code in lld, gold and mold, but only lld keeps .text.split.
 *     GNU ld ignores the option.
 *   - -z keep-data-section-prefix groups data from lld 24 on. In lld 22 it only lets the variants of
 *     .data.rel.ro count as RELRO.
 *   - GNU ld and lld can add rules to their built-in ones. gold takes whole scripts only, and mold none. */
#include "core/analyze/gate/passes.h"
#include "core/base/text.h"
#include "core/model/bolt.h"

enum {
    FIRST_LLD_THAT_GROUPS_DATA = 24
};

struct adviser adviser_for(struct arena *arena, const struct link *link)
{
    struct adviser adviser = {.arena = arena, .link = link};
    vector_each (section, &link->sections)
        if (section->prefix && !family_is_code(section->family) &&
            section_name_parse(section->name).is_grouped)
            adviser.has_dotless[section->family][section->prefix] = true;
    vector_each (section, &link->output_sections)
        if (section->prefix == PREFIX_HOT && section_name_parse(section->name).is_grouped)
            adviser.keeps_hot[domain_of(section->family)] = true;
    return adviser;
}

/* The option with which this linker groups such sections by itself, or null. One that left no mark is most
 * likely GNU ld. */
static const char *grouping_option(const struct output *output, enum family family, enum prefix prefix)
{
    const bool is_lld = output->linker == LINKER_LLD;
    if (family == FAMILY_TEXT)
        return is_lld || ((output->linker == LINKER_GOLD || output->linker == LINKER_MOLD) &&
                          prefix != PREFIX_SPLIT)
                   ? "-z keep-text-section-prefix"
                   : NULL;
    const bool groups_data = linker_is_at_least(output, LINKER_LLD, FIRST_LLD_THAT_GROUPS_DATA);
    return groups_data && family_has_variants(family) ? "-z keep-data-section-prefix" : NULL;
}

/* gcc's prefixes lack the last dot. In data such a name is as likely a variable's, so it must have been seen.
 */
static const char *grouping_rule(const struct adviser *adviser, enum family family, enum prefix prefix)
{
    struct arena *arena = adviser->arena;
    const char *base = family_words[family];
    const char *word = prefix_words[prefix];
    const char *pools = family_has_pools(family) ? arena_format(arena, " .%s.str[0-9]*.%s* .%s.cst[0-9]*.%s*",
                                                                base, word, base, word)
                                                 : "";
    const char *dotless = family_is_code(family) || adviser->has_dotless[family][prefix]
                              ? arena_format(arena, ".%s.%s ", base, word)
                              : "";
    return arena_format(arena, ".%s.%s : { *(%s.%s.%s.*%s) }", base, word, dotless, base, word, pools);
}

/* A section of GNU ld's built-in script that has the family's permissions. */
static const char *anchor_of(enum family family)
{
    switch (family) {
    case FAMILY_LTEXT:
        return "text";
    case FAMILY_SRODATA:
        return "rodata";
    case FAMILY_SDATA:
    case FAMILY_LDATA:
        return "data";
    case FAMILY_SBSS:
    case FAMILY_LBSS:
        return "bss";
    default:
        return family_words[family == FAMILY_LRODATA ? FAMILY_RODATA : family];
    }
}

/* How to give a rule to a link that may have no script. What to write comes last, to be copied. */
static const char *way_to_add(const struct adviser *adviser, enum family family, const char *rule)
{
    struct arena *arena = adviser->arena;
    const enum linker linker = adviser->link->output.linker;
    if (linker == LINKER_LLD)
        return arena_format(arena, "link with %s-T and a script of: OVERWRITE_SECTIONS { %s }",
                            family == FAMILY_DATA_REL_RO ? "-z keep-data-section-prefix, " : "", rule);
    const char *way = "put the rule ahead of wider ones in the linker script or, if there is none, link with";
    if (linker == LINKER_GOLD || linker == LINKER_MOLD)
        way = arena_format(arena, "%s cannot add to its built-in rules: link with GNU ld,",
                           linker_words[linker]);
    return arena_format(arena, "%s -T and a script of: SECTIONS { %s } INSERT AFTER .%s", way, rule,
                        anchor_of(family));
}

static const char *cause_of_leak(const struct adviser *adviser, const struct output_section *output,
                                 const struct input_section *input)
{
    struct arena *arena = adviser->arena;
    const struct output *file = &adviser->link->output;
    const char *base = family_words[output->family];
    const char *rule = arena_format(arena, ".%s : { *(.%s .%s.*) }", base, base, base);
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
    const char *rule = grouping_rule(adviser, output->family, output->prefix);
    const bool is_mold = adviser->link->output.linker == LINKER_MOLD;
    if (family_has_variants(output->family) && is_mold)
        return "link without --unique";
    if (family_has_variants(output->family) || adviser->link->output.kind == OUTPUT_RELOCATABLE)
        return arena_format(adviser->arena, "add a rule to the linker script: %s", rule);
    const char *way = way_to_add(adviser, output->family, rule);
    return adviser->link->output.linker == LINKER_LLD
               ? arena_format(adviser->arena, "%s; or add a rule to the linker script: %s", way, rule)
               : way;
}

const char *hint_for_grouping(const struct adviser *adviser, const struct input_section *input)
{
    const struct output *file = &adviser->link->output;
    const char *option = grouping_option(file, input->family, input->prefix);
    const char *rule = grouping_rule(adviser, input->family, input->prefix);
    if (option && file->linker == LINKER_MOLD)
        return arena_format(adviser->arena, "link with %s", option);
    if (option)
        return arena_format(adviser->arena,
                            "link with %s or, under a linker script, put ahead of wider rules: %s", option,
                            rule);
    const char *way = way_to_add(adviser, input->family, rule);
    if (file->linker == LINKER_BFD && input->family == FAMILY_TEXT)
        return arena_format(adviser->arena, "GNU ld ignores -z keep-text-section-prefix; %s", way);
    return file->linker == LINKER_LLD
               ? arena_format(adviser->arena, "before version 24, lld groups no data by itself; %s", way)
               : way;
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
                        output->name, grouping_rule(adviser, output->family, output->prefix));
}

const char *hint_for_relro(const struct adviser *adviser, const struct output_section *output)
{
    if (output->family != FAMILY_DATA_REL_RO)
        return "have the linker script match *(.data.rel.ro .data.rel.ro.*) before any wider pattern, such "
               "as *(.data.*)";
    if (adviser->link->output.linker == LINKER_LLD)
        return "link with -z keep-data-section-prefix, name it .data.rel.ro.hot or .data.rel.ro.unlikely, "
               "and place it among the RELRO sections, as with INSERT AFTER .fini_array";
    return "place it among the RELRO sections in the linker script, as with INSERT AFTER .fini_array";
}
