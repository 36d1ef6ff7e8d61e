#include "plot/plot.h"

#include "base/number.h"
#include "base/scratch.h"
#include "plot/painting.h"
#include "plot/reading.h"

#include <string.h>

/* A GIF's delays are in hundredths of a second, and viewers slow any under 2. */
enum { MOST_FRAMES = 300, USUAL_DELAY = 4, LEAST_DELAY = 2, SLOW_DELAY = 50, MOST_DELAY = 65535 };

/* An overlay needs the x column, and any of the y columns. */
static bool read_overlay(Sheet *sheet, const PlotOptions *options, PlotAxes axes, Error *error)
{
    int source;
    bool has_y = false;
    if (!reference_require(sheet->file, axes.x, &source, error) ||
        !reading_include(sheet, axes.x, error))
        return false;
    for (int index = 0; index < axes.y_count; index++) {
        if (!reading_include(sheet, axes.y[index], error))
            return false;
        has_y |= sheet_column(sheet, axes.y[index]) != NULL;
    }
    return (has_y || reference_require(sheet->file, axes.y[0], &source, error)) &&
           reading_finish(sheet, options, error);
}

bool plot_fill(Figure *figure, const Sheet *sheet, PlotAxes axes, Error *error)
{
    const PlotOptions *options = figure->options;
    if (options->histogram)
        return spread_add_histogram(figure, sheet, axes.x, error);
    figure_add_panels(figure, sheet, axes);
    if (!figure_add_series(figure, sheet, sheet, axes, error) ||
        !spread_add_ellipses(figure, error))
        return false;
    Sheet overlay;
    if (options->overlay) {
        reading_open(&overlay, figure->arena, options->overlay);
        if (!read_overlay(&overlay, options, axes, error))
            return FAIL_AT(error, "--against");
        if (sheet_is_study(&overlay))
            parameters_mark(&overlay);
        if (!figure_add_series(figure, sheet, &overlay, axes, error))
            return false;
    }
    legend_make(figure);
    /* Shading regroups the series, but a scene has yet to size and tie each body's. */
    if (sheet->file || plot_is_statistical(options))
        FOR_EACH (panel, figure->panels)
            spread_shade(figure, panel);
    return true;
}

bool plot_compose(Figure *figure, Reader *data, Error *error)
{
    Arena *arena = figure->arena;
    PlotAxes axes = figure->options->axes;
    Sheet sheet;
    reading_open(&sheet, arena, reference_create(arena, data, NULL, 0, error));
    if (!axes_read_and_choose(&sheet, figure->options, &axes, error) ||
        !plot_fill(figure, &sheet, axes, error))
        return false;
    frame_choose(figure);
    return true;
}

/* gnuplot pads each line of text to the full width, does not end the last, and starts with a form
 * feed. */
static void trim_lines(Buffer *text)
{
    buffer_append(text, "\n", 1);
    size_t size = 0;
    for (size_t index = 0; index < text->size; index++) {
        char letter = text->bytes[index];
        while (letter == '\n' && size > 0 && text->bytes[size - 1] == ' ')
            size--;
        if (letter != '\f' && (letter != '\n' || (size > 0 && text->bytes[size - 1] != '\n')))
            text->bytes[size++] = letter;
    }
    text->size = size;
}

static void restore_backslashes(Buffer *text)
{
    for (size_t index = 0; index < text->size; index++)
        if (text->bytes[index] == *CANVAS_BACKSLASH)
            text->bytes[index] = '\\';
}

static Extent lifetime(const Figure *figure)
{
    Extent life = {NAN, NAN};
    FOR_EACH (panel, figure->panels)
        FOR_EACH (series, panel->series)
            for (int index = 0;
                 series->times && !series->is_overlay && index < series->points.count; index++)
                life = extent_with(life, series->times[index]);
    return life;
}

static bool animate(const Figure *figure, Canvas *canvas, Picture *picture, Error *error)
{
    Extent life = lifetime(figure);
    double span = extent_length(life), length = 100 * span / figure->options->speed;
    if (!(span > 0))
        return FAIL_INPUT(error, "a .gif needs a run that lasts, or rows at several times in a "
                                 "column \"t\"; for a still picture, use .png, .svg or .pdf");
    double delay = length < 25 * USUAL_DELAY ? LEAST_DELAY : USUAL_DELAY;
    delay = fmin(MOST_DELAY, fmax(delay, ceil(length / MOST_FRAMES)));
    int count = (int)fmax(2, fmin(MOST_FRAMES, round(length / delay)));
    if (delay > SLOW_DELAY || length < 5 * LEAST_DELAY)
        LIST_PUSH(figure->arena, picture->warnings,
                  arena_format(figure->arena,
                               "the animation lasts %g s; --speed %g would play it in under 10 s",
                               count * delay / 100, metrics_round_step(span / 10)));
    canvas_open(canvas, figure->height, (int)delay);
    double trail = figure->x_is_time ? INFINITY : span * fmin(0.25, 20.0 / count);
    for (int frame = 0; frame < count; frame++) {
        double now = frame == count - 1 ? life.to : life.from + span * frame / (count - 1);
        painting_draw(canvas, figure, (Moment){now, trail, life});
    }
    return true;
}

bool plot_render(const Figure *figure, Picture *picture, Error *error)
{
    PlotFormat format = figure->options->format;
    Canvas canvas = {scratch_open(error), format, .width = figure->options->width};
    if (!canvas.script)
        return false;
    if (format != PLOT_GIF) {
        canvas_open(&canvas, figure->height, 0);
        painting_draw(&canvas, figure, (Moment){.now = INFINITY, .trail = INFINITY});
    }
    bool is_drawn = (format != PLOT_GIF || animate(figure, &canvas, picture, error)) &&
                    gnuplot_run(canvas.script, &picture->bytes, error);
    fclose(canvas.script);
    canvas_close(&canvas);
    if (is_drawn && plot_is_text(format)) {
        trim_lines(&picture->bytes);
        restore_backslashes(&picture->bytes);
    }
    if (figure->was_thinned)
        LIST_PUSH(figure->arena, picture->warnings,
                  "the input is long, so of each stretch of a body's rows only the ends and the "
                  "extremes are drawn");
    return is_drawn;
}
