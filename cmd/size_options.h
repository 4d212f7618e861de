/* --by, --measure, --section and --file, for the commands that sum bytes by dimensions. */
#ifndef SECMAP_CMD_SIZE_OPTIONS_H
#define SECMAP_CMD_SIZE_OPTIONS_H

#include "cmd/command.h"
#include "core/analyze/size/sizes.h"

/* Without --by, the question is by section. False, with the error set, if an option is wrong. */
bool size_question_from_options(struct invocation *invocation, struct size_question *question);
/* The same where --by takes another word too, which the caller has looked for. */
bool size_question_besides(struct invocation *invocation, const char *other_word,
                           struct size_question *question);

#endif
