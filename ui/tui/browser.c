#include "ui/tui/browser.h"

#include <limits.h>
#include <stdio.h>

#include "ui/view/views.h"

enum {
    SIDEWAYS_STEP = 16,
    WHEEL_STEP = 3,
    FAR = INT_MAX / 2
};

PRINTF_LIKE(2, 3) static void say(struct browser *browser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(browser->message, sizeof browser->message, format, arguments);
    va_end(arguments);
}

struct page *browser_page(const struct browser *browser)
{
    const struct trail *trail = &browser->trails[browser->view];
    return trail->pages.items[trail->pages.count - 1];
}

bool browser_has_way_back(const struct browser *browser)
{
    return browser->trails[browser->view].pages.count > 1;
}

static void end_search(struct browser *browser)
{
    if (browser->search.length)
        browser->last_search = browser->search;
    browser->search = (struct pattern){0};
}

static void push_page(struct browser *browser, struct route route)
{
    struct page *page = page_create(browser->scene, route);
    vector_push(&browser->trails[browser->view].pages, page);
    end_search(browser);
}

static void clear_trail(struct trail *trail)
{
    vector_each (page, &trail->pages)
        page_destroy(*page);
    vector_free(&trail->pages);
}

/* A view costs nothing until it is first shown. */
static void show_view(struct browser *browser, enum view view)
{
    const struct trail *trail = &browser->trails[view];
    browser->view = view;
    end_search(browser);
    if (!trail->pages.count)
        push_page(browser, (struct route){.type = views[view].groupings[trail->grouping].type});
}

void browser_init(struct browser *browser, struct scene *scene)
{
    *browser = (struct browser){.scene = scene, .list_height = 1};
    show_view(browser, scene->diff ? VIEW_DIFF : scene->link->has_output ? VIEW_SECTIONS : VIEW_INPUTS);
    const uint32_t warnings = scene->link->warnings.count;
    if (warnings)
        say(browser, "%u warning%s from loading: see Findings", warnings, warnings == 1 ? "" : "s");
}

void browser_deinit(struct browser *browser)
{
    for (enum view view = VIEW_SECTIONS; view < VIEWS; view++)
        clear_trail(&browser->trails[view]);
    strip_free(&browser->strip);
}

static void open_panel(struct browser *browser, enum panel panel)
{
    browser->panel = browser->panel == panel ? PANEL_NONE : panel;
    browser->panel_line = 0;
}

/* A row that leads nowhere, and does not say why, shows its details. */
static void follow(struct browser *browser, struct route route)
{
    struct page *page = browser_page(browser);
    if (!route.type) {
        if (route.refusal)
            say(browser, "%s", route.refusal);
        else if (page_selected(page))
            open_panel(browser, PANEL_DETAILS);
        return;
    }
    page->row_chosen = true;
    const enum view origin = browser->view;
    if (route.jumps)
        show_view(browser, route.view);
    push_page(browser, route);
    browser_page(browser)->jumped_to = route.jumps;
    browser_page(browser)->jumped_from = origin;
}

static void go_back(struct browser *browser)
{
    if (!browser_has_way_back(browser))
        return;
    struct page *page = browser_page(browser);
    browser->trails[browser->view].pages.count--;
    show_view(browser, page->jumped_from);
    page_destroy(page);
}

static void regroup(struct browser *browser)
{
    struct trail *trail = &browser->trails[browser->view];
    const unsigned next = view_next_grouping(browser->scene, browser->view, trail->grouping);
    struct page *page = browser_page(browser);
    if (page->table.regrouped.type) {
        trail->pages.count--;
        push_page(browser, page->table.regrouped);
        browser_page(browser)->jumped_from = page->jumped_from;
        page_destroy(page);
        return;
    }
    if (next == trail->grouping) {
        say(browser, "%s has only this grouping", views[browser->view].name);
        return;
    }
    clear_trail(trail);
    trail->grouping = next;
    show_view(browser, browser->view);
}

static void find_again(struct browser *browser, bool backwards)
{
    struct page *page = browser_page(browser);
    const uint32_t start = page->list.cursor;
    if (!browser->search.length)
        browser->search = browser->last_search;
    if (!browser->search.length)
        say(browser, "Nothing has been searched for: press /");
    else if (!page_find(page, &browser->search, backwards, 1))
        say(browser, "No row matches");
    else if (page->list.cursor == start)
        say(browser, "This is the only match");
    else if ((page->list.cursor > start) == backwards)
        say(browser, "The search went round to the %s", backwards ? "bottom" : "top");
    page->row_chosen |= page->list.cursor != start;
}

