/* A few runs that share one simulation, and so share its tiles. A study gives each thread whole
 * parcels. A run's results do not depend on which parcel it is in. */
#pragma once

#include "sim/simulation.h"

/* How far a set of parcels has got, on all threads together. */
typedef struct {
    void *context;
    void (*report)(void *context, double share_done);
    int64_t run_count;    /* Of them all. */
    _Atomic int64_t made; /* In thousandths of a run. */
} ParcelProgress;

typedef struct {
    const Model *model;
    SimulationOptions options;
    ParcelProgress *progress;
    bool reports_progress; /* Only the parcels of one thread may. */

    /* Optional. `observe` hears of every row, and `meet` is the sink's `meeting`. */
    void *context;
    void (*observe)(void *context, const Row *row);
    void (*meet)(void *context, const Row *row, int number);

    /* The results. They lie in the arena, which the caller frees. */
    Arena arena;
    LIST(Row) endings; /* Each body's last row, by run and then by body. None for a failed run. */
    Error **failures;  /* For each run, NULL or the failure of its first body to have one. */
    const char *warning;
    int64_t progress_made;
} Parcel;

/* How many runs to put in a parcel. Fails when the runs share a plan, and that is at fault. */
bool parcel_capacity(const Model *model, int *capacity, Error *error);

/* The threads that each parcel may use, when this many parcels are ready to go. */
static inline int parcel_thread_count(int thread_count, int parcel_count)
{
    return (thread_count + parcel_count - 1) / parcel_count;
}

void parcel_simulate(Parcel *parcel);

/* The event that LoadOptions.stop_at named, as Row.ended_by spells it, or NULL. */
const char *parcel_sought_event(const Model *model);
