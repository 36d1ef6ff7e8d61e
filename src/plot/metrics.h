/* Sizes that the frame and the painting must agree on. */
#pragma once

#include "plot/figure.h"

/* In pixels, or in a terminal's cells. */
typedef struct {
    bool is_text;
    double font;         /* The size of ordinary words. */
    double letter, line; /* The room that they take, across and up. */
    double ink;          /* The unit of strokes and markers. */
    double squash;       /* The width of a pixel or a cell over its height. */
} Metrics;

Metrics metrics_of(const PlotOptions *options);

double metrics_width(Metrics metrics, const char *text);

/* The least of 1, 2 or 5 times a power of ten that is at least `length`. */
double metrics_round_step(double length);

typedef struct {
    double value;
    const char *text;
} Tic;

typedef LIST(Tic) Tics;

/* Round values along an axis of this length, with labels that differ and do not touch. */
Tics metrics_tics(Arena *arena, Metrics metrics, Extent window, double length, bool is_vertical);
