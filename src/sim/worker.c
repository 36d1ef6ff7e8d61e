/* Sorting a batch into crews, and taking those through their steps and their births. */
#include "sim/worker.h"

#include "laws/path.h"
#include "sim/roster.h"

#include <stdlib.h>

static void count_evaluations(Worker *worker, const Crew *crew)
{
    worker->evaluations += loop_evaluations(crew->loop);
}

void worker_disband(Worker *worker)
{
    FOR_EACH (kind, worker->kept_kinds) {
        count_evaluations(worker, worker->crews[*kind]);
        worker->crews[*kind] = NULL;
    }
    worker->kept_kinds.items = NULL;
    worker->kept_kinds.count = 0;
    arena_free(&worker->crew_arena);
}

/* In whole vectors. What must grow is given some to spare. */
static int capacity_for(int count, bool has_grown)
{
    int spared = count > TILE_LANES ? count + count / 2 : (int)lesser_whole(4 * count, TILE_LANES);
    return ((has_grown ? spared : count) + 7) / 8 * 8;
}

static void make_room(Worker *worker, int count)
{
    Arena *arena = &worker->arena;
    if (count <= worker->capacity)
        return;
    int capacity = worker->capacity = capacity_for(count, worker->capacity);
    worker->members = ARENA_NEW(arena, Member, capacity);
    worker->batch_crews = ARENA_NEW(arena, Crew *, capacity);
    worker->births = ARENA_NEW(arena, Birth, capacity);
    worker->ended = ARENA_NEW(arena, Ending, capacity);
    worker->chosen = ARENA_NEW(arena, int, capacity);
    worker->rows = ARENA_NEW(arena, int, capacity);
    worker->lanes = ARENA_NEW(arena, int, capacity);
    worker->times = ARENA_NEW(arena, double, capacity);
    worker->row_times = ARENA_NEW(arena, double, capacity);
    worker->row_bodies = ARENA_NEW(arena, BodyId, capacity);
    worker->row_endings = ARENA_NEW(arena, const char *, capacity);
    worker->row_values = ARENA_NEW(arena, double *, worker->course->options->columns.count);
    for (int column = 0; column < worker->course->options->columns.count; column++)
        worker->row_values[column] = ARENA_NEW(arena, double, capacity);
}

static Crew *create_crew(Worker *worker, int kind, int capacity)
{
    const Course *course = worker->course;
    const World *world = &course->model->worlds.items[kind];
    Arena *arena = &worker->crew_arena;
    Crew *crew = ARENA_NEW(arena, Crew, 1);
    crew->loop = loop_create(arena, course, world, &worker->roster, capacity, worker->witness);
    crew->row_observer = observer_create(arena, course, world, &worker->roster, capacity);
    if ((course->sink->event || course->sink->meeting) && !course->has_census)
        crew->event_observer = observer_create(arena, course, world, &worker->roster, 1);
    return crew;
}

static Crew *crew_of(Worker *worker, int kind)
{
    Crew *crew = worker->crews[kind];
    int count = worker->kind_counts[kind];
    if (crew && crew->is_in_batch)
        return crew;
    if (!crew)
        LIST_PUSH(&worker->crew_arena, worker->kept_kinds, kind);
    if (!crew || crew->loop->stepper->tile->capacity < count) {
        if (crew)
            count_evaluations(worker, crew);
        crew = worker->crews[kind] = create_crew(worker, kind, capacity_for(count, crew));
    }
    crew->is_in_batch = true;
    crew->loop->lane_count = 0;
    crew->loop->has_warned = false;
    worker->kind_counts[kind] = 0;
    return worker->batch_crews[worker->crew_count++] = crew;
}

static int compare_births(const void *left, const void *right)
{
    const Birth *a = left, *b = right;
    return a->time != b->time ? ORDER_OF(a->time, b->time) : ORDER_OF(a->member, b->member);
}

/* Tells a coupled crew when to wait for its next body, and starts its islands from this time. */
static void start_islands(Worker *worker, Crew *crew, int64_t step, double time)
{
    int next = worker->born_count;
    while (next < worker->birth_count && worker->members[worker->births[next].member].crew != crew)
        next++;
    crew->loop->next_birth = next < worker->birth_count ? worker->births[next].time : INFINITY;
    crew->has_newborn = false;
    islands_start(crew->loop, step, time);
}

static int kind_of(const Worker *worker, int member)
{
    return worker->course->model->groups.items[(int)worker_record(worker, member)[FIELD_GROUP]]
        .kind;
}

