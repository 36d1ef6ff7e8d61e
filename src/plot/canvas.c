#include "plot/canvas.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_TEXT = 200 };

/* What to send in place of a letter that no quoting keeps as text, or NULL. gnuplot 6 draws
 * \U+221E as one character, and the SVG writer passes "&#x" and "]]>" through as markup.
 * The GIF writer reads entities too. */
static const char *stand_in(const char *text, const char *letter, PlotFormat format)
{
    bool starts_code_point = text_starts_with(letter, "\\U+");
    if (format == PLOT_GIF && *letter == '&')
        return "&#x26;";
    if (format == PLOT_PNG || format == PLOT_PDF || format == PLOT_GIF)
        return starts_code_point ? "\\134\\342\\200\\213" : NULL; /* And a space of no width. */
    if (format != PLOT_SVG)
        return starts_code_point ? CANVAS_BACKSLASH : NULL;
    if (starts_code_point)
        return "&#x5c;";
    if (letter - text >= 2 && text_starts_with(letter - 2, "]]>"))
        return "&#x3e;";
    return text_starts_with(letter, "&#x") ? "&#x26;" : NULL;
}

/* Writes the inside of a double-quoted string. Quotes, backticks, macros and line ends are all
 * gnuplot syntax, so all but letters goes as an octal escape (which would swallow a digit). */
