#include "base/memory.h"
#include "integrate/stiff.h"
#include "sim/loop.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Compacting the lanes costs about as much as a substep, so it waits for this share to be idle. */
enum { IDLE_SHARE = 8 };

static Contacts *create_contacts(const Tile *tile)
{
    Contacts *contacts = ARENA_NEW(tile->arena, Contacts, 1);
    *contacts = (Contacts){.positions = tile_new_vectors(tile),
                           .velocities = tile_new_vectors(tile),
                           .blows = ARENA_NEW(tile->arena, Span, tile->capacity),
                           .earlier = ARENA_NEW(tile->arena, double, tile->world->field_count)};
    return contacts;
}

/* A run that may be given up shares the budget of one step among all, within reason. */
static double most_tries(const Course *course)
{
    double shares = course->options->is_expendable ? (double)course->plan.steps : 1;
    return ACCURATE_WORK_BUDGET / greater(1, lesser(shares, 1000));
}

Loop *loop_create(Arena *arena, const Course *course, const World *world, const Roster *roster,
                  int capacity, Witness witness)
{
    Resolution resolution = {course->plan.dt, course->plan.tolerance};
    Loop *loop = ARENA_NEW(arena, Loop, 1);
    *loop = (Loop){world,
                   course,
                   witness,
                   stepper_create(arena, world, resolution, capacity),
                   instant_create(arena, world, resolution, witness.listener),
                   .flags = ARENA_NEW(arena, LaneFlag, capacity),
                   .order = ARENA_NEW(arena, int, capacity),
                   .others = ARENA_NEW(arena, int, capacity)};
    coupling_attach(loop->stepper->tile, roster);
    Clock *clock = &loop->clock;
    double **columns[] = {&clock->member, &clock->step,    &clock->start,    &clock->finish,
                          &clock->length, &clock->elapsed, &loop->remaining, &loop->wanted,
                          &loop->ends,    &loop->spare,    &clock->pause,    &clock->stir};
    for (int index = 0; index < COUNT_OF(columns); index++)
        *columns[index] = tile_new_column(loop->stepper->tile);
    if (world->scene->is_continuous)
        loop->trial = trial_create(loop->stepper, most_tries(course));
    else if (witness.warn)
        loop->stepper->tile->damping_limit = (1 - 1e-15) / resolution.dt;
    loop->contacts = world->kind.has_heaps ? create_contacts(loop->stepper->tile) : NULL;
    loop->lookout = loop->contacts && loop->trial ? lookout_create(loop->trial) : NULL;
    loop->chronicle = chronicle_create(loop);
    return loop;
}

int64_t loop_evaluations(const Loop *loop)
{
    const Tile *tiles[] = {loop->stepper->tile, loop->instant->probe->tile, loop->meeting,
                           loop->search ? loop->search->tile : NULL,
                           loop->trial ? loop->trial->stiff->tile : NULL};
    int64_t sum = 0;
    for (int index = 0; index < COUNT_OF(tiles); index++)
        sum += tiles[index] ? tiles[index]->evaluations : 0;
    return sum;
}

/* A step at or before the one in which a body whose life ends at `end` lives its last. */
static double last_step_at_least(const Plan *plan, double end)
{
    return floor(lesser(end, plan->end) / plan->dt * (1 - ROUNDING));
}

int64_t loop_first_last_step(const Loop *loop)
{
    const Tile *tile = loop->stepper->tile;
    double earliest = INFINITY;
    for (int lane = 0; lane < tile->count; lane++)
        earliest = lesser(earliest, tile->columns[FIELD_END][lane]);
    return (int64_t)last_step_at_least(&loop->course->plan, earliest);
}

void loop_start_step(Loop *loop, int lane, int64_t number)
{
    const Plan *plan = &loop->course->plan;
    double step = loop->clock.step[lane] = (double)number;
    if (!loop->trial)
        return;
    StepStart columns = loop_step_start(loop);
    if (loop_is_asleep(&columns, lane))
        step = greater(step, last_step_at_least(plan, columns.ends[lane]));
    loop_enter_step(&columns, lane, true, step, plan_time(plan, (int64_t)step - 1));
}

void loop_cut_step(Loop *loop, int lane)
{
    const Plan *plan = &loop->course->plan;
    const Clock *clock = &loop->clock;
    int64_t step = (int64_t)clock->step[lane];
    double row = clock->step[lane] * plan->numerator / plan->denominator;
    double finish = clock->finish[lane] =
        lesser(plan_time(plan, step), loop_step_start(loop).ends[lane]);
    bool is_whole = finish == row && clock->start[lane] == plan_time(plan, step - 1);
    clock->length[lane] = is_whole ? plan->dt : finish - clock->start[lane];
}

