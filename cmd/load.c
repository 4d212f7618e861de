#include "cmd/load.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "cmd/failure.h"
#include "core/place/load.h"

enum {
    QUIET_MILLISECONDS = 1000,
    REDRAW_MILLISECONDS = 100,
    MOST_WARNINGS = 20
};

struct progress_line {
    int64_t next_draw;
    int width; /* of what is on the screen */
};

static int64_t milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void clear_progress(struct progress_line *line)
{
    if (line->width > 0)
        (void)fprintf(stderr, "\r%*s\r", line->width, "");
    line->width = 0;
}

static bool show_progress(void *context, const char *stage, unsigned percent)
{
    struct progress_line *line = context;
    const int64_t now = milliseconds();
    if (now >= line->next_draw) {
        clear_progress(line);
        line->width = fprintf(stderr, "secmap: %s, %u%%", stage, percent);
        line->next_draw = now + REDRAW_MILLISECONDS;
    }
    return true;
}

static void print_warnings(struct invocation *invocation, const struct link *link)
{
    for (uint32_t i = 0; i < link->warnings.count && i < MOST_WARNINGS; i++)
        print_warning(link->warnings.items[i]);
    if (link->warnings.count > MOST_WARNINGS)
        print_warning(arena_format(&invocation->arena, "and %u more; --json lists them all",
                                   link->warnings.count - MOST_WARNINGS));
}

struct link_request side_request(const struct invocation *invocation, unsigned side, unsigned needs)
{
    const struct side *named = &invocation->sides[side];
    return (struct link_request){.files = named->files.items,
                                 .file_count = named->files.count,
                                 .map = named->map,
                                 .deps = named->deps,
                                 .linked = named->linked,
                                 .debug_file = named->debug_file,
                                 .needs = needs,
                                 .jobs = invocation->jobs};
}

bool load_request(struct invocation *invocation, struct link *link, struct link_request request)
{
    struct progress_line line = {.next_draw = milliseconds() + QUIET_MILLISECONDS};
    if (isatty(STDERR_FILENO)) {
        request.progress = show_progress;
        request.progress_context = &line;
    }
    const bool loaded = link_load(link, &request, &invocation->error);
    clear_progress(&line);
    print_warnings(invocation, link);
    return loaded;
}

struct link *load_side(struct invocation *invocation, unsigned side, unsigned needs)
{
    struct link *link = &invocation->links[side];
    return load_request(invocation, link, side_request(invocation, side, needs)) ? link : NULL;
}
