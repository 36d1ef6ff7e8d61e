/* Columns that read other bodies need the whole run at one time.
 *
 * On a row, every body is there. An event, or a body's end, falls between rows, where the others
 * have taken no step. Stopping them there would let the output change their motion. So a copy of
 * the run is taken from a few steps back, and is simulated again up to that time. */
#include "sim/roster.h"
#include "sim/worker.h"

static bool is_present(const Member *member, double earliest)
{
    return member->lane >= 0 && (!member->has_ended || member->end_time >= earliest);
}

/* Puts the crew's bodies in its observer, island by island. */
static void seat_crew(Worker *worker, Crew *crew, double time, double earliest)
{
    const Loop *loop = crew->loop;
    int count = 0;
    for (int lane = 0; lane < loop->lane_count; lane++)
        if (is_present(&worker->members[(int)loop->clock.member[lane]], earliest))
            worker->lanes[count++] = lane;
    if (loop->world->kind.is_coupled)
        loop_order_by_island(loop, worker->lanes, count);
    for (int seat = 0; seat < count; seat++) {
        worker->members[(int)loop->clock.member[worker->lanes[seat]]].seat = seat;
        worker->times[seat] = time;
    }
    observer_take_lanes(crew->row_observer, loop->stepper->tile, worker->lanes, worker->times,
                        count);
}

/* The members of one run. They are neighbours. */
static Span run_from(const Worker *worker, int first)
{
    int end = first;
    while (end < worker->batch->count &&
           worker->members[end].id.run == worker->members[first].id.run)
        end++;
    return (Span){first, end};
}

/* `needed` is the tally's place among those of the course. */
static double total_of(const Worker *worker, Span run, int needed)
{
    double sum = 0;
    FOR_SPAN (index, run) {
        const Member *member = &worker->members[index];
        sum += member->seat >= 0 && !member->is_ghost
                   ? member->crew->row_observer->summands[needed].outputs[0][member->seat]
                   : 0;
    }
    return sum;
}

static double sighting_of(const Worker *worker, Span run, Tally tally)
{
    const Scene *scene = &worker->course->model->scene;
    const Sighting *sighting = &scene->interactions->sightings.items[tally.number];
    FOR_SPAN (index, run) {
        const Member *member = &worker->members[index];
        if (member->seat >= 0 && member->id.group == sighting->group &&
            member->id.index == sighting->index)
            return member->crew->row_observer->tile->columns[tally.field][member->seat];
    }
    return roster_remains(&worker->roster, scene, worker->members[run.first].id.run,
                          tally.number)[tally.field];
}

static void take_tally(Worker *worker, int needed)
{
    const Scene *scene = &worker->course->model->scene;
    int number = worker->course->tallies.items[needed].number;
    Tally tally = scene->interactions->tallies.items[number];
    if (tally.kind != TALLY_TOTAL && tally.kind != TALLY_SIGHTING)
        return;
    for (int index = 0; tally.kind == TALLY_TOTAL && index < worker->crew_count; index++) {
        Observer *observer = worker->batch_crews[index]->row_observer;
        machine_prepare(&observer->summands[needed], observer->inputs, observer->tile->count);
    }
    for (Span run = run_from(worker, 0); run.first < run.end; run = run_from(worker, run.end)) {
        double value = tally.kind == TALLY_TOTAL ? total_of(worker, run, needed)
                                                 : sighting_of(worker, run, tally);
        FOR_SPAN (index, run)
            if (worker->members[index].seat >= 0)
                worker->members[index].crew->row_observer->inputs[tally_input(scene, number)]
                                                                 [worker->members[index].seat] =
                    value;
    }
}

