#include "sim/observer.h"

#include "dynamics/dynamics.h"
#include "dynamics/heaps.h"
#include "dynamics/outcomes.h"

static bool is_tally(const Scene *scene, int input)
{
    return input <= tally_input(scene, 0);
}

static bool reads_dynamics(const Scene *scene, const Program *program)
{
    bool found = false;
    for (int index = 0; program && index < program->input_count; index++)
        found |= program->inputs[index] < OUTCOME_STEP && !is_tally(scene, program->inputs[index]);
    return found;
}

static void mark_tallies(const Scene *scene, const Program *program, bool *is_needed)
{
    for (int index = 0; program && index < program->input_count; index++)
        if (is_tally(scene, program->inputs[index]))
            is_needed[tally_input(scene, 0) - program->inputs[index]] = true;
}

static void find_tallies(Arena *arena, Course *course)
{
    const Scene *scene = &course->model->scene;
    int count = scene->interactions->tallies.count;
    bool *is_needed = ARENA_NEW(arena, bool, count);
    const Program **summands = ARENA_NEW(arena, const Program *, count);
    mark_tallies(scene, course->columns, is_needed);
    for (int number = count - 1; number >= 0; number--) {
        const Tally *tally = &scene->interactions->tallies.items[number];
        if (is_needed[number] && tally->kind == TALLY_TOTAL)
            summands[number] = program_compile(arena, scene->graph, &tally->summand, 1, 0);
        mark_tallies(scene, summands[number], is_needed);
    }
    for (int number = 0; number < count; number++)
        if (is_needed[number])
            LIST_PUSH(arena, course->tallies, (NeededTally){number, summands[number]});
}

void observer_plan(Arena *arena, Course *course)
{
    const Model *model = course->model;
    Columns columns = course->options->columns;
    Node *nodes = ARENA_NEW(arena, Node, columns.count);
    for (int column = 0; column < columns.count; column++)
        nodes[column] = columns.items[column].node;
    course->columns = program_compile(arena, model->scene.graph, nodes, columns.count, 0);
    find_tallies(arena, course);
    course->has_census = course->tallies.count || (model->scene.interactions->bonds.count &&
                                                   reads_dynamics(&model->scene, course->columns));
    bool leaves_rows =
        course->sink->meeting || (course->sink->event && !course->sink->events_omit_columns);
    FOR_EACH (trigger, model->triggers)
        leaves_rows |= trigger->stops;
    FOR_EACH (group, model->groups)
        leaves_rows |= group->least_lifetime < INFINITY;
    course->may_replay = course->has_census && leaves_rows;
}

/* Gives each outcome that the program reads a column. */
static void provide_for(Observer *observer, const Program *program)
{
    const Scene *scene = observer->tile->world->scene;
    observer->needs_dynamics |= reads_dynamics(scene, program);
    for (int index = 0; index < program->input_count; index++) {
        int input = program->inputs[index];
        if (is_tally(scene, input) && !observer->inputs[input])
            observer->inputs[input] = tile_new_column(observer->tile);
        else if (!is_tally(scene, input))
            observer->lowest_input = (int)lesser_whole(
                observer->lowest_input, greater_whole(input - 2, tally_input(scene, 0) + 1));
    }
}

static void provide_for_tallies(Observer *observer, const Course *course)
{
    Tile *tile = observer->tile;
    const Scene *scene = tile->world->scene;
    observer->summands = ARENA_NEW(tile->arena, Machine, course->tallies.count);
    for (int index = course->tallies.count - 1; index >= 0; index--) {
        NeededTally needed = course->tallies.items[index];
        const Tally *tally = &scene->interactions->tallies.items[needed.number];
        if (needed.summand) {
            observer->summands[index] = machine_create(tile->arena, needed.summand, tile->capacity);
            provide_for(observer, needed.summand);
        }
        if (!tile->coupling || (tally->kind != TALLY_TENSION && tally->kind != TALLY_PAIR_ENERGY))
            continue;
        if (!observer->tensions) {
            observer->tensions = ARENA_NEW(tile->arena, double *, scene->interactions->links.count);
            observer->energies = tile_new_column(tile);
        }
        *(tally->kind == TALLY_TENSION ? &observer->tensions[tally->number] : &observer->energies) =
            observer->inputs[tally_input(scene, needed.number)];
        observer->needs_dynamics = true;
    }
}

