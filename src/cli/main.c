#include "base/memory.h"
#include "base/suggestion.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/temporary.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const Command run_command, diff_command, check_command, predict_command, converge_command,
    plot_command, sweep_command, solve_command, example_command, help_command, schema_command;

static const Command *const commands[] = {
    &run_command,      &diff_command, &check_command,  &predict_command,
    &converge_command, &plot_command, &sweep_command,  &solve_command,
    &example_command,  &help_command, &schema_command, NULL,
};

static void end_for_lack_of_memory(void)
{
    temporary_remove_all();
    fputs("trajsim: out of memory\n", stderr);
    _Exit(STATUS_BAD_INPUT);
}

static Status refuse_command(const char *name)
{
    Suggestion suggestion = {.typed = name};
    for (Commands command = commands; *command; command++)
        suggestion_offer(&suggestion, (*command)->name);
    const char *fix = "; `trajsim help` lists them";
    if (strstr(name, ".json"))
        fix = "; to simulate it, put `run` before it";
    else if (*name == '-')
        fix = "; options come after the command";
    Error error;
    error_set(&error, ERROR_INPUT, "unknown command \"%s\"%s", name,
              suggestion_or(&suggestion, fix));
    return message_error(&error);
}

/* Standard output carries only results, and this is a mistake. */
static Status print_usage(void)
{
    fputs("usage: trajsim COMMAND [ARGUMENT...]\n\n", stderr);
    for (Commands command = commands; *command; command++)
        fprintf(stderr, "  %-10s%s\n", (*command)->name, (*command)->summary);
    fputs("\nTo start, `trajsim example` lists scenarios to edit. `trajsim help` says more.\n",
          stderr);
    return STATUS_BAD_INPUT;
}

static Status start_command(int count, char **words)
{
    const Command *command = command_find(commands, words[0]);
    if (!command)
        return refuse_command(words[0]);
    Arena arena = {0};
    Arguments arguments = {.arena = &arena, .commands = commands};
    Error error;
    Status status = STATUS_SUCCESS;
    if (!arguments_parse(&arguments, command, count, words, &error))
        status = message_error(&error);
    else if (arguments_has(&arguments, "help"))
        help_print(commands, command);
    else
        status = command->run(&arguments);
    arena_free(&arena);
    return status;
}

static Status dispatch(int count, char **words)
{
    if (count < 2)
        return print_usage();
    if (strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0) {
        help_print(commands, count > 2 ? command_find(commands, words[2]) : NULL);
        return STATUS_SUCCESS;
    }
    if (strcmp(words[1], "--version") == 0) {
        puts("trajsim " TRAJSIM_VERSION);
        return STATUS_SUCCESS;
    }
    return start_command(count - 1, words + 1);
}

int main(int count, char **words)
{
    Error error;
    if (!output_hold_standard_streams(&error))
        return (int)message_error(&error);
    memory_on_exhaustion(end_for_lack_of_memory);
    temporary_handle_signals();
    Status status = dispatch(count, words);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != STATUS_BAD_INPUT) {
        error_set(&error, ERROR_INPUT, "cannot write to standard output: %s", strerror(errno));
        status = message_error(&error);
    }
    return (int)status;
}
