/* Everything that trajsim says on standard error. */
#pragma once

#include "cli/command.h"

#include <stdbool.h>

/* Prints the error and returns the exit status for its kind. */
Status message_error(const Error *error);

/* `place` is the file that it is about, or NULL. */
void message_warning(const char *place, const char *text);

/* Something to know about a sound result, which has no place in standard output. */
void message_note(const char *text);

/* A progress bar with the time remaining. It shows only when standard error is a terminal, and
 * only once a job has turned out to be long. */

typedef struct {
    bool is_wanted, is_showing;
    double start, next_drawing;
} Progress;

/* Seconds, from an arbitrary start. */
double progress_clock(void);

/* It stays away if `results_go_to_stdout` and that is the terminal too. */
Progress progress_start(bool results_go_to_stdout);

void progress_update(Progress *progress, double share_done);

/* Wipes the bar. Call it before any message, and at the end. */
void progress_clear(Progress *progress);
