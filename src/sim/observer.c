#include "sim/observer.h"

#include "dynamics/dynamics.h"

Observer *observer_create(Arena *arena, const World *world, const Program *columns, int capacity)
{
    Observer *observer = ARENA_NEW(arena, Observer, 1);
    Tile *tile = observer->tile = tile_create(arena, world, capacity);
    observer->machine = machine_create(arena, columns, capacity);
    observer->values = (const double *const *)observer->machine.outputs;
    for (int index = 0; index < columns->input_count; index++)
        observer->needs_dynamics |= columns->inputs[index] < OUTCOME_STEP;
    int lowest =
        observer->needs_dynamics ? outcome_of_force(world->scene->forces.count - 1) : OUTCOME_STEP;
    for (int outcome = lowest; outcome < 0; outcome++)
        tile->columns[outcome] = tile_new_column(tile);
    return observer;
}

void observer_take_lanes(Observer *observer, const Tile *source, const int *lanes,
                         const double *times, int count)
{
    const Program *program = observer->machine.program;
    Tile *tile = observer->tile;
    tile->count = count;
    tile_copy(tile, tile->columns[FIELD_TIME], times);
    int field_count = observer->needs_dynamics ? tile->world->field_count : program->input_count;
    for (int index = 0; index < field_count; index++) {
        int field = observer->needs_dynamics ? index : program->inputs[index];
        for (int lane = 0; field > FIELD_TIME && lane < count; lane++)
            tile->columns[field][lane] = source->columns[field][lanes[lane]];
    }
}

void observer_take_record(Observer *observer, const double *record)
{
    observer->tile->count = 1;
    tile_write(observer->tile, 0, record);
}

static void measure_contact(Tile *tile)
{
    const double *inertias = tile_root(tile, ROOT_INERTIA);
    for (int lane = 0; lane < tile->count; lane++) {
        double mode = tile->columns[FIELD_MODE][lane];
        double friction =
            mode == MODE_STUCK ? vec3_length(vec3_load(tile->load, lane)) : tile->grip[lane];
        double push = mode == MODE_FREE ? 0 : tile->normal_force[lane];
        if (tile->columns[FIELD_WALLS][lane] != 0)
            push = tile->support[lane];
        tile->columns[OUTCOME_NORMAL_FORCE][lane] = push * inertias[lane];
        tile->columns[OUTCOME_FRICTION_FORCE][lane] =
            mode == MODE_FREE ? 0 : friction * inertias[lane];
    }
}

static void measure_dynamics(Tile *tile)
{
    const World *world = tile->world;
    /* A row shows what the formulas give at its own instant, not just before or after it. */
    for (int lane = 0; lane < tile->count; lane++)
        FOR_EACH (guard, world->guards.all)
            if (tile->columns[FIELD_PINS][lane] == 0)
                tile->columns[guard->input][lane] = NAN;
    tile->acceleration = tile_vectors(tile, OUTCOME_ACCELERATION);
    dynamics_prepare(tile);
    dynamics_evaluate(tile);
    measure_contact(tile);
    for (int index = 0; index < world->scene->forces.count; index++) {
        Vec3s force = tile_vectors(tile, outcome_of_force(index));
        if (!world->scene->forces.items[index].name)
            continue;
        dynamics_isolate_force(tile, index, force);
        for (int lane = 0; lane < tile->count; lane++)
            vec3_store(force, lane,
                       vec3_scale(vec3_load(force, lane), tile_root(tile, ROOT_MASS)[lane]));
    }
}

VECTORISED static bool observer_is_finite(const Observer *observer)
{
    LaneFlag has_fault = 0;
    for (int column = 0; column < observer->machine.program->output_count; column++) {
        const double *values = observer->values[column];
        FOR_LANES (lane, observer->tile->count)
            has_fault |= !(fabs(values[lane]) < INFINITY);
    }
    return !has_fault;
}

bool observer_measure(Observer *observer, int64_t step)
{
    Tile *tile = observer->tile;
    tile_fill(tile, tile->columns[OUTCOME_STEP], (double)step);
    if (observer->needs_dynamics)
        measure_dynamics(tile);
    /* The program was compiled with nothing marked as varying, so this runs all of it. */
    machine_prepare(&observer->machine, tile->columns, tile->count);
    return observer_is_finite(observer);
}
