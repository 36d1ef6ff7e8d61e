/* Kinematic bodies, whose state is a formula of time. */
#pragma once

#include "laws/scene.h"

/* The fields that they add, counted from `scene->path_field`. */
enum {
    PATH_IS_SCRIPTED,
    PATH_CLAMPED, /* 1 while the path is behind the ground. */
    PATH_ROW_TIME,
    PATH_ORIGIN,
    PATH_LAUNCH = PATH_ORIGIN + 3,
    PATH_PREVIOUS = PATH_LAUNCH + 3, /* The position on the previous row. */
    PATH_FIELD_COUNT = PATH_PREVIOUS + 3,
};

/* Gives the scene those fields. */
void path_add_fields(Scene *scene);

/* In `offset`, the position is the previous row's. */
const Path *path_create(const Scene *scene, NodeVector offset);

/* That of a body which never moves. */
const Path *path_of_fixed_body(const Scene *scene);

/* Fills a new body's path fields from its starting state. */
void path_start(const Scene *scene, double *record);
