/* Going through the pairs of one force, a chunk at a time, with a pair in each lane.
 *
 * The body that feels the force is the target. Every target meets its sources in the order of the
 * bodies, however the pairs are found and shared out, so its sum always has the same bits. */
#pragma once

#include "base/cells.h"
#include "dynamics/coupling.h"

enum { PAIR_LANES = 256 };

typedef struct {
    int target, source; /* Lanes. An anchor's is -1. */
} LanePair;

/* The pairs of some targets: those listed, or else all with each of the sources. */
typedef struct {
    Span targets, sources, listed;
} PairJob;

/* Which pairs there are in a tile. */
typedef struct PairList {
    bool is_current; /* It is for the bodies that are in the tile now. */
    ROOM(PairJob) jobs;
    ROOM(int) sources; /* Lanes. */
    ROOM(LanePair) listed;
    ROOM(const LinkEnd *) ends; /* For each listed pair of a link. */
    int64_t pair_count;

    /* With a cutoff: the places from which neighbours were listed, and by island, the skin. */
    bool has_neighbours;
    Vec3s origins;
    double *skins;
    Cells cells;
    ROOM(int) numbers; /* Scratch. */
    ROOM(LanePair) found;

    bool has_sums; /* For the places in `summed`. */
    Vec3s summed;
} PairList;

typedef struct {
    Machine machine;
    const int *inputs;
    double **room, **columns; /* By input. */
} PairMachine;

/* One thread's chunk of pairs. */
typedef struct PairWork {
    Coupling *coupling;
    const WorldPairing *pairing;
    int thread, count;
    const LanePair *listed; /* With NULL, the targets are consecutive, and have one source. */
    const LinkEnd *const *ends;
    LanePair first;

    Vec3s offset; /* From the target to the source. */
    double *distance, *spare[7];
    PairMachine (*machines)[PAIR_PROGRAM_COUNT]; /* By pairing. */
} PairWork;

/* It may write only to the work and to its targets' lanes. */
typedef void PairVisit(void *context, PairWork *work);

/* pairs.c */

PairWork *pairs_create_works(Coupling *coupling);

/* With `may_share`, several threads may visit at once. */
void pairs_visit(Coupling *coupling, int pairing, PairVisit *visit, void *context, bool may_share);

/* The values of the link's piece in one lane. */
const LinkValues *pairs_piece(const PairWork *work, int lane);

/* A state is a tile's columns, or some like them. This sets the offset from one. */
void pairs_find_offsets(PairWork *work, double *const *state);

/* Sets the offset and the distance. */
void pairs_measure(PairWork *work, double *const *state);

/* One input of a program, in each lane. It is put in `room`, unless it is there to be had. */
double *pairs_take(const PairWork *work, double *const *state, int input, double *room);

/* Runs a program on a state that is measured, and returns its outputs. */
double *const *pairs_run(PairWork *work, double *const *state, PairUse use);

static inline LanePair pairs_at(const PairWork *work, int lane)
{
    return work->listed ? work->listed[lane]
                        : (LanePair){work->first.target + lane, work->first.source};
}

/* One of the force's values, as in interaction.h; or with -1, its weight. */
static inline const double *pairs_value(const Tile *tile, const WorldPairing *pairing, int value)
{
    return tile_root(tile, pairing->root + 1 + value);
}

/* pair_sums.c */

/* Writes each body's sum, and its margins. */
void pairs_sum(Coupling *coupling, int pairing);

/* Sets the bands of the pairs' margins. */
void pairs_measure_bands(Coupling *coupling);

/* Adds each body's share of the potentials to `energies`. A link that has a column in `tensions`
 * fills it. The tile must be evaluated. */
void pairs_observe(Coupling *coupling, double *energies, double *const *tensions);

/* pair_list.c */

/* Brings the list up to date for the tile's state. */
void pair_list_update(Coupling *coupling, int pairing);
