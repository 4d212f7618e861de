/* Where a symbol, an address, a section or a string came from, where it went, and what keeps it. */
#include <inttypes.h>

#include "core/base/text.h"
#include "core/model/demangle.h"
#include "core/model/origin.h"
#include "ui/view/escape.h"
#include "ui/view/results/details.h"
#include "ui/view/results/regions.h"
#include "ui/view/results/results.h"

enum {
    STEPS_ON_SCREEN = 200,
    HOP_MARGIN = 19 /* of a line in a log: its label, the arrow and " in " */
};

const char *owner_text(struct sheet *sheet, struct owner owner)
{
    const char *input = scene_input(sheet->scene, owner.input);
    if (owner.section == NO_ROW)
        return input;
    const char *name = sheet->scene->link->sections.items[owner.section].name;
    const char *label = arena_format(&sheet->arena, "%s:(%s)", input, scene_name(sheet->scene, name));
    return owner.copies > 1 ? arena_format(&sheet->arena, "%s, %u copies", label, owner.copies) : label;
}

static const char *section_text(struct sheet *sheet, uint32_t section)
{
    return owner_text(sheet, (struct owner){section_owner(sheet->scene->link, section), section, 1});
}

static const char *symbol_kind(struct sheet *sheet, const struct symbol *symbol)
{
    const char *binding = symbol_binding_word(symbol);
    return text_equals(binding, "global")
               ? symbol_type_word(symbol)
               : arena_format(&sheet->arena, "%s %s", binding, symbol_type_word(symbol));
}

/* On a terminal, a line that is too long loses its directory, and then the middle of its symbol. On a screen
 * it loses its parameters. */
static struct block *add_hop(struct sheet *sheet, const char *label, const char *lead, const struct hop *hop,
                             bool shows_target)
{
    struct scene *scene = sheet->scene;
    const struct link *link = scene->link;
    const struct input_section *section = &link->sections.items[hop->section];
    const char *file = link->inputs.items[section_owner(link, hop->section)].file;
    const uint32_t sole = section_sole_symbol(link, hop->section);
    const char *name =
        sole == NO_ROW ? "" : escape_text(&sheet->arena, scene_name(scene, link->symbols.items[sole].name));
    /* A mangled name would only be said again as part of its section's. */
    const char *place = *name && strstr(section->name, "._Z")
                            ? scene_input(scene, section_owner(link, hop->section))
                            : section_text(sheet, hop->section);
    const size_t room = scene->width ? scene->width - HOP_MARGIN : SIZE_MAX;
    if (text_width(name) + text_width(place) > room && text_starts_with(place, file))
        place += path_base_name(file) - file;
    if (text_width(name) + text_width(place) > room)
        name = text_shorten(&sheet->arena, name, room - smaller_of(text_width(place), room / 2));
    if (on_screen(scene))
        name = arena_copy(&sheet->arena, name, demangled_name_length(name));
    const char *tail = hop->is_twin       ? ", its identical twin"
                       : hop->is_indirect ? ", for some part of its section"
                                          : "";
    if (!hop->is_twin && shows_target && hop->symbol != NO_ROW)
        tail =
            arena_format(&sheet->arena, ", for %s", scene_name(scene, link->symbols.items[hop->symbol].name));
    struct block *line =
        sheet_name(sheet, BLOCK_FACT, label, arena_format(&sheet->arena, "%s%s", lead, *name ? name : place));
    line->aside = arena_format(&sheet->arena, "%s%s%s", *name ? " in " : "", *name ? place : "", tail);
    return line;
}

static void add_retained(struct sheet *sheet, const struct explanation *why, uint32_t limit)
{
    if (why->retained_doubt && !on_screen(sheet->scene))
        sheet_fact(sheet, "retains", "unknown: %s", why->retained_doubt);
    if (why->retained_bytes == RETAINED_UNKNOWN)
        return;
    sheet_fact(sheet, "retains", "%s%s", size_phrase(sheet, why->retained_bytes),
               why->retained.count ? ", with what only it keeps" : "");
    for (uint32_t i = 0; i < why->retained.count && i < limit; i++) {
        const uint32_t row = why->retained.items[i].row;
        struct block *line =
            add_hop(sheet, "", "   ", &(struct hop){.section = row, .symbol = NO_ROW}, false);
        line->aside = arena_format(&sheet->arena, "%s, %s", line->aside,
                                   size_phrase(sheet, retained_bytes(&sheet->scene->graph->retention, row)));
    }
    sheet_add_rest(sheet, BLOCK_FACT, why->retained.count, limit);
}

static void add_source(struct sheet *sheet, const struct explanation *why)
{
    if (!why->source)
        return;
    sheet_name(sheet, BLOCK_FACT, "defined", why->source->file);
    if (why->source->line)
        sheet_append(sheet, ":%" PRIu32, why->source->line);
    if (why->source_symbol)
        sheet_list(sheet, "as %s", scene_name(sheet->scene, why->source_symbol));
}

