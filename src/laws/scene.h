/* Everything that acts on bodies or watches them, as nodes of one graph. */
#pragma once

#include "base/error.h"
#include "formula/program.h"
#include "laws/body.h"
#include "laws/region.h"

/* For a value that was left out and has no default. */
enum { NODE_ABSENT = -1 };

typedef struct {
    const struct ForceLaw *law;
    const char *name;  /* NULL when it has none. */
    const char *place; /* For messages: forces[2] */
    NodeList values;   /* One for each scalar of the law's struct, three for each vector. */
    const Region *region;
    Node selects;   /* 1 for its bodies. */
    Node applies;   /* The same, during its time window. */
    Node weight;    /* `applies`, times the weight of its region. */
    Node displaces; /* The share of the body from which it keeps other fluids. */
} Force;

typedef struct {
    const char *name;
    Plane plane;
    Node restitution;
} Surface;

/* The first surface is the ground's, whether or not there is one. Walls follow. */
enum { GROUND, FIRST_WALL };

typedef enum {
    EVENT_NONE,
    EVENT_IMPACT, /* Its detail is a surface. */
    EVENT_STICK,
    EVENT_SLIP,
    EVENT_LIFT_OFF,
    EVENT_ENTER, /* Its detail is a region. */
    EVENT_EXIT,
    EVENT_APEX,
    EVENT_BIRTH,
    EVENT_EXPIRE,
    EVENT_OWN,    /* Its detail numbers the scenario's own events. */
    EVENT_BREACH, /* Its detail is a requirement. */
} EventKind;

/* A value whose changes are events. A field remembers what it last was. */
typedef struct {
    Node value;
    int field;
    EventKind rise, fall; /* As it turns true, and false. */
    int detail;
    bool is_passive;     /* Nothing that it raises can alter the motion. */
    bool fires_at_start; /* It rises for a body that starts with it true. */
    const char *place;
    Node excludes; /* 1 for the bodies that it is not about. */
} Watch;

/* What the apex's watch holds. A stalled body has stopped rising, but is not yet seen to fall. */
enum { APEX_PASSED, APEX_RISING, APEX_STALLED };

/* A rise or a fall slower than this (m/s) may be the integrator's error. */
#define SLOWEST_CLIMB 1e-10

/* An event's `a == b` under a plain integrator. */
typedef struct {
    const Program *program; /* a - b, and then each switch that it reads. */
    int sign_field;         /* The sign of a - b, as last seen. */
    int field;              /* 1 makes the equality true and -1 false. With 0 it is as it is. */
    const char *place;
} Equality;

/* A formula that only touches zero, as a table does at a knot, can round to this far below it. */
#define ROUNDING_BELOW_ZERO 1e-12

/* A condition that must hold: at birth if it cannot change, and otherwise all the time. */
typedef struct {
    Node holds;
    Node value;         /* What to quote when it does not; or NODE_ABSENT. */
    const char *demand; /* "bodies[0].mass: must be positive" */
    Node excludes;      /* 1 for the bodies that it is not about. */
} Requirement;

typedef struct {
    Graph *graph;
    int field_count;
    BodyNodes body;
    NodeVector gravity;
    NodeVector up, east, north; /* East is +x, unless x is vertical: then it is +y. */
    Node added_mass;
    LIST(Force) forces;
    LIST(Region) regions;
    LIST(Surface) surfaces;
    bool has_ground;
    Node friction, static_friction;
    LIST(Watch) watches;
    LIST(Equality) equalities;
    LIST(Requirement) requirements;
    LIST(const Program *) paths; /* See path.h. */
    int path_field;
} Scene;

/* Returns the first of `count` new fields. */
int scene_add_fields(Scene *scene, int count);

/* Gives the watch its field. */
void scene_watch(Scene *scene, Watch watch);

/* Fails at once when the condition is the constant 0. */
bool scene_require(Scene *scene, Requirement requirement, Error *error);

/* Always false. */
bool requirement_refuse(const Requirement *requirement, double value, Error *error);

/* Always false. `record` is that of the body which breaks it. */
bool scene_describe_breach(const Scene *scene, const Requirement *requirement, const double *record,
                           Error *error);

/* One value, slowly: it is compiled on the spot. */
double scene_evaluate(const Scene *scene, Node node, const double *record);
