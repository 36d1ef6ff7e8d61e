/* Keeps the records of a loop's bodies up to date, and tells of the marks that they meet. It reads
 * the motion, and writes only the fields of model/history.h. */
#include "sim/loop.h"
#include "sim/tracker.h"

struct Chronicle {
    LIST(Tracker *) trackers; /* Each comes after those that it reads. */
    Tracker *marks;           /* Or NULL. */
    double *shares;
};

/* Whether the program reads the field, itself or through a total. */
static bool is_read(const Course *course, const Program *program, int field)
{
    const Scene *scene = &course->model->scene;
    bool found = program_reads(program, field);
    FOR_EACH (tally, course->tallies)
        found |= tally->summand && program_reads(program, tally_input(scene, tally->number)) &&
                 is_read(course, tally->summand, field);
    return found;
}

static bool is_needed(const Course *course, const Record *record)
{
    const Histories *histories = &course->model->histories;
    if (record->kind == RECORD_MARKS)
        return course->sink->event != NULL;
    if (is_read(course, course->columns, record->field))
        return true;
    for (const Record *later = record + 1;
         later < histories->records.items + histories->records.count; later++)
        if (program_reads(later->update, record->field) && is_needed(course, later))
            return true;
    return false;
}

Chronicle *chronicle_create(Loop *loop)
{
    const Tile *tile = loop->stepper->tile;
    Chronicle own = {0};
    FOR_EACH (record, loop->course->model->histories.records) {
        if (!is_needed(loop->course, record))
            continue;
        Tracker *tracker =
            tracker_create(loop->course, record, tile, loop->trial, loop->clock.step);
        FOR_EACH (earlier, own.trackers)
            if (program_reads(record->update, (*earlier)->record->field))
                LIST_PUSH(tile->arena, tracker->inner, *earlier);
        loop->keeps_awake |= record->kind == RECORD_INTEGRAL ||
                             graph_reads(loop->world->scene->graph, record->formula,
                                         TRAIT_TIME | TRAIT_OTHERS | TRAIT_HISTORY) ||
                             tracker->observer->course->tallies.count;
        if (record->kind == RECORD_MARKS)
            own.marks = tracker;
        else
            LIST_PUSH(tile->arena, own.trackers, tracker);
    }
    if (!own.trackers.count && !own.marks)
        return NULL;
    own.shares = tile_new_column(tile);
    return arena_copy(tile->arena, &own, 1, sizeof own);
}

/* The later records go first, as they read the earlier ones as of the last row. */
void chronicle_take_row(Loop *loop, int64_t step, double time)
{
    Tile *tile = loop->stepper->tile;
    for (int index = loop->chronicle->trackers.count - 1; index >= 0; index--) {
        Tracker *tracker = loop->chronicle->trackers.items[index];
        Observer *observer = tracker->observer;
        double *const *fields = tile->columns + tracker->record->field;
        for (int lane = 0; lane < tile->count; lane++)
            tracker->sources[lane] = lane;
        tile_fill(tile, tracker->from, time);
        observer_take_lanes(observer, tile, tracker->sources, tracker->from, tile->count);
        observer_evaluate(observer, step);
        observer_tally_within(observer);
        observer_conclude(observer);
        tile_copy(tile, fields[RECORD_LAST], observer->values[0]);
        tile_copy(tile, fields[RECORD_VALUE], observer->values[1]);
        tile_fill(tile, fields[RECORD_TIME], time);
    }
}

static void begin(Tracker *tracker, const Tile *tile)
{
    double *const *fields = tile->columns + tracker->record->field;
    tile_copy(tile, tracker->first_values, fields[RECORD_VALUE]);
    tile_copy(tile, tracker->first_scales, fields[RECORD_SCALE]);
}

void chronicle_begin(Loop *loop)
{
    FOR_EACH (tracker, loop->chronicle->trackers)
        begin(*tracker, loop->stepper->tile);
    if (loop->chronicle->marks)
        begin(loop->chronicle->marks, loop->stepper->tile);
}

