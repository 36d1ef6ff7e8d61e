/* A figure on a canvas. Only this folder includes it. */
#pragma once

#include "plot/canvas.h"
#include "plot/metrics.h"

typedef struct {
    double now;   /* Infinite for a still picture. */
    double trail; /* How far back a path is drawn. */
    Extent life;  /* Of all the series, in an animation. */
} Moment;

typedef struct {
    Canvas *canvas;
    Arena *arena;
    Metrics metrics;
    const Panel *panel;
    Moment moment;
} Painter;

static inline double extent_carry(Extent from, Extent to, double value)
{
    return to.from + (value - from.from) / extent_length(from) * extent_length(to);
}

/* From the panel's values to the canvas. */
static inline Point painter_place(const Painter *painter, Point point)
{
    const Panel *panel = painter->panel;
    return (Point){extent_carry(panel->window.x, panel->place.x, point.x),
                   extent_carry(panel->window.y, panel->place.y, point.y)};
}

/* painting.c: one page, with its axes, legend and patches. */
void painting_draw(Canvas *canvas, const Figure *figure, Moment moment);

/* marks.c: what moves. */

/* Draws the panel's series and ties. */
void marks_draw(const Painter *painter);

/* A series' look, for the legend. */
void marks_draw_sample(const Painter *painter, const LegendEntry *entry);

/* outline.c */

/* Drops the points of a line on the canvas that make no visible difference. */
Points outline_simplify(Arena *arena, Points points);

/* Fills the part of a polygon that lies in the present layer. */
void outline_fill(const Painter *painter, Points corners, unsigned colour);
