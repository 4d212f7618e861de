/* The state of the browser, and what each key does to it. It knows nothing of a terminal. */
#ifndef SECMAP_TUI_BROWSER_H
#define SECMAP_TUI_BROWSER_H

#include "ui/tui/page.h"
#include "ui/view/results/strip.h"

enum panel {
    PANEL_NONE,
    PANEL_HELP,
    PANEL_DETAILS
};

enum prompt {
    PROMPT_NONE,
    PROMPT_SEARCH,
    PROMPT_FILTER
};

/* The pages that lead from the top of a view to the one that it shows. */
struct trail {
    VECTOR(struct page *) pages;
    unsigned grouping; /* which of the view's top pages it starts at */
};

struct browser {
    struct scene *scene;
    struct trail trails[VIEWS];
    enum view view;

    enum panel panel;
    int panel_line;
    enum prompt prompt;
    struct pattern search;      /* on this page */
    struct pattern last_search; /* which the next match takes up again */
    struct list search_start;   /* only its cursor and top: where Esc returns to */
    bool search_fails;
    char message[160]; /* shown until the next key */

    bool hides_pane, uses_mouse;
    bool wants_redraw, done;

    /* From the last drawing. */
    int list_y, list_height;
    int tab_ends[VIEWS];
    struct strip strip;
};

void browser_init(struct browser *browser, struct scene *scene);
void browser_deinit(struct browser *browser);

struct page *browser_page(const struct browser *browser);
/* Whether going back would do anything. */
bool browser_has_way_back(const struct browser *browser);

void browser_press(struct browser *browser, keystroke key);
void browser_click(struct browser *browser, int x, int y);
void browser_wheel(struct browser *browser, bool upwards);

#endif
