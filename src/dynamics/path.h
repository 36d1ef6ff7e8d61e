/* Kinematic bodies. Their state is a formula of time, so an evaluation overwrites whatever an
 * integrator made of it. */
#pragma once

#include "dynamics/tile.h"

/* The fields that they add, counted from `scene->path_field`. */
enum {
    PATH_NUMBER,  /* 1 for the scene's first path; 0 for a body that has none. */
    PATH_CLAMPED, /* 1 while the path is behind the ground. */
    PATH_ROW_TIME,
    PATH_ORIGIN,
    PATH_LAUNCH = PATH_ORIGIN + 3,
    PATH_PREVIOUS = PATH_LAUNCH + 3, /* The position on the previous row. */
    PATH_FIELD_COUNT = PATH_PREVIOUS + 3,
};

/* Compiles a path, and returns its number. In `offset`, the position is the previous row's. */
int path_add(Scene *scene, NodeVector offset, Node dt);

/* The field PATH_NUMBER, or 0 when the scene has no path. */
Node path_number(const Scene *scene);

static inline bool path_is_followed(const Scene *scene, const double *record)
{
    return scene->paths.count && record[scene->path_field + PATH_NUMBER] != 0;
}

/* Fills a new body's path fields from its starting state. */
void path_start(const Scene *scene, double *record, int number);

/* Call before each step. `row_time` is when the step ends. */
void path_begin_step(Tile *tile, double row_time);

/* These three are the dynamics' own. */
void path_prepare(Tile *tile);
void path_place(Tile *tile);
void path_overrule(Tile *tile);
