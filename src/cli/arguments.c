#include "cli/arguments.h"

#include "base/number.h"
#include "base/suggestion.h"
#include "base/text.h"

#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* getopt_long() returns a letter for a short option, and FIRST_LONG_CODE plus its index for a long
 * one. */
enum { OPERAND_CODE = 1, FIRST_LONG_CODE = 256 };

static const Option help_option = {.name = "help", .letter = 'h'};

typedef LIST(const Option *) OptionList;

static OptionList known_options(Arena *arena, const Command *command)
{
    OptionList known = {0};
    LIST_PUSH(arena, known, &help_option);
    for (int table = 0; table < OPTION_TABLES && command->options[table]; table++)
        for (const Option *option = command->options[table]; option->name; option++)
            LIST_PUSH(arena, known, option);
    return known;
}

static const Option *option_of_code(OptionList known, int code)
{
    if (code >= FIRST_LONG_CODE)
        return known.items[code - FIRST_LONG_CODE];
    FOR_EACH (option, known)
        if (code && (*option)->letter == code)
            return *option;
    return NULL;
}

static bool refuse_option(Arena *arena, OptionList known, const char *word, Error *error)
{
    const Option *meant = option_of_code(known, optopt);
    if (meant)
        return FAIL_INPUT(error, "--%s %s", meant->name,
                          meant->value ? "needs a value" : "takes no value");
    if (optopt)
        return FAIL_INPUT(error, "unknown option -%c", optopt);
    char *typed = arena_format(arena, "%.*s", (int)strcspn(word, "="), word);
    Suggestion suggestion = {.typed = typed};
    FOR_EACH (option, known)
        suggestion_offer(&suggestion, arena_format(arena, "--%s", (*option)->name));
    return FAIL_INPUT(error, "unknown option %s%s", typed, suggestion_text(&suggestion));
}

static bool add_option(Arguments *arguments, const Option *option, const char *value, Error *error)
{
    /* getopt_long() would take `--output --final` to name a file. */
    if (value && (!*value || strncmp(value, "--", 2) == 0))
        return FAIL_INPUT(error, "--%s needs a value (%s)", option->name, option->value);
    if (!option->repeats && arguments_has(arguments, option->name))
        return FAIL_INPUT(error, "--%s is given twice", option->name);
    LIST_PUSH(arguments->arena, arguments->options, (GivenOption){option, value ? value : ""});
    return true;
}

static bool read_words(Arguments *arguments, OptionList known, int count, char **words,
                       Error *error)
{
    struct option *table = ARENA_NEW(arguments->arena, struct option, known.count + 1);
    /* With "-" the operands come in their turn, so POSIXLY_CORRECT cannot end the options early. */
    const char *letters = "-:";
    for (int index = 0; index < known.count; index++) {
        const Option *option = known.items[index];
        table[index] = (struct option){option->name, option->value ? required_argument : 0, NULL,
                                       FIRST_LONG_CODE + index};
        if (option->letter)
            letters = arena_format(arguments->arena, "%s%c%s", letters, option->letter,
                                   option->value ? ":" : "");
    }
    arguments->operands = ARENA_NEW(arguments->arena, char *, count);
    for (int code; (code = getopt_long(count, words, letters, table, NULL)) != -1;) {
        if (code == OPERAND_CODE) {
            arguments->operands[arguments->operand_count++] = optarg;
            continue;
        }
        const Option *option = option_of_code(known, code);
        if (!option)
            return refuse_option(arguments->arena, known, words[optind - 1], error);
        if (!add_option(arguments, option, option->value ? optarg : NULL, error))
            return false;
    }
    while (optind < count) /* What follows "--". */
        arguments->operands[arguments->operand_count++] = words[optind++];
    return true;
}

bool arguments_parse(Arguments *arguments, const Command *command, int count, char **words,
                     Error *error)
{
    if (!read_words(arguments, known_options(arguments->arena, command), count, words, error))
        return false;
    if (arguments_has(arguments, "help"))
        return true;
    if (arguments->operand_count > command->most_operands)
        return FAIL_INPUT(error, "unexpected \"%s\"; usage: trajsim %s %s",
                          arguments->operands[command->most_operands], command->name,
                          command->operands);
    if (arguments->operand_count < command->least_operands)
        return FAIL_INPUT(error, "too few arguments; usage: trajsim %s %s", command->name,
                          command->operands);
    return true;
}

const char *arguments_text(const Arguments *arguments, const char *name)
{
    FOR_EACH (given, arguments->options)
        if (strcmp(given->option->name, name) == 0)
            return given->value;
    return NULL;
}

TextList arguments_all(const Arguments *arguments, const char *name)
{
    TextList values = {0};
    FOR_EACH (given, arguments->options)
        if (strcmp(given->option->name, name) == 0)
            LIST_PUSH(arguments->arena, values, given->value);
    return values;
}

TextList arguments_list(const Arguments *arguments, const char *name)
{
    TextList items = {0};
    for (const char *text = arguments_text(arguments, name); text;) {
        const char *end = text_item_end(text, ',');
        LIST_PUSH(arguments->arena, items, text_trimmed(arguments->arena, text, end));
        text = *end ? end + 1 : NULL;
    }
    return items;
}

static bool read_number(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

bool arguments_number(const Arguments *arguments, const char *name, double least, double *value,
                      Error *error)
{
    const char *text = arguments_text(arguments, name);
    if (text && !(read_number(text, value) && *value >= least))
        return FAIL_INPUT(error, "--%s needs a number of at least %s, not \"%s\"", name,
                          number_text(least).text, text);
    return true;
}

bool arguments_whole(const Arguments *arguments, const char *name, int64_t least, int64_t most,
                     int64_t *value, Error *error)
{
    const char *text = arguments_text(arguments, name);
    double number;
    if (!text)
        return true;
    if (!read_number(text, &number) || number != floor(number) || number < (double)least ||
        number > (double)most)
        return FAIL_INPUT(error,
                          "--%s needs a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                          name, least, most, text);
    *value = (int64_t)number;
    return true;
}
