/* A ground that is not a plane. All of it follows from one formula of the position, the clearance
 * c, which is positive above the ground. A sphere of radius r keeps F = c - r |grad c| positive:
 * its centre is then r from the tangent plane beneath it.
 *
 * With each of its switches held on a piece, c is smooth, and is called a facet. A body keeps the
 * pieces of a few facets in slots. The first is the facet beneath it, and is the surface GROUND.
 * The others are neighbours across a hollow kink, and are further surfaces, after the walls. */
#pragma once

#include "laws/scene.h"

/* A slot's fields. A slot that is not in use is a plane infinitely far below, in effect. */
enum { SLOT_IS_USED, SLOT_PIECES };

#define SLOT_UNUSED_OFFSET (-1e300)

/* A piece has an edge on either side. The distance inside one is in the units of the switch's
 * argument, and is infinite where the piece has no end. */
enum { EDGE_BELOW, EDGE_ABOVE, EDGE_COUNT };

/* For each edge of the first slot: between which distances inside it the slots remain right. A
 * window whose high end is 0 has none. */
enum { WINDOW_LOW, WINDOW_HIGH, WINDOW_FIELD_COUNT };

/* The outputs of a slot's program. The first slot's go on with a margin for each switch. */
enum { FACET_NORMAL, FACET_OFFSET = 3, FACET_BEND, FACET_MARGINS };

/* The outputs of the survey, which reads the first slot. A size is what sets a value's rounding. */
enum {
    SURVEY_CLEARANCE,
    SURVEY_SLOPE,                   /* Its gradient. */
    SURVEY_ROOM = SURVEY_SLOPE + 3, /* F */
    SURVEY_RISE,                    /* Its gradient. */
    SURVEY_SIZE = SURVEY_RISE + 3,  /* Of F. */
    SURVEY_RADIUS,
    SURVEY_UP, /* A move along it adds just as much to F. */
    SURVEY_SWITCHES = SURVEY_UP + 3,
};

/* Then, for each switch: */
enum {
    SWITCH_INSIDE,                /* For each edge. */
    SWITCH_GRADIENT = EDGE_COUNT, /* Of its argument. */
    SWITCH_SIZE = SWITCH_GRADIENT + 3,
    SWITCH_TRUE_PIECE,
    SWITCH_OUTPUT_COUNT,
};

typedef struct Relief {
    int switch_count, slot_count;
    int first_field, first_neighbour; /* The second slot's surface. */
    bool *is_sign;                    /* By switch. Its pieces are -1, 0 and 1. */
    Node room;                        /* F, with its switches free. */
    Node held_room;                   /* F, on the first slot's facet. */
    NodeList margins;                 /* By switch: positive within its windows. */
    const Program **facets;           /* By slot. */
    const Program *survey;
    const Program *widths; /* See easing.h. NULL if there are none. */
    int first_width_field;
    int size_field; /* The length that sets the rounding of the gaps, as of the last instant. */
    int sunk_field; /* What a sphere's radius is lessened by, for the present. */
    const Program *sizes; /* Of the first slot's gap, and then of each margin. */
} Relief;

/* Makes the scene's ground the zero of `clearance`. The walls must be there already. */
void relief_create(Scene *scene, Node clearance);

/* F at another point, with its switches free. */
Node relief_room_at(const Scene *scene, NodeVector point);

static inline int relief_slot_field(const Relief *relief, int slot)
{
    return relief->first_field + slot * (SLOT_PIECES + relief->switch_count);
}

static inline int relief_window_field(const Relief *relief, int number, int edge)
{
    return relief_slot_field(relief, relief->slot_count) +
           WINDOW_FIELD_COUNT * (EDGE_COUNT * number + edge);
}

static inline int relief_surface(const Relief *relief, int slot)
{
    return slot ? relief->first_neighbour + slot - 1 : GROUND;
}

/* The slot of a surface that is curved. */
static inline int relief_slot(const Relief *relief, int surface)
{
    return surface == GROUND ? 0 : surface - relief->first_neighbour + 1;
}
