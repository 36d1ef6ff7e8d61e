/* A command is one file that exports one Command. Its tables drive parsing and help. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdbool.h>
#include <string.h>

typedef enum {
    STATUS_SUCCESS = 0,
    STATUS_CHECK_FAILED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_SIMULATION_FAILED = 3,
} Status;

/* A table of options ends with a zeroed row. */
typedef struct {
    const char *name;
    const char *value; /* What to call its value in help; NULL for a flag. */
    const char *help;
    char letter; /* The short form, or 0. */
    bool repeats;
} Option;

typedef struct {
    const Option *option;
    const char *value;
} GivenOption;

/* Every command, then NULL. */
typedef const struct Command *const *Commands;

/* A parsed command line. The command may allocate from the arena, which outlives it. */
typedef struct {
    Arena *arena;
    Commands commands;
    LIST(GivenOption) options;
    char **operands;
    int operand_count;
} Arguments;

enum { ANY_NUMBER = 1 << 30, OPTION_TABLES = 3 };

typedef struct Command {
    const char *name;
    const char *operands; /* As in the usage line. */
    int least_operands, most_operands;
    const char *summary; /* One line. */
    const char *details; /* Paragraphs for `help`. */
    const char *example; /* One command line. */
    const Option *options[OPTION_TABLES];
    Status (*run)(const Arguments *arguments);
} Command;

/* NULL when there is no such command. */
static inline const Command *command_find(Commands commands, const char *name)
{
    while (*commands && strcmp((*commands)->name, name) != 0)
        commands++;
    return *commands;
}
