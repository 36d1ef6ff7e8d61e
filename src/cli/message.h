/* Everything that trajsim says on standard error. */
#pragma once

#include "cli/command.h"

/* Prints the error and returns the exit status for its kind. */
Status message_error(const Error *error);

/* `place` is the file that it is about, or NULL. */
void message_warning(const char *place, const char *text);
