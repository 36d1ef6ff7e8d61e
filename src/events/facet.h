/* One facet of a curved ground as a body sees it, and the way from it to its neighbours. */
#pragma once

#include "base/vec3.h"
#include "laws/relief.h"

typedef struct {
    double *pieces; /* By switch. */
    double *survey; /* At the body's position. */
} Facet;

/* What looks at facets for one body. */
typedef struct {
    const Relief *relief;
    double *record; /* A copy of the body's. */
    Vec3 position;
    Facet near_side, far_side; /* Scratch, surveyed on an edge. */
} Surveyor;

/* One edge of a facet. Lengths are in the units of its switch's argument. */
typedef struct {
    int number, side;
    double inside;
    Vec3 inwards; /* The gradient of `inside`. */
    double band;  /* What rounding can do to `inside`. */
} FacetEdge;

typedef enum { JOINT_SMOOTH_OR_RIDGE, JOINT_HOLLOW, JOINT_JUMP } Joint;

Facet facet_create(Arena *arena, const Relief *relief);
void facet_copy(const Relief *relief, Facet *target, const Facet *source);

/* Surveys the facet whose pieces are given. */
void facet_survey(const Surveyor *surveyor, Facet *facet);

/* Finds the facet that is truly beneath the body. */
void facet_find(const Surveyor *surveyor, Facet *facet);

FacetEdge facet_edge(const Facet *facet, int number, int side);

/* Finds the facet beyond an edge, and how the two join at the nearest point of that edge. */
Joint facet_cross(Surveyor *surveyor, const Facet *facet, FacetEdge edge, Facet *neighbour);

static inline Vec3 facet_normal(const Facet *facet)
{
    return vec3_unit(vec3_read(facet->survey + SURVEY_RISE));
}

static inline double facet_gap(const Facet *facet)
{
    return facet->survey[SURVEY_ROOM] / vec3_length(vec3_read(facet->survey + SURVEY_RISE));
}

/* The length that sets the rounding of the gap. */
static inline double facet_size(const Facet *facet)
{
    double size = facet->survey[SURVEY_SIZE] / vec3_length(vec3_read(facet->survey + SURVEY_RISE));
    return size < INFINITY ? size : 0;
}
