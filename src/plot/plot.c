#include "plot/plot.h"

#include "base/order.h"
#include "base/scratch.h"
#include "plot/drawing.h"

#include <string.h>

/* An overlay needs the x column, and any of the y columns. */
static bool read_overlay(Sheet *sheet, PlotAxes axes, Error *error)
{
    int source;
    bool has_y = false;
    if (!reference_require(sheet->file, axes.x, &source, error) ||
        !sheet_include(sheet, axes.x, error))
        return false;
    for (int index = 0; index < axes.y_count; index++) {
        if (!sheet_include(sheet, axes.y[index], error))
            return false;
        has_y |= sheet_column(sheet, axes.y[index]) != NULL;
    }
    return (has_y || reference_require(sheet->file, axes.y[0], &source, error)) &&
           sheet_read(sheet, error);
}

static bool compose(Arena *arena, Reader *data, Reader *overlay, const PlotOptions *options,
                    Figure *figure, int64_t *stride, Error *error)
{
    PlotAxes axes = options->axes;
    Sheet sheet;
    if (!sheet_open(&sheet, arena, reference_create(arena, data, NULL, 0, error), error) ||
        !axes_read_and_choose(&sheet, &axes, error) ||
        !figure_add(figure, &sheet, axes, false, error))
        return false;
    figure_label(figure, &sheet, axes);
    *stride = sheet.stride;
    if (!overlay)
        return true;
    const Reference *file =
        reference_create(arena, overlay, options->maps, options->map_count, error);
    if (!file || !sheet_open(&sheet, arena, file, error) || !read_overlay(&sheet, axes, error))
        return false;
    *stride = greater_whole(sheet.stride, *stride);
    return figure_add(figure, &sheet, axes, true, error);
}

/* gnuplot pads each line of text to the full width, and does not end the last. */
static void trim_lines(Buffer *text)
{
    buffer_append(text, "\n", 1);
    size_t size = 0;
    for (size_t index = 0; index < text->size; index++) {
        char letter = text->bytes[index];
        while (letter == '\n' && size > 0 && text->bytes[size - 1] == ' ')
            size--;
        if (letter != '\n' || (size > 0 && text->bytes[size - 1] != '\n'))
            text->bytes[size++] = letter;
    }
    text->size = size;
}

static void restore_backslashes(Buffer *text)
{
    for (size_t index = 0; index < text->size; index++)
        if (text->bytes[index] == *SCRIPT_BACKSLASH)
            text->bytes[index] = '\\';
}

static bool render(const Figure *figure, const PlotOptions *options, Buffer *bytes, Error *error)
{
    FILE *script = scratch_open(error);
    if (!script)
        return false;
    script_write(figure, options, script);
    bool is_drawn = gnuplot_run(script, bytes, error);
    fclose(script);
    if (is_drawn && plot_is_text(options->format)) {
        trim_lines(bytes);
        restore_backslashes(bytes);
    }
    return is_drawn;
}

bool plot_draw(Reader *data, Reader *overlay, const PlotOptions *options, Picture *picture,
               Error *error)
{
    Arena arena = {0};
    Figure figure = {.title = options->title};
    bool is_drawn = compose(&arena, data, overlay, options, &figure, &picture->stride, error) &&
                    render(&figure, options, &picture->bytes, error);
    arena_free(&arena);
    return is_drawn;
}
