#include "cli/message.h"

#include <stdio.h>

Status message_error(const Error *error)
{
    fprintf(stderr, "trajsim: %s\n", error->message);
    return error->kind == ERROR_SIMULATION ? STATUS_SIMULATION_FAILED : STATUS_BAD_INPUT;
}

void message_warning(const char *text)
{
    fprintf(stderr, "trajsim: warning: %s\n", text);
}
