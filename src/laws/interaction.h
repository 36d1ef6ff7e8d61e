/* How bodies act on one another, and read one another. */
#pragma once

#include "laws/scene.h"

/* The formula of a pair sees its own body's fields under their usual numbers. These bits mark its
 * other inputs. */
enum {
    INPUT_OF_PAIR = 1 << 26,  /* One of those below. */
    INPUT_OF_OTHER = 1 << 27, /* That field of the second body. */
    INPUT_HELD = 1 << 28,     /* That field as it was at the start of the substep. */
    INPUT_FIELD = INPUT_OF_PAIR - 1,
};

/* The first three are the same for a whole piece of a link. */
enum { PAIR_LENGTH, PAIR_STIFFNESS, PAIR_DAMPING, PAIR_DISTANCE, PAIR_DISTANCE_RATE };

Node pair_input(Graph *graph, int input);

/* The same formula, of the second body. */
Node pair_other(const Scene *scene, Node node);

typedef enum {
    READS_DISTANCE,
    READS_RATE,     /* That of the distance. */
    READS_STATE,    /* Any body's position or velocity, other than through those two. */
    READS_A_READER, /* That of a named body whose own formulas name others. */
} InteractionInput;

bool interaction_reads(const Scene *scene, Node node, InteractionInput reading);

/* Dry friction between two bodies, written with the sign of their relative velocity, would hold
 * each by blending its own forces alone. It is made a very strong drag near zero instead, as
 * friction written with the speed is. So is all such friction where there are rigid links. */
Node interaction_soften_friction(const Scene *scene, Node root);

/* A force along the line between two bodies. */
typedef struct Pairing {
    Node tension;   /* Positive pulls together. */
    Node potential; /* The energy of the pair, or NODE_ABSENT. */
    Node cutoff;    /* Or NODE_ABSENT. */
    bool is_force;  /* Otherwise the tension is the acceleration of the body that feels it. */
    enum { PAIRS_OF_SOURCES, PAIRS_OF_SPRINGS, PAIRS_OF_ROPES } pairs;
    Node is_source;
    int sum_field; /* And the next two: the sum over a body's sources. */
} Pairing;

/* A pair force has these values, of which the kernel takes the sum. */
enum {
    PAIRING_SUM,
    PAIRING_SELECTS = PAIRING_SUM + 3,
    PAIRING_IS_SOURCE,
    PAIRING_CUTOFF, /* Infinite unless it is the same for all pairs. */
    PAIRING_VALUE_COUNT,
};

/* Makes `force` apply the pairing's sum. */
void pairing_install(Scene *scene, Force *force, Pairing pairing);

/* The law of a link's pieces. */
Pairing pairing_of_links(Graph *graph, bool are_ropes);

/* Those of one piece of a link. */
typedef struct {
    double length, stiffness, damping; /* In the order of the pair's inputs. */
    double anchor[3];
} LinkValues;

/* The first two are forces, and the others rigid. */
typedef enum { LINK_SPRING, LINK_ELASTIC_ROPE, LINK_ROPE, LINK_ROD } LinkType;

typedef struct {
    const char *name;  /* NULL when it has none. */
    const char *label; /* Its name, or else its place. */
    const char *place;
    LinkType type;
    bool has_anchor;
    int cut_field;         /* If an event can cut it: 1 once that has happened. */
    int tension_field;     /* If an event reads its tension. */
    Audience bodies;       /* In the order in which they are joined. */
    const Program *values; /* LinkValues. The length is NaN where it is the starting distance. */
} Link;

static inline bool link_is_rigid(const Link *link)
{
    return link->type >= LINK_ROPE;
}

/* The fields that rigid links and collisions add, counted from `contact_field`. */
enum {
    CONTACT_IS_JOINED, /* It is in a heap, which decides its impacts and its supports. */
    CONTACT_OVERLAP,
    CONTACT_WAS_MOVED, /* An event has set its position, and its links are yet to be checked. */
    CONTACT_PUSH,      /* Its acceleration from rods, ropes and spheres. */
    CONTACT_SLOTS = CONTACT_PUSH + 3, /* See dynamics/constraint.h. */
};

/* Whether a sphere is within another that it was put into, at its birth or by an event. */
enum { OVERLAP_UNKNOWN, OVERLAP_NONE, OVERLAP_SOME };

/* A field of one body, and the input of another's formulas that stands for it. */
typedef struct {
    int field, input;
} Copy;

/* A body that formulas read by its name. */
typedef struct {
    const char *name;
    int number;
    int group;
    int index;
    int first_field; /* Of those below, in every body's record; 0 if only columns read it. */
    LIST(Copy) copies;
} Sighting;

/* A sighting is taken at one time. Around that, formulas see the body go on at constant
 * acceleration, which gives them their rates of change and their bounds. */
enum {
    SIGHTED_TIME,
    SIGHTED_IS_ALIVE,
    SIGHTED_ACCELERATION,
    SIGHTED_POSITION = SIGHTED_ACCELERATION + 3,
    SIGHTED_VELOCITY = SIGHTED_POSITION + 3,
    SIGHTED_FIELD_COUNT = SIGHTED_VELOCITY + 3,
};

/* The same formula, of the sighted body: for a force or an event, or for a column. */
Node sighting_in_motion(Scene *scene, int sighting, Node node);
Node sighting_in_columns(Scene *scene, int sighting, Node node);

/* Some bodies feel others, are linked to them or collide with them, or name one. */
typedef struct {
    Audience some, others;
    enum { BOND_OF_FORCE, BOND_OF_LINK, BOND_OF_NAME } kind;
    bool is_rigid; /* It is a rigid link's, or that of the bodies which collide. */
} Bond;

/* An input of the columns that takes more than the body's own record to work out. */
typedef struct {
    enum { TALLY_TOTAL, TALLY_SIGHTING, TALLY_TENSION, TALLY_PAIR_ENERGY } kind;
    Node summand; /* Of a total. */
    int number;   /* Of the sighting, or the link. */
    int field;    /* Of the sighted body. */
} Tally;

typedef struct Interactions {
    LIST(Link) links;
    LIST(Sighting) sightings;
    LIST(Bond) bonds;
    LIST(Tally) tallies; /* Each reads only those before it. */

    bool has_rigid_links, has_collisions;
    Node restitution;              /* Of the collisions. */
    int contact_field, slot_count; /* Both are 0 if there are neither. */
    LIST(Copy)
    partner_copies; /* What `collide` events read of the other body, and where they find it. */
} Interactions;

/* The same formula, of the other body in a collision. */
Node collision_other(Scene *scene, Node node);

/* Adds a tally, and returns its input. Call it only once all forces are read. */
Node tally_add(Scene *scene, Tally tally);

static inline int tally_input(const Scene *scene, int tally)
{
    return outcome_of_force(scene->forces.count - 1) - 1 - tally;
}

/* The kinetic energy of all bodies, plus every potential that holds at all times and places. */
Node interaction_total_energy(Scene *scene);
