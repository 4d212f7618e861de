/* An explanation, laid out for the detail pane. */
#include <inttypes.h>

#include "core/model/demangle.h"
#include "ui/tui/views/details.h"
#include "ui/tui/wording.h"

enum {
    LISTED = 30,
    LISTED_STEPS = 200
};

struct telling {
    struct scene *scene;
    const struct link *link;
    const struct explanation *why;
    struct sheet *sheet;
};

static void tell_place(const struct telling *telling)
{
    const struct explanation *why = telling->why;
    struct sheet *sheet = telling->sheet;
    sheet_add(sheet, "place", "%s", sheet_bytes(sheet, telling->scene, why->size));
    if (why->output != NO_ROW) {
        const struct output_section *output = &telling->link->output_sections.items[why->output];
        if (why->located)
            sheet_append(sheet, " at %s0x%" PRIx64, output->flags & FLAG_LOADED ? "" : "offset ",
                         output->address + why->offset);
        sheet_append(sheet, " in %s", output->name);
    }
    if (why->topic == TOPIC_SYMBOL)
        sheet_list(sheet, "%s %s", symbol_binding_word(why->symbol), symbol_type_word(why->symbol));
    if (why->section == NO_ROW || why->topic == TOPIC_STRING)
        return;
    const struct input_section *section = &telling->link->sections.items[why->section];
    if (why->topic == TOPIC_SECTION)
        sheet_list(sheet, "aligned to %" PRIu64, section_alignment(section));
    if (section->prefix)
        sheet_list(sheet, "%s", prefix_words[section->prefix]);
    if (why->topic == TOPIC_SECTION)
        append_flags(sheet, section->kind, section->flags);
}

static void tell_heat(const struct telling *telling)
{
    const struct explanation *why = telling->why;
    if (!telling->scene->profile || why->topic != TOPIC_SYMBOL)
        return;
    const struct symbol_heat heat = profile_symbol_heat(telling->scene->profile, why->symbol);
    if (heat.heat == HEAT_HOT)
        sheet_add(telling->sheet, "profile", "hot, with %s",
                  counted_noun(&telling->sheet->arena, heat.samples, "sample"))
            ->style = STYLE_HOT;
    else if (heat.heat == HEAT_COLD)
        sheet_add(telling->sheet, "profile", "cold: it was there and was never sampled")->style =
            STYLE_UNLIKELY;
}

static void tell_origin(const struct telling *telling)
{
    const struct explanation *why = telling->why;
    struct sheet *sheet = telling->sheet;
    if (why->owners.count) {
        sheet_add(sheet, "from", "%s", "");
        for (uint32_t i = 0; i < why->owners.count && i < LISTED; i++)
            sheet_list(sheet, "%s", telling->scene->inputs[why->owners.items[i].input].label);
        append_remainder(sheet, why->owners.count, LISTED);
    } else if (why->section != NO_ROW) {
        const struct input_section *section = &telling->link->sections.items[why->section];
        sheet_add(sheet, "from", "%s", telling->scene->inputs[section->input].label);
        if (why->topic != TOPIC_SECTION)
            sheet_list(sheet, "%s", scene_name(telling->scene, section->name));
        else if (section->index != COMMON_INDEX)
            sheet_list(sheet, "section %u", section->index);
    }
}

static bool place_says_all(const struct telling *telling)
{
    const struct explanation *why = telling->why;
    return why->fate == FATE_PLACED && why->section != NO_ROW &&
           !telling->link->sections.items[why->section].shrunk_by &&
           !sections_folded_onto(&telling->scene->graph, why->section).count;
}

static void tell_outcome(const struct telling *telling)
{
    const struct explanation *why = telling->why;
    if (!place_says_all(telling))
        sheet_add(telling->sheet, "fate", "%s", why->outcome)->style =
            why->fate == FATE_UNKNOWN ? STYLE_DOUBT : STYLE_PLAIN;
    if (why->grounds)
        sheet_add(telling->sheet, "evidence", "%s", why->grounds);
}

