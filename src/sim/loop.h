/* Bodies of one kind, side by side in a tile, on their way to the next row that is written.
 *
 * Lanes are bodies. An island is a run of lanes that share a clock, and a lone body is an island of
 * one. A lane's bits depend on nothing but its island. */
#pragma once

#include "events/collisions.h"
#include "events/crossing.h"
#include "events/lookout.h"
#include "sim/window.h"

/* Those who hear what becomes of a loop's bodies. */
typedef struct {
    Listener listener;
    /* The instant's body has ended, or has come to the end of its lifetime or of the run. Returns
     * whether it is gone. */
    bool (*conclude)(void *context, Instant *instant, bool has_expired);
    /* Appends a member's name to the buffer, and returns the buffer's text. */
    const char *(*name)(void *context, int member, Buffer *buffer);
    /* Works out the columns of the instant's body, when its record is `before`. */
    void (*measure)(void *context, const Instant *instant, const double *before, double *values);
    /* A member meets a mark. The row lacks only its `body`. */
    void (*meet)(void *context, int member, Row row, int number);
    /* Two members have been put into each other. */
    void (*overlap)(void *context, int member, int other, int64_t step, double time);
    /* One plain step of drag takes all the speed of some lane. Returns whether that was reported.
     */
    bool (*warn)(void *context, Stepper *stepper, const double *members, int64_t step, double time);
} Witness;

/* A column for each lane, beside the fields of its record. */
typedef struct {
    double *member;
    double *step;           /* The one that it is in. INFINITY once it is gone. */
    double *start, *finish; /* Of the part of that step which it lives through. */
    double *length;         /* Exact, where finish - start would carry the rounding of both. */
    double *elapsed;        /* Since `start`. It is finer than the time. */
    /* For coupled bodies. */
    double *pause; /* When a body of its island next ends, or is born. */
    double *stir;  /* Why the island must hear from it. */
} Clock;

/* An instant costs about as much as this many tries. */
enum { TRIES_AN_INSTANT = 20 };

/* With STIR_OF_CONTACT its island's heaps must be resolved, but it needs no instant of its own. */
enum { STIR_NONE, STIR_OF_CONTACT, STIR_OF_CHANGE, STIR_OF_BIRTH };

/* What the heaps have found, for each body's own instant. */
typedef struct {
    Collisions collisions;
    /* The state before the heaps acted, by lane. */
    Vec3s positions, velocities;
    Span *blows; /* By lane, among the collisions'. */
    ROOM(Blow) sorted;
    ROOM(double) befores; /* A record for each blow. */
    double *earlier;
} Contacts;

typedef struct Chronicle Chronicle;

typedef struct {
    const World *world;
    const Course *course;
    Witness witness;
    Stepper *stepper;
    Instant *instant;
    Trial *trial;   /* NULL under a plain integrator. */
    Search *search; /* Made when it is first needed. */

    /* The tile's count covers the lanes that are moving. The others wait behind them. */
    int lane_count;
    int64_t horizon; /* The step to go through. */
    Clock clock;
    double next_birth;    /* Of a coupled body. */
    Tile *meeting;        /* See islands.c. It is made when it is first needed. */
    Contacts *contacts;   /* See contacts.c. NULL without heaps. */
    Lookout *lookout;     /* For them, under `accurate`. */
    Chronicle *chronicle; /* NULL unless the output reads a history. */
    bool keeps_awake;     /* Some history goes on changing for a body at rest. */
    bool has_lost;        /* A coupled body has ended, and must leave the tile. */
    bool has_warned;
    /* No coasting starts before this step, so that many failures waste only one coast. */
    int64_t replay_end;
    bool has_idled; /* A lane has waited within the tile, so its evaluation is not to be trusted. */

    /* Scratch. */
    double *remaining, *wanted, *ends, *spare;
    LaneFlag *flags;
    int *order, *others;
    double **sighted_columns, *sighted_record; /* By field: those of a plain step's start. */
} Loop;

/* lanes.c: bodies coming and going, and their clocks. */

Loop *loop_create(Arena *arena, const Course *course, const World *world, const Roster *roster,
                  int capacity, Witness witness);

/* How many times it has summed a body's forces. */
int64_t loop_evaluations(const Loop *loop);

/* Adds a body that has come through the step before `step`. */
void loop_add(Loop *loop, const double *record, int member, int64_t step);

/* Adds the body that is unborn in `record`, at its time of birth. A coupled one then waits for
 * islands_start(). */
void loop_give_birth(Loop *loop, const double *record, int member);

/* Resolves the birth of the body that the lane's instant has. */
void loop_meet_birth(Loop *loop, int lane);

/* Starts a lane from a time within `step`, or at its end. */
void loop_go_on(Loop *loop, int lane, int64_t step, double time);

/* Fits the lane's step to a new pause. */
void loop_cut_step(Loop *loop, int lane);

/* Sorts the numbers of some lanes by island, and then by body. */
void loop_order_by_island(const Loop *loop, int *lanes, int count);

/* Puts all lanes in the tile, in that order. */
void loop_sort_islands(Loop *loop);

/* Closes the gaps that bodies which are gone have left. */
void loop_drop_gone(Loop *loop);

/* Moves the lanes that have yet to reach the horizon to the front, and returns whether there are
 * any. With `may_idle`, a few others may stay among them. */
