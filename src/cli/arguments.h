/* Reading a command's options and operands. */
#pragma once

#include "cli/command.h"

#include <stdint.h>

typedef LIST(const char *) TextList;

/* `words[0]` is the command's name. Every command also takes --help, which excuses its operands. */
bool arguments_parse(Arguments *arguments, const Command *command, int count, char **words,
                     Error *error);

/* The value of option `name`, "" for a flag, or NULL when it was not given. */
const char *arguments_text(const Arguments *arguments, const char *name);

static inline bool arguments_has(const Arguments *arguments, const char *name)
{
    return arguments_text(arguments, name) != NULL;
}

/* Every value of an option that repeats. */
TextList arguments_all(const Arguments *arguments, const char *name);

/* The items of a comma-separated option, trimmed. Commas inside brackets do not separate. */
TextList arguments_list(const Arguments *arguments, const char *name);

/* Each leaves `value` alone when the option was not given. */
bool arguments_number(const Arguments *arguments, const char *name, double least, double *value,
                      Error *error);
bool arguments_whole(const Arguments *arguments, const char *name, int64_t least, int64_t most,
                     int64_t *value, Error *error);
