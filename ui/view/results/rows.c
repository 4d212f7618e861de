#include "ui/view/results/rows.h"

#include "core/model/origin.h"
#include "ui/view/results/strip.h"
#include "ui/view/views.h"

const struct mark_look mark_looks[MARKS] = {
    [MARK_STALE] = {"!", "its object was rebuilt since the link, or is missing", STYLE_BAD},
    [MARK_UNKNOWN] = {"?", "not known, or some of what it holds is not", STYLE_WARNING},
    [MARK_LEFT_OUT] = {"-", "left out: an unused member or a discarded section", STYLE_FAINT},
    [MARK_FOLDED] = {"=", "folded onto an identical twin", STYLE_FAINT},
    [MARK_SHARED] = {"~", "merged or rebuilt by the linker; the size is the one before that", STYLE_MERGED},
};

const char *const span_labels[SPAN_KINDS] = {NULL,        "(merged)",  "(made by the linker)",
                                             "(padding)", "(unknown)", "(reserved)"};

struct value value_of_mark(enum mark mark)
{
    return text_value(mark_looks[mark].glyph, mark_looks[mark].style);
}

enum style prefix_style(enum prefix prefix)
{
    return prefix == PREFIX_HOT                     ? STYLE_HOT
           : prefix_heat(prefix) == PREFIX_UNLIKELY ? STYLE_UNLIKELY
                                                    : STYLE_PLAIN;
}

const char *prefix_label(enum prefix prefix)
{
    return prefix ? prefix_words[prefix] : "plain";
}

struct value output_name_value(const struct link *link, uint32_t output)
{
    const struct output_section *section = &link->output_sections.items[output];
    return text_value(section->name, prefix_style(section->prefix));
}

const char *section_title(const struct table *table, const struct input_section *section)
{
    const struct link *link = table->scene->link;
    const char *symbol = section->flags & FLAG_COLLECTABLE && section->first_symbol != NO_ROW
                             ? link->symbols.items[section->first_symbol].name
                             : NULL;
    return symbol && !strstr(section->name, symbol)
               ? arena_format(&table->scene->names.arena, "%s %s", section->name, symbol)
               : section->name;
}

struct row *add_section_row(struct table *table, uint32_t section)
{
    const struct link *link = table->scene->link;
    const struct input_section *added = &link->sections.items[section];
    struct row *row =
        table_add(table, ROW_SECTION, section, section_title(table, added), section_output_size(added));
    row->gone = section_is_left_out(link, added) || added->reason == REASON_METADATA;
    return row;
}

const struct symbol *row_symbol(const struct table *table, const struct row *row)
{
    const struct link *link = table->scene->link;
    if (row->kind == ROW_SYMBOL)
        return &link->symbols.items[row->index];
    return row->kind == ROW_OUTPUT_SYMBOL ? &link->output_symbols.items[row->index] : NULL;
}

const struct input_section *row_section(const struct table *table, const struct row *row)
{
    const struct link *link = table->scene->link;
    if (row->kind == ROW_SECTION)
        return &link->sections.items[row->index];
    return row->kind == ROW_SYMBOL ? &link->sections.items[link->symbols.items[row->index].section] : NULL;
}

/* False where only the output section is known, or not even that. */
static bool locate(const struct table *table, const struct row *row, struct extent *extent)
{
    const struct link *link = table->scene->link;
    const struct input_section *section = row_section(table, row);
    const struct symbol *symbol = row_symbol(table, row);
    switch (row->kind) {
    case ROW_OUTPUT:
        *extent = (struct extent){row->index, 0, 0};
        return true;
    case ROW_SPAN_KIND:
        *extent = (struct extent){table->index, 0, 0};
        return false;
    case ROW_SPAN:
        *extent = (struct extent){table->index, link->spans.items[row->index].offset, row->size};
        return true;
    case ROW_SECTION:
        *extent = (struct extent){section->output, section->offset, section_output_size(section)};
        return section_has_offset(section);
    case ROW_SYMBOL:
        /* Relaxation moves what lies inside a section by an amount that is not recorded. */
        *extent = (struct extent){section->output, section->offset + symbol->value, symbol->size};
        return section_has_offset(section) && !(section->shrunk_by && symbol->value);
    case ROW_OUTPUT_SYMBOL:
        *extent = (struct extent){symbol->section, symbol->value, symbol->size};
        return true;
    case ROW_POOL: {
        const struct pool *pool = &link->pools.items[row->index];
        *extent = (struct extent){pool->output, pool->offset, pool->end - pool->offset};
        return pool->end > pool->offset;
    }
    case ROW_PIECE: {
        const struct piece *piece = &link->pieces.items[row->index];
        *extent = (struct extent){link->pools.items[table->index].output, piece->offset, piece->size};
        return piece_is_located(link, (struct pooled_piece){table->index, row->index});
    }
    default:
        *extent = (struct extent){NO_ROW, 0, 0};
        return false;
    }
}

struct extent row_extent(const struct table *table, const struct row *row)
{
    struct extent extent;
    if (!locate(table, row, &extent))
        extent.size = 0;
    return extent;
}

static enum prefix row_prefix(const struct table *table, const struct row *row)
{
    const struct input_section *section = row_section(table, row);
    if (section)
        return section->prefix;
    const bool of_output = row->kind == ROW_OUTPUT || row->kind == ROW_OUTPUT_SYMBOL;
    return of_output ? table->scene->link->output_sections.items[row_extent(table, row).output].prefix
                     : PREFIX_NONE;
}

