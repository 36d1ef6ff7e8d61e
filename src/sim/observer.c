#include "sim/observer.h"

#include "dynamics/dynamics.h"

Observer *observer_create(Arena *arena, const Course *course, const World *world, int capacity)
{
    const Program *columns = course->columns;
    Observer *observer = ARENA_NEW(arena, Observer, 1);
    Tile *tile = observer->tile = tile_create(
        arena, world, world->live, (Resolution){course->plan.dt, course->plan.tolerance}, capacity);
    observer->machine = machine_create(arena, columns, capacity);
    observer->values = (const double *const *)observer->machine.outputs;
    int lowest = OUTCOME_ACCELERATION;
    for (int index = 0; index < columns->input_count; index++) {
        observer->needs_dynamics |= columns->inputs[index] < OUTCOME_STEP;
        lowest = (int)lesser_whole(lowest, columns->inputs[index] - 2);
    }
    observer->inputs = ARENA_NEW(arena, double *, world->field_count - lowest) - lowest;
    for (int input = lowest; input < world->field_count; input++)
        observer->inputs[input] = input < 0 ? tile_new_column(tile) : tile->columns[input];
    observer->lowest_input = lowest;
    observer->needs_record = observer->needs_dynamics;
    if (world->mass_law && program_reads(columns, world->scene->varying_mass_field)) {
        observer->mass_law = machine_create(arena, world->mass_law, capacity);
        observer->needs_record = true;
    }
    return observer;
}

void observer_take_lanes(Observer *observer, const Tile *source, const int *lanes,
                         const double *times, int count)
{
    const Program *program = observer->machine.program;
    Tile *tile = observer->tile;
    tile->count = count;
    tile_copy(tile, tile->columns[FIELD_TIME], times);
    int field_count = observer->needs_record ? tile->world->field_count : program->input_count;
    for (int index = 0; index < field_count; index++) {
        int field = observer->needs_record ? index : program->inputs[index];
        for (int lane = 0; field > FIELD_TIME && lane < count; lane++)
            tile->columns[field][lane] = source->columns[field][lanes[lane]];
    }
}

void observer_take_record(Observer *observer, const double *record)
{
    observer->tile->count = 1;
    tile_write(observer->tile, 0, record);
}

static void measure_contact(const Tile *tile, double *const *inputs)
{
    const double *inertias = tile_root(tile, ROOT_INERTIA);
    for (int lane = 0; lane < tile->count; lane++) {
        double mode = tile->columns[FIELD_MODE][lane];
        double friction = mode == MODE_STUCK ? vec3_length(vec3_load(tile->load, lane))
                                             : greater(0, tile->grip[lane]);
        double push = mode == MODE_FREE ? 0 : greater(0, tile->normal_force[lane]);
        if (tile->columns[FIELD_WALLS][lane] != 0)
            push = tile->support[lane];
        inputs[OUTCOME_NORMAL_FORCE][lane] = push * inertias[lane];
        inputs[OUTCOME_FRICTION_FORCE][lane] = mode == MODE_FREE ? 0 : friction * inertias[lane];
    }
}

static Vec3s outcome_vectors(const Observer *observer, int first)
{
    return (Vec3s){observer->inputs[first], observer->inputs[first + 1],
                   observer->inputs[first + 2]};
}

static void measure_dynamics(Observer *observer)
{
    Tile *tile = observer->tile;
    const World *world = tile->world;
    /* A row shows what the formulas give at its own instant, not just before or after it. */
    tile_copy(tile, tile->columns[FIELD_HELD_TIME], tile->columns[FIELD_TIME]);
    for (int lane = 0; lane < tile->count; lane++)
        FOR_EACH (guard, world->guards)
            if (tile->columns[FIELD_PINS][lane] == 0)
                tile->columns[guard->input][lane] = NAN;
    tile->acceleration = outcome_vectors(observer, OUTCOME_ACCELERATION);
    dynamics_prepare(tile);
    dynamics_evaluate(tile);
    measure_contact(tile, observer->inputs);
    FOR_EACH (own, world->forces) {
        int first = outcome_of_force((int)(own->force - world->scene->forces.items));
        if (!own->force->name || first < observer->lowest_input)
            continue;
        Vec3s force = outcome_vectors(observer, first);
        dynamics_isolate_force(tile, own, force);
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
    tile_fill(tile, observer->inputs[OUTCOME_STEP], (double)step);
    if (observer->needs_dynamics)
        measure_dynamics(observer);
    /* These programs were compiled with nothing marked as varying, so this runs all of each. */
    if (observer->mass_law.program) {
        machine_prepare(&observer->mass_law, tile->columns, tile->count);
        tile_copy(tile, tile->columns[tile->world->scene->varying_mass_field],
                  observer->mass_law.outputs[0]);
    }
    machine_prepare(&observer->machine, observer->inputs, tile->count);
    return observer_is_finite(observer);
}
