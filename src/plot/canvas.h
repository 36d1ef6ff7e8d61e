/* Lines, areas and words in gnuplot's language. Places are in pixels, or in a terminal's cells,
 * from the lower left. Only this folder includes it. */
#pragma once

#include "base/buffer.h"
#include "plot/figure.h"

#include <stdio.h>

/* In a picture made of text, this control character holds the place of a backslash. */
#define CANVAS_BACKSLASH "\001"

typedef struct {
    FILE *script; /* It sends its picture to standard output. */
    PlotFormat format;
    int width, height;
    Box clip;
    Buffer clauses, data; /* Of the open layer. */
} Canvas;

/* `delay` is that of an animation's pages, in hundredths of a second. */
void canvas_open(Canvas *canvas, int height, int delay);
void canvas_close(Canvas *canvas);

void canvas_begin_page(Canvas *canvas);
void canvas_end_page(Canvas *canvas);

/* Everything is drawn in a layer, which clips all but its words. */
void canvas_begin_layer(Canvas *canvas, Box clip);
void canvas_end_layer(Canvas *canvas);

void canvas_line(Canvas *canvas, Points points, Pen pen, double width);

/* A terminal shows none. */
void canvas_fill(Canvas *canvas, Points corners, unsigned colour);

void canvas_dot(Canvas *canvas, Point centre, double radius, Pen pen, bool is_hollow);

typedef struct {
    double size; /* In pixels. */
    unsigned colour;
    enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } alignment;
    bool is_upright;
} Lettering;

/* Any text stays text. `place` is at half its height. */
void canvas_text(Canvas *canvas, Point place, const char *text, Lettering lettering);

/* gnuplot.c: running the gnuplot program, with no shell in between. */

/* Runs a script from the start of its file, and appends what gnuplot prints to `output`. */
bool gnuplot_run(FILE *script, Buffer *output, Error *error);
