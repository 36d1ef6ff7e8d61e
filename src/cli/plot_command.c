#include "base/order.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/message.h"
#include "cli/output.h"
#include "plot/plot.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const Option options[] = {
    {.name = "x", .letter = 'x', .value = "COLUMN", .help = "The horizontal axis (default t)."},
    {.name = "y", .letter = 'y', .value = "LIST", .help = "The columns to draw (default z)."},
    {.name = "title", .value = "TEXT", .help = "A title above the picture."},
    {.name = "against", .value = "CSV", .help = "Another file to draw on top."},
    {.name = "map",
     .value = "COLUMN=FORMULA",
     .repeats = true,
     .help = "Make a column from a formula of the --against file's columns."},
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .help = "Write a .png or .svg file, and draw nothing in the terminal."},
    {0},
};

static int clamp(int value, int least, int most)
{
    return greater_whole(least, lesser_whole(value, most));
}

static bool choose_format(const char *path, PlotOptions *chosen, Error *error)
{
    if (!path) {
        struct winsize window;
        bool is_terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col;
        chosen->format = is_terminal && !getenv("NO_COLOR") ? PLOT_COLOURED_TEXT : PLOT_TEXT;
        chosen->width = is_terminal ? clamp(window.ws_col - 1, 40, 160) : 79;
        chosen->height = is_terminal ? clamp(window.ws_row - 2, 16, 40) : 24;
        return true;
    }
    const char *ending = strrchr(path, '.');
    if (!ending || (strcasecmp(ending, ".png") != 0 && strcasecmp(ending, ".svg") != 0))
        return FAIL_INPUT(error, "-o needs a name that ends in .png or .svg, not \"%s\"", path);
    chosen->format = strcasecmp(ending, ".png") == 0 ? PLOT_PNG : PLOT_SVG;
    return true;
}

static bool read_options(const Arguments *arguments, const char *const *inputs, PlotOptions *chosen,
                         Error *error)
{
    TextList y = arguments_list(arguments, "y"), maps = arguments_all(arguments, "map");
    *chosen = (PlotOptions){
        .axes = {arguments_text(arguments, "x"), y.items, y.count},
        .title = arguments_text(arguments, "title"),
        .maps = maps.items,
        .map_count = maps.count,
    };
    if (!arguments->operand_count && isatty(STDIN_FILENO))
        return FAIL_INPUT(error,
                          "plot needs a CSV file, or a pipe: trajsim run SCENARIO | trajsim plot");
    const char *ending = strrchr(inputs[0], '.');
    if (ending && strcasecmp(ending, ".json") == 0)
        return FAIL_INPUT(error, "plot reads CSV, not a scenario: trajsim run %s | trajsim plot",
                          inputs[0]);
    if (maps.count && !inputs[1])
        return FAIL_INPUT(error, "--map applies to the file of --against, and there is none");
    if (inputs[1] && text_is_dash(inputs[0]) && text_is_dash(inputs[1]))
        return FAIL_INPUT(error, "only one of the two files can be standard input");
    return choose_format(arguments_text(arguments, "output"), chosen, error);
}

static bool draw(const char *const *inputs, const PlotOptions *chosen, Picture *picture,
                 Error *error)
{
    Reader *data = reader_open_measured(inputs[0], error);
    Reader *overlay = data && inputs[1] ? reader_open_measured(inputs[1], error) : NULL;
    bool is_drawn =
        data && (overlay || !inputs[1]) && plot_draw(data, overlay, chosen, picture, error);
    reader_close(data);
    reader_close(overlay);
    return is_drawn;
}

static Status run(const Arguments *arguments)
{
    const char *inputs[] = {arguments->operand_count ? arguments->operands[0] : "-",
                            arguments_text(arguments, "against")};
    Error error;
    PlotOptions chosen;
    if (!read_options(arguments, inputs, &chosen, &error))
        return message_error(&error);
    Output *output =
        output_open(arguments_text(arguments, "output"), inputs, inputs[1] ? 2 : 1, &error);
    Picture picture = {0};
    bool is_done = output && draw(inputs, &chosen, &picture, &error) &&
                   output_write(output, picture.bytes.bytes, picture.bytes.size, &error) &&
                   output_commit(output, &error);
    output_close(output);
    buffer_free(&picture.bytes);
    if (is_done && picture.stride > 1)
        message_warning(NULL, arena_format(arguments->arena,
                                           "the input is long, so only 1 in %" PRId64
                                           " of each body's rows is drawn",
                                           picture.stride));
    return is_done ? STATUS_SUCCESS : message_error(&error);
}

const Command plot_command = {
    .name = "plot",
    .operands = "[CSV]",
    .least_operands = 0,
    .most_operands = 1,
    .summary = "Draw a trajectory or a sweep with gnuplot.",
    .details = "Reads standard input unless a file is named, and draws in the terminal unless -o "
               "is given. Each body is a line, named in a legend when there are few.\n\n"
               "The output of `sweep` is drawn as a curve over the varied parameter, or as a "
               "scatter of landing points when only random draws vary.",
    .example = "trajsim run ball.json | trajsim plot -x x -y z -o ball.png",
    .options = {options},
    .run = run,
};
