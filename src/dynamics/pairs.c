#include "dynamics/pairs.h"

#include "base/memory.h"

#include <assert.h>

/* Waking the threads costs about as much as this many pairs. */
enum { LEAST_SHARED_PAIRS = 30000 };

static double *new_column(Arena *arena)
{
    return ARENA_NEW(arena, double, PAIR_LANES);
}

static PairMachine create_machine(Arena *arena, PairProgram given)
{
    int count = given.program->input_count;
    PairMachine own = {machine_create(arena, given.program, PAIR_LANES), given.inputs,
                       ARENA_NEW(arena, double *, count), ARENA_NEW(arena, double *, count)};
    for (int input = 0; input < count; input++)
        own.room[input] = new_column(arena);
    return own;
}

PairWork *pairs_create_works(Coupling *coupling)
{
    Arena *arena = coupling->tile->arena;
    const World *world = coupling->tile->world;
    PairWork *works = ARENA_NEW(arena, PairWork, coupling->roster->thread_count);
    for (int thread = 0; thread < coupling->roster->thread_count; thread++) {
        PairWork *work = &works[thread];
        *work = (PairWork){coupling, .thread = thread,
                           .offset = {new_column(arena), new_column(arena), new_column(arena)},
                           .distance = new_column(arena)};
        for (int index = 0; index < COUNT_OF(work->spare); index++)
            work->spare[index] = new_column(arena);
        work->machines = arena_allocate(arena, world->pairings.count, sizeof *work->machines);
        for (int pairing = 0; pairing < world->pairings.count; pairing++)
            for (int use = 0; use < PAIR_BOUNDS; use++)
                if (world->pairings.items[pairing].programs[use].program)
                    work->machines[pairing][use] =
                        create_machine(arena, world->pairings.items[pairing].programs[use]);
    }
    return works;
}

typedef struct {
    Coupling *coupling;
    int pairing;
    PairVisit *visit;
    void *context;
} Tour;

static void do_job(void *context, int number, int thread)
{
    const Tour *tour = context;
    const PairList *list = &tour->coupling->lists[tour->pairing];
    PairJob job = list->jobs.items[number];
    PairWork work = tour->coupling->works[thread]; /* A copy shares no cache line with another. */
    work.pairing = &tour->coupling->tile->world->pairings.items[tour->pairing];
    work.count = job.targets.end - job.targets.first;
    for (int source = job.sources.first; source < job.sources.end; source++) {
        work.first = (LanePair){job.targets.first, list->sources.items[source]};
        tour->visit(tour->context, &work);
    }
    for (int first = job.listed.first; first < job.listed.end; first += PAIR_LANES) {
        work.count = (int)lesser_whole(PAIR_LANES, job.listed.end - first);
        work.listed = list->listed.items + first;
        work.ends = list->ends.count ? list->ends.items + first : NULL;
        tour->visit(tour->context, &work);
    }
}

void pairs_visit(Coupling *coupling, int pairing, PairVisit *visit, void *context, bool may_share)
{
    const PairList *list = &coupling->lists[pairing];
    Tour tour = {coupling, pairing, visit, context};
    if (may_share && coupling->roster->pool && list->pair_count >= LEAST_SHARED_PAIRS) {
        pool_run(coupling->roster->pool, do_job, &tour, list->jobs.count);
        return;
    }
    for (int job = 0; job < list->jobs.count; job++)
        do_job(&tour, job, 0);
}

const LinkValues *pairs_piece(const PairWork *work, int lane)
{
    const Roster *roster = work->coupling->roster;
    size_t run = (size_t)work->coupling->tile->columns[FIELD_RUN][work->listed[lane].target];
    return &roster->pieces[run * roster->piece_count + work->ends[lane]->piece];
}

VECTORISED static void pairs_fill(double *room, double value, int count)
{
    FOR_LANES (lane, count)
        room[lane] = value;
}

