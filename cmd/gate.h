/* The options of the gate, which several commands take, and the policy that they make. Nothing here prints,
 * but for the warnings of the baseline and the profile. */
#ifndef SECMAP_CMD_GATE_H
#define SECMAP_CMD_GATE_H

#include "cmd/command.h"
#include "core/analyze/gate/gate.h"

/* The tables for GATE_LAYOUTS, and what GATE_WHOLE adds. */
extern const struct option_spec layout_options[], limit_options[];

/* Reads the options' values into a zeroed policy, and opens no file. The policy belongs to the invocation. */
bool policy_from_options(struct invocation *invocation, struct policy *policy);
/* The same, and then loads the baseline and the profile. Load the link with policy_needs() afterwards. */
bool policy_load(struct invocation *invocation, struct policy *policy);

/* All of it for one side: the policy, the link with `needs` on top, and gate_check(). The gate belongs to the
 * invocation. Null, with the error set, on failure. */
const struct link *load_and_check(struct invocation *invocation, unsigned needs);

#endif
