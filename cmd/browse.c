#include "cmd/command.h"

static enum status run(struct invocation *invocation)
{
    return command_error(invocation, "browse is not available in this build");
}

const struct command browse_command = {.name = "browse",
                                       .usage = "[OPTION]... FILE... [--vs FILE...]",
                                       .summary = "explore the link in the terminal",
                                       .example = "secmap browse app build/*.o",
                                       .sides = SIDES_ONE_OR_TWO,
                                       .run = run};
