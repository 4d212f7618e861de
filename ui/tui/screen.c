#include "ui/tui/screen.h"

#include "ui/tui/sheet.h"
#include "ui/view/views.h"

enum {
    TABS_Y = 0,
    TRAIL_Y = 1,
    HEADER_Y = 2,
    FRAME_LINES = 4, /* those three, and the key bar */
    STRIP_LINES = 2, /* its legend and itself; the pointer lies on the pane's rule */
    LEAST_HEIGHT_FOR_STRIP = 14,
    LEAST_HEIGHT_FOR_PANE = 12,
    PROGRESS_WIDTH = 36
};

struct screen {
    struct browser *browser;
    struct page *page;
    struct canvas *canvas;
    struct arena scratch;
};

static const char *tab_label(struct screen *screen, enum view view, bool named)
{
    const char *key = key_label(&screen->scratch, bindings[ACTION_NUMBERED_VIEW].keys[view]);
    return named ? arena_format(&screen->scratch, " %s %s ", key, views[view].name)
                 : arena_format(&screen->scratch, " %s ", key);
}

static void draw_tabs(struct screen *screen)
{
    struct browser *browser = screen->browser;
    struct value badge = findings_badge(browser->scene, &screen->scratch);
    int room = screen->canvas->width;
    for (enum view view = VIEW_SECTIONS; view < VIEWS; view++)
        room -= text_columns(tab_label(screen, view, true));
    /* Where room is short, neighbours share a space; then the badge shrinks; at last only the open tab keeps
     * its name. */
    const int shared_spaces = VIEWS + 1;
    const int badge_width = badge.text ? text_columns(badge.text) : 0;
    const bool tight = room < badge_width;
    const bool named = room + shared_spaces >= (badge.text != NULL);
    if (badge.text && named && room + shared_spaces < badge_width)
        badge.text = "!";

    struct pen pen = canvas_pen(screen->canvas, TABS_Y);
    int selected_from = 0;
    int selected_end = 0;
    for (enum view view = VIEW_SECTIONS; view < VIEWS; view++) {
        const bool open = view == browser->view;
        pen.x -= tight && named;
        const int from = pen.x;
        pen_write(&pen, tab_label(screen, view, named || open),
                  view == VIEW_DIFF && !browser->scene->diff ? STYLE_FAINT : STYLE_PLAIN);
        if (view == VIEW_FINDINGS && badge.text) {
            pen.x--;
            pen_write(&pen, badge.text, badge.style);
            pen.x++;
        }
        browser->tab_ends[view] = pen.x;
        selected_from = open ? from : selected_from;
        selected_end = open ? pen.x : selected_end;
    }
    canvas_emphasise(screen->canvas, TABS_Y, selected_from, selected_end, EMPHASIS_SELECTED | EMPHASIS_BOLD);
}

static const char *position_text(struct screen *screen)
{
    struct arena *arena = &screen->scratch;
    const struct page *page = screen->page;
    const uint32_t shown = page->list.shown.count;
    const char *text = shown ? arena_format(arena, "%s of %s", format_count(page->list.cursor + 1).text,
                                            format_count(shown).text)
                             : "";
    if (shown < page->table.rows.count)
        text = arena_format(arena, "%s%s%s hidden", text, shown ? ", " : "",
                            format_count(page->table.rows.count - shown).text);
    if (!page->shown_size || page->table.sizes_overlap)
        return text;
    const bool exact = page->table.scene->exact_sizes;
    return arena_format(arena, "%s  %s",
                        page->table.type->columns[0].kind == COLUMN_CHANGE
                            ? format_size_change((int64_t)page->shown_size, exact).text
                            : bytes_phrase(arena, page->shown_size, exact),
                        text);
}

/* After a jump, the trail starts at the view that was left. */
static const char *trail_text(struct screen *screen)
{
    const struct trail *trail = &screen->browser->trails[screen->browser->view];
    const char *arrow = canvas_glyph(screen->canvas, " › ", " > ");
    const char *text = "";
    for (uint32_t depth = trail->pages.count; depth--;) {
        const struct page *page = trail->pages.items[depth];
        const char *title = printable(&screen->scratch, scene_name(page->table.scene, page->table.title));
        text = arena_format(&screen->scratch, "%s%s%s", title, *text ? arrow : "", text);
        if (page->jumped_to)
            return arena_format(&screen->scratch, "%s%s%s", views[page->jumped_from].name, arrow, text);
    }
    return text;
}