static void clear_filter(struct page *page)
{
    page->filter = (struct pattern){0};
    page_filter(page);
}

static void cancel(struct browser *browser)
{
    struct page *page = browser_page(browser);
    if (browser->search.length)
        end_search(browser);
    else if (page->filter.length)
        clear_filter(page);
    else
        go_back(browser);
}

/* The rows or lines that a moving action goes down by, or 0 for any other action. */
static int distance_of(const struct browser *browser, enum action action)
{
    const int screen = browser->list_height;
    const int distances[ACTIONS] = {[ACTION_DOWN] = 1,
                                    [ACTION_UP] = -1,
                                    [ACTION_PAGE_DOWN] = screen,
                                    [ACTION_PAGE_UP] = -screen,
                                    [ACTION_HALF_DOWN] = (screen + 1) / 2,
                                    [ACTION_HALF_UP] = -(screen + 1) / 2,
                                    [ACTION_FIRST] = -FAR,
                                    [ACTION_LAST] = FAR};
    return distances[action];
}

static void move_by(struct browser *browser, int distance)
{
    if (browser->panel) {
        /* Drawing brings it back within the text, whose length depends on the window. */
        const int64_t line = (int64_t)browser->panel_line + distance;
        browser->panel_line = line < 0 ? 0 : line > FAR ? FAR : (int)line;
        return;
    }
    struct page *page = browser_page(browser);
    page->row_chosen = true;
    if (distance == 1 || distance == -1)
        list_move(&page->list, distance);
    else
        list_scroll(&page->list, distance);
}

static void return_to_search_start(struct browser *browser)
{
    struct list *list = &browser_page(browser)->list;
    list->cursor = browser->search_start.cursor;
    list->top = browser->search_start.top;
}

static void search_as_typed(struct browser *browser)
{
    return_to_search_start(browser);
    browser->search_fails =
        browser->search.length && !page_find(browser_page(browser), &browser->search, false, 0);
}

static void press_in_prompt(struct browser *browser, keystroke key)
{
    struct page *page = browser_page(browser);
    const bool searching = browser->prompt == PROMPT_SEARCH;
    struct pattern *pattern = searching ? &browser->search : &page->filter;
    const int distance = key >= PRESS_UP ? distance_of(browser, action_of_key(key)) : 0;
    if (key == PRESS_ENTER) {
        browser->prompt = PROMPT_NONE;
        page->row_chosen |= searching;
        if (searching && browser->search_fails)
            say(browser, "No row matches");
    } else if (key == PRESS_ESCAPE || (key == PRESS_BACKSPACE && !pattern->length)) {
        browser->prompt = PROMPT_NONE;
        *pattern = (struct pattern){0};
        if (searching)
            return_to_search_start(browser);
        else
            page_filter(page);
    } else if (distance && searching) {
        page_find(page, pattern, distance < 0, 1);
    } else if (distance) {
        move_by(browser, distance);
    } else if (!searching) {
        page_edit_filter(page, key);
    } else if (pattern_edit(pattern, key)) {
        search_as_typed(browser);
    }
}

static void act_in_panel(struct browser *browser, enum action action)
{
    if (action == ACTION_CLOSE || action == ACTION_CANCEL || action == ACTION_BACK || action == ACTION_OPEN ||
        action == ACTION_DETAILS)
        browser->panel = PANEL_NONE;
}

static void toggle(struct browser *browser, bool *setting, const char *when_on, const char *when_off)
{
    *setting = !*setting;
    say(browser, "%s", *setting ? when_on : when_off);
}

