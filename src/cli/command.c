#include "cli/command.h"

#include <string.h>

const Command *const commands[] = {
    NULL,
};

const Command *command_find(const char *name)
{
    for (const Command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}
