/* What a formula can do over a span of time, in many lanes at once. Samples can miss a narrow
 * pulse, or meet a fast wave always at its crest. A bound cannot. docs/theory.md has the rules. */
#pragma once

#include "formula/machine.h"

/* As s goes from -1 to 1 over the span, a value stays within `radius` of the line
 * centre + slope * s, and between `low` and `high`. The line lets x - 1000 * t cancel, which
 * intervals alone would not. `doubt` is how much of the value may escape samples. */
typedef struct {
    double *centre, *slope, *radius, *low, *high, *doubt;
} BoundColumns;

typedef struct Bounds Bounds;

/* Sets `can_hide[k]` to whether `roots[k]` reads a wild operation of something that varies. */
void bounds_find_wild(const Graph *graph, NodeList roots, Traits varying, bool *can_hide);

/* The roots' switches must be held. */
const Program *bounds_compile(Graph *graph, NodeList roots, Traits varying);

/* The inputs below `moving_count`, with any negative ones, are those that change over a span. */
Bounds *bounds_create(Arena *arena, const Program *program, int moving_count, int capacity);

bool bounds_read_input(const Bounds *bounds, int input);

/* Says that an input goes from `start` to `end`, and strays at most `bow` from a straight line.
 * `bow` is NULL for none. */
void bounds_set_input(Bounds *bounds, int input, const double *start, const double *end,
                      const double *bow, int count);

/* `inputs` holds the columns of the other inputs. */
void bounds_run(Bounds *bounds, double *const *inputs, int count);

BoundColumns bounds_of_root(const Bounds *bounds, int root);
