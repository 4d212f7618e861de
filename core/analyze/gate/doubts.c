/* What the gate could not see. */
#include "core/analyze/gate/passes.h"
#include "core/model/bolt.h"
#include "core/model/origin.h"

/* The first of some rows, and how many there are. */
struct instances {
    uint32_t first, count;
};

static void note_instance(struct instances *instances, uint32_t row)
{
    if (!instances->count++)
        instances->first = row;
}

static const char *others(struct arena *arena, struct instances instances)
{
    return instances.count > 1 ? arena_format(arena, " (and %u more)", instances.count - 1) : "";
}

void gate_doubt(struct gate *gate, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vector_push(&gate->doubts, arena_format_list(&gate->findings.arena, format, arguments));
    va_end(arguments);
    if (gate->outcome == OUTCOME_PASSED)
        gate->outcome = OUTCOME_UNDECIDED;
}

/* An object that was found below a directory may be another program's. */
static bool is_stale(const struct input *input)
{
    return input->rebuilt && (input->member || !input->optional);
}

static void doubt_inputs(struct gate *gate, const struct link *link, const struct policy *policy)
{
    struct instances rebuilt = {0};
    struct instances unread = {0};
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        const struct input *input = &link->inputs.items[row];
        if (is_stale(input))
            note_instance(&rebuilt, row);
        if (input_is_bytecode(input) && input_is_unseen(input) &&
            !patterns_match_input(&policy->allowed, input))
            note_instance(&unread, row);
    }
    struct arena *arena = &gate->findings.arena;
    if (rebuilt.count)
        gate_doubt(gate, "%s%s was rebuilt since %s was linked; link again, or give the objects of that link",
                   input_label(arena, &link->inputs.items[rebuilt.first]), others(arena, rebuilt),
                   link->output.path);

    bool needs_sections = false;
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        needs_sections |= link->has_output ? layout_follows_inputs(policy->layouts[domain])
                                           : policy->layouts[domain] != LAYOUT_ANY;
    if (unread.count && needs_sections)
        gate_doubt(gate,
                   "%s%s is an LTO object, which has no sections yet; give the linked file and all the "
                   "temporaries that LTO made too",
                   input_label(arena, &link->inputs.items[unread.first]), others(arena, unread));
}

static bool has_linked_input(const struct link *link)
{
    vector_each (input, &link->inputs)
        if (input->used == USAGE_USED)
            return true;
    return false;
}

static void doubt_gatherings(struct gate *gate, const struct link *link, const struct policy *policy,
                             enum domain domain, const char *option)
{
    vector_each (output, &link->output_sections)
        for (enum prefix heat = PREFIX_HOT; heat <= PREFIX_UNLIKELY; heat++)
            if (domain_of(output->family) == domain && layout_requires(policy->layouts[domain], heat) &&
                layout_gathering(link, output, heat).unknown_bytes)
                gate_doubt(gate,
                           "%s needs to know what lies among the %s inputs of '%s'; give the linker's map "
                           "with --map",
                           option, prefix_words[heat], output->name);
}

static void doubt_layout(struct gate *gate, const struct link *link, const struct policy *policy,
                         enum domain domain)
{
    struct arena *arena = &gate->findings.arena;
    const char *option =
        arena_format(arena, "--%s=%s", domain_words[domain], layout_words[policy->layouts[domain]]);
    if (!has_linked_input(link)) {
        gate_doubt(gate,
                   "%s follows each input section, and no input of this link was given; add its objects and "
                   "archives, "
                   "or --deps or --map",
                   option);
        return;
    }
    if (link->has_output && !link->has_all_inputs && !link->linker_named_inputs)
        gate_doubt(
            gate,
            "%s follows each input section, and %s holds more than the inputs that were given; add the "
            "others, or --deps or --map",
            option, link->output.path);
    if (!format_traits_of(link)->has_variant_sections)
        doubt_gatherings(gate, link, policy, domain, option);
    struct instances unfollowed = {0};
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (prefix_is_hotness(section->prefix) && domain_of(section->family) == domain &&
            (section_is_unfollowed(link, section) || section_lacks_needed_offset(link, section)) &&
            !is_stale(&link->inputs.items[section->input]) &&
            !section_is_allowed(link, section, &policy->allowed))
            note_instance(&unfollowed, row);
    }
    if (!unfollowed.count)
        return;
    const struct input_section *section = &link->sections.items[unfollowed.first];
    const char *remedy = !link->has_output ? "give the linked file too"
                         : link->map_path  ? "accept it with --allow"
                                           : "give the linker's map with --map, or accept it with --allow";
    gate_doubt(gate, "%s needs to know where %s of %s%s went; %s", option, section->name,
               input_label(arena, &link->inputs.items[section_owner(link, unfollowed.first)]),
               others(arena, unfollowed), remedy);
}

/* A variable of zeros looks like padding, and only its symbol or the linker's list of inputs would show it.
 */
static void doubt_padding(struct gate *gate, const struct link *link)
{
    if (link->linker_named_inputs || link_has_local_symbols(link))
        return;
    vector_each (finding, &gate->findings.list) {
        const struct output_section *output =
            finding->output == NO_ROW ? NULL : &link->output_sections.items[finding->output];
        if (finding->accepted_by_parts && output && prefix_is_hotness(output->prefix) &&
            !(output->flags & FLAG_CODE) && output->bytes[SPAN_PADDING]) {
            gate_doubt(
                gate,
                "%s has no local symbols, so the zeros between the allowed parts of '%s' may be a variable "
                "of an object that was not given; add --deps or --map, or allow the whole section",
                link->output.path, output->name);
            return;
        }
    }
}

static void doubt_cut_names(struct gate *gate, const struct link *link, const struct policy *policy)
{
    vector_each (output, &link->output_sections) {
        const enum prefix prefix = section_name_cut_prefix(output->name);
        if (prefix && !output->prefix && output->bytes[SPAN_UNKNOWN] &&
            !layout_allows(policy->layouts[domain_of(output->family)], prefix) &&
            !patterns_match(&policy->allowed, output->name))
            gate_doubt(gate, "'%s' may be a %s section whose name was cut short; add the objects, or --map",
                       output->name, prefix_words[prefix]);
    }
}

void gate_find_doubts(struct gate *gate, const struct link *link, const struct policy *policy)
{
    if (!link->has_output && !link->inputs.count)
        gate_doubt(gate, "these files hold no object; give the linked file, its objects, or both");
    doubt_inputs(gate, link, policy);
    doubt_padding(gate, link);
    if (format_traits_of(link)->cuts_names)
        doubt_cut_names(gate, link, policy);
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        if (layout_follows_inputs(policy->layouts[domain]) &&
            !(domain == DOMAIN_TEXT && link_has_bolt_layout(link)))
            doubt_layout(gate, link, policy, domain);
}
