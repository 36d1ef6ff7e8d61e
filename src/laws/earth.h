/* A round Earth, seen from axes that stand on it: x east, y north and z up at the origin. */
#pragma once

#include "laws/scene.h"

/* What a scenario says of it. Angles are in degrees. */
typedef struct {
    Node latitude, longitude, altitude; /* Of the origin. */
    Node radius;                        /* Of a sphere; NODE_ABSENT for WGS 84. */
    bool rotates;
} EarthSite;

typedef struct Earth {
    EarthSite site;
    Node radius; /* At the equator. */
    NodeVector spin;
    /* These are formulas of the body's position. */
    Node latitude, longitude, altitude;
    Node rise;  /* The altitude above the origin's. Its gradient is the scene's `local_up`. */
    Node curve; /* v . (Hessian of the altitude) v */
    NodeVector east, north;
    Node potential; /* Of the scene's gravity, for each unit of mass. It is 0 at the origin. */
    int node_count; /* The graph's, once these were made. They have no tip or lip to ease. */
} Earth;

/* Gives the scene its `earth`, `gravity` and `local_up`. */
void earth_create(Scene *scene, EarthSite site);

/* A vector given as east, north and up at the body, in the scene's axes. */
NodeVector earth_from_local(const Scene *scene, NodeVector local);

/* The altitude; or without an Earth, the height above the origin. */
Node earth_altitude(const Scene *scene);