static void add_references(struct sheet *sheet, const struct explanation *why)
{
    const uint32_t limit = on_screen(sheet->scene) ? LISTED_ON_SCREEN : sheet->scene->limit;
    const uint32_t steps = on_screen(sheet->scene) ? STEPS_ON_SCREEN : UINT32_MAX;
    for (uint32_t i = 0; i < why->referrers.count && i < limit; i++) {
        const struct hop *referrer = &why->referrers.items[i];
        add_hop(sheet, i ? "" : "used by", "", referrer,
                referrer->is_indirect || why->topic == TOPIC_SECTION);
    }
    sheet_add_rest(sheet, BLOCK_FACT, why->referrers.count, limit);
    if (why->kept_because)
        sheet_fact(sheet, "kept", "%s", why->kept_because);
    for (uint32_t i = 0; i < why->chain.count && i < steps; i++) {
        const struct hop *step = &why->chain.items[i];
        add_hop(sheet, "", i ? "-> " : "   ", step,
                section_sole_symbol(sheet->scene->link, step->section) == NO_ROW);
    }
    sheet_add_rest(sheet, BLOCK_FACT, why->chain.count, steps);
    add_retained(sheet, why, limit);
}

static void add_temporary(struct sheet *sheet, const struct explanation *why)
{
    const uint32_t holder =
        why->section == NO_ROW ? NO_ROW : sheet->scene->link->sections.items[why->section].input;
    if (holder != why->owner)
        sheet_name(sheet, BLOCK_FACT, "via", scene_input(sheet->scene, holder));
}

static void add_origin(struct sheet *sheet, const struct explanation *why)
{
    const uint32_t limit = on_screen(sheet->scene) ? LISTED_ON_SCREEN : sheet->scene->limit;
    if (why->topic != TOPIC_SYMBOL && why->symbol) {
        sheet_name(sheet, BLOCK_FACT, "within", scene_name(sheet->scene, why->symbol->name));
        sheet_append(sheet, "+0x%" PRIx64, why->symbol_offset);
    }
    if (why->topic == TOPIC_ADDRESS && why->text)
        sheet_name(
            sheet, BLOCK_FACT, "within",
            piece_label(&sheet->arena, sheet->scene->link, (struct pooled_piece){why->pool, why->piece}));
    add_source(sheet, why);
    if (why->section != NO_ROW)
        sheet_name(sheet, BLOCK_FACT, "from", owner_text(sheet, (struct owner){why->owner, why->section, 1}));
    add_temporary(sheet, why);
    const char *label = why->piece == NO_ROW ? "used in" : why->section == NO_ROW ? "from" : "copies";
    for (uint32_t i = 0; i < why->owners.count && i < limit; i++)
        sheet_name(sheet, BLOCK_FACT, i ? "" : label, owner_text(sheet, why->owners.items[i]));
    sheet_add_rest(sheet, BLOCK_FACT, why->owners.count, limit);
}

static void add_heading(struct sheet *sheet, const struct explanation *why)
{
    const char *name = arena_copy_string(&sheet->arena, why->name);
    const char *kind = topic_words[why->topic];
    if (why->topic == TOPIC_SYMBOL) {
        name = scene_name(sheet->scene, name);
        kind = symbol_kind(sheet, why->symbol);
    } else if (why->topic == TOPIC_SECTION) {
        kind = why->section == NO_ROW ? "output section" : "input section";
    } else if (why->topic == TOPIC_STRING) {
        const bool is_constant =
            why->pool != NO_ROW && !sheet->scene->link->pools.items[why->pool].is_strings;
        name = is_constant ? name : quoted_text(&sheet->arena, name, LONGEST_QUOTED);
        kind = is_constant ? "constant" : kind;
    }
    sheet_add(sheet, BLOCK_HEADING, NULL, ": %s", kind)->name = name;
    if (why->size || why->topic == TOPIC_SECTION)
        sheet_list(sheet, "%s", size_phrase(sheet, why->size));
}

static void add_explanation(struct sheet *sheet, const struct explanation *why)
{
    const struct link *link = sheet->scene->link;
    add_heading(sheet, why);
    sheet->depth++;
    if (why->topic == TOPIC_SYMBOL)
        add_other_spelling(sheet, why->symbol->name);
    add_origin(sheet, why);
    if (why->prefix)
        sheet_fact(sheet, "prefix", "%s", prefix_words[why->prefix]);
    if (why->outcome)
        sheet_fact(sheet, "fate", "%s", why->outcome);
    if (why->located)
        sheet_fact(sheet, "at", "%s", place_text(&sheet->arena, link, why->output, why->offset));
    if (why->located && output_has_address(link, why->output))
        sheet_list(sheet, "%s+0x%" PRIx64, link->output_sections.items[why->output].name, why->offset);
    if (why->located)
        add_load_address(sheet, why->output, why->offset);
    if (why->grounds)
        sheet_fact(sheet, "evidence", "%s", why->grounds);
    add_references(sheet, why);
    sheet->depth--;
}

