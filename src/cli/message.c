#include "cli/message.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

Status message_error(const Error *error)
{
    fprintf(stderr, "trajsim: %s\n", error->message);
    return error->kind == ERROR_SIMULATION ? STATUS_SIMULATION_FAILED : STATUS_BAD_INPUT;
}

void message_warning(const char *place, const char *text)
{
    Error warning;
    error_set(&warning, ERROR_NONE, "%s%s%s", place ? place : "", place ? ": " : "", text);
    fprintf(stderr, "trajsim: warning: %s\n", warning.message);
}

void message_note(const char *text)
{
    Error note;
    error_set(&note, ERROR_NONE, "%s", text);
    message_error(&note);
}

enum { BAR_WIDTH = 30 };

double progress_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

Progress progress_start(bool results_go_to_stdout)
{
    double now = progress_clock();
    return (Progress){.is_wanted =
                          isatty(STDERR_FILENO) && !(results_go_to_stdout && isatty(STDOUT_FILENO)),
                      .start = now,
                      .next_drawing = now + 0.5};
}

void progress_update(Progress *progress, double share_done)
{
    double now = progress_clock();
    if (!progress->is_wanted || now < progress->next_drawing || share_done <= 0)
        return;
    progress->next_drawing = now + 0.2;
    progress->is_showing = true;
    int filled = (int)(share_done * BAR_WIDTH);
    long long left = (long long)((now - progress->start) * (1 - share_done) / share_done + 0.5);
    fprintf(stderr, "\r[%.*s%*s] %3d%%  %lld:%02lld:%02lld left\033[K", filled,
            "##############################", BAR_WIDTH - filled, "", (int)(100 * share_done),
            left / 3600, left / 60 % 60, left % 60);
}

void progress_clear(Progress *progress)
{
    if (progress->is_showing)
        fputs("\r\033[K", stderr);
    progress->is_showing = false;
}
