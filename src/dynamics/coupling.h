/* What the lanes of a tile take from one another.
 *
 * Each evaluation starts by writing that into fields of their own records: the sum of each force
 * between bodies, and the state of each body that a formula names. All the rest of the physics then
 * works on one body at a time, as it does for a lone one. */
#pragma once

#include "base/pool.h"
#include "dynamics/tile.h"

#include <limits.h>

/* A body's end of one piece of a link. Listed bodies go by their number in the run. */
typedef struct {
    int other; /* -1 for an anchor. */
    int piece, link;
    bool is_later; /* The piece ends at this body. */
} LinkEnd;

/* What is known of the bodies beyond their records. */
typedef struct Roster {
    int group_count;
    const int *firsts;     /* By group: the number of its first body; INT_MAX for an emitter. */
    const int *first_ends; /* By body, and one more: where its ends start. */
    const LinkEnd *ends;
    int piece_count;
    const LinkValues *pieces; /* By run, and then by piece. */
    double *remains;          /* By run, and then by sighting: the record of one that has ended. */
    int record_size;
    Pool *pool; /* For the pairs of a large island; or NULL. */
    int thread_count;
} Roster;

typedef struct Coupling {
    Tile *tile;
    const Roster *roster;
    int lane_count; /* As of the last look at who is in the tile. */
    double **known; /* By identity field. */
    int island_count;
    Span *islands;
    ROOM(int) sighted;            /* By island, and then by the kind's sighting: its lane, or -1. */
    struct PairList *lists;       /* By pairing. */
    struct PairWork *works;       /* By thread. */
    struct Heaps *heaps;          /* NULL without rigid links or collisions. */
    double **tensions, *energies; /* Scratch, for events that read a tension. */
    bool holds_next;              /* The next evaluation is the start of a substep. */
} Coupling;

/* Does nothing for a world whose bodies are alone. */
void coupling_attach(Tile *tile, const Roster *roster);

/* Call it when the lanes have changed, once the tile's machine is prepared. */
void coupling_prepare(Coupling *coupling);

/* Makes the next evaluation's state the one on which the pairs' switches are held. */
static inline void coupling_hold(Tile *tile)
{
    if (tile->coupling)
        tile->coupling->holds_next = true;
}

/* Writes the coupled fields, and the pairs' margins. */
void coupling_gather(Coupling *coupling);

/* Gives each sighting its body's acceleration, or with NULL, none. */
void coupling_publish(Coupling *coupling, const Vec3s *accelerations);

/* Fills the column that each link has in `tensions`, and adds each body's share of the potentials
 * to `energies`. The tile must be evaluated. */
void coupling_observe(Coupling *coupling, double *energies, double *const *tensions);

/* Writes the fields from which events read tensions. */
void coupling_measure_tensions(Coupling *coupling);

static inline bool coupling_is_cut(const Tile *tile, const Link *link, int lane)
{
    return link->cut_field && tile->columns[link->cut_field][lane] != 0;
}

static inline double *roster_remains(const Roster *roster, const Scene *scene, int run,
                                     int sighting)
{
    return roster->remains +
           ((size_t)run * scene->interactions->sightings.count + sighting) * roster->record_size;
}

/* The body's number, which is INT_MAX for an emitted one. */
static inline int coupling_number(const Coupling *coupling, int lane)
{
    double *const *columns = coupling->tile->columns;
    return (int)lesser(coupling->roster->firsts[(int)columns[FIELD_GROUP][lane]] +
                           columns[FIELD_INDEX][lane],
                       INT_MAX);
}

/* The lane of a listed body, or -1. An island's lanes are in the order of their bodies. */
static inline int coupling_find(const Coupling *coupling, Span island, int number)
{
    while (island.first < island.end) {
        int middle = (island.first + island.end) / 2, found = coupling_number(coupling, middle);
        if (found == number)
            return middle;
        island = found < number ? (Span){middle + 1, island.end} : (Span){island.first, middle};
    }
    return -1;
}
