/* The stages from a sheet to a picture. Only this folder includes it. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "plot/plot.h"
#include "plot/sheet.h"

#include <stdio.h>

/* axes.c: which columns to draw, where the user has not said. */

/* Reads the sheet's rows with all the columns that the axes need, and completes the axes. */
bool axes_read_and_choose(Sheet *sheet, PlotAxes *axes, Error *error);

/* The 5th or 95th percentile that goes with a column of means or medians, as a column name that
 * the file may lack. Any other column has "". */
const char *axes_percentile_name(const Sheet *sheet, const char *column, int percent);

/* Whether the column is a parameter that was given its values, and did not draw them. */
bool axes_is_varied(const Sheet *sheet, const SheetColumn *column);

/* figure.c: what a picture shows, before any of gnuplot's language. */

typedef struct {
    const char *name; /* Its body, and whatever else tells it from its layer's other series. */
    const int *rows;  /* In the order of drawing. */
    int row_count;
} Series;

typedef enum { STYLE_LINE, STYLE_MARKED_LINE, STYLE_POINTS, STYLE_RANGES } Style;

/* One column of one file. */
typedef struct {
    const char *name; /* What tells it from the other layers; "" if there are none. */
    const double *x, *y;
    const double *low, *high; /* For STYLE_RANGES. */
    Style style;
    bool is_overlay;
    const Series *series;
    int series_count, row_count;
} Layer;

typedef struct {
    const char *title, *x_label, *y_label;
    bool is_map; /* Both axes are coordinates of position. */
    LIST(Layer) layers;
} Figure;

void figure_label(Figure *figure, const Sheet *sheet, PlotAxes axes);

/* Adds a layer for each of the axes' y columns that the sheet has. */
bool figure_add(Figure *figure, const Sheet *sheet, PlotAxes axes, bool is_overlay, Error *error);

/* script.c: a figure in gnuplot's language, with its data inline. */

/* In a picture made of text, this control character holds the place of a backslash. */
#define SCRIPT_BACKSLASH "\001"

/* The script sends its picture to standard output. */
void script_write(const Figure *figure, const PlotOptions *options, FILE *script);

/* gnuplot.c: running the gnuplot program, with no shell in between. */

/* Runs a script from the start of its file, and appends what gnuplot prints to `output`. */
bool gnuplot_run(FILE *script, Buffer *output, Error *error);
