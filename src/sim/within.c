/* Observing within a substep. Only a body's own island is there at that time, so that is all which
 * a record can read of the others, apart from bodies that are fixed. Anything else is NaN. */
#include "dynamics/dynamics.h"
#include "sim/observer.h"
#include "sim/roster.h"

void observer_prepare_within(Observer *observer, const Tile *source, const int *lanes)
{
    Tile *tile = observer->tile;
    if (!observer->needs_dynamics)
        return;
    for (int lane = 0; lane < tile->count; lane++)
        vec3_store(tile->direction, lane, vec3_load(source->direction, lanes[lane]));
    dynamics_prepare(tile);
}

static int find_lane(const Tile *tile, Span island, BodyId body)
{
    FOR_SPAN (lane, island)
        if (tile->columns[FIELD_GROUP][lane] == body.group &&
            tile->columns[FIELD_INDEX][lane] == (double)body.index)
            return lane;
    return -1;
}

static bool belongs(const Observer *observer, Span island, BodyId body)
{
    return roster_island(observer->course, body) ==
           observer->tile->columns[FIELD_ISLAND][island.first];
}

static double field_of_fixed(const Observer *observer, Span island, BodyId body, int field)
{
    const Model *model = observer->course->model;
    double *record = observer->tile->record;
    tile_read(observer->tile, island.first, record);
    double time = record[FIELD_TIME];
    record[FIELD_GROUP] = body.group;
    record[FIELD_INDEX] = (double)body.index;
    record[FIELD_BIRTH] = 0;
    Error ignored; /* The body itself reports it. */
    model_start_body(model, record, &ignored);
    record[FIELD_TIME] = time;
    world_weigh(&model->worlds.items[model->groups.items[body.group].kind], record);
    return record[field];
}

static double sighting_of(const Observer *observer, Span island, const Tally *tally)
{
    const Tile *tile = observer->tile;
    const Model *model = observer->course->model;
    const Sighting *sighting = &model->scene.interactions->sightings.items[tally->number];
    BodyId body = {(int)tile->columns[FIELD_RUN][island.first], sighting->group, sighting->index};
    int lane = find_lane(tile, island, body);
    if (lane >= 0)
        return tile->columns[tally->field][lane];
    if (tile->coupling && belongs(observer, island, body))
        return roster_remains(tile->coupling->roster, &model->scene, body.run,
                              tally->number)[tally->field];
    return model->groups.items[body.group].is_fixed
               ? field_of_fixed(observer, island, body, tally->field)
               : NAN;
}

static bool holds_all_bodies(const Observer *observer, Span island)
{
    const Tile *tile = observer->tile;
    const Model *model = observer->course->model;
    BodyId body = {.run = (int)tile->columns[FIELD_RUN][island.first]};
    for (; body.group < model->groups.count; body.group++) {
        const Group *group = &model->groups.items[body.group];
        double count = group->emitter ? 1 : (double)observer->course->plan.counts[body.group];
        if (!tile->coupling && (group->emitter || count > 1 || model->groups.count > 1))
            return false;
        for (body.index = 0; (double)body.index < count; body.index++)
            if (!belongs(observer, island, body) && find_lane(tile, island, body) < 0)
                return false;
    }
    return true;
}

static double total_of(const Observer *observer, Span island, const double *summands)
{
    double sum = 0;
    FOR_SPAN (lane, island)
        sum += summands[lane];
    return holds_all_bodies(observer, island) ? sum : NAN;
}

void observer_tally_within(Observer *observer)
{
    const Course *course = observer->course;
    const Scene *scene = &course->model->scene;
    for (int index = 0; index < course->tallies.count; index++) {
        int number = course->tallies.items[index].number;
        const Tally *tally = &scene->interactions->tallies.items[number];
        Machine *summand = &observer->summands[index];
        if (tally->kind == TALLY_TOTAL)
            machine_prepare(summand, observer->inputs, observer->tile->count);
        else if (tally->kind != TALLY_SIGHTING)
            continue;
        FOR_ISLANDS (island, observer->tile) {
            double value = tally->kind == TALLY_TOTAL
                               ? total_of(observer, island, summand->outputs[0])
                               : sighting_of(observer, island, tally);
            FOR_SPAN (lane, island)
                observer->inputs[tally_input(scene, number)][lane] = value;
        }
    }
}

void observer_evaluate_within(Observer *observer)
{
    if (observer->needs_dynamics)
        dynamics_project(observer->tile);
    observer_measure(observer);
    observer_tally_within(observer);
}
