#include "cmd/command.h"

static enum status run(struct invocation *invocation)
{
    return command_error(invocation, "diff is not available in this build");
}

const struct command diff_command = {.name = "diff",
                                     .usage = "[OPTION]... OLD NEW\n[OPTION]... FILE... --vs FILE...",
                                     .summary = "what changed between two builds",
                                     .example = "secmap diff old.json --vs app build/*.o",
                                     .sides = SIDES_TWO,
                                     .has_markdown = true,
                                     .run = run};
