#include "ui/text/why.h"

#include <inttypes.h>

#include "core/analyze/why/sentences.h"
#include "core/base/text.h"
#include "core/model/demangle.h"
#include "ui/text/escape.h"
#include "ui/text/strings.h"

enum {
    VALUE_COLUMN = 12,
    HOP_COLUMN = VALUE_COLUMN + 3
};

static void print_label(struct printer *printer, const char *label)
{
    print(printer, STYLE_FAINT, "  %-*s", VALUE_COLUMN - 2, label);
}

static void print_field(struct printer *printer, const char *label, const char *value)
{
    print_label(printer, label);
    print_line(printer, STYLE_PLAIN, "%s", value);
}

static void print_sentence(struct printer *printer, const char *label, const char *sentence)
{
    if (!sentence)
        return;
    print_label(printer, label);
    print_flowing(printer, STYLE_PLAIN, VALUE_COLUMN, sentence);
}

static const char *symbol_kind(struct printer *printer, const struct symbol *symbol)
{
    const char *type = "symbol";
    if (symbol->type == SYMBOL_FUNCTION || symbol->type == SYMBOL_INDIRECT)
        type = "function";
    else if (symbol->type == SYMBOL_VARIABLE || symbol->type == SYMBOL_COMMON)
        type = "variable";
    else if (symbol->type == SYMBOL_TLS)
        type = "thread-local variable";
    const char *binding = symbol->binding == BINDING_LOCAL  ? "local "
                          : symbol->binding == BINDING_WEAK ? "weak "
                                                            : "";
    return arena_format(&printer->arena, "%s%s", binding, type);
}

static void print_heading(struct printer *printer, const struct link *link,
                          const struct explanation *explanation)
{
    const char *name = explanation->name;
    const char *kind = topic_words[explanation->topic];
    if (explanation->topic == TOPIC_SYMBOL) {
        name = demangle(&printer->arena, name);
        kind = symbol_kind(printer, explanation->symbol);
    } else if (explanation->topic == TOPIC_SECTION) {
        kind = explanation->section == NO_ROW ? "output section" : "input section";
    } else if (explanation->topic == TOPIC_STRING) {
        const bool is_constant =
            explanation->pool != NO_ROW && !link->pools.items[explanation->pool].is_strings;
        name = is_constant ? name : quoted_text(printer, name);
        kind = is_constant ? "constant" : kind;
    }
    print(printer, STYLE_STRONG, "%s", name);
    print(printer, STYLE_PLAIN, ": %s", kind);
    if (explanation->size || explanation->topic == TOPIC_SECTION)
        print(printer, STYLE_PLAIN, ", %s", size_phrase(printer, explanation->size));
    print_newline(printer);
    if (explanation->topic == TOPIC_SYMBOL && name != explanation->name)
        print_field(printer, "raw name", explanation->name);
}

static void print_origin(struct printer *printer, const struct link *link,
                         const struct explanation *explanation, uint32_t limit)
{
    if (explanation->topic != TOPIC_SYMBOL && explanation->symbol)
        print_field(printer, "within",
                    arena_format(&printer->arena, "%s+0x%" PRIx64,
                                 demangle(&printer->arena, explanation->symbol->name),
                                 explanation->symbol_offset));
    if (explanation->topic == TOPIC_ADDRESS && explanation->text)
        print_field(printer, "within",
                    piece_label(printer, link, (struct pooled_piece){explanation->pool, explanation->piece}));
    if (explanation->section != NO_ROW)
        print_field(printer, "from", section_label(&printer->arena, link, explanation->section));
    const char *label = explanation->piece == NO_ROW     ? "used in"
                        : explanation->section == NO_ROW ? "from"
                                                         : "copies";
    for (uint32_t i = 0; i < explanation->owners.count && i < limit; i++)
        print_field(printer, i ? "" : label, owner_text(printer, link, &explanation->owners.items[i]));
    print_rest(printer, VALUE_COLUMN, explanation->owners.count, limit);
    if (explanation->prefix)
        print_field(printer, "prefix", prefix_words[explanation->prefix]);
}

