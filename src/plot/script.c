#include "plot/drawing.h"

#include "base/number.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>

enum { MOST_IN_LEGEND = 12, LONGEST_NAME = 40, LONGEST_LABEL = 200, CROWD = 2000 };

/* Some series of a layer, drawn alike under one name: gnuplot's "plot element". */
typedef struct {
    const Layer *layer;
    int first, count;
    int colour; /* From 1; 0 gives each series its own. */
} Element;

typedef LIST(Element) ElementList;

/* What to send in place of a letter that no quoting keeps as text, or NULL. gnuplot 6 draws
 * \U+221E as one character, and the SVG writer passes "&#x" and "]]>" through as markup. */
static const char *stand_in(const char *text, const char *letter, PlotFormat format)
{
    bool starts_code_point = text_starts_with(letter, "\\U+");
    if (format == PLOT_PNG)
        return starts_code_point ? "\\134\\342\\200\\213" : NULL; /* And a space of no width. */
    if (format != PLOT_SVG)
        return starts_code_point ? SCRIPT_BACKSLASH : NULL;
    if (starts_code_point)
        return "&#x5c;";
    if (letter - text >= 2 && text_starts_with(letter - 2, "]]>"))
        return "&#x3e;";
    return text_starts_with(letter, "&#x") ? "&#x26;" : NULL;
}

/* Writes the inside of a double-quoted string. Quotes, backticks, macros and line ends are all
 * gnuplot syntax, so all but letters goes as an octal escape (which would swallow a digit). */
static void write_escaped(const char *text, int longest, PlotFormat format, FILE *script)
{
    const char *letter = text;
    for (int count = 0; *letter && count < longest; count++) {
        unsigned char first = *letter;
        int length = text_xml_character_length(letter);
        const char *replacement = stand_in(text, letter, format);
        if (!length)
            fputc('?', script);
        else if (isalpha(first) || iscntrl(first))
            fputc(iscntrl(first) ? ' ' : first, script);
        else if (replacement)
            fputs(replacement, script);
        else
            for (int index = 0; index < length; index++)
                fprintf(script, "\\%03o", (unsigned char)letter[index]);
        letter += length ? length : 1;
    }
    if (*letter)
        fputs("...", script);
}

static void write_label(const char *setting, const char *text, const char *place, PlotFormat format,
                        FILE *script)
{
    fprintf(script, "set %s \"", setting);
    write_escaped(text, LONGEST_LABEL, format, script);
    fprintf(script, "\" %s\n", place);
}

static void write_text_settings(const Figure *figure, const PlotOptions *options, FILE *script)
{
    fprintf(script, "set terminal dumb nofeed noenhanced size %d,%d %s\n", options->width,
            options->height, options->format == PLOT_TEXT ? "mono" : "ansi");
    fprintf(script, "set key below\nset tics scale 0.5\nset errorbars small\nset tmargin %d\n",
            figure->title ? 3 : 2);
    /* Text cannot be turned on its side, so this label goes above its axis. */
    write_label("label", figure->y_label, "at graph 0,1 offset 0,1", options->format, script);
    fputs("set title offset 0,1\n", script);
}

/* Whether one scale for both axes would leave more than a sliver. */
static bool suits_one_scale(const Figure *figure)
{
    double left = INFINITY, right = -INFINITY, bottom = INFINITY, top = -INFINITY;
    FOR_EACH (layer, figure->layers) {
        for (int row = 0; row < layer->row_count; row++) {
            left = fmin(left, layer->x[row]);
            right = fmax(right, layer->x[row]);
            bottom = fmin(bottom, layer->y[row]);
            top = fmax(top, layer->y[row]);
        }
    }
    return right - left < 3 * (top - bottom) && top - bottom < 2 * (right - left);
}

static void write_picture_settings(const Figure *figure, const PlotOptions *options, FILE *script)
{
    static const char *const colours[MOST_IN_LEGEND] = {"0072b2", "d55e00", "009e73", "cc79a7",
                                                        "e69f00", "56b4e9", "000000", "882255",
                                                        "999933", "332288", "888888", "8c510a"};
    fprintf(script, "set terminal %s noenhanced size 960,600 background 'white'\n",
            options->format == PLOT_PNG ? "pngcairo font 'sans,11'" : "svg font 'sans-serif,14'");
    for (int index = 0; index < MOST_IN_LEGEND; index++)
        fprintf(script, "set linetype %d linecolor '#%s'\n", index + 1, colours[index]);
    fputs("set palette defined (0 '#440154', 1 '#31688e', 2 '#35b779', 3 '#e6b800')\n"
          "set key outside right top spacing 1.3\nset border 3\n"
          "set grid linetype 1 linecolor '#e4e4e4'\n",
          script);
    if (figure->is_map && suits_one_scale(figure))
        fputs("set size ratio -1\n", script);
    write_label("ylabel", figure->y_label, "", options->format, script);
}

