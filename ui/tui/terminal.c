#include "ui/tui/terminal.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/base/vector.h"

enum {
    ESCAPE_DELAY_MS = 25,
    DEFAULT_COLOUR = -1,
    DELETE_CHARACTER = 0x7f
};

/* The background stays the terminal's own. The colours out of 256 are of middle brightness, so that they
 * read on black and on white. */
static const struct look {
    short of_256, of_8;
    attr_t with_colour, without_colour;
} looks[STYLES] = {
    [STYLE_PLAIN] = {DEFAULT_COLOUR, DEFAULT_COLOUR, A_NORMAL, A_NORMAL},
    [STYLE_STRONG] = {DEFAULT_COLOUR, DEFAULT_COLOUR, A_BOLD, A_BOLD},
    [STYLE_FAINT] = {244, DEFAULT_COLOUR, A_NORMAL, A_NORMAL},
    [STYLE_ACCENT] = {30, COLOR_CYAN, A_BOLD, A_BOLD},
    [STYLE_HOT] = {202, COLOR_RED, A_NORMAL, A_BOLD},
    [STYLE_UNLIKELY] = {33, COLOR_CYAN, A_NORMAL, A_NORMAL},
    [STYLE_MERGED] = {134, COLOR_MAGENTA, A_NORMAL, A_NORMAL},
    [STYLE_WARNING] = {136, COLOR_YELLOW, A_NORMAL, A_NORMAL},
    [STYLE_BAD] = {196, COLOR_RED, A_NORMAL, A_BOLD},
    [STYLE_GOOD] = {28, COLOR_GREEN, A_NORMAL, A_NORMAL},
};

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGFPE};

static struct {
    SCREEN *screen;
    bool colour, unicode;
    volatile sig_atomic_t taken, mouse;
    struct termios shell_modes;
    char farewell[256]; /* what endwin() would send, which a signal handler may not call */
    size_t farewell_length;
    struct sigaction old_handlers[COUNT_OF(fatal_signals)];
} terminal;

static void send_raw(const char *bytes, size_t length)
{
    const ssize_t sent = write(STDOUT_FILENO, bytes, length);
    (void)sent; /* the terminal may be gone, and then there is nothing to restore */
}

void terminal_abandon(void)
{
    static const char mouse_off[] = "\033[?1006;1000l";
    if (!terminal.taken)
        return;
    terminal.taken = false;
    if (terminal.mouse)
        send_raw(mouse_off, sizeof mouse_off - 1);
    send_raw(terminal.farewell, terminal.farewell_length);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &terminal.shell_modes);
}

static void restore_signals(void)
{
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &terminal.old_handlers[i], NULL);
}

static void on_fatal_signal(int number)
{
    /* After Ctrl-Z the shell has the terminal, and to touch it would stop this process again. */
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    if (foreground < 0 || foreground == getpgrp())
        terminal_abandon();
    restore_signals();
    (void)raise(number);
}

/* This comes before curses starts, which then leaves these signals alone and handles only Ctrl-Z and
 * resizes. */
static void catch_signals(void)
{
    struct sigaction handler = {.sa_handler = on_fatal_signal};
    sigfillset(&handler.sa_mask);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        sigaction(fatal_signals[i], NULL, &terminal.old_handlers[i]);
        if (terminal.old_handlers[i].sa_handler != SIG_IGN)
            sigaction(fatal_signals[i], &handler, NULL);
    }
}

static void prepare_farewell(void)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    terminal.farewell_length = 0;
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        for (const char *at = tigetstr(capabilities[i]); at && *at; at++) {
            const char *delay_end = text_starts_with(at, "$<") ? strchr(at, '>') : NULL;
            if (delay_end)
                at = delay_end;
            else if (terminal.farewell_length < sizeof terminal.farewell)
                terminal.farewell[terminal.farewell_length++] = *at;
        }
    }
}

static bool start_colours(void)
{
    if (!has_colors() || start_color() == ERR || use_default_colors() == ERR)
        return false;
    for (int style = STYLE_PLAIN + 1; style < STYLES; style++)
        init_pair((short)style, (short)(COLORS == 256 ? looks[style].of_256 : looks[style].of_8),
                  DEFAULT_COLOUR);
    return true;
}

/* Curses knows only what a key sends in keypad mode, which it fails to enter again after Ctrl-Z. */
static void learn_plain_cursor_keys(void)
{
    static const struct {
        const char *sequence;
        int code;
    } keys[] = {{"\033[A", KEY_UP},   {"\033[B", KEY_DOWN}, {"\033[C", KEY_RIGHT},
                {"\033[D", KEY_LEFT}, {"\033[H", KEY_HOME}, {"\033[F", KEY_END}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!key_defined(keys[i].sequence))
            define_key(keys[i].sequence, keys[i].code);
}