void describe_subjects(struct sheet *sheet, const subject_list *subjects)
{
    for (uint32_t i = 0; i < subjects->count && i < sheet->scene->limit; i++) {
        struct explanation why;
        explain(&why, sheet->scene->graph, subjects->items[i]);
        add_explanation(sheet, &why);
        sheet->wants_gap = true;
        explanation_free(&why);
    }
    sheet_add_rest(sheet, BLOCK_LINE, subjects->count, sheet->scene->limit);
    sheet_add_caveat(sheet, sheet->scene->graph->limit);
}

/* A pane has few lines, so one of them takes the size, the place and the kind. */
static void add_place(struct sheet *sheet, const struct explanation *why, const struct input_section *section)
{
    const struct link *link = sheet->scene->link;
    sheet_fact(sheet, "place", "%s", size_phrase(sheet, why->size));
    if (why->located)
        sheet_append(sheet, " at %s", place_text(&sheet->arena, link, why->output, why->offset));
    if (why->output != NO_ROW && (!why->located || output_has_address(link, why->output)))
        sheet_append(sheet, " in %s", link->output_sections.items[why->output].name);
    if (why->topic == TOPIC_SYMBOL)
        sheet_list(sheet, "%s", symbol_kind(sheet, why->symbol));
    if (section)
        sheet_list(sheet, "aligned to %" PRIu64, section_alignment(section));
    if (why->prefix)
        sheet_list(sheet, "%s", prefix_words[why->prefix]);
    if (section)
        append_flags(sheet, section->kind, section->flags);
}

static void add_heat(struct sheet *sheet, struct symbol_heat heat)
{
    if (heat.heat == HEAT_HOT)
        sheet_fact(sheet, "profile", "hot, with %s", count_phrase(&sheet->arena, heat.samples, "sample"))
            ->style = STYLE_HOT;
    else if (heat.heat == HEAT_COLD)
        sheet_fact(sheet, "profile", "cold: it was there and was never sampled")->style = STYLE_UNLIKELY;
}

static void add_definitions(struct sheet *sheet, const struct input_section *section)
{
    uint32_t count = 0;
    each_defined_symbol (row, sheet->scene->link, section) {
        if (!count)
            sheet_name(sheet, BLOCK_FACT, "defines", NULL);
        if (count++ < LISTED_ON_SCREEN)
            sheet_list(sheet, "%s", scene_name(sheet->scene, sheet->scene->link->symbols.items[row].name));
    }
    sheet_add_rest(sheet, BLOCK_FACT, count, LISTED_ON_SCREEN);
}

void describe_subject(struct sheet *sheet, struct subject subject)
{
    struct scene *scene = sheet->scene;
    struct explanation why;
    explain(&why, scene->graph, subject);
    const struct input_section *holder =
        why.section == NO_ROW ? NULL : &scene->link->sections.items[why.section];
    const struct input_section *section = why.topic == TOPIC_SECTION ? holder : NULL;
    /* The name of a symbol or a section lasts as long as the link, as demangling needs. */
    const char *name = why.topic == TOPIC_SYMBOL ? why.symbol->name : section ? section->name : NULL;
    sheet_fact(sheet, topic_words[why.topic], "%s", name ? scene_name(scene, name) : why.name)->style =
        STYLE_STRONG;
    if (why.topic != TOPIC_ADDRESS)
        add_place(sheet, &why, section);
    const struct samples *samples = profile_samples(scene->profile);
    const uint64_t count =
        samples && why.located ? samples_within(samples, why.output, why.offset, why.size) : 0;
    if (count)
        sheet_fact(sheet, "profile", "%s, %s of all", count_phrase(&sheet->arena, count, "sample"),
                   format_percent(count, samples->total).text)
            ->style = STYLE_HOT;
    if (scene->profile && why.topic == TOPIC_SYMBOL)
        add_heat(sheet, profile_symbol_heat(scene->profile, why.symbol));
    if (section)
        sheet_name(sheet, BLOCK_FACT, "from", scene_input(scene, why.owner));
    else
        add_origin(sheet, &why);
    if (section && section->index != COMMON_INDEX)
        sheet_list(sheet, "section %u", section->index);
    if (section) {
        add_temporary(sheet, &why);
        add_source(sheet, &why);
    }
    const bool place_says_all = why.fate == FATE_PLACED && holder && !holder->shrunk_by &&
                                !sections_folded_onto(scene->graph, why.section).count;
    if (!place_says_all)
        sheet_fact(sheet, "fate", "%s", why.outcome)->style =
            why.fate == FATE_UNKNOWN ? STYLE_WARNING : STYLE_PLAIN;
    if (why.grounds)
        sheet_fact(sheet, "evidence", "%s", why.grounds);
    if (why.limit)
        sheet_fact(sheet, "note", "%s", why.limit)->style = STYLE_WARNING;
    if (section)
        add_definitions(sheet, section);
    add_references(sheet, &why);
    if (name)
        add_other_spelling(sheet, name);
    if (holder && scene->inputs[why.owner].file != scene->link->inputs.items[why.owner].file)
        sheet_fact(sheet, "file", "%s", scene->link->inputs.items[why.owner].file);
    explanation_free(&why);
}