void worker_load(Worker *worker, Batch *batch, int64_t first_step)
{
    for (int index = 0; index < worker->crew_count; index++)
        worker->batch_crews[index]->is_in_batch = false;
    if (worker->kept_kinds.count > TILE_LANES)
        worker_disband(worker);
    make_room(worker, batch->count);
    worker->batch = batch;
    worker->born_count = worker->birth_count = worker->crew_count = worker->ended_count = 0;
    for (int member = 0; member < batch->count; member++)
        worker->kind_counts[kind_of(worker, member)]++;
    for (int member = 0; member < batch->count; member++) {
        const double *record = worker_record(worker, member);
        double is_written;
        program_evaluate(worker->course->selects, record, &is_written);
        BodyId id = {(int)record[FIELD_RUN], (int)record[FIELD_GROUP],
                     (int64_t)record[FIELD_INDEX]};
        Crew *crew = crew_of(worker, kind_of(worker, member));
        bool is_ghost = worker->course->ghosts.count &&
                        record[FIELD_ISLAND] != roster_island(worker->course, id);
        worker->members[member] = (Member){id,
                                           crew,
                                           record[FIELD_ISLAND],
                                           .lane = -1,
                                           .is_written = is_written != 0 && !is_ghost,
                                           .is_ghost = is_ghost};
        if (record[FIELD_MODE] == RECORD_UNBORN)
            worker->births[worker->birth_count++] = (Birth){record[FIELD_BIRTH], member};
        else
            loop_add(crew->loop, record, member, first_step);
    }
    if (worker->course->is_by_runs)
        qsort(worker->births, worker->birth_count, sizeof *worker->births, compare_births);
    for (int index = 0; index < worker->crew_count; index++)
        if (worker->batch_crews[index]->loop->world->kind.is_coupled)
            start_islands(worker, worker->batch_crews[index], first_step - 1,
                          plan_time(&worker->course->plan, first_step - 1));
}

static void send_to(Loop *loop, int64_t horizon)
{
    loop->horizon = horizon;
    if (loop->trial)
        loop_advance_continuously(loop);
    else
        loop_advance_plainly(loop);
}

/* A path that reads the previous row's position goes one step at a time. */
static void advance_by_rows(Loop *loop, int64_t first, int64_t last)
{
    Tile *tile = loop->stepper->tile;
    double **fields = tile->columns + loop->world->scene->path_field;
    for (int64_t step = first; step <= last; step++) {
        double row_time = plan_time(&loop->course->plan, step);
        loop->horizon = step;
        if (!loop_gather(loop, false))
            continue;
        for (int lane = 0; lane < tile->count; lane++) {
            for (int axis = 0; axis < 3 && fields[PATH_ROW_TIME][lane] < row_time; axis++)
                fields[PATH_PREVIOUS + axis][lane] = tile->columns[FIELD_POSITION + axis][lane];
            fields[PATH_ROW_TIME][lane] = row_time;
        }
        loop->stepper->is_stale = true;
        send_to(loop, step);
    }
}

static void advance(Loop *loop, int64_t first, int64_t last)
{
    if (loop->world->kind.path && loop->world->kind.path->goes_by_rows)
        advance_by_rows(loop, first, last);
    else
        send_to(loop, last);
}

/* A lone body has its own clock, and is born ahead of the others. An island is first brought to the
 * time of the birth. */
static void give_births(Worker *worker, int64_t first_step, double until)
{
    for (double time; (time = worker_next_birth(worker)) <= until;) {
        int64_t step = plan_step_holding(&worker->course->plan, time);
        bool has_coupled = false;
        for (; worker_next_birth(worker) == time; worker->born_count++) {
            int member = worker->births[worker->born_count].member;
            Crew *crew = worker->members[member].crew;
            if (crew->loop->world->kind.is_coupled && !crew->has_newborn) {
                advance(crew->loop, first_step, step);
                has_coupled = crew->has_newborn = true;
            }
            loop_give_birth(crew->loop, worker_record(worker, member), member);
        }
        for (int index = 0; has_coupled && index < worker->crew_count; index++)
            if (worker->batch_crews[index]->has_newborn)
                start_islands(worker, worker->batch_crews[index], step, time);
    }
}

/* Under a plain integrator a body joins the others on the row of its birth, which ends the span. */
void worker_advance(Worker *worker, int64_t first, int64_t last)
{
    double end = plan_time(&worker->course->plan, last);
    give_births(worker, first, worker->course->model->scene.is_continuous ? end : -1);
    for (int index = 0; index < worker->crew_count; index++)
        advance(worker->batch_crews[index]->loop, first, last);
    give_births(worker, first, end);
}

void worker_find_lanes(Worker *worker)
{
    for (int index = 0; index < worker->crew_count; index++) {
        const Loop *loop = worker->batch_crews[index]->loop;
        for (int lane = 0; lane < loop->lane_count; lane++)
            worker->members[(int)loop->clock.member[lane]].lane = lane;
    }
}
