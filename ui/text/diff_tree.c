/* The tree of a diff: sections, their owners, and the symbols and strings of each. What is left out at a
 * level is summed in a row of its own, so the rows that are shown still add up. */
#include "core/model/demangle.h"
#include "ui/text/diff_tables.h"

enum {
    FEWEST_ROWS = 2, /* at a level */
    MOST_ROWS = 10,
    MOST_FOLDED_NAMES = 3,
    SCREENFUL = 45
};

enum level {
    LEVEL_SECTION,
    LEVEL_OWNER,
    LEVEL_DETAIL,
    LEVELS
};

struct tree {
    const struct diff_view *view;
    struct table table;
    uint32_t section_limit, limit;
    bool folds_tables, folds_unloaded; /* by default, where there is more to tell */
};

struct label {
    const char *text; /* null for a level that the row says nothing of */
    enum style style;
};

static void add_row(struct tree *tree, const uint64_t size[DIFF_SIDES], enum diff_status status,
                    unsigned depth, const struct label labels[LEVELS])
{
    struct table *table = &tree->table;
    table_sizes(table, size, status);
    if (!tree->view->indents) {
        for (unsigned level = 0; level < LEVELS; level++)
            table_text(table, labels[level].style, labels[level].text);
        return;
    }
    const struct label *first = labels;
    while (!first->text)
        first++;
    const char *owner = first == labels ? labels[LEVEL_OWNER].text : NULL;
    table_format(table, first->style, "%*s%s%s%s", (int)(2 * depth), "", first->text, owner ? ": " : "",
                 owner ? owner : "");
}

static void add_plain_row(struct tree *tree, const uint64_t size[DIFF_SIDES], unsigned depth,
                          enum level level, const char *text)
{
    struct label labels[LEVELS] = {0};
    labels[level] = (struct label){text, STYLE_FAINT};
    add_row(tree, size, DIFF_CHANGED, depth, labels);
}

static void add_sizes(uint64_t sum[DIFF_SIDES], const uint64_t size[DIFF_SIDES])
{
    each_side(side) sum[side] += size[side];
}

static const char *detail_text(struct printer *printer, const struct diff_detail *detail)
{
    if (detail->symbol)
        return demangle(&printer->arena, detail->symbol);
    const char *example = quoted_string(printer, detail->string);
    if (detail->string_count == 1)
        return example;
    return arena_format(&printer->arena, "%s, such as %s",
                        count_phrase(printer, detail->string_count, "string"), example);
}

static void add_details(struct tree *tree, const struct diff_part *part, unsigned depth)
{
    struct printer *printer = tree->view->printer;
    const uint32_t shown = rows_within(part->detail_count, tree->limit);
    uint64_t rest[DIFF_SIDES] = {0, 0};
    for (uint32_t i = 0; i < part->detail_count; i++) {
        const struct diff_detail *detail = &tree->view->diff->details.items[part->first_detail + i];
        if (i < shown)
            add_row(tree, detail->size, detail->status, depth,
                    (struct label[LEVELS]){[LEVEL_DETAIL] = {detail_text(printer, detail), STYLE_PLAIN}});
        else
            add_sizes(rest, detail->size);
    }
    if (shown < part->detail_count)
        add_plain_row(tree, rest, depth, LEVEL_DETAIL, left_out_phrase(printer, part->detail_count - shown));
}

static struct label owner_label(const struct tree *tree, const struct diff_part *part)
{
    struct arena *arena = &tree->view->printer->arena;
    const char *name = diff_owner_label(arena, part->owner);
    if (!tree->view->diff->compared.owners)
        return (struct label){0};
    if (part->status == DIFF_RELINKED)
        name = arena_format(arena, "%s (relinked)", name);
    return (struct label){name, part->owner.input ? STYLE_PLAIN : STYLE_FAINT};
}

