#include "core/analyze/suggest/suggest.h"

#include <unistd.h>

#include "cmd/failure.h"
#include "cmd/gate.h"
#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/profiles.h"
#include "cmd/show.h"
#include "core/analyze/footprint.h"
#include "core/base/text.h"
#include "ui/json/results.h"
#include "ui/text/sheet.h"
#include "ui/view/results/results.h"

static const struct option_spec options[] = {
    {"data", "LAYOUT", "for a script: the layout of data, as check takes it (default: no-hot)", 0},
    {"text", "LAYOUT", "the same for code", 0},
    {"linker", "LINKER", "write for bfd, gold, lld or mold (default: the link's)", 0},
    PROFILE_OPTION("for an order: a perf.data or a list of samples (default: the prefixes)"),
    EVENT_OPTION,
    PAGE_SIZE_OPTION,
    {0}};

static bool lacks_options(struct invocation *invocation, enum suggestion_kind kind)
{
    static const char *const others[SUGGESTION_KINDS][4] = {{"profile", "event", "page-size"},
                                                            {"data", "text"}};
    for (const char *const *name = others[kind]; *name; name++)
        if (option_given(invocation, *name))
            return error_set(&invocation->error, "--%s is an option of 'secmap suggest %s'", *name,
                             suggestion_kind_words[kind == SUGGEST_SCRIPT ? SUGGEST_ORDER : SUGGEST_SCRIPT]);
    return true;
}

static const struct link *load(struct invocation *invocation, struct suggestion *suggestion, unsigned needs)
{
    struct link *link = load_side(invocation, 0, needs);
    if (link && !link->script_path)
        link->script_path = option_text(invocation, "script");
    if (link && !suggestion->linker)
        suggestion->linker = link->output.linker;
    return link;
}

static bool make_script(struct invocation *invocation, struct suggestion *suggestion)
{
    struct policy policy = {0};
    const struct link *link =
        policy_from_options(invocation, &policy) ? load(invocation, suggestion, SCRIPT_NEEDS) : NULL;
    return link && suggest_script(suggestion, link, policy.layouts, &invocation->error);
}

static bool make_order(struct invocation *invocation, struct suggestion *suggestion)
{
    const char *path = option_text(invocation, "profile");
    uint64_t page_size = DEFAULT_PAGE_SIZE;
    if (!option_page_size(invocation, &page_size) || !open_profile(invocation, path))
        return false;
    const struct link *link = load(invocation, suggestion, ORDER_NEEDS);
    if (!link || !load_samples(invocation, link))
        return false;
    const struct samples *samples = profile_samples(&invocation->profile);
    if (path && !samples)
        return error_set(&invocation->error,
                         "%s: is a MemProf profile, which reaches the linker as prefixes; leave --profile "
                         "out to order by those",
                         path);
    return suggest_order(suggestion, link, samples, page_size, &invocation->error);
}

/* Standard output may hold the file. */
static void print_prediction(struct invocation *invocation, const struct link *link,
                             const struct suggestion *suggestion)
{
    struct stream stream = {.descriptor = STDERR_FILENO};
    struct printer printer = printer_for(&stream);
    struct sheet sheet = sheet_for(invocation, link, UINT32_MAX);
    describe_prediction(&sheet, suggestion);
    print_sheet(&printer, &sheet);
    stream_flush(&stream);
    scene_free(sheet.scene);
    sheet_free(&sheet);
}

static enum status show(struct invocation *invocation, const struct link *link,
                        const struct suggestion *suggestion)
{
    if (invocation->format == FORMAT_JSON) {
        json_open_report(&invocation->json, link);
        json_suggestion(&invocation->json, suggestion);
        json_close_object(&invocation->json);
        return suggestion->lines.count ? STATUS_DONE : STATUS_FAILED;
    }
    vector_each (line, &suggestion->lines) {
        stream_text(invocation->printer.stream, *line);
        stream_byte(invocation->printer.stream, '\n');
    }
    stream_flush(invocation->printer.stream);
    if (suggestion->page_size)
        print_prediction(invocation, link, suggestion);
    vector_each (note, &suggestion->notes)
        print_note(*note);
    const char *name = option_text(invocation, "output");
    if (suggestion->option)
        print_note(arena_format(&invocation->arena, "link with -Wl,%s%s", suggestion->option,
                                name && !text_equals(name, "-") ? name : "FILE"));
    return suggestion->lines.count ? STATUS_DONE : STATUS_DECLINED;
}

static enum status run(struct invocation *invocation)
{
    unsigned kind = 0;
    unsigned linker = LINKERS;
    if (!term_from_word(suggestion_kind_words, SUGGESTION_KINDS, invocation->operand, &kind))
        return command_error(invocation, "suggest writes a 'script' or an 'order', not '%s'",
                             invocation->operand);
    if (!lacks_options(invocation, kind) || !option_choice(invocation, "linker", linker_words + LINKER_BFD,
                                                           LINKER_MOLD - LINKER_BFD + 1, &linker))
        return STATUS_ERROR;
    struct suggestion suggestion = {.kind = kind,
                                    .linker = linker == LINKERS ? LINKER_UNKNOWN : LINKER_BFD + linker};
    const bool is_made = (kind == SUGGEST_SCRIPT ? make_script : make_order)(invocation, &suggestion);
    const enum status status = is_made ? show(invocation, &invocation->links[0], &suggestion) : STATUS_ERROR;
    suggestion_free(&suggestion);
    return status;
}

const struct command suggest_command = {
    .name = "suggest",
    .usage = "script|order [OPTION]... FILE...",
    .summary = "write a linker script or an ordering file that mends the layout",
    .description = "A script gives the layouts that check asks for, on top of the linker's built-in rules. "
                   "An order packs the code and data that have samples, or else the hot sections, in the "
                   "form that the linker takes, and predicts the pages. "
                   "Where an option does the job, or the link can take no such file, it says so, writes "
                   "nothing and exits with 1.",
    .example = "secmap suggest script --data=split --text=split app --deps app.d -o layout.ld\n"
               "secmap suggest order --profile perf.data app --deps app.d -o app.order",
    .operand = "KIND",
    .options = options,
    .run = run};