void loop_go_on(Loop *loop, int lane, int64_t step, double time)
{
    bool is_on_row = time == plan_time(&loop->course->plan, step);
    loop_start_step(loop, lane, step + is_on_row);
    if (!is_on_row && loop->clock.step[lane] == (double)step) {
        loop->trial->start_time[lane] = loop->clock.start[lane] = time;
        loop_cut_step(loop, lane);
    }
}

void loop_add(Loop *loop, const double *record, int member, int64_t step)
{
    Tile *tile = loop->stepper->tile;
    int lane = loop->lane_count++;
    assert(lane < tile->capacity);
    tile_write(tile, lane, record);
    loop->clock.member[lane] = member;
    loop->clock.stir[lane] = STIR_NONE;
    loop_start_step(loop, lane, step);
    loop->stepper->is_stale = true;
}

Instant *loop_begin_instant(Loop *loop, int lane)
{
    instant_begin(loop->instant, (int)loop->clock.member[lane], (int64_t)loop->clock.step[lane]);
    return loop->instant;
}

/* Whether the others must hear of the instant. A heap's supports depend on all its forces. */
static bool is_news(const Loop *loop, int lane)
{
    const World *world = loop->world;
    const double *record = loop->instant->probe->record;
    double *const *columns = loop->stepper->tile->columns;
    bool has_changed = loop->instant->has_jumped || loop->instant->has_new_facets ||
                       record[FIELD_PINS] != columns[FIELD_PINS][lane];
    for (int margin = world->first_guard_margin; loop->contacts && margin < world->active.end;
         margin++) {
        int field = world_guard(world, margin)->input;
        has_changed |= islessgreater(record[field], columns[field][lane]);
    }
    return has_changed;
}

void loop_end_instant(Loop *loop, int lane, bool is_over)
{
    Instant *instant = loop->instant;
    const double *record = instant->probe->record;
    bool has_expired =
        is_over && record[FIELD_END] <= plan_time(&loop->course->plan, instant->step);
    if (is_over && !instant->has_ended && loop->world->watches.count) {
        instant->is_surveyed = false;
        instant_resolve(instant, OCCASION_LAST);
    }
    if (has_expired)
        instant_raise(instant, EVENT_EXPIRE, 0, NULL);
    if ((is_over || instant->has_ended) &&
        loop->witness.conclude(loop->witness.listener.context, instant, has_expired))
        loop->clock.step[lane] = INFINITY;
    bool is_gone = loop->clock.step[lane] == INFINITY, is_coupled = loop->world->kind.is_coupled;
    if (is_coupled && (is_gone || is_news(loop, lane)))
        loop->clock.stir[lane] = STIR_OF_CHANGE;
    tile_write(loop->stepper->tile, lane, record);
    loop->has_lost |= is_gone && is_coupled;
    loop->stepper->is_stale |= !is_gone || is_coupled;
}

void loop_meet_birth(Loop *loop, int lane)
{
    Instant *instant = loop->instant;
    const double *own = instant->probe->record;
    if (loop->course->model->groups.items[(int)own[FIELD_GROUP]].emitter)
        instant_raise(instant, EVENT_BIRTH, 0, NULL);
    if (!instant->has_ended)
        instant_resolve(instant, OCCASION_BIRTH);
    loop_end_instant(loop, lane,
                     own[FIELD_BIRTH] >= lesser(own[FIELD_END], loop->course->plan.end));
}

void loop_give_birth(Loop *loop, const double *record, int member)
{
    const Model *model = loop->course->model;
    const Plan *plan = &loop->course->plan;
    Instant *instant = loop->instant;
    double *own = instant->probe->record, birth = record[FIELD_BIRTH];
    int64_t step = plan_step_holding(plan, birth);
    int lane = loop->lane_count++;
    assert(lane < loop->stepper->tile->capacity);
    loop->clock.member[lane] = member;
    loop->clock.step[lane] = (double)step;
    loop_begin_instant(loop, lane);
    probe_take_record(instant->probe, record);
    own[FIELD_MODE] = MODE_FREE;
    own[FIELD_SUBSTEP] = plan->dt;
    instant->has_ended = !model_start_body(model, own, &instant->error);
    own[FIELD_END] = plan_snap(plan, own[FIELD_END]);
    if (loop->world->kind.is_coupled && !instant->has_ended) {
        tile_write(loop->stepper->tile, lane, own);
        loop->clock.stir[lane] = STIR_OF_BIRTH;
        return;
    }
    loop_meet_birth(loop, lane);
    if (loop->clock.step[lane] < INFINITY)
        loop_go_on(loop, lane, step, birth);
}

static void permute(double *column, const int *order, int first, int end, double *spare)
{
    for (int lane = first; lane < end; lane++)
        spare[lane] = column[order[lane]];
    memcpy(column + first, spare + first, (end - first) * sizeof *column);
}

