#include "ui/tui/session.h"

#include <time.h>

#include "ui/tui/screen.h"

enum {
    PROGRESS_MILLISECONDS = 80
};

static int64_t next_progress;
static const char *shown_stage;

static int64_t milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool asks_to_stop(struct event event)
{
    const enum action action = event.kind == EVENT_KEY ? action_of_key(event.key) : ACTION_NONE;
    return event.kind == EVENT_HANG_UP || action == ACTION_CLOSE || action == ACTION_QUIT ||
           action == ACTION_CANCEL;
}

bool session_progress(void *context, const char *stage, unsigned percent)
{
    if (stage == shown_stage && milliseconds() < next_progress)
        return true;
    shown_stage = stage;
    next_progress = milliseconds() + PROGRESS_MILLISECONDS;
    for (struct event event; terminal_poll(&event);)
        if (asks_to_stop(event))
            return false;
    struct canvas canvas = {0};
    terminal_prepare(&canvas);
    screen_draw_progress(&canvas, context, stage, percent);
    terminal_show(&canvas);
    canvas_free(&canvas);
    return true;
}

static void handle(struct browser *browser, struct event event)
{
    switch (event.kind) {
    case EVENT_KEY:
        browser_press(browser, event.key);
        break;
    case EVENT_CLICK:
        browser_click(browser, event.x, event.y);
        break;
    case EVENT_WHEEL_UP:
    case EVENT_WHEEL_DOWN:
        browser_wheel(browser, event.kind == EVENT_WHEEL_UP);
        break;
    case EVENT_HANG_UP:
        browser->done = true;
        break;
    case EVENT_NONE:
        break;
    }
}

void session_run(struct scene *scene)
{
    struct browser browser;
    struct canvas canvas = {0};
    browser_init(&browser, scene);
    while (!browser.done) {
        terminal_prepare(&canvas);
        screen_draw(&browser, &canvas);
        if (browser.wants_redraw)
            terminal_forget_screen();
        browser.wants_redraw = false;
        terminal_use_mouse(browser.uses_mouse);
        terminal_show(&canvas);
        handle(&browser, terminal_wait());
    }
    canvas_free(&canvas);
    browser_deinit(&browser);
}
