/* Everything that acts on bodies or watches them, as nodes of one graph. */
#pragma once

#include "base/error.h"
#include "formula/program.h"
#include "formula/scope.h"
#include "laws/body.h"
#include "laws/region.h"

/* For a value that was left out and has no default. */
enum { NODE_ABSENT = -1 };

/* The bodies that something is about. */
typedef struct {
    Node selects;      /* 1 for those bodies. */
    const int *groups; /* The groups that have any of them; NULL for all. */
    int group_count;
    bool splits_groups;    /* It may have only some of a group's bodies. */
    const double *indices; /* For each of the groups: the one body, or WHOLE_GROUP. Optional. */
} Audience;

enum { WHOLE_GROUP = -1 };

#define AUDIENCE_OF_ALL ((Audience){.selects = NODE_ONE})

struct ForcePass;

/* Returns whether some lane's damping has reached the limit. */
typedef bool ForceKernel(const struct ForcePass *pass);

typedef struct {
    const struct ForceLaw *law; /* NULL for the links. */
    ForceKernel *kernel;
    const struct Pairing *pairing; /* For a force between bodies. */
    const char *name;              /* NULL when it has none. */
    const char *place;             /* For messages: forces[2] */
    NodeList values; /* One for each scalar of the law's struct, three for each vector. */
    const Region *region;
    Audience audience;
    Node selects;        /* 1 for those of them that follow no path. */
    Node applies;        /* The same, during its time window. */
    Node weight;         /* `applies`, times the weight of its region. */
    Node displaces;      /* The share of the body from which it keeps other fluids. */
    LIST(Name) readings; /* What columns and events can read of it, as NAME_text. */
    bool is_fluid;
    NodeVector wind; /* A fluid's velocity. */
    Node added_mass;
    Node hazard;    /* An acceleration that the kernel could hide between samples. See pacing.c. */
    Node turning;   /* 1 / T^2, if no substep may be longer than T / 2; or 0. */
    Node potential; /* Its energy, or 0. */
    bool wind_varies;         /* As it was given, its `wind` changes with time or motion. */
    const NodeVector *center; /* An attractor's, for pictures; otherwise NULL. */
} Force;

/* It has no region and no time window. */
static inline bool force_is_unconditional(const Force *force)
{
    return force->weight == force->selects;
}

typedef struct {
    const char *name;
    Plane plane;
    /* As a body meets it: its gap is normal . position - offset, with a solid one's radius in the
     * offset. To stay on the surface, normal . acceleration + bend must be 0. */
    NodeVector normal;
    Node offset, bend;
    bool is_curved;
    Node restitution, friction, static_friction;
} Surface;

static inline bool surface_is_rough(const Surface *surface)
{
    return surface->friction != NODE_ZERO || surface->static_friction != NODE_ZERO;
}

static inline Node surface_gap(Graph *graph, const Surface *surface, NodeVector point)
{
    return node_subtract(graph, nodes_dot(graph, point, surface->normal), surface->offset);
}

/* What a body meets with its sphere, and not with its centre. */
typedef enum { SOLID_TO_NOTHING, SOLID_TO_SURFACES, SOLID_TO_ALL } Solidity;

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
    EVENT_COLLIDE, /* Its detail is the other body. */
    EVENT_TAUT,    /* Its detail is a link. */
    EVENT_SLACK,
    EVENT_RAIL_EXIT,
    EVENT_OWN,    /* Its detail numbers the scenario's own events. */
    EVENT_BREACH, /* Its detail is a requirement. */
    EVENT_DUE,    /* The delay is over for the own event that its detail numbers. */
} EventKind;

/* An event's `a == b` under a plain integrator. */
typedef struct {
    NodeList roots; /* a - b, and then each switch that it reads. */
    int sign_field; /* The sign of a - b, as last seen. */
    int field;      /* 1 makes the equality true and -1 false. With 0 it is as it is. */
} Equality;

/* An edge of a repeating event's condition, at which its `set` might hold a body. See limit.h. */
typedef struct {
    Node edge;      /* The sign of a comparison. */
    NodeVector set; /* The velocity after the event. */
    int side_field; /* The sign that `edge` has where the condition is true. */
    int state_field;
} Limit;

/* Under a plain integrator, a limit is armed while its event has not cleared the condition. It
 * is nominated only within an instant. */
