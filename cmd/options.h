/* The options that a command was given, by their long names. Of one given twice, the last counts. */
#ifndef SECMAP_CMD_OPTIONS_H
#define SECMAP_CMD_OPTIONS_H

#include "cmd/command.h"

bool option_given(const struct invocation *invocation, const char *name);
/* Null if it was not given. */
const char *option_text(const struct invocation *invocation, const char *name);
/* Every value, in order. The list belongs to the invocation, and must not grow. */
text_list option_texts(struct invocation *invocation, const char *name);

/* These leave the value as it is if the option was not given. False, with the error set, if it is wrong. */
bool option_number(struct invocation *invocation, const char *name, uint32_t least, uint32_t most,
                   uint32_t *value);
bool option_size(struct invocation *invocation, const char *name, uint64_t *value);
/* --page-size, a power of two. */
bool option_page_size(struct invocation *invocation, uint64_t *value);
/* From 0 to 100, with or without a percent sign. */
bool option_percent(struct invocation *invocation, const char *name, double *value);
bool option_choice(struct invocation *invocation, const char *name, const char *const *words, unsigned count,
                   unsigned *index);
/* How many rows to show, from --top N and --all, which gives UINT32_MAX. */
bool option_row_limit(struct invocation *invocation, uint32_t *limit);

/* Like option_choice(), for one word of the option's value. */
bool choose_word(struct invocation *invocation, const char *name, const char *word, const char *const *words,
                 unsigned count, unsigned *index);

#endif