static void write_settings(const Figure *figure, const PlotOptions *options, FILE *script)
{
    fputs("set encoding utf8\nset tics out nomirror\nset key Left reverse\nunset colorbox\n",
          script);
    if (plot_is_text(options->format))
        write_text_settings(figure, options, script);
    else
        write_picture_settings(figure, options, script);
    write_label("xlabel", figure->x_label, "", options->format, script);
    if (figure->title)
        write_label("title", figure->title, "", options->format, script);
}

/* While the legend can hold them, each series is an element. Otherwise each layer is. */
static ElementList list_elements(Arena *arena, const Figure *figure)
{
    int series_count = 0;
    FOR_EACH (layer, figure->layers)
        series_count += layer->series_count;
    ElementList elements = {0};
    FOR_EACH (layer, figure->layers) {
        if (series_count > MOST_IN_LEGEND) {
            bool is_alone = figure->layers.count == 1 && layer->style == STYLE_LINE;
            LIST_PUSH(arena, elements,
                      (Element){layer, 0, layer->series_count, is_alone ? 0 : elements.count + 1});
            continue;
        }
        for (int series = 0; series < layer->series_count; series++)
            LIST_PUSH(arena, elements, (Element){layer, series, 1, elements.count + 1});
    }
    return elements;
}

static double point_size(const Layer *layer)
{
    if (layer->row_count > CROWD)
        return 0.25;
    return layer->is_overlay ? 1.1 : 0.7;
}

static void write_element(Element element, const PlotOptions *options, FILE *script)
{
    static const char *const styles[] = {[STYLE_LINE] = "lines",
                                         [STYLE_MARKED_LINE] = "linespoints",
                                         [STYLE_POINTS] = "points",
                                         [STYLE_RANGES] = "yerrorlines"};
    const Layer *layer = element.layer;
    bool is_lone_point = layer->style == STYLE_LINE && element.count == 1 &&
                         layer->series[element.first].row_count == 1;
    Style style = is_lone_point ? STYLE_POINTS : layer->style;
    const char *fields = element.colour ? "1:2" : "1:2:3";
    fprintf(script, "'-' using %s with %s", style == STYLE_RANGES ? "1:2:3:4" : fields,
            styles[style]);
    if (element.colour)
        fprintf(script, " linetype %d", element.colour);
    else
        fprintf(script, " linecolor %s", plot_is_text(options->format) ? "variable" : "palette");
    if (!plot_is_text(options->format))
        fprintf(script, " linewidth %g%s", element.count == 1 ? 2 : 0.8,
                layer->is_overlay && style != STYLE_POINTS ? " dashtype 2" : "");
    if (!plot_is_text(options->format) && style != STYLE_LINE)
        fprintf(script, " pointtype %d pointsize %g", layer->is_overlay ? 6 : 7, point_size(layer));

    const char *name = element.count == 1 ? layer->series[element.first].name : "";
    fputs(" title \"", script);
    write_escaped(name, LONGEST_NAME, options->format, script);
    fputs(*name && *layer->name ? ", " : "", script);
    write_escaped(layer->name, LONGEST_NAME, options->format, script);
    fputs("\"", script);
}

static char *write_value(char *text, double value)
{
    *text++ = ' ';
    return number_write(text, value);
}

static void write_series(Element element, int index, FILE *script)
{
    const Layer *layer = element.layer;
    Series series = layer->series[index];
    for (const int *row = series.rows; row < series.rows + series.row_count; row++) {
        double x = layer->x[*row], y = layer->y[*row];
        if (isnan(x) || isnan(y))
            continue;
        char line[4 * NUMBER_ROOM];
        char *end = write_value(write_value(line, x), y);
        if (layer->style == STYLE_RANGES)
            end = write_value(write_value(end, isnan(layer->low[*row]) ? y : layer->low[*row]),
                              isnan(layer->high[*row]) ? y : layer->high[*row]);
        else if (!element.colour)
            end = write_value(end, index + 1);
        *end++ = '\n';
        fwrite(line, 1, end - line, script);
    }
    /* A blank line lifts the pen. */
    fputc('\n', script);
}

void script_write(const Figure *figure, const PlotOptions *options, FILE *script)
{
    Arena arena = {0};
    ElementList elements = list_elements(&arena, figure);
    write_settings(figure, options, script);
    FOR_EACH (element, elements) {
        fputs(element == elements.items ? "plot " : ", ", script);
        write_element(*element, options, script);
    }
    fputc('\n', script);
    FOR_EACH (element, elements) {
        for (int index = 0; index < element->count; index++)
            write_series(*element, element->first + index, script);
        fputs("e\n", script);
    }
    arena_free(&arena);
}
