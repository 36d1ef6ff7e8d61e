/* A body is a record of doubles. Each field is an input of formulas, and a column of a tile. */
#pragma once

#include "formula/algebra.h"

#include <float.h>

/* A scene adds fields after these: properties, swept parameters, watches and guards. */
typedef enum {
    FIELD_TIME,
    FIELD_POSITION,
    FIELD_VELOCITY = FIELD_POSITION + 3,
    FIELD_MASS = FIELD_VELOCITY + 3, /* A law adds to this and the next three. */
    FIELD_RADIUS,
    FIELD_AREA,   /* Or FOLLOWS_RADIUS. */
    FIELD_VOLUME, /* Or FOLLOWS_RADIUS. */
    FIELD_END,    /* The time at which its lifetime is over. */
    FIELD_BIRTH,
    FIELD_GROUP, /* Which of the scenario's bodies and emitters it came from. */
    FIELD_INDEX, /* Its number in that group. */
    FIELD_RUN,   /* Which run it belongs to, when several share a simulation. */
    FIELD_DRAW,  /* That run's draw number. */
    FIELD_MODE,
    FIELD_WALLS,  /* A Trio: the walls that it rests against. See contact_supports(). */
    FIELD_PINS,   /* A Trio: the guards whose boundaries it is pinned to. */
    FIELD_ISLAND, /* Neighbouring lanes with one number here can affect one another. */
    /* The rest are for `accurate`. */
    FIELD_SUBSTEP,       /* The substep to try next. */
    FIELD_METHOD,        /* A Method. */
    FIELD_PEAK_SPEED,    /* The largest part that its velocity has had. */
    FIELD_CHATTER_SPEED, /* The fastest that it has crossed a boundary which pushes it back. */
    FIELD_CREEP,         /* See GuardOptions, for this and the next. */
    FIELD_HELD_TIME,
    FIXED_FIELD_COUNT,
} Field;

/* Any other negative number is what an event's `set` has taken off a size that varies. */
#define FOLLOWS_RADIUS (-DBL_MAX)

/* What may vary by a formula of the body's own, its law. They are in the order of their fields. */
typedef enum { MEASURE_MASS, MEASURE_RADIUS, MEASURE_AREA, MEASURE_VOLUME, MEASURE_COUNT } Measure;

#define FOR_MEASURES(measure) for (int(measure) = 0; (measure) < MEASURE_COUNT; (measure)++)

/* A node for each, which is 0 where the measure does not vary. */
typedef struct {
    Node of[MEASURE_COUNT];
} Laws;

static inline bool laws_exist(Laws laws)
{
    return laws.of[MEASURE_MASS] || laws.of[MEASURE_RADIUS] || laws.of[MEASURE_AREA] ||
           laws.of[MEASURE_VOLUME];
}

/* How a body stands to the ground, and to any wall that has friction. */
typedef enum { MODE_FREE, MODE_SLIDING, MODE_STUCK } Mode;

/* How `accurate` steps a body. One that is asleep can never move again. */
typedef enum { METHOD_EXPLICIT, METHOD_STIFF, METHOD_ASLEEP } Method;

/* Inputs that are worked out on demand and never stored. They count down from -1. */
enum {
    OUTCOME_STEP = -1,
    OUTCOME_NORMAL_FORCE = -2,
    OUTCOME_FRICTION_FORCE = -3,
    OUTCOME_ACCELERATION = -6, /* And the two above it. */
};

/* Outcomes are worked out in groups: the two forces of contact, or the parts of a vector. */
static inline int outcome_size(int first)
{
    return first == OUTCOME_FRICTION_FORCE ? 2 : 3;
}

/* The first of the three inputs that hold a force's own vector. */
static inline int outcome_of_force(int force)
{
    return OUTCOME_ACCELERATION - 3 * (force + 1);
}

enum {
    TRAIT_TIME = 1,
    TRAIT_POSITION = 2,
    TRAIT_VELOCITY = 4,
    TRAIT_BODY = 8,      /* Differs between bodies. */
    TRAIT_RUN = 16,      /* Differs between the runs of a study. */
    TRAIT_DYNAMICS = 32, /* An outcome of the forces. */
    TRAIT_PROPERTY = 64,
    TRAIT_MODE = 128,
    TRAIT_OTHERS = 256,      /* Changes as other bodies move. */
    TRAIT_PAIR = 512,        /* Differs between the pairs that a body is in. */
    TRAIT_HISTORY = 1 << 12, /* Depends on the past. See model/history.h. */
    TRAIT_OUTCOME = 1 << 14, /* An outcome of the forces, kept in a field for events. */
    TRAITS_OF_MOTION = TRAIT_TIME | TRAIT_POSITION | TRAIT_VELOCITY | TRAIT_OTHERS | TRAIT_OUTCOME,
};

/* What formulas see of a body. */
typedef struct {
    Node t, age, index, group, mode, speed, peak_speed, mass, radius, area, volume;
    NodeVector position, velocity;
} BodyNodes;

BodyNodes body_nodes(Graph *graph);

/* The field of a measure, without what its law adds. */
Node body_stored(Graph *graph, Measure measure);

/* Makes the body's mass and sizes from their fields, and from what is added to them. */
void body_measure(Graph *graph, BodyNodes *body, Laws added);

/* Three consecutive inputs. */
NodeVector body_vector(Graph *graph, int first_input, Traits traits);

/* The volume that a field holds, or that of a sphere when it holds FOLLOWS_RADIUS. */
Node body_volume(Graph *graph, Node volume, Node radius);

/* The time derivative of a node, for a body that has this acceleration. */
Node body_rate_of(Graph *graph, const BodyNodes *body, Node node, NodeVector acceleration);
