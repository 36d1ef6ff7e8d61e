#include "cli/message.h"

#include <stdio.h>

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
