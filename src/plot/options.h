/* What a user can ask of a picture. */
#pragma once

#include "table/reference.h"

typedef enum { PLOT_TEXT, PLOT_COLOURED_TEXT, PLOT_PNG, PLOT_SVG, PLOT_PDF, PLOT_GIF } PlotFormat;

static inline bool plot_is_text(PlotFormat format)
{
    return format == PLOT_TEXT || format == PLOT_COLOURED_TEXT;
}

/* Columns, chosen from the data where there are none. */
typedef struct {
    const char *x;
    const char *const *y;
    int y_count;
} PlotAxes;

/* From the left or the bottom. An end that is not known is NaN. */
typedef struct {
    double from, to;
} Extent;

typedef struct {
    PlotAxes axes;
    const char *title, *labels[2]; /* Each may be NULL. */
    Extent ranges[2];
    const char *const *bodies; /* None stands for all. */
    int body_count;
    const char *histogram;    /* Or NULL. */
    LIST(double) ellipses;    /* Percentages. */
    const Reference *overlay; /* Or NULL. */
    PlotFormat format;
    int width, height; /* In pixels, or in characters for text. */
    bool has_size;     /* Otherwise a flat picture may be less high. */
    double speed;      /* Of an animation. */
} PlotOptions;

/* Whether the picture is of how points are distributed, so that each of them counts. */
static inline bool plot_is_statistical(const PlotOptions *options)
{
    return options->histogram || options->ellipses.count;
}