/* Writes the record into the lanes of a tile. `sources` are theirs in the loop's, or NULL. */
static void store(const Tracker *tracker, Tile *tile, const int *sources)
{
    double *const *fields = tile->columns + tracker->record->field;
    for (int lane = 0; lane < tile->count; lane++) {
        const Way *way = &tracker->ways[sources ? sources[lane] : lane];
        fields[RECORD_VALUE][lane] = way->value;
        fields[RECORD_SCALE][lane] = way->scale;
    }
}

void chronicle_visit(Loop *loop, const double *shares)
{
    Chronicle *chronicle = loop->chronicle;
    Search *search = loop->search;
    const Sink *sink = loop->course->sink;
    if (!sink->event || sink->events_omit_columns)
        return;
    tile_fill(loop->stepper->tile, chronicle->shares, 0);
    for (int lane = 0; lane < search->tile->count; lane++)
        chronicle->shares[search->sources[lane]] = shares[lane] <= 1 ? shares[lane] : 0;
    tile_share_greatest(loop->stepper->tile, chronicle->shares);
    FOR_EACH (tracker, chronicle->trackers) {
        tracker_follow(*tracker, chronicle->shares);
        store(*tracker, search->tile, search->sources);
    }
}

/* The body as it is at the meeting, with all its records. */
static void describe_meeting(Loop *loop, Meeting meeting, double *record)
{
    Tracker *marks = loop->chronicle->marks;
    Tile *tile = loop->stepper->tile, *seat = marks->observer->tile;
    tile_read(tile, meeting.lane, record);
    seat->count = 1;
    dense_fit(&marks->dense, 0, loop->trial, meeting.lane);
    marks->shares[0] = meeting.share;
    dense_place(&marks->dense, marks->shares, seat);
    for (int field = FIELD_TIME; field < FIELD_MASS; field++)
        record[field] = seat->columns[field][0];
    const Path *path = world_is_scripted(loop->world, record) ? loop->world->kind.path : NULL;
    for (int axis = 0; path && axis < 3; axis++) {
        const Scene *scene = loop->world->scene;
        record[FIELD_POSITION + axis] = scene_evaluate(scene, path->position.axes[axis], record);
        record[FIELD_VELOCITY + axis] = scene_evaluate(scene, path->velocity.axes[axis], record);
    }
    record[marks->record->field] = meeting.number + 1;
    tile_fill(tile, marks->inner_shares, 0);
    marks->inner_shares[meeting.lane] = meeting.share;
    tile_share_greatest(tile, marks->inner_shares);
    FOR_EACH (tracker, loop->chronicle->trackers) {
        tracker_follow(*tracker, marks->inner_shares);
        record[(*tracker)->record->field] = (*tracker)->ways[meeting.lane].value;
    }
    world_weigh(loop->world, record);
}

static void tell_meetings(Loop *loop)
{
    const Tracker *marks = loop->chronicle->marks;
    const Listener *listener = &loop->witness.listener;
    for (int index = 0; index < marks->meeting_count; index++) {
        Meeting meeting = marks->meetings.items[index];
        Instant *instant = loop->instant;
        instant_begin(instant, (int)loop->clock.member[meeting.lane],
                      (int64_t)loop->clock.step[meeting.lane]);
        describe_meeting(loop, meeting, instant->before);
        listener->hear(listener->context, instant, EVENT_OWN, marks->histories->mark_trigger,
                       instant->before);
    }
}

static void take_substeps(Loop *loop, Tracker *tracker, bool is_cut)
{
    tracker_follow(tracker, loop->chronicle->shares);
    store(tracker, loop->stepper->tile, NULL);
    if (is_cut)
        store(tracker, loop->search->tile, loop->search->sources);
}

void chronicle_take_substeps(Loop *loop, bool is_cut)
{
    Chronicle *chronicle = loop->chronicle;
    const Trial *trial = loop->trial;
    double *shares = chronicle->shares;
    for (int lane = 0; lane < loop->stepper->tile->count; lane++)
        shares[lane] = trial->error[lane] <= 1 && trial->h[lane] > 0;
    for (int lane = 0; is_cut && lane < loop->search->tile->count; lane++)
        shares[loop->search->sources[lane]] *= lesser(loop->ends[lane], 1);
    if (chronicle->marks) {
        take_substeps(loop, chronicle->marks, is_cut);
        tell_meetings(loop);
    }
    FOR_EACH (tracker, chronicle->trackers)
        take_substeps(loop, *tracker, is_cut);
}
