#include "cmd/command.h"

static enum status run(struct invocation *invocation)
{
    return command_error(invocation, "profile is not available in this build");
}

const struct command profile_command = {.name = "profile",
                                        .usage = "[OPTION]... PROFILE FILE...",
                                        .summary = "hold the prefixes against a MemProf profile",
                                        .example = "secmap profile memprof.yaml app build/*.o",
                                        .operand = "PROFILE",
                                        .run = run};