bool terminal_open(bool colour, struct error *error)
{
    const char *name = getenv("TERM");
    (void)setlocale(LC_CTYPE, "");
    terminal.unicode = text_equals(nl_langinfo(CODESET), "UTF-8");
    tcgetattr(STDIN_FILENO, &terminal.shell_modes);
    catch_signals();
    terminal.screen = newterm(NULL, stdout, stdin);
    if (!terminal.screen || !tigetstr("cup")) {
        terminal_close();
        return error_set(error,
                         "the browser cannot draw on a terminal of type '%s': set TERM to one such as "
                         "xterm-256color, or use 'secmap summary'",
                         name ? name : "");
    }
    prepare_farewell();
    terminal.taken = true;
    terminal.colour = colour && start_colours();
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    learn_plain_cursor_keys();
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_DELAY_MS);
    return true;
}

void terminal_close(void)
{
    if (terminal.screen) {
        endwin();
        terminal.taken = false;
        delscreen(terminal.screen);
        terminal.screen = NULL;
    }
    restore_signals();
}

void terminal_prepare(struct canvas *canvas)
{
    canvas->unicode = terminal.unicode;
    canvas_reset(canvas, COLS, LINES);
}

static void show_cell(const struct cell *cell, int x, int y)
{
    /* A selected row is one even band: reversed colours would make it a patchwork. */
    const bool selected = cell->emphasis & EMPHASIS_SELECTED;
    const enum style style = selected ? STYLE_PLAIN : cell->style;
    attr_t attributes = terminal.colour ? looks[style].with_colour : looks[style].without_colour;
    if (selected)
        attributes |= A_REVERSE;
    if (cell->emphasis & EMPHASIS_BOLD)
        attributes |= A_BOLD;
    if (cell->emphasis & EMPHASIS_MATCH)
        attributes |= A_BOLD | A_UNDERLINE;
    cchar_t character;
    if (setcchar(&character, cell->text, attributes, (short)(terminal.colour ? style : 0), NULL) == OK)
        mvadd_wch(y, x, &character);
}

void terminal_show(const struct canvas *canvas)
{
    erase();
    for (int y = 0; y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++)
            if (canvas->cells[y * canvas->width + x].text[0])
                show_cell(&canvas->cells[y * canvas->width + x], x, y);
    curs_set(canvas->caret_y >= 0);
    if (canvas->caret_y >= 0)
        move(canvas->caret_y, canvas->caret_x);
    refresh();
}

void terminal_forget_screen(void)
{
    clearok(curscr, TRUE);
}

void terminal_use_mouse(bool wanted)
{
    if (wanted == (bool)terminal.mouse)
        return;
    terminal.mouse = wanted;
    mouseinterval(0);
    mousemask(wanted ? BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0, NULL);
}

static struct event mouse_event(void)
{
    MEVENT mouse;
    if (getmouse(&mouse) != OK)
        return (struct event){EVENT_NONE, 0, 0, 0};
    const enum event_kind kind = mouse.bstate & BUTTON1_PRESSED   ? EVENT_CLICK
                                 : mouse.bstate & BUTTON4_PRESSED ? EVENT_WHEEL_UP
                                 : mouse.bstate & BUTTON5_PRESSED ? EVENT_WHEEL_DOWN
                                                                  : EVENT_NONE;
    return (struct event){kind, 0, mouse.x, mouse.y};
}

static struct event function_key_event(wint_t code)
{
    static const struct {
        wint_t code;
        keystroke key;
    } keys[] = {
        {KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},        {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},   {KEY_SLEFT, PRESS_SHIFT_LEFT}, {KEY_SRIGHT, PRESS_SHIFT_RIGHT},
        {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},  {KEY_HOME, PRESS_HOME},
        {KEY_END, PRESS_END},       {KEY_BTAB, PRESS_SHIFT_TAB},   {KEY_BACKSPACE, PRESS_BACKSPACE},
        {KEY_ENTER, PRESS_ENTER},   {KEY_F(1), PRESS_F1},
    };
    if (code == KEY_MOUSE)
        return mouse_event();
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].code == code)
            return (struct event){EVENT_KEY, keys[i].key, 0, 0};
    return (struct event){EVENT_NONE, 0, 0, 0};
}

static bool has_hung_up(void)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    return poll(&input, 1, 0) > 0 && (input.revents & (POLLHUP | POLLERR | POLLNVAL));
}

static bool read_event(bool wait, struct event *event)
{
    wint_t code = 0;
    nodelay(stdscr, !wait);
    const int result = get_wch(&code);
    if (result == ERR) {
        *event = (struct event){has_hung_up() ? EVENT_HANG_UP : EVENT_NONE, 0, 0, 0};
        return event->kind == EVENT_HANG_UP;
    }
    if (result == KEY_CODE_YES)
        *event = function_key_event(code);
    else if (code == DELETE_CHARACTER || code == CONTROL('H'))
        *event = (struct event){EVENT_KEY, PRESS_BACKSPACE, 0, 0};
    else
        *event = (struct event){EVENT_KEY, code, 0, 0};
    return true;
}

struct event terminal_wait(void)
{
    struct event event;
    read_event(true, &event);
    return event;
}

bool terminal_poll(struct event *event)
{
    return read_event(false, event);
}