static void print_place(struct printer *printer, const struct link *link,
                        const struct explanation *explanation)
{
    if (!explanation->located)
        return;
    const char *place = place_text(printer, link, explanation->output, explanation->offset);
    if (output_has_address(link, explanation->output))
        place = arena_format(&printer->arena, "%s, %s+0x%" PRIx64, place,
                             link->output_sections.items[explanation->output].name, explanation->offset);
    print_field(printer, "at", place);
}

static const char *symbol_name(struct printer *printer, const struct link *link, uint32_t row)
{
    return demangle(&printer->arena, link->symbols.items[row].name);
}

/* On a terminal, a line that is too long loses its directory, and then the middle of its symbol. */
static void print_hop(struct printer *printer, const struct link *link, const struct hop *hop,
                      bool shows_target)
{
    struct arena *arena = &printer->arena;
    const struct input_section *section = &link->sections.items[hop->section];
    const uint32_t sole = section_sole_symbol(link, hop->section);
    const char *name = sole == NO_ROW ? "" : escape_text(arena, symbol_name(printer, link, sole));
    /* A mangled name would only be said again as part of its section's. */
    const bool is_said = sole != NO_ROW && strstr(section->name, "._Z");
    const struct input *input = &link->inputs.items[section->input];
    const char *place = is_said ? input_label(arena, input) : section_label(arena, link, hop->section);
    const size_t room = printer->width ? printer->width - HOP_COLUMN - strlen(" in ") : SIZE_MAX;
    if (text_width(name) + text_width(place) > room && text_starts_with(place, input->file))
        place += path_base_name(input->file) - input->file;
    if (text_width(name) + text_width(place) > room)
        name = text_shorten(arena, name, room - smaller_of(text_width(place), room / 2));
    print_text(printer, STYLE_PLAIN, name);
    print(printer, *name ? STYLE_FAINT : STYLE_PLAIN, "%s%s", *name ? " in " : "", place);
    if (hop->is_twin)
        print(printer, STYLE_PLAIN, ", its identical twin");
    else if (shows_target && hop->symbol != NO_ROW)
        print(printer, STYLE_PLAIN, ", for %s", symbol_name(printer, link, hop->symbol));
    else if (hop->is_indirect)
        print(printer, STYLE_PLAIN, ", for some part of its section");
    print_newline(printer);
}

static void print_referrers(struct printer *printer, const struct link *link,
                            const struct explanation *explanation, uint32_t limit)
{
    for (uint32_t i = 0; i < explanation->referrers.count && i < limit; i++) {
        const struct hop *referrer = &explanation->referrers.items[i];
        print_label(printer, i ? "" : "used by");
        print_hop(printer, link, referrer, referrer->is_indirect || explanation->topic == TOPIC_SECTION);
    }
    print_rest(printer, VALUE_COLUMN, explanation->referrers.count, limit);
}

static void print_chain(struct printer *printer, const struct link *link,
                        const struct explanation *explanation)
{
    print_sentence(printer, "kept", explanation->kept_because);
    vector_each (step, &explanation->chain) {
        print_label(printer, "");
        print(printer, STYLE_FAINT, "%s", step == explanation->chain.items ? "   " : "-> ");
        print_hop(printer, link, step, section_sole_symbol(link, step->section) == NO_ROW);
    }
}

void print_why(struct printer *printer, const struct link_graph *graph, const subject_list *subjects,
               uint32_t limit)
{
    for (uint32_t i = 0; i < subjects->count && i < limit; i++) {
        struct explanation explanation;
        explain(&explanation, graph, subjects->items[i]);
        if (i)
            print_newline(printer);
        print_heading(printer, graph->link, &explanation);
        print_origin(printer, graph->link, &explanation, limit);
        print_sentence(printer, "fate", explanation.outcome);
        print_place(printer, graph->link, &explanation);
        print_sentence(printer, "evidence", explanation.grounds);
        print_referrers(printer, graph->link, &explanation, limit);
        print_chain(printer, graph->link, &explanation);
        explanation_free(&explanation);
    }
    if (subjects->count > limit)
        print_newline(printer);
    print_rest(printer, 0, subjects->count, limit);
    if (graph->limit) {
        print_newline(printer);
        print_flowing(printer, STYLE_FAINT, 0, graph->limit);
    }
}
