/* The browser on the terminal, from the first sign of progress to the last key. */
#ifndef SECMAP_TUI_SESSION_H
#define SECMAP_TUI_SESSION_H

#include "ui/view/scene.h"

bool session_open(bool colour, struct error *error);
/* A link_request's progress callback. Its context is a word to show before the stage, or null. */
bool session_progress(void *context, const char *stage, unsigned percent);
/* Returns when the user quits, or the terminal is gone. */
void session_run(struct scene *scene);
void session_close(void);
/* Gives the screen back before a fatal message. Safe in a signal handler. */
void session_abandon(void);

#endif