static void draw_title_line(struct screen *screen, const char *title, const char *filter,
                            const char *position)
{
    struct pen pen = canvas_pen(screen->canvas, TRAIL_Y);
    const int title_end = pen.end - text_columns(position) - 3;
    const int filter_width = text_columns(filter) < title_end / 2 ? text_columns(filter) : title_end / 2;
    pen.x = 1;
    pen.end = title_end - filter_width;
    pen_write_end(&pen, title, STYLE_STRONG);
    pen.end = title_end;
    pen_write_cut(&pen, filter, 0, STYLE_ACCENT);
    pen = (struct pen){screen->canvas, title_end + 2, TRAIL_Y, screen->canvas->width};
    pen_write(&pen, position, STYLE_FAINT);
}

static struct pen draw_rule(struct canvas *canvas, int y)
{
    struct pen pen = canvas_pen(canvas, y);
    pen_repeat(&pen, canvas_glyph(canvas, "─", "-"), canvas->width, STYLE_FAINT);
    return (struct pen){canvas, 1, y, canvas->width - 1};
}

static void draw_notice(struct canvas *canvas, int y, int height, const char *text)
{
    struct sheet sheet = {0};
    sheet_line(&sheet, STYLE_PLAIN, "%s", text);
    sheet_draw(&sheet, canvas, (struct sheet_window){.y = y, .height = height});
    sheet_free(&sheet);
}

static const char *why_empty(const struct page *page)
{
    if (!page->table.rows.count)
        return page->table.when_empty ? page->table.when_empty : "There is nothing here.";
    if (page->order.count)
        return "No row matches the filter. Esc clears it.";
    return "The linker left out all that is here. Press x to show it.";
}

static void draw_strip(struct screen *screen, struct extent extent, int y)
{
    struct strip *strip = &screen->browser->strip;
    struct pen pen = draw_rule(screen->canvas, y);
    const struct pen below = draw_rule(screen->canvas, y + STRIP_LINES);
    if (extent.output == NO_ROW)
        return;
    strip->samples = profile_samples(screen->browser->scene->profile);
    strip_update(strip, screen->browser->scene->link, extent.output, pen.end - pen.x);
    strip_draw(strip, (struct pen){screen->canvas, pen.x, y + 1, pen.end});
    strip_draw_pointer(strip, below, extent.offset, extent.size);

    const char *name = printable(&screen->scratch, strip->name);
    pen_write(&pen, " ", STYLE_PLAIN);
    pen.end = screen->canvas->width / 3;
    pen_write_cut(&pen, name, 0, STYLE_STRONG);
    pen.end = screen->canvas->width;
    pen_write(&pen, " ", STYLE_PLAIN);
    strip_draw_legend(strip, &pen);
}

/* Long paragraphs are cut short until all have a place, or each has one line. */
static void draw_pane(struct screen *screen, int y, int height)
{
    struct sheet sheet = page_details(screen->page);
    struct sheet_window window = {.y = y, .paragraph_limit = height};
    const int least_limit = height > 3 ? 2 : 1;
    while (sheet_draw(&sheet, screen->canvas, window) > height && window.paragraph_limit > least_limit)
        window.paragraph_limit--;
    window.height = height;
    sheet_draw(&sheet, screen->canvas, window);
    sheet_free(&sheet);
}

static void draw_page(struct screen *screen)
{
    struct browser *browser = screen->browser;
    struct page *page = screen->page;
    const int height = screen->canvas->height;
    const char *filter =
        page->filter.length ? arena_format(&screen->scratch, "  filter: %s", page->filter.text) : "";
    draw_title_line(screen, trail_text(screen), filter, position_text(screen));

    const bool has_strip =
        page->table.type->extent && browser->scene->link->has_output && height >= LEAST_HEIGHT_FOR_STRIP;
    const bool has_pane = !browser->hides_pane && height >= LEAST_HEIGHT_FOR_PANE;
    const int room = height - FRAME_LINES - (has_strip ? STRIP_LINES : 0) - (has_strip || has_pane);
    int pane_height = has_pane ? room / 3 : 0;
    /* The pane takes what a short table does not need. */
    if (has_pane && page->order.count + 1 < (uint32_t)(room - pane_height))
        pane_height = room - (int)page->order.count - 1;
    browser->list_y = HEADER_Y + 1;
    browser->list_height = room - pane_height;

    const struct row *row = page_selected(page);
    if (!row) {
        draw_notice(screen->canvas, browser->list_y, height - FRAME_LINES, why_empty(page));
        return;
    }
    table_draw(page, screen->canvas, HEADER_Y, browser->list_height,
               browser->search.length ? &browser->search : &page->filter);
    const int y = browser->list_y + browser->list_height;
    if (has_strip)
        draw_strip(screen, page->table.type->extent(&page->table, row), y);
    else if (has_pane)
        draw_rule(screen->canvas, y);
    if (has_pane)
        draw_pane(screen, height - 1 - pane_height, pane_height);
}

