#include "ui/tui/screen.h"
#include "ui/view/results/rows.h"
#include "ui/view/views.h"

static void add_heading(struct sheet *sheet, const char *heading)
{
    if (sheet->blocks.count)
        sheet_name(sheet, BLOCK_LINE, NULL, NULL);
    sheet_line(sheet, STYLE_ACCENT, "%s", heading);
}

static void add_entry(struct sheet *sheet, const char *label, enum style style, const char *text)
{
    sheet_fact(sheet, arena_format(&sheet->arena, "  %s", label), "%s", text)->label_style = style;
}

static const char *key_list(struct arena *arena, const struct binding *binding)
{
    const char *list = key_label(arena, binding->keys[0]);
    for (const keystroke *key = binding->keys + 1; *key; key++)
        list = arena_format(arena, "%s %s", list, key_label(arena, *key));
    return list;
}

void help_write(struct sheet *sheet, const struct canvas *canvas)
{
    for (enum action action = ACTION_NONE + 1; action < ACTIONS; action++) {
        if (bindings[action].heading)
            add_heading(sheet, bindings[action].heading);
        add_entry(sheet, key_list(&sheet->arena, &bindings[action]), STYLE_STRONG, bindings[action].help);
    }
    add_heading(sheet, "Views");
    for (enum view view = VIEW_SECTIONS; view < VIEWS; view++)
        add_entry(sheet, views[view].name, STYLE_STRONG, views[view].help);
    add_heading(sheet, "Marks before a name");
    for (enum mark mark = MARK_NONE + 1; mark < MARKS; mark++)
        add_entry(sheet, mark_looks[mark].glyph, mark_looks[mark].style, mark_looks[mark].meaning);
    add_heading(sheet, "The strip: a section in address order");
    for (const struct shade_look *look = shade_looks; look < shade_looks + SHADES; look++)
        add_entry(sheet, canvas_glyph(canvas, look->unicode, look->ascii), look->style, look->word);
    add_entry(sheet, canvas_glyph(canvas, "▴", "^"), STYLE_ACCENT, "the selected row");
}

struct hint {
    enum action action;
    unsigned rank;     /* a narrow window drops the highest first */
    const char *label; /* null leaves it out */
};

static void draw_hints(struct pen pen, const struct hint *hints, unsigned count)
{
    struct arena scratch = {0};
    bool fits[ACTIONS] = {false};
    int room = pen.end - pen.x + 1;
    for (unsigned rank = 0; rank < count; rank++) {
        for (const struct hint *hint = hints; hint < hints + count; hint++) {
            if (hint->rank != rank || !hint->label)
                continue;
            const char *key = key_label(&scratch, bindings[hint->action].keys[0]);
            const int width = text_columns(key) + text_columns(hint->label) + 3;
            fits[hint->action] = width <= room;
            room -= width <= room ? width : 0;
        }
    }
    for (const struct hint *hint = hints; hint < hints + count; hint++) {
        if (!fits[hint->action])
            continue;
        pen.x++;
        pen_write(&pen, key_label(&scratch, bindings[hint->action].keys[0]), STYLE_ACCENT);
        pen.x++;
        pen_write(&pen, hint->label, STYLE_PLAIN);
        pen.x++;
    }
    arena_free(&scratch);
}

static const char *open_label(const struct browser *browser)
{
    const struct page *page = browser_page(browser);
    const struct route route = page_opening(page);
    if (!page_selected(page))
        return NULL;
    return route.jumps ? "jump" : route.type ? "open" : "more";
}

void help_draw_key_bar(const struct browser *browser, struct pen pen)
{
    if (browser->panel) {
        static const struct hint hints[] = {{ACTION_DOWN, 1, "scroll"},
                                            {ACTION_PAGE_DOWN, 2, "page"},
                                            {ACTION_CLOSE, 0, "close"},
                                            {ACTION_QUIT, 1, "quit"}};
        draw_hints(pen, hints, COUNT_OF(hints));
        return;
    }
    const struct page *page = browser_page(browser);
    const bool has_rows = page_selected(page) != NULL;
    const bool at_top = !browser_has_way_back(browser);
    const unsigned grouping = browser->trails[browser->view].grouping;
    const unsigned next = view_next_grouping(browser->scene, browser->view, grouping);
    const struct hint hints[] = {
        {ACTION_OPEN, 1, open_label(browser)},
        {ACTION_CANCEL, 1, browser->search.length || page->filter.length ? "clear" : NULL},
        {ACTION_NEXT_MATCH, 1, browser->search.length ? "next" : NULL},
        {ACTION_NEXT_VIEW, 7, at_top ? "view" : NULL},
        {ACTION_REGROUP, page->table.regrouped_label ? 1 : 4,
         at_top && next != grouping ? views[browser->view].groupings[next].label
                                    : page->table.regrouped_label},
        {ACTION_RELATED, 5, has_rows ? page->table.type->related_label : NULL},
        {ACTION_SEARCH, 2, has_rows ? "search" : NULL},
        {ACTION_FILTER, 3, has_rows ? "filter" : NULL},
        {ACTION_NEXT_SORT, 2, has_rows ? "sort" : NULL},
        {ACTION_TOGGLE_GONE, 3,
         !page->gone_count  ? NULL
         : page->shows_gone ? "hide"
                            : "show all"},
        {ACTION_DETAILS, 6, has_rows ? "details" : NULL},
        {ACTION_TOGGLE_EXACT, 8, has_rows ? "bytes" : NULL},
        {ACTION_TOGGLE_DEMANGLE, 9, has_rows ? "demangle" : NULL},
        {ACTION_HELP, 0, "help"},
        {ACTION_CLOSE, 0,
         at_top            ? "quit"
         : page->jumped_to ? "return"
                           : "back"},
    };
    draw_hints(pen, hints, COUNT_OF(hints));
}
