#include "cmd/command.h"

#include <stdio.h>

const struct command *const commands[] = {
    &record_command,  &summary_command, &size_command,   &map_command,  &prefixes_command,
    &strings_command, &check_command,   &why_command,    &diff_command, &trend_command,
    &profile_command, &suggest_command, &browse_command, &save_command, NULL};

enum status command_error(struct invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(invocation->error.message, sizeof invocation->error.message, format, arguments);
    va_end(arguments);
    return STATUS_ERROR;
}
