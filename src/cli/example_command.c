#include "base/suggestion.h"
#include "base/text.h"
#include "cli/example_files.h"
#include "cli/message.h"
#include "scenario/source.h"

#include <stdio.h>
#include <strings.h>

typedef struct {
    const char *name, *text;
} Example;

typedef LIST(Example) Examples;

static const char *without_ending(Arena *arena, const char *name)
{
    return text_between(arena, name, source_json_ending(name));
}

/* Those that can stand alone. */
static Examples gather_examples(Arena *arena)
{
    Examples examples = {0};
    for (const TemplateFile *file = example_files; file->name; file++) {
        if (!*source_json_ending(file->name))
            continue;
        const char *text = template_text(arena, file->text, example_files);
        if (text)
            LIST_PUSH(arena, examples, (Example){without_ending(arena, file->name), text});
    }
    return examples;
}

static Status refuse(Examples examples, const char *name)
{
    Suggestion suggestion = {.typed = name};
    FOR_EACH (example, examples)
        suggestion_offer(&suggestion, example->name);
    /* Most names have several words, and one of them is a likely guess. */
    FOR_EACH (example, examples)
        if (!suggestion.best && *name && strstr(example->name, name))
            suggestion.best = example->name;
    Error error;
    error_set(&error, ERROR_INPUT, "there is no example \"%.80s\"%s", name,
              suggestion_or(&suggestion, "; `trajsim example` lists them"));
    return message_error(&error);
}

static Status run(const Arguments *arguments)
{
    Arena *arena = arguments->arena;
    Examples examples = gather_examples(arena);
    if (!arguments->operand_count) {
        FOR_EACH (example, examples)
            printf("%-22s  %s\n", example->name, template_title(arena, example->text));
        return STATUS_SUCCESS;
    }
    const char *name = without_ending(arena, arguments->operands[0]);
    FOR_EACH (example, examples) {
        if (strcasecmp(example->name, name) == 0) {
            fputs(example->text, stdout);
            return STATUS_SUCCESS;
        }
    }
    return refuse(examples, name);
}

const Command example_command = {
    .name = "example",
    .operands = "[NAME]",
    .most_operands = 1,
    .summary = "List the examples, or write one to edit.",
    .details = "The scenario goes to standard output. It needs no other file, and has no `expect` "
               "for your changes to break.",
    .example = "trajsim example bouncing_ball > ball.json",
    .run = run,
};
