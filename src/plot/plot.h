/* Draws a trajectory, a sweep or a scene through gnuplot, as docs/plot.md describes. */
#pragma once

#include "base/buffer.h"
#include "plot/figure.h"

typedef struct {
    Buffer bytes;
    LIST(const char *) warnings;
} Picture;

/* Reads a CSV file, and makes the figure that the options ask for, with its frame. */
bool plot_compose(Figure *figure, Reader *data, Error *error);

/* Adds what the options ask for to a figure with no panels: these columns, or a histogram of x; and
 * then ellipses and the overlay. */
bool plot_fill(Figure *figure, const Sheet *sheet, PlotAxes axes, Error *error);

/* `picture` starts zeroed, and its bytes are the caller's to free. */
bool plot_render(const Figure *figure, Picture *picture, Error *error);
