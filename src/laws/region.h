/* Regions of space, as formulas of a position. */
#pragma once

#include "laws/plane.h"

typedef enum { SHAPE_BOX, SHAPE_SPHERE, SHAPE_HALF_SPACE } Shape;

typedef struct {
    Plane plane;  /* The region is behind it. */
    Node is_open; /* It lies on the ground or a wall, and so is no boundary. */
} Face;

typedef struct {
    const char *name;
    Shape shape;
    Face faces[6]; /* A box has the low and the high face of each axis in turn. */
    int face_count;
    NodeVector center; /* Of a sphere. */
    Node radius;
    Node falloff;
} Region;

void region_set_box(Graph *graph, Region *region, NodeVector low, NodeVector high);

/* Opens the faces that lie on this surface. */
void region_meet_surface(Graph *graph, Region *region, Plane surface);

/* 1 inside; 0 outside and on the boundary. */
Node region_contains(Graph *graph, const Region *region, NodeVector point);

/* How strongly a force acts at `point`, from 0 to 1. */
Node region_weight(Graph *graph, const Region *region, NodeVector point);