static enum span_kind row_span_kind(const struct table *table, const struct row *row)
{
    if (row->kind == ROW_SPAN)
        return table->scene->link->spans.items[row->index].kind;
    return row->kind == ROW_SPAN_KIND ? row->index : row->kind == ROW_POOL ? SPAN_MERGED : SPAN_INPUT;
}

/* A section whose bytes another row counts has no bar, and shows its size faintly. Symbol
 * tables and relocations show none, or they would crowd the top of every list. */
struct value size_value(const struct table *table, const struct row *row)
{
    if (row->kind != ROW_SECTION || row->size)
        return number_value(row->size, STYLE_PLAIN);
    const struct input_section *section = row_section(table, row);
    return section->reason == REASON_METADATA ? BLANK
                                              : number_value(section_output_size(section), STYLE_FAINT);
}

static enum mark section_mark(const struct link *link, const struct input_section *section)
{
    static const enum mark marks[FATES] = {[FATE_MERGED] = MARK_SHARED,
                                           [FATE_REBUILT] = MARK_SHARED,
                                           [FATE_FOLDED] = MARK_FOLDED,
                                           [FATE_DISCARDED] = MARK_LEFT_OUT};
    if (!section_is_listed(link, section))
        return MARK_LEFT_OUT;
    if (section->fate != FATE_UNKNOWN || !link->has_output)
        return marks[section->fate];
    return link->inputs.items[section->input].rebuilt ? MARK_STALE : MARK_UNKNOWN;
}

struct value mark_value(const struct table *table, const struct row *row)
{
    const struct link *link = table->scene->link;
    const struct input_section *section = row_section(table, row);
    if (section)
        return value_of_mark(section_mark(link, section));
    if (row->kind == ROW_PIECE)
        return value_of_mark(row->gone ? MARK_LEFT_OUT : MARK_NONE);
    const bool in_doubt =
        row->kind == ROW_OUTPUT
            ? link->inputs.count && link->output_sections.items[row->index].bytes[SPAN_UNKNOWN]
            : row_span_kind(table, row) == SPAN_UNKNOWN;
    return value_of_mark(in_doubt ? MARK_UNKNOWN : MARK_NONE);
}

struct value name_value(const struct table *table, const struct row *row)
{
    const enum span_kind kind = row_span_kind(table, row);
    if (row->kind == ROW_OUTPUT &&
        !(table->scene->link->output_sections.items[row->index].flags & FLAG_LOADED))
        return text_value(row->label, STYLE_FAINT);
    return text_value(row->label, kind == SPAN_INPUT ? prefix_style(row_prefix(table, row))
                                                     : shade_looks[span_shades[kind]].style);
}

struct value address_value(const struct table *table, const struct row *row)
{
    struct extent extent;
    if (!locate(table, row, &extent) || extent.output == NO_ROW)
        return BLANK;
    const struct output_section *output = &table->scene->link->output_sections.items[extent.output];
    if (row->kind == ROW_OUTPUT && !(output->flags & FLAG_LOADED))
        return BLANK;
    return number_value(output->address + extent.offset, STYLE_FAINT);
}

struct value alignment_value(const struct table *table, const struct row *row)
{
    if (row->kind == ROW_OUTPUT)
        return number_value(table->scene->link->output_sections.items[row->index].alignment, STYLE_FAINT);
    return nonzero_value(row->kind == ROW_SECTION ? section_alignment(row_section(table, row)) : 0,
                         STYLE_FAINT);
}

struct value file_value(const struct table *table, const struct row *row)
{
    const struct input_section *section = row_section(table, row);
    return plain_text(
        section && table->type != &input_sections_table
            ? table->scene
                  ->inputs[section_owner(table->scene->link,
                                         (uint32_t)(section - table->scene->link->sections.items))]
                  .label
            : NULL);
}

struct value prefix_value(const struct table *table, const struct row *row)
{
    const enum prefix prefix = row_prefix(table, row);
    return text_value(prefix_words[prefix], prefix_style(prefix));
}

struct value fate_value(const struct table *table, const struct row *row)
{
    const struct link *link = table->scene->link;
    const struct input_section *section = row_section(table, row);
    if (!section || !link->has_output)
        return BLANK;
    if (!section_is_listed(link, section))
        return text_value("unused", STYLE_FAINT);
    return text_value(fate_words[section->fate], mark_looks[section_mark(link, section)].style);
}

/* Where there is no destination, the reason for that. */
struct value output_value(const struct table *table, const struct row *row)
{
    const struct link *link = table->scene->link;
    const struct input_section *section = row_section(table, row);
    const uint32_t output = row_extent(table, row).output;
    if (output == NO_ROW)
        return text_value(section && link->has_output ? table->scene->reason_labels[section->reason] : NULL,
                          STYLE_FAINT);
    return output_name_value(link, output);
}

struct value evidence_value(const struct table *table, const struct row *row)
{
    const struct input_section *section = row_section(table, row);
    return text_value(section ? evidence_words[section->evidence] : NULL, STYLE_FAINT);
}

struct contribution row_contribution(const struct table *table, const struct row *row)
{
    const struct scene *scene = table->scene;
    return row->kind == ROW_ARCHIVE ? archive_contribution(scene->contributions, scene->link, row->index)
                                    : scene->contributions->inputs[row->index];
}