static void draw_panel(struct screen *screen)
{
    struct browser *browser = screen->browser;
    struct sheet sheet = browser->panel == PANEL_HELP ? (struct sheet){0} : page_details(screen->page);
    if (browser->panel == PANEL_HELP)
        help_write(&sheet, screen->canvas);

    const int height = screen->canvas->height - FRAME_LINES;
    const int lines = sheet_draw(&sheet, screen->canvas, (struct sheet_window){0});
    const int hidden = lines > height ? lines - height : 0;
    browser->panel_line = browser->panel_line < hidden ? browser->panel_line : hidden;
    browser->list_height = height;
    sheet_draw(&sheet, screen->canvas, (struct sheet_window){HEADER_Y + 1, height, browser->panel_line, 0});
    sheet_free(&sheet);

    const char *position = hidden ? arena_format(&screen->scratch, "lines %d-%d of %d",
                                                 browser->panel_line + 1, browser->panel_line + height, lines)
                                  : "";
    draw_title_line(screen, browser->panel == PANEL_HELP ? "Help" : "Details", "", position);
    draw_rule(screen->canvas, HEADER_Y);
}

static void draw_prompt(struct screen *screen, struct pen pen)
{
    const struct browser *browser = screen->browser;
    const bool searching = browser->prompt == PROMPT_SEARCH;
    const bool fails = searching ? browser->search_fails : !page_selected(screen->page);
    const char *advice = fails       ? "no match"
                         : searching ? "Enter stays, Esc returns"
                                     : "Enter keeps, Esc clears";
    pen_write(&pen, searching ? " Search: " : " Filter: ", STYLE_ACCENT);
    pen.end--;
    pen_write_end(&pen, searching ? browser->search.text : screen->page->filter.text, STYLE_PLAIN);
    screen->canvas->caret_x = pen.x;
    screen->canvas->caret_y = pen.y;
    if (pen.x + 2 + text_columns(advice) <= pen.end) {
        pen.x = pen.end - text_columns(advice);
        pen_write(&pen, advice, fails ? STYLE_BAD : STYLE_FAINT);
    }
}

/* A message takes the left of the key bar, which keeps what still fits. */
static void draw_last_line(struct screen *screen)
{
    const struct browser *browser = screen->browser;
    struct pen pen = canvas_pen(screen->canvas, screen->canvas->height - 1);
    if (browser->prompt) {
        draw_prompt(screen, pen);
        return;
    }
    if (browser->message[0]) {
        pen.x++;
        pen_write_cut(&pen, browser->message, 0, STYLE_WARNING);
        canvas_emphasise(pen.canvas, pen.y, 0, pen.x, EMPHASIS_BOLD);
        pen.x += 2;
    }
    help_draw_key_bar(browser, pen);
}

void screen_draw(struct browser *browser, struct canvas *canvas)
{
    struct screen screen = {browser, browser_page(browser), canvas, {0}};
    if (canvas->width < LEAST_WIDTH || canvas->height < LEAST_HEIGHT) {
        draw_notice(canvas, 0, canvas->height,
                    arena_format(&screen.scratch, "Window too small: secmap needs %dx%d. Q quits.",
                                 LEAST_WIDTH, LEAST_HEIGHT));
    } else {
        draw_tabs(&screen);
        (browser->panel ? draw_panel : draw_page)(&screen);
        draw_last_line(&screen);
    }
    arena_free(&screen.scratch);
}

void screen_draw_progress(struct canvas *canvas, const char *subject, const char *stage, unsigned percent)
{
    struct arena scratch = {0};
    const int left = canvas->width > PROGRESS_WIDTH ? (canvas->width - PROGRESS_WIDTH) / 2 : 0;
    const int top = (canvas->height - 3) / 2;
    const int done = (int)percent * PROGRESS_WIDTH / 100;
    struct pen pen = {canvas, left, top, canvas->width};
    pen_write(
        &pen,
        arena_format(&scratch, "%3u%%  %s%s%s", percent, subject ? subject : "", subject ? ": " : "", stage),
        STYLE_STRONG);
    pen = (struct pen){canvas, left, top + 1, canvas->width};
    pen_repeat(&pen, canvas_glyph(canvas, "█", "#"), done, STYLE_ACCENT);
    pen_repeat(&pen, canvas_glyph(canvas, "░", "."), PROGRESS_WIDTH - done, STYLE_FAINT);
    pen = (struct pen){canvas, left, top + 2, canvas->width};
    pen_write(&pen, "q or Ctrl-C stops", STYLE_FAINT);
    arena_free(&scratch);
}
