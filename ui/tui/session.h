/* The browser on the open terminal, from the first sign of progress to the last key. */
#ifndef SECMAP_TUI_SESSION_H
#define SECMAP_TUI_SESSION_H

#include "ui/tui/terminal.h"
#include "ui/view/scene.h"

/* A link_request's progress callback. Its context is a word to show before the stage, or null. */
bool session_progress(void *context, const char *stage, unsigned percent);
/* Returns when the user quits, or the terminal is gone. */
void session_run(struct scene *scene);

#endif
