/* The help that main() gives for --help. */
#pragma once

#include "cli/command.h"

/* One command's page or, for NULL, the overview. */
void help_print(Commands commands, const Command *command);
