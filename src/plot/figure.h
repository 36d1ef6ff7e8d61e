/* What a picture shows, in the data's own units, before any of gnuplot's language. */
#pragma once

#include "plot/sheet.h"

#include <math.h>

typedef struct {
    double x, y;
} Point;

typedef LIST(Point) Points;

typedef struct {
    Extent x, y;
} Box;

#define BOX_EMPTY ((Box){{NAN, NAN}, {NAN, NAN}})

static inline double extent_length(Extent extent)
{
    return extent.to - extent.from;
}

static inline Extent extent_with(Extent extent, double value)
{
    return (Extent){fmin(extent.from, value), fmax(extent.to, value)};
}

static inline bool extent_is_given(Extent range)
{
    return !isnan(range.from) || !isnan(range.to);
}

/* The range may be turned round, or open at either end. */
static inline bool extent_excludes(Extent range, double value)
{
    return range.from > range.to ? value > range.from || value < range.to
                                 : value < range.from || value > range.to;
}

static inline bool point_is_gap(Point point)
{
    return isnan(point.x) || isnan(point.y);
}

static inline Box box_with(Box box, Point point)
{
    return point_is_gap(point) ? box
                               : (Box){extent_with(box.x, point.x), extent_with(box.y, point.y)};
}

/* The points of the picture with normal . point <= offset. */
typedef struct {
    Point normal;
    double offset;
} Side;

static inline double side_beyond(Side side, Point point)
{
    return side.normal.x * point.x + side.normal.y * point.y - side.offset;
}

typedef enum {
    STYLE_PATH, /* A line with a marker at its end. */
    STYLE_LINE,
    STYLE_MARKED_LINE,
    STYLE_POINTS,
    STYLE_RINGS,
    STYLE_RANGES,
    STYLE_ANCHOR,
    STYLE_ATTRACTOR,
} Style;

typedef struct {
    unsigned colour; /* 0xRRGGBB. A line may have a transparency in the byte above. */
    int dash;        /* 0 for none. */
    char letter;     /* Its ink in a terminal. */
} Pen;

typedef struct {
    const char *name;   /* Its body, and whatever else tells it from its column's other series. */
    const char *column; /* What tells it from that body's others in the panel, or "". */
    Style style;
    Pen pen;
    bool is_overlay;
    bool is_annotation; /* It has its own pen, and its name is in the legend. */
    bool lifts_at_gaps; /* Otherwise a line goes on across them. */
    Points points;
    const double *times;      /* By point, in rising order; or NULL. */
    const double *radii;      /* By point, for a solid body; or NULL. */
    const double *low, *high; /* By point, for STYLE_RANGES. */
} Series;

typedef enum {
    PATCH_FLOOR, /* The ground from above. */
    PATCH_REGION,
    PATCH_FLUID,
    PATCH_GLOBE,
    PATCH_GROUND,
    PATCH_WALL,
    PATCH_RAIL,
    PATCH_BAR,
    PATCH_KIND_COUNT,
} PatchKind;

/* A polygon that stands still. Later kinds cover earlier ones. */
typedef struct {
    PatchKind kind;
    const char *name; /* Or NULL. */
    Points corners;
} Patch;

/* A link between the present ends of two series. */
typedef struct {
    enum { TIE_ROD, TIE_ROPE, TIE_SPRING } kind;
    int ends[2];
    double until; /* When it is cut; or infinity. */
} Tie;

typedef struct {
    const char *label, *unit;
    LIST(Series) series;
    LIST(Patch) patches;
    LIST(Tie) ties;
    Box wanted;  /* What to show beside the series. */
    bool is_map; /* Both axes are lengths, at one scale. */
    bool is_upside_down;
    bool stands;       /* Spare room goes above, not around. */
    bool is_stretched; /* It repeats a flat map, at a scale of its own. */
    bool is_tally;     /* It counts, from a zero on its lower edge. */

    /* These come with the frame. */
    Box window; /* The values at its edges. */
    Box place;  /* In pixels or characters, from the lower left. */
} Panel;

typedef struct {
    const char *text;
    Style style;
    Pen pen;
    Point place;
} LegendEntry;

typedef struct {
    Arena *arena;
    const PlotOptions *options;
    const char *x_label;
    bool x_is_time;
    LIST(Panel) panels;
    LIST(LegendEntry) legend;
    bool was_thinned;
    int height; /* It comes with the frame. */
} Figure;

/* figure.c */

/* Adds a panel for each unit among the y columns. */
void figure_add_panels(Figure *figure, const Sheet *sheet, PlotAxes axes);

/* Adds the series of each y column that `sheet` has to its panel. For a plain trajectory, they are
 * in the order of the sheet's bodies. `first` is the sheet that the panels were made for. */
bool figure_add_series(Figure *figure, const Sheet *first, const Sheet *sheet, PlotAxes axes,
                       Error *error);

/* A column's name, with its unit. */
const char *figure_label(Arena *arena, const char *name, const char *unit);

/* spread.c: how points are distributed. */

bool spread_add_histogram(Figure *figure, const Sheet *sheet, const char *name, Error *error);

/* Adds the options' ellipses round each series, which becomes a scatter. */
bool spread_add_ellipses(Figure *figure, Error *error);

/* Splits a lone scatter of thousands of points into series, shaded by their density. */
void spread_shade(Figure *figure, Panel *panel);

/* outline.c */

/* The part of a polygon that lies on a side. */
Points outline_clip(Arena *arena, Points polygon, Side side);

/* legend.c */

/* Gives each series its pen, and makes the legend. */
void legend_make(Figure *figure);

/* frame.c */

/* All that a panel should show. */
Box frame_bounds(const Panel *panel);

/* Places the legend and the panels, and chooses each one's window. Series must be complete, but
 * patches may follow. */
void frame_choose(Figure *figure);
