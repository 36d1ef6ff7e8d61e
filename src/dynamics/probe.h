/* One body's record, and the physics at its state or at a few others near it. It goes through the
 * same code as a full tile, so it gives the same bits. An evaluation is made only when something
 * asks for it and the last one no longer applies. */
#pragma once

#include "dynamics/tile.h"

enum { PROBE_LANES = 8 };

typedef struct {
    double time;
    Vec3 position, velocity;
    Vec3 acceleration, heading; /* Filled in by an evaluation. */
} Point;

/* An evaluated lane. */
typedef struct {
    Tile *tile;
    int lane;
} View;

typedef struct {
    const World *world;
    double *record; /* Change it only through the functions below. */
    Tile *tile;
    Vec3 direction;   /* See Tile.direction. */
    int loaded_count; /* This many of the tile's lanes hold the record's fields. */
    View view;        /* The last evaluation. */
    enum { VIEW_OF_SURFACES, VIEW_OF_STEADY_ROOTS, VIEW_OF_RECORD } view_shows;
} Probe;

/* Reads all but the time. */
void point_read(View view, Point *point);

Probe *probe_create(Arena *arena, const World *world, Resolution resolution);

/* Takes the record of a lane that is prepared. With `is_evaluated`, that evaluation is used too, so
 * the lane must not change while the probe has it. */
void probe_take(Probe *probe, Tile *source, int lane, bool is_evaluated);

/* Takes a record that no tile holds. */
void probe_take_record(Probe *probe, const double *record);

void probe_set(Probe *probe, int field, double value);

/* For a change that alters no value of the physics, such as giving a guard that follows its
 * operands the piece that it has now. */
void probe_hold(Probe *probe, int field, double value);

void probe_set_vector(Probe *probe, int field, Vec3 vector);
void probe_place(Probe *probe, const Point *point);
void probe_aim(Probe *probe, Vec3 direction);

/* For after something else has written to the record. */
void probe_forget(Probe *probe);

/* The evaluation of the record. It lasts until the next call of a function here. */
View probe_look(Probe *probe);
Point probe_point(Probe *probe);
double probe_root(Probe *probe, int root);

/* A view that is good for the surfaces' normals, offsets and bends. Those of planes never change.
 */
View probe_surfaces(Probe *probe);

/* Evaluates up to PROBE_LANES other states of the body, and returns the tile that holds them. */
Tile *probe_evaluate(Probe *probe, Point *points, int count);

static inline double probe_margin(Probe *probe, int margin)
{
    View view = probe_look(probe);
    return view.tile->margins[margin][view.lane];
}

static inline Vec3 probe_position(const Probe *probe)
{
    return vec3_read(probe->record + FIELD_POSITION);
}

static inline Vec3 probe_velocity(const Probe *probe)
{
    return vec3_read(probe->record + FIELD_VELOCITY);
}

/* Where a point would be after `delay`, at constant acceleration. */
static inline Point point_ahead(const Point *point, double delay)
{
    Vec3 mean = vec3_add_scaled(point->velocity, point->acceleration, delay / 2);
    return (Point){.time = point->time + delay,
                   .position = vec3_add_scaled(point->position, mean, delay),
                   .velocity = vec3_add_scaled(point->velocity, point->acceleration, delay)};
}