/* A body that ended before `earliest` is left out. */
static void take_census(Worker *worker, int64_t step, double time, double earliest)
{
    for (int index = 0; index < worker->batch->count; index++)
        worker->members[index].seat = -1;
    for (int index = 0; index < worker->crew_count; index++) {
        seat_crew(worker, worker->batch_crews[index], time, earliest);
        observer_evaluate(worker->batch_crews[index]->row_observer, step);
    }
    for (int needed = 0; needed < worker->course->tallies.count; needed++)
        take_tally(worker, needed);
    for (int index = 0; index < worker->crew_count; index++)
        observer_conclude(worker->batch_crews[index]->row_observer);
}

void census_take(Worker *worker, int64_t step)
{
    double time = plan_time(&worker->course->plan, step);
    take_census(worker, step, time, time);
}

static void move_to_first_run(const Course *course, double *record)
{
    record[FIELD_ISLAND] -= roster_first_island(course, (int)record[FIELD_RUN]);
    record[FIELD_RUN] = 0;
}

/* Without a total, only the member's own island matters, and those of the bodies that are named. */
static bool is_needed(const Worker *worker, int member, int other)
{
    const Course *course = worker->course;
    const Interactions *interactions = course->model->scene.interactions;
    double island = worker->members[other].island;
    bool is_needed = island == worker->members[member].island;
    FOR_EACH (needed, course->tallies) {
        const Tally *tally = &interactions->tallies.items[needed->number];
        const Sighting *named =
            tally->kind == TALLY_SIGHTING ? &interactions->sightings.items[tally->number] : NULL;
        is_needed |=
            tally->kind == TALLY_TOTAL ||
            (named && island == roster_island(course, (BodyId){worker->members[member].id.run,
                                                               named->group, named->index}));
    }
    return is_needed;
}

/* Copies the member's run from the snapshot, as run 0. Returns the member's place in the copy. */
static int copy_run(const Worker *worker, int member, Replay *replay)
{
    const Course *course = worker->course;
    size_t size = course->model->field_count * sizeof(double);
    int run = worker->members[member].id.run, first = member, place = 0;
    while (first > 0 && worker->members[first - 1].id.run == run)
        first--;
    replay->records.size = 0;
    for (int index = first, end = run_from(worker, first).end; index < end; index++) {
        const double *record = (const double *)(worker->snapshot.bytes + index * size);
        place = index == member ? (int)(replay->records.size / size) : place;
        if (is_needed(worker, member, index) && record[FIELD_MODE] != RECORD_GONE)
            move_to_first_run(course, buffer_append(&replay->records, record, size));
    }
    replay->batch.records = (double *)replay->records.bytes;
    replay->batch.count = (int)(replay->records.size / size);
    replay->batch.failures.size = 0;
    Roster *roster = &replay->worker->roster;
    replay->remains.size = 0;
    if (roster->pieces)
        roster->pieces = worker->roster.pieces + (size_t)run * roster->piece_count;
    if (course->model->scene.interactions->sightings.count)
        roster->remains = buffer_append(
            &replay->remains, roster_remains(&worker->roster, &course->model->scene, run, 0),
            course->model->scene.interactions->sightings.count * size);
    return place;
}

const Member *census_replay(Worker *worker, int member, int64_t step, const double *record)
{
    Replay *replay = worker->replay;
    replay->course.plan.end = record[FIELD_TIME];
    replay->course.plan.steps = step;
    int place = copy_run(worker, member, replay);
    worker_load(replay->worker, &replay->batch, worker->snapshot_step);
    worker_advance(replay->worker, worker->snapshot_step, step);
    worker_find_lanes(replay->worker);

    Member *own = &replay->worker->members[place];
    Tile *tile = own->crew->loop->stepper->tile;
    memcpy(tile->record, record, tile->world->field_count * sizeof *record);
    move_to_first_run(worker->course, tile->record);
    tile_write(tile, own->lane, tile->record);
    own->has_ended = false;
    /* A body that ends at the same instant may do so a little early in the copy. */
    take_census(replay->worker, step, record[FIELD_TIME],
                record[FIELD_TIME] - GLANCE * worker->course->plan.dt);
    return own;
}
