#include "cmd/load.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "cmd/failure.h"
#include "cmd/options.h"
#include "cmd/record/protocol.h"
#include "core/base/parallel.h"
#include "core/place/load.h"
#include "core/read/regions.h"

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

struct link_request request_for(const struct invocation *invocation, const struct side *named, unsigned needs)
{
    /* These show the bytes of the files, which a record does not keep. */
    const bool reads_code = invocation->command == &diff_command &&
                            (option_given(invocation, "code") || option_given(invocation, "symbol") ||
                             option_given(invocation, "strict"));
    const bool is_side = named == &invocation->sides[0] || named == &invocation->sides[1];
    struct region_request regions = is_side ? named->regions : invocation->sides[0].regions;
    regions.is_borrowed |= !is_side;
    return (struct link_request){.files = named->files.items,
                                 .file_count = named->files.count,
                                 .map = named->map,
                                 .deps = named->deps,
                                 .linked = named->linked,
                                 .debug_file = named->debug_file,
                                 .needs = needs | (regions.script_count ? NEED_OUTPUT_SYMBOLS : 0),
                                 .regions = regions,
                                 .arch = option_text(invocation, "arch"),
                                 .jobs = invocation->jobs,
                                 .uses_record = !reads_code,
                                 .pending_records = getenv(SESSION_VARIABLE)};
}

static bool load_with_progress(struct link *link, struct link_request request, struct error *error)
{
    struct progress_line line = {.next_draw = milliseconds() + QUIET_MILLISECONDS};
    if (isatty(STDERR_FILENO)) {
        request.progress = show_progress;
        request.progress_context = &line;
    }
    const bool loaded = link_load(link, &request, error);
    clear_progress(&line);
    return loaded;
}

bool load_request(struct invocation *invocation, struct link *link, struct link_request request)
{
    const bool loaded = load_with_progress(link, request, &invocation->error);
    print_warnings(invocation, link);
    return loaded;
}

struct two_loads {
    struct invocation *invocation;
    unsigned needs;
    struct error errors[2];
    bool loaded[2];
};

static void load_one_of_two(void *context, uint32_t side, unsigned worker)
{
    (void)worker;
    struct two_loads *loads = context;
    struct link *link = &loads->invocation->links[side];
    const struct link_request request =
        request_for(loads->invocation, &loads->invocation->sides[side], loads->needs);
    loads->loaded[side] = side ? load_with_progress(link, request, &loads->errors[side])
                               : link_load(link, &request, &loads->errors[side]);
    link_release_files(link);
}

bool load_both_sides(struct invocation *invocation, unsigned needs)
{
    struct two_loads loads = {.invocation = invocation, .needs = needs};
    parallel_for(invocation->jobs, COUNT_OF(loads.loaded), load_one_of_two, &loads);
    for (unsigned side = 0; side < COUNT_OF(loads.loaded); side++) {
        print_warnings(invocation, &invocation->links[side]);
        if (!loads.loaded[side]) {
            invocation->error = loads.errors[side];
            return false;
        }
    }
    regions_share(&invocation->links[0], &invocation->links[1]);
    return true;
}

struct link *load_side(struct invocation *invocation, unsigned side, unsigned needs)
{
    struct link *link = &invocation->links[side];
    return load_request(invocation, link, request_for(invocation, &invocation->sides[side], needs)) ? link
                                                                                                    : NULL;
}