typedef enum { LIMIT_FREE, LIMIT_ARMED, LIMIT_HELD, LIMIT_NOMINATED } LimitState;

/* A value whose changes are events. A field remembers what it last was. */
typedef struct {
    Node value;
    int field;
    EventKind rise, fall; /* As it turns true, and false. */
    int detail;
    bool is_passive;     /* Nothing that it raises can alter the motion. */
    bool is_condition;   /* It is an event's `when`. */
    bool fires_at_start; /* It rises for a body that starts with it true. */
    int due_field;       /* For one that waits out a delay: when that is over, or 0 for never. */
    const char *place;
    Audience audience;
    LIST(Equality) equalities;
    LIST(Limit) limits;
} Watch;

/* What the apex's watch holds. A stalled body has stopped rising, but is not yet seen to fall. */
enum { APEX_PASSED, APEX_RISING, APEX_STALLED };

/* A condition that must hold: at birth if it cannot change, and otherwise all the time. */
typedef struct {
    Node holds;
    Node value;         /* What to quote when it does not; or NODE_ABSENT. */
    const char *demand; /* "bodies[0].mass: must be positive" */
    Audience audience;  /* Zeroed, it is everybody. */
    bool is_of_the_run; /* A breach is a failure of the simulation, even at a body's start. */
} Requirement;

/* A call of a table that has no value unless the requirement holds. */
typedef struct {
    Node read;
    Requirement requirement;
} FencedRead;

/* A kinematic body's motion, as formulas of time. */
typedef struct {
    NodeVector position, velocity, acceleration;
    Node margin;       /* Positive until it lands on the ground, or leaves it. */
    bool goes_by_rows; /* It reads its position on the row before. */
} Path;

/* Outcomes of the forces that events read: those from `input` on are copied to fields. */
typedef struct {
    int input, field;
} Outcome;

typedef struct {
    Graph *graph;
    int field_count;
    BodyNodes body;
    Node dt, tolerance;
    Node draw;          /* The number of the run's random draws. */
    bool is_continuous; /* The integrator solves the continuous motion, and locates events. */
    /* What the body's own laws give, and the fields behind that. Both are 0 for a measure that
     * varies in no body. A world puts the laws in their place. */
    Laws varying;
    int varying_fields[MEASURE_COUNT];
    int swelling_field; /* Holds 1 for a body whose area or radius varies. It is 0 if none does. */
    NodeVector gravity;
    NodeVector up, east, north; /* East is +x, unless x is vertical: then it is +y. */
    NodeVector local_up;        /* Up at the body. Without an Earth it is `up`. */
    const struct Earth *earth;  /* NULL for a flat world. */
    LIST(Force) forces;
    LIST(Region) regions;
    LIST(Surface) surfaces;
    bool has_ground;
    const struct Relief *relief; /* NULL unless the ground is curved. */
    int solidity_field;          /* Holds a Solidity. It is 0 if no body is solid. */
    Node solid_radius;           /* 0 for a body that is not. */
    struct Interactions *interactions;
    LIST(Watch) watches;
    LIST(Outcome) outcomes;
    int rail_field; /* See rail.h. It is 0 if no body has a rail. */
    LIST(Requirement) requirements;
    LIST(FencedRead) fences;
    int breach_field;      /* The watches of requirements share it, as all are true. */
    Node is_scripted;      /* 1 for a body that is fixed, or has a path. */
    int path_field;        /* See path.h. */
    int impact_work_field; /* 0 unless the output reads a history. */
} Scene;

/* The surface that events name: for any facet of a curved ground, the ground. */
static inline int scene_public_surface(const Scene *scene, int surface)
{
    return scene->surfaces.items[surface].is_curved ? GROUND : surface;
}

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

/* For a node that has no value. If it reads a table beyond its ends, says so in the error. */
void scene_explain_fences(const Scene *scene, Node node, const double *record, Error *error);

/* One value, slowly: it is compiled on the spot. */
double scene_evaluate(const Scene *scene, Node node, const double *record);

/* Replaces each node by the size of all that goes into it, which sets its rounding. With
 * a `span`, the state is one found within that much time: it is only as exact as a moment there can
 * be named, and its velocity as the fastest that it came from. */
void scene_sum_sizes(const Scene *scene, NodeList nodes, Node span);
