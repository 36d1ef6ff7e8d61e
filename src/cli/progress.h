/* A progress bar with the time remaining. It shows only when standard error is a terminal, and
 * only once a job has turned out to be long. */
#pragma once

#include <stdbool.h>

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
