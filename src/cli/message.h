/* Everything that trajsim says on standard error. */
#pragma once

#include "cli/command.h"

/* Prints the error and returns the exit status for its kind. */
Status message_error(const Error *error);

/* `place` is the file that it is about, or NULL. */
void message_warning(const char *place, const char *text);

/* Something to know about a sound result, which has no place in standard output. */
void message_note(const char *text);
