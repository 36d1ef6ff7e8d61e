#include "cli/command.h"
#include "scenario/scenario.h"

#include <stdio.h>
#include <stdlib.h>

static Status run(const Arguments *arguments)
{
    (void)arguments;
    char *text = schema_text();
    puts(text);
    free(text);
    return STATUS_SUCCESS;
}

const Command schema_command = {
    .name = "schema",
    .operands = "",
    .summary = "Write a JSON Schema of scenarios, for editors.",
    .details =
        "Name the file under \"$schema\" in a scenario, and an editor completes and explains "
        "its keys. The schema knows keys and keywords in lower case only, and does not look "
        "inside formulas.",
    .example = "trajsim schema > scenario.schema.json",
    .run = run,
};
