#include "base/suggestion.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/message.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const Option options[] = {
    {.name = "format",
     .value = "FORMAT",
     .help = "text, markdown or man. Without a topic, man is the whole manual page."},
    {.name = "list", .help = "Print the name of every topic, one a line."},
    {0},
};

static const char PURPOSE[] =
    "trajsim reads a JSON scenario, steps point masses through time, and writes one CSV row for "
    "each body and step. `-` in place of a file is standard input.";

static void write_option(Page *page, const Option *option)
{
    Arena *arena = page->arena;
    const char *term = arena_format(arena, "--%s", option->name);
    if (option->letter)
        term = arena_format(arena, "-%c, %s", option->letter, term);
    if (option->value)
        term = arena_format(arena, "%s %s", term, option->value);
    page_entry(page, term,
               arena_format(arena, "%s%s", option->help, option->repeats ? " Repeatable." : ""));
}

static void write_command(Page *page, const Command *command)
{
    page_heading(page, arena_format(page->arena, "trajsim %s%s%s%s", command->name,
                                    *command->operands ? " " : "", command->operands,
                                    command->options[0] ? " [OPTION...]" : ""));
    page_prose(page, command->summary);
    page_prose(page, command->details);
    for (int table = 0; table < OPTION_TABLES && command->options[table]; table++)
        for (const Option *option = command->options[table]; option->name; option++)
            write_option(page, option);
    page_prose(page, "For example:");
    page_code(page, command->example);
}

static void write_first_steps(Page *page)
{
    page_prose(page, "To start, choose from the list that `trajsim example` gives. Then save it, "
                     "edit it, run it and draw it:");
    page_code(page, "trajsim example projectile > shot.json");
    page_code(page, "trajsim run shot.json | trajsim plot -x x -y z");
}

static void write_overview(Page *page, Commands commands)
{
    page_prose(page, "usage: trajsim COMMAND [ARGUMENT...], or trajsim --version");
    page_prose(page, PURPOSE);
    write_first_steps(page);
    page_heading(page, "Commands");
    for (Commands command = commands; *command; command++)
        page_entry(page, (*command)->name, (*command)->summary);
    page_heading(page, "Topics");
    for (const Guide *guide = guides; guide->name; guide++)
        page_entry(page, guide->name, guide->summary);
    page_prose(
        page,
        "`trajsim help NAME` explains a command, a topic, a force, a key, a column or a function.");
}

/* `make install` puts its own folders in the place of these two. */
#define DATA_FOLDER "/usr/local/share/trajsim"
#define MANUAL_FOLDER "/usr/local/share/doc/trajsim"

static void write_closing_sections(Page *page)
{
    page_section(page, "Environment");
    page_entry(page, "TMPDIR", "The folder for working files. The default is /tmp.");
    page_entry(page, "PATH", "Where `plot` looks for gnuplot.");
    page_section(page, "Files");
    page_entry(page, DATA_FOLDER "/scenarios", "The examples, with their expectations.");
    page_entry(page, DATA_FOLDER "/golden", "Their trajectories.");
    page_entry(page, DATA_FOLDER "/scripts", "Scripts, such as those for sweeps on a cluster.");
    page_entry(page, DATA_FOLDER "/scenario.schema.json", "The JSON Schema, for editors.");
    page_section(page, "Examples");
    write_first_steps(page);
    page_prose(page, "Find how far it flies at each angle:");
    page_code(page, "trajsim sweep shot.json --vary angle=20:60:5");
    page_prose(page, "Pin its trajectory, and later check that it has not changed:");
    page_code(page, "trajsim check shot.json --golden pinned --update");
    page_code(page, "trajsim check shot.json --golden pinned");
    page_section(page, "See also");
    page_prose(page, "gnuplot(1)\n\nThe full manual starts at " MANUAL_FOLDER "/README.md");
}