static void add_section(struct tree *tree, const struct diff_section *section)
{
    const struct diff_part *parts =
        section->part_count ? &tree->view->diff->parts.items[section->first_part] : NULL;
    struct label labels[LEVELS] = {{section->name, STYLE_STRONG}};
    if (section->part_count == 1)
        labels[LEVEL_OWNER] = owner_label(tree, parts);
    add_row(tree, section->size, section->status, 0, labels);
    if (section->part_count == 1) {
        add_details(tree, parts, 1);
        return;
    }
    const uint32_t shown = rows_within(section->part_count, tree->limit);
    uint64_t rest[DIFF_SIDES] = {0, 0};
    for (uint32_t i = 0; i < section->part_count; i++) {
        if (i >= shown) {
            add_sizes(rest, parts[i].size);
            continue;
        }
        add_row(tree, parts[i].size, parts[i].status, 1,
                (struct label[LEVELS]){[LEVEL_OWNER] = owner_label(tree, &parts[i])});
        add_details(tree, &parts[i], 2);
    }
    if (shown < section->part_count)
        add_plain_row(tree, rest, 1, LEVEL_OWNER,
                      left_out_phrase(tree->view->printer, section->part_count - shown));
}

/* Symbol tables change whenever a symbol does, and debug info whenever code does. */
static bool is_folded(const struct tree *tree, const struct diff_section *section)
{
    return (section->is_symbol_table && tree->folds_tables) || (!section->allocated && tree->folds_unloaded);
}

static void add_total(struct tree *tree)
{
    const struct diff *diff = tree->view->diff;
    struct printer *printer = tree->view->printer;
    uint64_t folded[DIFF_SIDES] = {0, 0};
    const char *names = NULL;
    uint32_t count = 0;
    vector_each (section, &diff->sections) {
        if (!is_folded(tree, section))
            continue;
        add_sizes(folded, section->size);
        if (count++ < MOST_FOLDED_NAMES)
            names = list_phrase(printer, (const char *const[]){names, section->name}, 2);
    }
    if (count > MOST_FOLDED_NAMES)
        names = arena_format(&printer->arena, "%s and %s", names,
                             left_out_phrase(printer, count - MOST_FOLDED_NAMES));
    if (tree->folds_unloaded && names)
        add_plain_row(tree, diff->allocated, 0, LEVEL_SECTION, "loaded");
    add_plain_row(
        tree, diff->total, 0, LEVEL_SECTION,
        names ? arena_format(&printer->arena, "total, with %s in %s", change_text(printer, folded), names)
              : "total");
}

static void add_sections(struct tree *tree)
{
    const struct diff *diff = tree->view->diff;
    uint32_t count = 0;
    vector_each (section, &diff->sections)
        count += !is_folded(tree, section);
    const uint32_t shown = rows_within(count, tree->section_limit);
    uint64_t rest[DIFF_SIDES] = {0, 0};
    uint32_t taken = 0;
    vector_each (section, &diff->sections) {
        if (is_folded(tree, section))
            continue;
        if (taken++ < shown)
            add_section(tree, section);
        else
            add_sizes(rest, section->size);
    }
    if (shown < count)
        add_plain_row(tree, rest, 0, LEVEL_SECTION, left_out_phrase(tree->view->printer, count - shown));
    add_total(tree);
}

/* Unless the user chose a limit, it is the largest with which the tree fits a screen. */
void draw_diff_tree(struct diff_view *view)
{
    static const struct column indented[] = {
        {"change", COLUMN_NUMBER}, {"old", COLUMN_NUMBER}, {"new", COLUMN_NUMBER}, {"", COLUMN_NAME}};
    static const struct column spread[] = {{"change", COLUMN_NUMBER}, {"old", COLUMN_NUMBER},
                                           {"new", COLUMN_NUMBER},    {"section", COLUMN_NAME},
                                           {"owner", COLUMN_NAME},    {"symbol or string", COLUMN_NAME}};
    if (!view->diff->sections.count)
        return;
    struct tree tree = {.view = view,
                        .table =
                            view->indents ? TABLE(view->printer, indented) : TABLE(view->printer, spread),
                        .section_limit = view->options.has_limit ? view->options.limit : MOST_ROWS,
                        .limit = view->options.has_limit ? view->options.limit : MOST_ROWS};
    vector_each (section, &view->diff->sections) {
        tree.folds_tables |= !section->is_symbol_table && !view->options.has_limit;
        tree.folds_unloaded |= section->allocated && !view->options.has_limit;
    }
    add_sections(&tree);
    while (!view->options.has_limit && tree.limit > FEWEST_ROWS &&
           tree.table.cells.count > SCREENFUL * tree.table.column_count) {
        tree.limit--;
        tree.table.cells.count = 0;
        add_sections(&tree);
    }
    draw_if_filled(view, NULL, &tree.table);
}