static void take_of_sources(const PairWork *work, const double *column, int field, double *room)
{
    const LanePair *listed = work->listed;
    bool is_place = field >= FIELD_POSITION && field < FIELD_VELOCITY;
    if (!listed)
        pairs_fill(room, column[work->first.source], work->count);
    for (int lane = 0; listed && lane < work->count; lane++)
        room[lane] = listed[lane].source >= 0 ? column[listed[lane].source]
                     : is_place ? pairs_piece(work, lane)->anchor[field - FIELD_POSITION]
                                : 0;
}

double *pairs_take(const PairWork *work, double *const *state, int input, double *room)
{
    int field = input & INPUT_FIELD;
    if (input & INPUT_OF_PAIR) {
        for (int lane = 0; field != PAIR_DISTANCE && lane < work->count; lane++) {
            const LinkValues *piece = pairs_piece(work, lane);
            room[lane] = field == PAIR_LENGTH      ? piece->length
                         : field == PAIR_STIFFNESS ? piece->stiffness
                                                   : piece->damping;
        }
        return field == PAIR_DISTANCE ? work->distance : room;
    }
    double *column =
        state[input & INPUT_HELD ? world_held_field(work->coupling->tile->world, field) : field];
    if (input & INPUT_OF_OTHER)
        take_of_sources(work, column, field, room);
    else if (!work->listed)
        return column + work->first.target;
    else
        for (int lane = 0; lane < work->count; lane++)
            room[lane] = column[work->listed[lane].target];
    return room;
}

static Vec3s places_in(double *const *state)
{
    return (Vec3s){state[FIELD_POSITION], state[FIELD_POSITION + 1], state[FIELD_POSITION + 2]};
}

VECTORISED static void pairs_find_offsets_to_one(const PairWork *work, double *const *state)
{
    const Vec3s places = places_in(state), offset = work->offset;
    const Vec3 source = vec3_load(places, work->first.source);
    const int64_t first = work->first.target;
    FOR_LANES (lane, work->count)
        vec3_store(offset, lane, vec3_sub(source, vec3_load(places, first + lane)));
}

void pairs_find_offsets(PairWork *work, double *const *state)
{
    const Vec3s places = places_in(state), offset = work->offset;
    const LanePair *listed = work->listed;
    if (!listed)
        pairs_find_offsets_to_one(work, state);
    for (int lane = 0, count = listed ? work->count : 0; lane < count; lane++) {
        Vec3 source = listed[lane].source >= 0 ? vec3_load(places, listed[lane].source)
                                               : vec3_read(pairs_piece(work, lane)->anchor);
        vec3_store(offset, lane, vec3_sub(source, vec3_load(places, listed[lane].target)));
    }
}

VECTORISED static void pairs_measure_to_one(const PairWork *work, double *const *state)
{
    const Vec3s places = places_in(state), offset = work->offset;
    const Vec3 source = vec3_load(places, work->first.source);
    const int64_t first = work->first.target;
    double *distance = work->distance;
    FOR_LANES (lane, work->count) {
        Vec3 found = vec3_sub(source, vec3_load(places, first + lane));
        vec3_store(offset, lane, found);
        distance[lane] = vec3_length(found);
    }
}

VECTORISED static void pairs_measure_offsets(const PairWork *work)
{
    const Vec3s offset = work->offset;
    double *distance = work->distance;
    FOR_LANES (lane, work->count)
        distance[lane] = vec3_length(vec3_load(offset, lane));
}

void pairs_measure(PairWork *work, double *const *state)
{
    if (!work->listed) {
        pairs_measure_to_one(work, state);
        return;
    }
    pairs_find_offsets(work, state);
    pairs_measure_offsets(work);
}

double *const *pairs_run(PairWork *work, double *const *state, PairUse use)
{
    PairMachine *own =
        &work->machines[work->pairing - work->coupling->tile->world->pairings.items][use];
    assert(own->machine.program);
    for (int input = 0; input < own->machine.program->input_count; input++)
        own->columns[input] = pairs_take(work, state, own->inputs[input], own->room[input]);
    machine_prepare(&own->machine, own->columns, work->count);
    return own->machine.outputs;
}
