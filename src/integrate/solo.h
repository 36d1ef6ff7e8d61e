/* One body on its own: the slow path. It goes through the same physics as a full tile, on a small
 * one whose lanes all hold that body, so that several of its states can be evaluated at once. */
#pragma once

#include "integrate/stepper.h"

enum { SOLO_LANES = FALLING_BACK_LANES };

/* A body that chatters on a boundary, straying less than this, is held on it. */
#define LARGEST_EXCURSION 1e-6

typedef struct {
    double elapsed; /* Since the start of the solo's interval. It is finer than `time`. */
    double time;
    Vec3 position, velocity;
    Vec3 acceleration, heading; /* Filled in by an evaluation. */
} Point;

typedef enum { REPLY_NONE, REPLY_CHANGED, REPLY_ENDED } Reply;

/* Hears of each event. `before` is the body just before it; `record` is the body after it, which
 * the listener may change. To fail, it sets `error` and ends the body. */
typedef struct {
    Reply (*hear)(void *context, EventKind kind, int detail, const double *before, double *record,
                  Error *error);
    void *context;
} Listener;

typedef struct {
    const World *world;
    Stepper *stepper;
    Tile *tile;
    Listener listener;

    double *record;
    Interval interval;
    Point step_start; /* Under a plain integrator. */
    bool step_lags;   /* A plain method moves the position by less than the new velocity. */
    bool has_ended;
    Error error; /* Why it ended, unless its kind is ERROR_NONE. The caller adds who and when. */

    /* For each margin: how far rounding can move it, and the value below which it has crossed. */
    double *bands, *levels;

    bool is_loaded;    /* The tile holds the record. */
    bool is_evaluated; /* And lane 0 holds `here`. */
    Point here;

    /* Scratch. */
    double *before, *margins, *earlier_pieces, *surface_values, *watch_values;
    Vec3 *surface_normals;
    double *distances; /* Of each equality from zero, as last seen in this instant. */
    bool *flags, *was_struck, *is_arriving;
} Solo;

Solo *solo_create(Arena *arena, const World *world, double tolerance, Listener listener);

/* Starts on a new body. The caller then fills the record. */
void solo_reset(Solo *solo, Interval interval);

void solo_set(Solo *solo, int field, double value);

/* Puts the point's time, position and velocity in the record. */
void solo_place(Solo *solo, const Point *point);
void solo_set_vector(Solo *solo, int field, Vec3 vector);

/* Puts in the record the state with which a lane of `stepper` began its step. */
void solo_place_at_start(Solo *solo, const Stepper *stepper, int lane);

/* Sets the direction of a slide. See contact_apply_friction(). */
void solo_aim(Solo *solo, Vec3 direction);

/* The time that has `elapsed`. */
double solo_time(const Solo *solo, double elapsed);

/* Puts the points in the first lanes, without evaluating them. */
void solo_load(Solo *solo, const Point *points, int count);

/* Takes a point's state and evaluation from a lane. */
void solo_read(const Solo *solo, int lane, Point *point);

/* As solo_place(), for the point whose evaluation lane 0 holds. */
void solo_adopt(Solo *solo, const Point *point);

/* Evaluates up to SOLO_LANES points. The tile then holds their margins. */
void solo_evaluate(Solo *solo, Point *points, int count);

/* Evaluates the record's own state in lane 0, unless that is already so. */
Point solo_look(Solo *solo);

/* Where a point would be after `delay`, at constant acceleration. */
static inline Point point_ahead(const Point *point, double delay)
{
    Vec3 mean = vec3_add_scaled(point->velocity, point->acceleration, delay / 2);
    return (Point){.time = point->time + delay,
                   .position = vec3_add_scaled(point->position, mean, delay),
                   .velocity = vec3_add_scaled(point->velocity, point->acceleration, delay)};
}

/* Copies the record ahead of an event that changes it. Returns the copy. */
const double *solo_keep_before(Solo *solo);

/* Tells the listener. `before` is NULL when the event itself changes nothing. Returns whether the
 * body changed or ended. */
bool solo_raise(Solo *solo, EventKind kind, int detail, const double *before);

#define SOLO_FAIL(solo, ...)                                                                       \
    (error_set(&(solo)->error, ERROR_SIMULATION, __VA_ARGS__), (void)((solo)->has_ended = true))

/* Finds the bands at the record's state, and sets the levels of these margins from it. */
void solo_survey(Solo *solo, Margins margins);

/* Sets one level from lane 0. */
void solo_level(Solo *solo, int margin);

static inline bool solo_has_crossed(const Solo *solo, int margin, int lane)
{
    /* A margin that has lost its value has crossed. One that never had a value cannot. */
    return !(solo->tile->margins[margin][lane] >= solo->levels[margin]) &&
           !isnan(solo->levels[margin]);
}

static inline bool solo_is_continuous(const Solo *solo)
{
    return solo->world->is_guarded;
}