/* False for an action that needs the list in view. */
static bool act_anywhere(struct browser *browser, enum action action, keystroke key)
{
    struct scene *scene = browser->scene;
    switch (action) {
    case ACTION_NEXT_VIEW:
    case ACTION_PREVIOUS_VIEW:
        browser->panel = PANEL_NONE;
        show_view(browser, (browser->view + (action == ACTION_NEXT_VIEW ? 1 : VIEWS - 1)) % VIEWS);
        return true;
    case ACTION_NUMBERED_VIEW:
        browser->panel = PANEL_NONE;
        show_view(browser, key - bindings[action].keys[0]);
        return true;
    case ACTION_TOGGLE_DEMANGLE:
        toggle(browser, &scene->demangles, "Names are demangled", "Names are raw");
        return true;
    case ACTION_TOGGLE_EXACT:
        toggle(browser, &scene->exact_sizes, "Sizes are in bytes", "Sizes are rounded");
        return true;
    case ACTION_TOGGLE_MOUSE:
        toggle(browser, &browser->uses_mouse, "The mouse selects and scrolls", "The mouse copies text");
        return true;
    case ACTION_HELP:
        open_panel(browser, PANEL_HELP);
        return true;
    case ACTION_REDRAW:
        browser->wants_redraw = true;
        return true;
    case ACTION_QUIT:
        browser->done = true;
        return true;
    default:
        return false;
    }
}

static void act_on_page(struct browser *browser, enum action action)
{
    struct page *page = browser_page(browser);
    switch (action) {
    case ACTION_SCROLL_RIGHT:
        page->sideways += SIDEWAYS_STEP;
        break;
    case ACTION_SCROLL_LEFT:
        page->sideways = page->sideways > SIDEWAYS_STEP ? page->sideways - SIDEWAYS_STEP : 0;
        break;
    case ACTION_OPEN:
        follow(browser, page_opening(page));
        break;
    case ACTION_RELATED:
        if (page->table.type->related && page_selected(page))
            follow(browser, page->table.type->related(&page->table, page_selected(page)));
        break;
    case ACTION_CLOSE:
        browser->done = !browser_has_way_back(browser);
        go_back(browser);
        break;
    case ACTION_BACK:
        go_back(browser);
        break;
    case ACTION_REGROUP:
        regroup(browser);
        break;
    case ACTION_SEARCH:
        browser->prompt = PROMPT_SEARCH;
        end_search(browser);
        browser->search_fails = false;
        browser->search_start = (struct list){.cursor = page->list.cursor, .top = page->list.top};
        break;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        find_again(browser, action == ACTION_PREVIOUS_MATCH);
        break;
    case ACTION_FILTER:
        browser->prompt = PROMPT_FILTER;
        end_search(browser);
        break;
    case ACTION_CANCEL:
        cancel(browser);
        break;
    case ACTION_NEXT_SORT:
    case ACTION_PREVIOUS_SORT:
        page_sort_by_neighbour(page, action == ACTION_PREVIOUS_SORT);
        break;
    case ACTION_REVERSE:
        page_reverse(page);
        break;
    case ACTION_DETAILS:
        if (page_selected(page))
            open_panel(browser, PANEL_DETAILS);
        break;
    case ACTION_TOGGLE_PANE:
        browser->hides_pane = !browser->hides_pane;
        break;
    case ACTION_TOGGLE_GONE:
        toggle(browser, &browser->scene->shows_gone, "What the linker left out is shown",
               "What the linker left out is hidden");
        break;
    default:
        break;
    }
}

void browser_press(struct browser *browser, keystroke key)
{
    const enum action action = action_of_key(key);
    browser->message[0] = '\0';
    if (browser->prompt && key != CONTROL('C') && action != ACTION_REDRAW)
        press_in_prompt(browser, key);
    else if (distance_of(browser, action))
        move_by(browser, distance_of(browser, action));
    else if (!act_anywhere(browser, action, key))
        (browser->panel ? act_in_panel : act_on_page)(browser, action);
    page_refresh(browser_page(browser));
}

void browser_click(struct browser *browser, int x, int y)
{
    struct page *page = browser_page(browser);
    const int line = y - browser->list_y;
    if (browser->prompt)
        return;
    for (enum view view = VIEW_SECTIONS; y == 0 && view < VIEWS; view++) {
        if (x < browser->tab_ends[view]) {
            browser_press(browser, bindings[ACTION_NUMBERED_VIEW].keys[view]);
            return;
        }
    }
    const uint32_t place = page->list.top + (uint32_t)line;
    if (browser->panel || line < 0 || line >= browser->list_height || place >= page->list.shown.count)
        return;
    if (place == page->list.cursor)
        browser_press(browser, bindings[ACTION_OPEN].keys[0]);
    else
        page->list.cursor = place;
    page->row_chosen = true;
}

void browser_wheel(struct browser *browser, bool upwards)
{
    move_by(browser, upwards ? -WHEEL_STEP : WHEEL_STEP);
}
