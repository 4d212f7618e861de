#include "core/base/error.h"

#include <stdio.h>

bool error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

void error_set_damaged(struct error *error, const char *path, const char *member, const char *format,
                       va_list arguments)
{
    char cause[512];
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    error_set(error, "%s%s%s%s: %s; the file is truncated or damaged, so build or copy it again", path,
              member ? "(" : "", member ? member : "", member ? ")" : "", cause);
}