bool loop_gather(Loop *loop, bool may_idle);

/* Puts a lane's clock at the start of a step. A body that can never move again skips on to where
 * its life is about to end. */
void loop_start_step(Loop *loop, int lane, int64_t number);

/* Begins an instant for a lane that the probe is about to take. */
Instant *loop_begin_instant(Loop *loop, int lane);

/* Writes the instant's body back. `is_over` says that it has lived its last step. */
void loop_end_instant(Loop *loop, int lane, bool is_over);

/* The first step that may be a lane's last, which needs an instant. */
int64_t loop_first_last_step(const Loop *loop);

/* What starting a step reads and writes, copied so that the compiler knows that no store changes
 * it. */
typedef struct {
    Clock clock;
    Trial trial;
    Plan plan;
    const double *ends, *modes, *methods, *substeps;
    double resting_mode, resting_method; /* NAN where something may yet happen to a body at rest. */
} StepStart;

LANE_INLINE StepStart loop_step_start(const Loop *loop)
{
    double *const *fields = loop->stepper->tile->columns;
    bool can_wake = loop->world->reads_time || loop->keeps_awake;
    return (StepStart){loop->clock,
                       *loop->trial,
                       loop->course->plan,
                       loop->world->kind.is_coupled ? loop->clock.pause : fields[FIELD_END],
                       fields[FIELD_MODE],
                       fields[FIELD_METHOD],
                       fields[FIELD_SUBSTEP],
                       can_wake ? NAN : MODE_STUCK,
                       can_wake ? NAN : METHOD_ASLEEP};
}

LANE_INLINE bool loop_is_asleep(const StepStart *columns, int64_t lane)
{
    return (columns->modes[lane] == columns->resting_mode) |
           (columns->methods[lane] == columns->resting_method);
}

/* Starts `step` at the time `start`, if the lane `enters` it. */
LANE_INLINE void loop_enter_step(const StepStart *columns, int64_t lane, bool enters, double step,
                                 double start)
{
    const Clock *clock = &columns->clock;
    const Trial *trial = &columns->trial;
    const Plan *plan = &columns->plan;
    double row = step * plan->numerator / plan->denominator;
    double finish = lesser(lesser(row, plan->end), columns->ends[lane]);
    clock->step[lane] = enters ? step : clock->step[lane];
    clock->start[lane] = enters ? start : clock->start[lane];
    clock->finish[lane] = enters ? finish : clock->finish[lane];
    clock->length[lane] = !enters ? clock->length[lane] : finish == row ? plan->dt : finish - start;
    clock->elapsed[lane] = enters ? 0 : clock->elapsed[lane];
    trial->start_time[lane] = enters ? start : trial->start_time[lane];
    trial_start_step(trial, lane, enters, step, 2 * columns->substeps[lane] < plan->dt);
}

/* interruptions.c: what ends a substep early. */

/* Cuts each substep at the first crossing in its island that can alter the motion, and raises the
 * events before it that only watch. Returns whether there is such a crossing. */
bool loop_find_crossings(Loop *loop);

/* Call it once those substeps are committed. */
void loop_resolve_crossings(Loop *loop);

/* Ends the body to blame, in an island that has just been reviewed. */
void loop_fail_island(Loop *loop, Span island, Trouble trouble);

/* chronicle.c: the bodies' histories. */

/* NULL if the course needs none. */
Chronicle *chronicle_create(Loop *loop);

/* Under a plain integrator: takes in the row that the bodies are about to leave. */
void chronicle_take_row(Loop *loop, int64_t step, double time);

/* Under `accurate`: call it once the substeps have been tried. */
void chronicle_begin(Loop *loop);

/* Gives the search's lanes the histories that they have at these shares, for an event's row. */
void chronicle_visit(Loop *loop, const double *shares);

/* Takes in the substeps that have passed. With `is_cut`, each of the search's goes to its end. */
void chronicle_take_substeps(Loop *loop, bool is_cut);

/* islands.c: the instants of coupled bodies. */

/* With all lanes at a time in `step`: lets in those that are born there, and starts them all. */
void islands_start(Loop *loop, int64_t step, double time);

/* After a plain step: tells each island what its bodies have done. */
void islands_settle(Loop *loop, int64_t step, double time);

/* The same after a substep. It also takes an island through a pause. */
void islands_turn(Loop *loop);

/* contacts.c: rods, ropes and collisions, between the heaps and each body's own instant. */

/* Resolves the heaps of the island that is seated in the meeting. False if that has ended a body.
 */
bool contacts_resolve(Loop *loop, bool has_birth);

/* Applies the plain rules to a step that was just taken. */
void contacts_end_step(Loop *loop, int64_t number, Interval step);

/* What the last of those did to a lane, which now has this velocity. */
Jolt contacts_jolt(Loop *loop, int lane, Vec3 velocity);

/* Whether nothing but a heap can change the world's bodies in an instant, or their surfaces. */
bool contacts_are_all(const World *world);

/* Ends the bodies of a heap that is to blame for its island's failure, if there is one. */
bool contacts_blame(Loop *loop, Span island);

/* The same for an island that has not failed yet, but is taking very many substeps. */
void contacts_review(Loop *loop, Span island);

/* loop.c and plain_loop.c: each takes every lane through the horizon. */

void loop_advance_continuously(Loop *loop);
void loop_advance_plainly(Loop *loop);