static void tell_symbols(const struct telling *telling)
{
    if (telling->why->topic != TOPIC_SECTION)
        return;
    uint32_t count = 0;
    each_defined_symbol (row, telling->link, &telling->link->sections.items[telling->why->section]) {
        if (!count)
            sheet_add(telling->sheet, "defines", "%s", "");
        if (count++ < LISTED)
            sheet_list(telling->sheet, "%s",
                       scene_name(telling->scene, telling->link->symbols.items[row].name));
    }
    append_remainder(telling->sheet, count, LISTED);
}

static void tell_hop(const struct telling *telling, const char *label, const char *lead, uint32_t row,
                     uint32_t symbol)
{
    const struct input_section *section = &telling->link->sections.items[row];
    if (symbol == NO_ROW)
        symbol = section_sole_symbol(telling->link, row);
    const char *name = scene_name(
        telling->scene, symbol == NO_ROW ? section->name : telling->link->symbols.items[symbol].name);
    sheet_add(telling->sheet, label, "%s%.*s in %s", lead, (int)demangled_name_length(name), name,
              telling->scene->inputs[section->input].label);
}

static void tell_references(const struct telling *telling)
{
    const struct explanation *why = telling->why;
    struct sheet *sheet = telling->sheet;
    for (uint32_t i = 0; i < why->referrers.count && i < LISTED; i++)
        tell_hop(telling, i ? "" : "used by", "", why->referrers.items[i].section, NO_ROW);
    if (why->referrers.count > LISTED)
        sheet_add(sheet, "", "and %s more", count_words(&sheet->arena, why->referrers.count - LISTED));
    if (why->kept_because)
        sheet_add(sheet, "kept", "%s", why->kept_because);
    for (uint32_t i = 0; i < why->chain.count && i < LISTED_STEPS; i++) {
        const struct hop *hop = &why->chain.items[i];
        tell_hop(telling, i ? "" : "chain", !i ? "" : hop->is_twin ? "= " : "-> ", hop->section, hop->symbol);
    }
    if (why->chain.count > LISTED_STEPS)
        sheet_add(sheet, "", "and %s more", count_words(&sheet->arena, why->chain.count - LISTED_STEPS));
}

static void tell_full_path(const struct telling *telling)
{
    if (telling->why->section == NO_ROW)
        return;
    const uint32_t input = telling->link->sections.items[telling->why->section].input;
    if (telling->scene->inputs[input].file != telling->link->inputs.items[input].file)
        sheet_add(telling->sheet, "file", "%s", telling->link->inputs.items[input].file);
}

/* The name of a symbol or a section lasts as long as the link, as demangling needs. */
static const char *lasting_name(const struct telling *telling)
{
    if (telling->why->topic == TOPIC_SYMBOL)
        return telling->why->symbol->name;
    return telling->why->topic == TOPIC_SECTION ? telling->link->sections.items[telling->why->section].name
                                                : NULL;
}

void describe_subject(struct scene *scene, struct subject subject, struct sheet *sheet)
{
    struct explanation why;
    explain(&why, &scene->graph, subject);
    const struct telling telling = {scene, scene->link, &why, sheet};
    const char *name = lasting_name(&telling);
    sheet_add(sheet, topic_words[why.topic], "%s", name ? scene_name(scene, name) : why.name)->style =
        STYLE_STRONG;
    if (why.topic != TOPIC_ADDRESS)
        tell_place(&telling);
    tell_heat(&telling);
    tell_origin(&telling);
    tell_outcome(&telling);
    if (why.limit)
        sheet_add(sheet, "note", "%s", why.limit)->style = STYLE_DOUBT;
    tell_symbols(&telling);
    tell_references(&telling);
    if (name)
        add_other_spelling(sheet, scene, name);
    tell_full_path(&telling);
    explanation_free(&why);
}
