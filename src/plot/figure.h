/* What a picture shows, before any of gnuplot's language. */
#pragma once

#include "plot/plot.h"
#include "plot/sheet.h"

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
