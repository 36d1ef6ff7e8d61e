/* A force between bodies, compiled. Its programs run with a pair in each lane.
 *
 * There is no room to keep a piece for each switch of each pair. Instead each body keeps its state
 * at the start of the substep, and a switch is held on the piece that it has there. Its margin for
 * a body is the least over that body's pairs. */
#pragma once

#include "laws/interaction.h"

/* The outputs of each program. */
typedef enum {
    PAIR_PULL,     /* The tension over the distance; then each margin, the cutoff's first. */
    PAIR_SIZES,    /* What rounding in each margin is relative to. */
    PAIR_SLOPES,   /* The tension, and its derivatives by the distance and by its rate. */
    PAIR_ENERGY,   /* The tension and the potential, with no switch held. */
    PAIR_STRENGTH, /* For a pull of strength / distance^3, and no margins. */
    PAIR_BOUNDS,   /* The tension and each margin, for bounds.h. */
    PAIR_PROGRAM_COUNT,
} PairUse;

/* The margin of a switch that does not concern the pair. */
#define PAIR_FAR_MARGIN 1e300

/* Pairs are listed out to this many cutoffs under `accurate`, where the margin levels off. */
#define PAIR_WATCHED_CUTOFFS 1.2

typedef struct {
    const Program *program; /* NULL if it is not needed. Its inputs are numbered from 0. */
    const int *inputs;      /* What each of those is, as interaction.h numbers them. */
} PairProgram;

typedef struct {
    const Force *force;
    int root; /* That of the force's weight. Its values follow. */
    PairProgram programs[PAIR_PROGRAM_COUNT];
    int first_margin, margin_count;
    bool reads_only_places; /* No velocity and no time. */
} WorldPairing;

WorldPairing pairing_compile(const Scene *scene, const Force *force, int root);
