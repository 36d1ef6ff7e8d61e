#include "cli/plot_options.h"

#include "base/memory.h"
#include "base/order.h"
#include "plot/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

const Option plot_options[] = {
    {.name = "x",
     .letter = 'x',
     .value = "COLUMN",
     .help = "The horizontal axis. For a scenario, a formula will do."},
    {.name = "y",
     .letter = 'y',
     .value = "LIST",
     .help = "The columns to draw, with a panel for each unit."},
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .help = "Write a .png, .svg, .pdf or animated .gif file, and draw nothing in the terminal."},
    {.name = "size", .value = "WxH", .help = "In pixels, or in the terminal in characters."},
    {.name = "title", .value = "TEXT", .help = "A title above the picture."},
    {.name = "xlabel", .value = "TEXT", .help = "The horizontal axis's label."},
    {.name = "ylabel", .value = "TEXT", .help = "The first panel's label."},
    {.name = "xrange", .value = "A:B", .help = "Show x from A to B. Either may be left out."},
    {.name = "yrange", .value = "A:B", .help = "The same for the first panel's y."},
    {.name = "body", .value = "NAME", .repeats = true, .help = "Draw only this body."},
    {.name = "speed",
     .value = "FACTOR",
     .help = "Play a .gif this many times as fast as real time."},
    {.name = "histogram", .value = "COLUMN", .help = "Draw how a column's values are distributed."},
    {.name = "ellipse",
     .value = "LIST",
     .help = "On a scatter, draw the ellipses that hold these percentages."},
    {.name = "against", .value = "CSV", .help = "Another file to draw on top."},
    {.name = "map",
     .value = "COLUMN=FORMULA",
     .repeats = true,
     .help = "Make a column from a formula of the --against file's columns."},
    {0},
};

static int clamp(int value, int least, int most)
{
    return (int)greater_whole(least, lesser_whole(value, most));
}

static bool choose_format(const char *path, PlotOptions *chosen, Error *error)
{
    static const char *const endings[] = {
        [PLOT_PNG] = ".png", [PLOT_SVG] = ".svg", [PLOT_PDF] = ".pdf", [PLOT_GIF] = ".gif"};
    if (!path) {
        struct winsize window;
        bool is_terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col;
        chosen->format = is_terminal && !getenv("NO_COLOR") ? PLOT_COLOURED_TEXT : PLOT_TEXT;
        chosen->width = is_terminal ? clamp(window.ws_col - 1, 40, 160) : 79;
        chosen->height = is_terminal ? clamp(window.ws_row - 2, 16, 40) : 24;
        return true;
    }
    const char *ending = strrchr(path, '.');
    for (int format = PLOT_PNG; ending && format < COUNT_OF(endings); format++) {
        if (strcasecmp(ending, endings[format]) == 0) {
            chosen->format = format;
            chosen->width = format == PLOT_GIF ? 720 : 960;
            chosen->height = format == PLOT_GIF ? 450 : 600;
            return true;
        }
    }
    return FAIL_INPUT(error, "-o needs a name that ends in .png, .svg, .pdf or .gif, not \"%s\"",
                      path);
}

/* Reads a number that can be drawn, or else gives NaN. Returns where it ends. */
static const char *read_number(const char *text, double *value)
{
    char *end;
    *value = sheet_value(strtod(text, &end));
    if (end != text && !isnan(*value))
        return end;
    *value = NAN;
    return text;
}

static bool read_size(const char *text, PlotOptions *chosen, Error *error)
{
    bool is_text = plot_is_text(chosen->format);
    int narrowest = is_text ? 20 : 100, lowest = is_text ? 8 : 100, most = is_text ? 1000 : 10000;
    char *end;
    long width = strtol(text, &end, 10),
         height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < narrowest || height < lowest || width > most || height > most)
        return FAIL_INPUT(error,
                          "--size needs WIDTHxHEIGHT in %s, from %dx%d to %dx%d, not \"%.80s\"",
                          is_text ? "characters (or -o, for pixels)" : "pixels", narrowest, lowest,
                          most, most, text);
    chosen->width = (int)width;
    chosen->height = (int)height;
    chosen->has_size = true;
    return true;
}

static bool read_range(const Arguments *arguments, const char *name, Extent *range, Error *error)
{
    const char *text = arguments_text(arguments, name);
    *range = (Extent){NAN, NAN};
    if (!text)
        return true;
    const char *end = read_number(text, &range->from);
    return (*end == ':' && !*read_number(end + 1, &range->to) && range->from != range->to) ||
           FAIL_INPUT(
               error,
               "--%s needs two different numbers, as in 0:10, or one, as in 0:; not \"%.80s\"",
               name, text);
}

static bool read_ellipses(const Arguments *arguments, PlotOptions *chosen, Error *error)
{
    TextList items = arguments_list(arguments, "ellipse");
    FOR_EACH (item, items) {
        double percent;
        const char *end = read_number(*item, &percent);
        if (end[*end == '%'] || !(percent > 0 && percent < 100))
            return FAIL_INPUT(
                error, "--ellipse needs percentages between 0 and 100, as in 50,95; not \"%.80s\"",
                *item);
        LIST_PUSH(arguments->arena, chosen->ellipses, percent);
    }
    return true;
}

static bool check_together(const Arguments *arguments, const PlotOptions *chosen, Error *error)
{
    static const char *const of_curves[] = {"x", "y", "ellipse", "against"};
    for (int index = 0; chosen->histogram && index < COUNT_OF(of_curves); index++)
        if (arguments_has(arguments, of_curves[index]))
            return FAIL_INPUT(error, "--histogram draws one column alone; leave out %s%s",
                              index < 2 ? "-" : "--", of_curves[index]);
    if (chosen->histogram && chosen->format == PLOT_GIF)
        return FAIL_INPUT(error, "--histogram is a still picture; use .png, .svg or .pdf");
    if (arguments_has(arguments, "map") && !arguments_has(arguments, "against"))
        return FAIL_INPUT(error, "--map applies to the file of --against, and there is none");
    if (arguments_has(arguments, "speed") && chosen->format != PLOT_GIF)
        return FAIL_INPUT(error, "--speed applies to an animation; add -o FILE.gif");
    return true;
}

bool plot_options_read(const Arguments *arguments, PlotOptions *chosen, Error *error)
{
    TextList y = arguments_list(arguments, "y"), bodies = arguments_all(arguments, "body");
    *chosen = (PlotOptions){
        .axes = {arguments_text(arguments, "x"), y.items, y.count},
        .title = arguments_text(arguments, "title"),
        .labels = {arguments_text(arguments, "xlabel"), arguments_text(arguments, "ylabel")},
        .bodies = bodies.items,
        .body_count = bodies.count,
        .histogram = arguments_text(arguments, "histogram"),
        .speed = 1,
    };
    const char *size = arguments_text(arguments, "size"),
               *speed = arguments_text(arguments, "speed");
    if (speed && (*read_number(speed, &chosen->speed) || !(chosen->speed > 0)))
        return FAIL_INPUT(error, "--speed needs a positive number, not \"%.80s\"", speed);
    return choose_format(arguments_text(arguments, "output"), chosen, error) &&
           (!size || read_size(size, chosen, error)) &&
           read_range(arguments, "xrange", &chosen->ranges[0], error) &&
           read_range(arguments, "yrange", &chosen->ranges[1], error) &&
           read_ellipses(arguments, chosen, error) && check_together(arguments, chosen, error);
}