static void write_escaped(const char *text, PlotFormat format, FILE *script)
{
    const char *letter = text;
    for (int count = 0; *letter && count < LONGEST_TEXT; count++) {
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

void canvas_open(Canvas *canvas, int height, int delay)
{
    FILE *script = canvas->script;
    int width = canvas->width;
    canvas->height = height;
    fputs("set encoding utf8\nset terminal ", script);
    if (plot_is_text(canvas->format))
        fprintf(script, "dumb nofeed size %d,%d %s", width, height,
                canvas->format == PLOT_TEXT ? "mono" : "ansi256");
    else if (canvas->format == PLOT_PDF)
        fprintf(script, "pdfcairo rounded linewidth 1.5 fontscale 0.75 size %gin,%gin",
                width / 96.0, height / 96.0);
    else if (canvas->format == PLOT_GIF)
        fprintf(script, "gif animate delay %d loop 0 size %d,%d", delay, width, height);
    else
        fprintf(script, "%s rounded size %d,%d", canvas->format == PLOT_PNG ? "pngcairo" : "svg",
                width, height);
    fprintf(script, " noenhanced%s\nunset key\nunset border\nunset tics\nset clip two\n",
            plot_is_text(canvas->format) ? "" : " background 'white'");
}

void canvas_begin_page(Canvas *canvas)
{
    fputs("set multiplot\n", canvas->script);
}

void canvas_end_page(Canvas *canvas)
{
    fputs("unset multiplot\n", canvas->script);
}

/* gnuplot's screen ends on the last pixel or character. The SVG writer has finer units. */
static Point on_screen(const Canvas *canvas, Point point)
{
    double lost = canvas->format == PLOT_SVG || canvas->format == PLOT_PDF ? 0 : 1;
    double nudge = plot_is_text(canvas->format) ? 0.01 : 0;
    return (Point){(point.x + nudge) / (canvas->width - lost),
                   (point.y + nudge) / (canvas->height - lost)};
}

void canvas_begin_layer(Canvas *canvas, Box clip)
{
    Point low = on_screen(canvas, (Point){clip.x.from, clip.y.from});
    Point high = on_screen(canvas, (Point){clip.x.to, clip.y.to});
    canvas->clip = clip;
    fprintf(canvas->script,
            "unset label\nset lmargin at screen %.7f\nset rmargin at screen %.7f\n"
            "set bmargin at screen %.7f\nset tmargin at screen %.7f\n"
            "set xrange [%g:%g]\nset yrange [%g:%g]\n",
            low.x, high.x, low.y, high.y, clip.x.from, clip.x.to, clip.y.from, clip.y.to);
}

void canvas_end_layer(Canvas *canvas)
{
    fputs(canvas->clauses.size ? "plot " : "plot -1e7 with dots\n", canvas->script);
    if (canvas->clauses.size) {
        fprintf(canvas->script, "%s\n", canvas->clauses.bytes);
        fwrite(canvas->data.bytes, 1, canvas->data.size, canvas->script);
        fputs("e\n", canvas->script);
    }
    canvas->clauses.size = canvas->data.size = 0;
}

void canvas_close(Canvas *canvas)
{
    buffer_free(&canvas->clauses);
    buffer_free(&canvas->data);
}

/* Neighbours that are drawn alike share one of gnuplot's plot elements. */
static void use_clause(Canvas *canvas, const char *clause, bool may_share)
{
    if (canvas->clauses.size && may_share && text_ends_with(canvas->clauses.bytes, clause))
        return;
    if (canvas->clauses.size)
        buffer_format(&canvas->data, "e\n");
    buffer_format(&canvas->clauses, "%s'-' %s", canvas->clauses.size ? ", " : "", clause);
}

static void put_number(Canvas *canvas, double value, char separator)
{
    char *start = buffer_reserve(&canvas->data, NUMBER_ROOM + 1);
    char *end = number_write(start, round(fmax(-1e7, fmin(value, 1e7)) * 100) / 100);
    *end++ = separator;
    canvas->data.size += end - start;
}

static void put_point(Canvas *canvas, Point point)
{
    put_number(canvas, point.x, ' ');
    put_number(canvas, point.y, '\n');
}

static bool is_shown(const Canvas *canvas, Point point, double reach)
{
    Box clip = canvas->clip;
    return point.x >= clip.x.from - reach && point.x <= clip.x.to + reach &&
           point.y >= clip.y.from - reach && point.y <= clip.y.to + reach;
}

/* A terminal's line is a letter in each cell that it crosses. */
static void stamp_line(Canvas *canvas, Points points, Pen pen)
{
    char clause[96];
    snprintf(clause, sizeof clause, "with points pointtype '%c' textcolor rgb '#%06x'", pen.letter,
             pen.colour);
    for (int index = 0; pen.letter && index < points.count; index++) {
        Point a = points.items[index ? index - 1 : 0], b = points.items[index];
        int steps = (int)fmin(1e4, ceil(fmax(fabs(b.x - a.x), fabs(b.y - a.y))));
        for (int step = 0; step <= steps; step++) {
            double share = steps ? (double)step / steps : 0;
            Point cell = {round(a.x + share * (b.x - a.x)), round(a.y + share * (b.y - a.y))};
            if (is_shown(canvas, cell, 0)) {
                use_clause(canvas, clause, true);
                put_point(canvas, cell);
            }
        }
    }
}

void canvas_line(Canvas *canvas, Points points, Pen pen, double width)
{
    static const char *const dashes[] = {"solid", "(6,7)", "(1,6)", "(10,6,1,6)"};
    if (plot_is_text(canvas->format)) {
        stamp_line(canvas, points, pen);
        return;
    }
    if (points.count < 2)
        return;
    char clause[128];
    snprintf(clause, sizeof clause, "with lines linecolor '#%06x' linewidth %g dashtype %s",
             pen.colour, canvas->format == PLOT_GIF ? fmax(1, round(width)) : width,
             dashes[pen.dash % COUNT_OF(dashes)]);
    use_clause(canvas, clause, true);
    FOR_EACH (point, points)
        put_point(canvas, *point);
    buffer_append(&canvas->data, "\n", 1); /* A blank line lifts the pen. */
}

void canvas_fill(Canvas *canvas, Points corners, unsigned colour)
{
    if (plot_is_text(canvas->format) || corners.count < 3)
        return;
    char clause[128];
    snprintf(clause, sizeof clause,
             "with filledcurves closed fillcolor '#%06x' fillstyle solid noborder", colour);
    use_clause(canvas, clause, false);
    FOR_EACH (point, corners)
        put_point(canvas, *point);
}

void canvas_dot(Canvas *canvas, Point centre, double radius, Pen pen, bool is_hollow)
{
    /* The radius in pixels of each writer's point of size 1. */
    static const double units[] = {
        [PLOT_PNG] = 4, [PLOT_SVG] = 4.5, [PLOT_PDF] = 4, [PLOT_GIF] = 3};
    if (plot_is_text(canvas->format)) {
        stamp_line(canvas, (Points){&centre, 1}, pen);
    } else if (is_shown(canvas, centre, 0)) {
        char clause[128];
        snprintf(clause, sizeof clause,
                 "with points pointtype %d pointsize %.2f linewidth %g linecolor '#%06x'",
                 is_hollow ? 6 : 7, radius / units[canvas->format], is_hollow ? 1.4 : 0.3,
                 pen.colour);
        use_clause(canvas, clause, true);
        put_point(canvas, centre);
    }
}

void canvas_text(Canvas *canvas, Point place, const char *text, Lettering lettering)
{
    static const char *const alignments[] = {"left", "center", "right"};
    FILE *script = canvas->script;
    Point screen = on_screen(canvas, place);
    fputs("set label \"", script);
    write_escaped(text, canvas->format, script);
    fprintf(script, "\" at screen %.7f,%.7f %s front", screen.x, screen.y,
            alignments[lettering.alignment]);
    /* A point is 4/3 of a pixel, but the SVG writer takes pixels. */
    if (!plot_is_text(canvas->format))
        fprintf(script, " font '%s,%.1f' textcolor '#%06x'%s",
                canvas->format == PLOT_SVG ? "sans-serif" : "sans",
                lettering.size * (canvas->format == PLOT_SVG ? 1 : 0.75), lettering.colour,
                lettering.is_upright ? " rotate by 90" : "");
    fputc('\n', script);
}
