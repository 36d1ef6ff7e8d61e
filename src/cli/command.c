#include "cli/command.h"

#include <string.h>

extern const Command run_command, diff_command, check_command, predict_command, converge_command,
    plot_command, sweep_command, solve_command, help_command, schema_command;

const Command *const commands[] = {
    &run_command,      &diff_command,   &check_command, &predict_command,
    &converge_command, &plot_command,   &sweep_command, &solve_command,
    &help_command,     &schema_command, NULL,
};

const Command *command_find(const char *name)
{
    for (const Command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}
