/* Draws a trajectory or a sweep through gnuplot, as docs/plot.md describes. */
#pragma once

#include "base/buffer.h"
#include "table/reader.h"

typedef enum { PLOT_TEXT, PLOT_COLOURED_TEXT, PLOT_PNG, PLOT_SVG } PlotFormat;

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

typedef struct {
    PlotAxes axes;
    const char *title;       /* Or NULL. */
    const char *const *maps; /* For the overlay, as in table/reference.h. */
    int map_count;
    PlotFormat format;
    int width, height; /* In characters, for text. */
} PlotOptions;

typedef struct {
    Buffer bytes;
    int64_t stride; /* Of a very long file, only each stride-th row of a body is drawn. */
} Picture;

/* `overlay` may be NULL. `picture` starts zeroed, and its bytes are the caller's to free. */
bool plot_draw(Reader *data, Reader *overlay, const PlotOptions *options, Picture *picture,
               Error *error);
