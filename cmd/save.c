#include <unistd.h>

#include "cmd/load.h"
#include "cmd/options.h"
#include "core/place/saving.h"

static const struct option_spec options[] = {
    {"label", "NAME", "name this build, as 'secmap trend' will show it", 0}, {0}};

static enum status run(struct invocation *invocation)
{
    struct stream *stream = invocation->json.stream;
    if (invocation->format != FORMAT_TEXT)
        return command_error(invocation, "save writes a binary snapshot; for a report in JSON, use 'secmap "
                                         "--json FILE... -o REPORT'");
    if (isatty(stream->descriptor))
        return command_error(invocation,
                             "a snapshot is binary, and is not written to a terminal; add -o app.secmap");
    struct link *link = load_side(invocation, 0, NEED_ALL);
    if (!link)
        return STATUS_ERROR;
    if (option_given(invocation, "label"))
        link->label = option_text(invocation, "label");
    const struct bytes snapshot = link_save(&invocation->arena, link, invocation->jobs);
    stream_write(stream, snapshot.data, (size_t)snapshot.size);
    return STATUS_DONE;
}

const struct command save_command = {
    .name = "save",
    .usage = "[OPTION]... FILE... -o SNAPSHOT",
    .summary = "keep the link in one compact file, which every command takes",
    .description =
        "Writes a snapshot, which stands for all the files of the link: as a FILE, as either side of "
        "a diff, or as --baseline. Listings of instructions still need the files.",
    .example = "secmap save app --deps app.d -o main.secmap\nsecmap diff main.secmap --vs app --deps app.d",
    .options = options,
    .run = run};
