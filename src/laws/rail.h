/* A launch rail: a smooth line that holds a body from its start, with a ratchet against sliding
 * back. It is in the body's record, so each body may have its own. */
#pragma once

#include "laws/scene.h"

/* The fields, counted from the scene's `rail_field`. */
enum {
    RAIL_STATE,
    RAIL_DIRECTION,                /* A unit vector. */
    RAIL_END = RAIL_DIRECTION + 3, /* The value of direction . position at which the body leaves. */
    RAIL_FIELD_COUNT,
};

typedef enum { RAIL_OFF, RAIL_HELD, RAIL_MOVING } RailState;

static inline bool rail_holds(const Scene *scene, const double *record)
{
    return scene->rail_field && record[scene->rail_field + RAIL_STATE] != RAIL_OFF;
}

/* Nonzero while the body is on a rail. */
static inline Node rail_state(const Scene *scene)
{
    return scene->rail_field ? graph_input(scene->graph, scene->rail_field + RAIL_STATE, TRAIT_BODY)
                             : NODE_ZERO;
}