Observer *observer_create(Arena *arena, const Course *course, const World *world,
                          const Roster *roster, int capacity)
{
    Observer *observer = ARENA_NEW(arena, Observer, 1);
    Tile *tile = observer->tile =
        tile_create(arena, world, course->holds_switches ? world->held : world->live,
                    (Resolution){course->plan.dt, course->plan.tolerance}, capacity);
    if (course->has_census)
        coupling_attach(tile, roster);
    if (tile->coupling && tile->coupling->heaps)
        tile->coupling->heaps->applies = true;
    observer->machine = machine_create(arena, course->columns, capacity);
    observer->values = (const double *const *)observer->machine.outputs;
    int lowest = tally_input(
        world->scene,
        course->tallies.count ? course->tallies.items[course->tallies.count - 1].number : 0);
    observer->course = course;
    observer->first_input = lowest;
    observer->inputs = ARENA_NEW(arena, double *, world->field_count - lowest) - lowest;
    observer->lowest_input = OUTCOME_ACCELERATION;
    provide_for(observer, course->columns);
    provide_for_tallies(observer, course);
    for (int input = observer->lowest_input; input < world->field_count; input++)
        observer->inputs[input] = input < 0 ? tile_new_column(tile) : tile->columns[input];
    observer->needs_record = observer->needs_dynamics || course->has_census;
    bool needs_laws = false;
    FOR_MEASURES (measure)
        needs_laws |= world->kind.laws.of[measure] &&
                      (course->has_census ||
                       program_reads(course->columns, world->scene->varying_fields[measure]));
    if (needs_laws) {
        observer->laws = machine_create(arena, world->laws, capacity);
        observer->needs_record = true;
    }
    return observer;
}

Observer *observer_create_within(const Course *course, const Program *program, const Tile *source)
{
    const World *world = source->world;
    Course *own = ARENA_NEW(source->arena, Course, 1);
    *own = (Course){course->model,         course->options,          .plan = course->plan,
                    .columns = program,    .roster = course->roster, .islands = course->islands,
                    .holds_switches = true};
    find_tallies(source->arena, own);
    own->has_census = world->kind.is_coupled || own->tallies.count;
    Observer *observer =
        observer_create(source->arena, own, world,
                        source->coupling ? source->coupling->roster : NULL, source->capacity);
    observer->needs_dynamics |= world->kind.path != NULL;
    observer->needs_record |= observer->needs_dynamics;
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

static Vec3s outcome_vectors(const Observer *observer, int first)
{
    return (Vec3s){observer->inputs[first], observer->inputs[first + 1],
                   observer->inputs[first + 2]};
}

/* A row shows what the formulas give at its own instant, not just before or after it. */
static void release_switches(Tile *tile)
{
    const World *world = tile->world;
    tile_copy(tile, tile->columns[FIELD_HELD_TIME], tile->columns[FIELD_TIME]);
    for (int lane = 0; lane < tile->count; lane++)
        FOR_EACH (guard, world->guards)
            if (tile->columns[FIELD_PINS][lane] == 0)
                tile->columns[guard->input][lane] = NAN;
    dynamics_prepare(tile);
    coupling_hold(tile);
}

static void measure_dynamics(Observer *observer)
{
    Tile *tile = observer->tile;
    const World *world = tile->world;
    tile->acceleration = outcome_vectors(observer, OUTCOME_ACCELERATION);
    dynamics_evaluate(tile);
    if (observer->tensions) {
        tile_fill(tile, observer->energies, 0);
        coupling_observe(tile->coupling, observer->energies, observer->tensions);
    }
    outcomes_of_contact(tile, observer->inputs[OUTCOME_NORMAL_FORCE],
                        observer->inputs[OUTCOME_FRICTION_FORCE]);
    FOR_EACH (own, world->forces) {
        int first = outcome_of_force((int)(own->force - world->scene->forces.items));
        if (!own->force->name || first < observer->lowest_input)
            continue;
        dynamics_measure_force(tile, own, outcome_vectors(observer, first));
    }
}

void observer_evaluate(Observer *observer, int64_t step)
{
    Tile *tile = observer->tile;
    tile_fill(tile, observer->inputs[OUTCOME_STEP], (double)step);
    if (observer->needs_dynamics && tile->count)
        release_switches(tile);
    observer_measure(observer);
}

void observer_measure(Observer *observer)
{
    Tile *tile = observer->tile;
    if (observer->needs_dynamics && tile->count)
        measure_dynamics(observer);
    /* These programs were compiled with nothing marked as varying, so this runs all of each. */
    if (observer->laws.program) {
        machine_prepare(&observer->laws, tile->columns, tile->count);
        FOR_MEASURES (measure)
            if (tile->world->kind.laws.of[measure])
                tile_copy(tile, tile->columns[tile->world->scene->varying_fields[measure]],
                          observer->laws.outputs[measure]);
    }
}

void observer_conclude(Observer *observer)
{
    machine_prepare(&observer->machine, observer->inputs, observer->tile->count);
}