static void write_manual(Page *page, Commands commands)
{
    puts(".TH TRAJSIM 1 \"\" \"trajsim " TRAJSIM_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
         ".SH NAME\ntrajsim \\- simulate the trajectories of point masses");
    page_section(page, "Synopsis");
    page_prose(page, "trajsim COMMAND [ARGUMENT...]\n\ntrajsim --version");
    page_section(page, "Description");
    page_prose(page, PURPOSE);
    page_prose(page, "`trajsim example` lists scenarios to start from; see EXAMPLES below.");
    page_section(page, "Options");
    page_entry(page, "-h, --help", "Explain the program, or the command that it follows.");
    page_entry(page, "--version", "Print the version.");
    page_prose(page, "Every other option belongs to a command, and comes after it.");
    page_section(page, "Commands");
    for (Commands command = commands; *command; command++)
        write_command(page, *command);
    for (const Guide *guide = guides; guide->name; guide++) {
        if (guide->section) {
            page_section(page, guide->section);
            guide->write(page);
        }
    }
    write_closing_sections(page);
}

static Names all_topics(Arena *arena, Commands commands)
{
    Names topics = {.arena = arena};
    for (Commands command = commands; *command; command++)
        names_index(&topics, (*command)->name);
    for (const Guide *guide = guides; guide->name; guide++)
        names_index(&topics, guide->name);
    key_help_topics(&topics);
    glossary_topics(&topics);
    return topics;
}

static bool write_topic(Page *page, Commands commands, const char *topic, Error *error)
{
    const Command *command = command_find(commands, topic);
    if (command) {
        write_command(page, command);
        return true;
    }
    for (const Guide *guide = guides; guide->name; guide++) {
        if (strcasecmp(guide->name, topic) == 0) {
            guide->write(page);
            return true;
        }
    }
    bool is_term = glossary_find(page, topic, false);
    if (key_help_find(page, topic) || is_term || glossary_find(page, topic, true))
        return true;
    Suggestion suggestion = {.typed = topic};
    Names topics = all_topics(page->arena, commands);
    FOR_EACH (known, topics.texts)
        suggestion_offer(&suggestion, *known);
    return FAIL_INPUT(error, "there is no help on \"%.80s\"%s", topic,
                      suggestion_or(&suggestion, "; `trajsim help --list` names the topics"));
}

static bool choose_format(Page *page, const char *name, Error *error)
{
    static const char *const names[PAGE_FORMAT_COUNT] = {
        [PAGE_TEXT] = "text", [PAGE_MAN] = "man", [PAGE_MARKDOWN] = "markdown"};
    for (page->format = PAGE_TEXT; page->format < PAGE_FORMAT_COUNT; page->format++)
        if (!name || strcmp(names[page->format], name) == 0)
            return true;
    return FAIL_INPUT(error, "--format needs text, markdown or man, not \"%s\"", name);
}

static Status run(const Arguments *arguments)
{
    Commands commands = arguments->commands;
    Page page = {.arena = arguments->arena};
    Error error;
    if (!choose_format(&page, arguments_text(arguments, "format"), &error))
        return message_error(&error);
    if (arguments_has(arguments, "list")) {
        Names topics = all_topics(page.arena, commands);
        FOR_EACH (topic, topics.texts)
            puts(*topic);
    } else if (arguments->operand_count) {
        if (!write_topic(&page, commands, arguments->operands[0], &error))
            return message_error(&error);
    } else if (page.format == PAGE_MAN) {
        write_manual(&page, commands);
    } else {
        write_overview(&page, commands);
    }
    return STATUS_SUCCESS;
}

void help_print(Commands commands, const Command *command)
{
    Arena arena = {0};
    Page page = {.arena = &arena};
    if (command)
        write_command(&page, command);
    else
        write_overview(&page, commands);
    arena_free(&arena);
}

const Command help_command = {
    .name = "help",
    .operands = "[TOPIC]",
    .most_operands = 1,
    .summary = "Explain a command, a topic, a key, a column or a function.",
    .details = "A key that several objects have can be qualified, as in ground.restitution.",
    .example = "trajsim help fluid",
    .options = {options},
    .run = run,
};