/* Gives each lane from `first` to `end` the contents of the one that `loop->order` names. */
static void reorder(Loop *loop, int first, int end)
{
    const Clock *clock = &loop->clock;
    const Trial *trial = loop->trial;
    for (int field = 0; field < loop->world->field_count; field++)
        permute(loop->stepper->tile->columns[field], loop->order, first, end, loop->spare);
    double *const common[] = {clock->member, clock->step, clock->pause, clock->stir};
    for (int index = 0; index < (loop->world->kind.is_coupled ? 4 : 2); index++)
        permute(common[index], loop->order, first, end, loop->spare);
    if (trial) {
        double *const columns[] = {clock->start,   clock->finish,      clock->length,
                                   clock->elapsed, trial->start_time,  trial->tries,
                                   trial->noise,   trial->most_growth, trial->aim};
        for (int index = 0; index < COUNT_OF(columns); index++)
            permute(columns[index], loop->order, first, end, loop->spare);
    }
    loop->stepper->is_stale = true;
}

/* Of the first `count` lanes, moves those whose step is at most `last` to the front, and returns
 * their number. The order is kept, so that islands stay together. */
static int partition(Loop *loop, int count, double last)
{
    const double *steps = loop->clock.step;
    int *order = loop->order, *others = loop->others, kept = 0, other_count = 0;
    for (int lane = 0; lane < count; lane++) {
        order[kept] = others[other_count] = lane;
        kept += steps[lane] <= last;
        other_count += !(steps[lane] <= last);
    }
    int first = other_count ? others[0] : count;
    if (first >= kept)
        return kept;
    memcpy(order + kept, others, other_count * sizeof *others);
    reorder(loop, first, count);
    return kept;
}

typedef struct {
    double island, order;
    int lane;
} Place;

static int compare_places(const void *left, const void *right)
{
    const Place *a = left, *b = right;
    return a->island != b->island ? ORDER_OF(a->island, b->island) : ORDER_OF(a->order, b->order);
}

void loop_order_by_island(const Loop *loop, int *lanes, int count)
{
    Place *places = memory_resize(NULL, count, sizeof *places);
    const Tile *tile = loop->stepper->tile;
    for (int index = 0; index < count; index++) {
        int lane = lanes[index], number = coupling_number(tile->coupling, lane);
        places[index] = (Place){tile->columns[FIELD_ISLAND][lane],
                                number + (number == INT_MAX ? loop->clock.member[lane] : 0), lane};
    }
    qsort(places, count, sizeof *places, compare_places);
    for (int index = 0; index < count; index++)
        lanes[index] = places[index].lane;
    free(places);
}

void loop_sort_islands(Loop *loop)
{
    int count = loop->stepper->tile->count = loop->lane_count;
    for (int lane = 0; lane < count; lane++)
        loop->order[lane] = lane;
    loop_order_by_island(loop, loop->order, count);
    reorder(loop, 0, count);
    loop->has_lost = true; /* Any that ended earlier are back among the others. */
}

void loop_drop_gone(Loop *loop)
{
    Tile *tile = loop->stepper->tile;
    loop->lane_count = partition(loop, loop->lane_count, DBL_MAX);
    tile->count = (int)lesser_whole(tile->count, loop->lane_count);
}

VECTORISED static int loop_count_moving(const double *steps, int count, double horizon)
{
    int64_t moving = 0;
    FOR_LANES (lane, count)
        moving += steps[lane] <= horizon;
    return (int)moving;
}

/* A step swaps the state's columns with spare ones, so a lane that waits must be in both. */
static void keep_waiting_lanes(const Loop *loop)
{
    const Stepper *stepper = loop->stepper;
    double *const *columns = stepper->tile->columns;
    double *const spares[] = {stepper->position.x, stepper->position.y, stepper->position.z,
                              stepper->velocity.x, stepper->velocity.y, stepper->velocity.z};
    int first = stepper->tile->count;
    size_t size = (loop->lane_count - first) * sizeof(double);
    for (int index = 0; index < COUNT_OF(spares); index++)
        memcpy(spares[index] + first, columns[FIELD_POSITION + index] + first, size);
    if (loop->trial)
        memcpy(loop->trial->peak_speed + first, columns[FIELD_PEAK_SPEED] + first, size);
}

bool loop_gather(Loop *loop, bool may_idle)
{
    Tile *tile = loop->stepper->tile;
    /* After a failure, only the steps up to it still matter. */
    loop->horizon = lesser_whole(loop->horizon, loop->course->earliest_failure);
    double horizon = (double)loop->horizon;
    int count = loop->lane_count, moving = loop_count_moving(loop->clock.step, count, horizon);
    if (!moving)
        return false;
    while (loop->clock.step[count - 1] > horizon)
        count--;
    may_idle &= !loop->has_lost;
    loop->has_lost = false;
    if (moving < count && (!may_idle || (count - moving) * IDLE_SHARE >= count))
        count = partition(loop, count, horizon);
    loop->stepper->is_stale |= count > tile->count;
    tile->count = count;
    if (count < loop->lane_count)
        keep_waiting_lanes(loop);
    return true;
}
