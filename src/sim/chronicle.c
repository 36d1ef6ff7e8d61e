/* Keeps the records of a loop's bodies up to date, and tells of the marks that they meet. It reads
 * the motion, and writes only the fields of model/history.h. */
#include "sim/loop.h"
#include "sim/tracker.h"

struct Chronicle {
    LIST(Tracker *) trackers; /* Each comes after those that it reads. */
    Tracker *marks;           /* Or NULL. */
    double *shares;

    /* To work out the columns at many meetings at once. It is NULL if they need more than the
     * body's own record and its dense output. */
    Observer *sampler;
    double *values; /* The columns at one meeting. */
};

enum { SAMPLER_LANES = 32 };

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
        return course->sink->event || course->sink->meeting;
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
    const Course *course = loop->course;
    own.values = ARENA_NEW(tile->arena, double, course->options->columns.count);
    if (!own.trackers.count && !course->has_census && !loop->world->kind.path)
        own.sampler = observer_create(tile->arena, course, loop->world, NULL, SAMPLER_LANES);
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
    dense_place_one(&marks->dense, 0, meeting.share, seat, 0);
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

/* Tells of a meeting, whose columns are in the chronicle's `values`. */
static void tell_meeting(Loop *loop, Meeting meeting, double time)
{
    Row row = {(int64_t)loop->clock.step[meeting.lane], time, .values = loop->chronicle->values};
    loop->witness.meet(loop->witness.listener.context, (int)loop->clock.member[meeting.lane], row,
                       meeting.number);
}

static void sample_one(Loop *loop, Meeting meeting)
{
    Instant *instant = loop->instant;
    instant_begin(instant, (int)loop->clock.member[meeting.lane],
                  (int64_t)loop->clock.step[meeting.lane]);
    describe_meeting(loop, meeting, instant->before);
    loop->witness.measure(loop->witness.listener.context, instant, instant->before,
                          loop->chronicle->values);
    tell_meeting(loop, meeting, instant->before[FIELD_TIME]);
}

/* Gives each meeting a lane of the sampler, with the body as it is there. */
static void seat_meetings(Loop *loop, const Meeting *meetings, int count)
{
    Tracker *marks = loop->chronicle->marks;
    Observer *sampler = loop->chronicle->sampler;
    const Tile *tile = loop->stepper->tile;
    int lanes[SAMPLER_LANES] = {0};
    for (int seat = 0; seat < count; seat++)
        lanes[seat] = meetings[seat].lane;
    observer_take_lanes(sampler, tile, lanes, (const double[SAMPLER_LANES]){0}, count);
    for (int seat = 0; seat < count; seat++) {
        if (!seat || lanes[seat] != lanes[seat - 1])
            dense_fit(&marks->dense, 0, loop->trial, lanes[seat]);
        dense_place_one(&marks->dense, 0, meetings[seat].share, sampler->tile, seat);
        sampler->tile->columns[marks->record->field][seat] = meetings[seat].number + 1;
    }
}

static void sample_many(Loop *loop, const Meeting *meetings, int count)
{
    Chronicle *chronicle = loop->chronicle;
    Observer *sampler = chronicle->sampler;
    seat_meetings(loop, meetings, count);
    observer_evaluate(sampler, 0);
    for (int seat = 0; seat < count; seat++)
        sampler->inputs[OUTCOME_STEP][seat] = loop->clock.step[meetings[seat].lane];
    observer_conclude(sampler);
    for (int seat = 0; seat < count; seat++) {
        for (int column = 0; column < loop->course->options->columns.count; column++)
            chronicle->values[column] = sampler->values[column][seat];
        tell_meeting(loop, meetings[seat], sampler->tile->columns[FIELD_TIME][seat]);
    }
}

static void tell_meetings(Loop *loop)
{
    const Tracker *marks = loop->chronicle->marks;
    for (int first = 0, count = 1; first < marks->meeting_count; first += count) {
        if (loop->chronicle->sampler) {
            count = (int)lesser_whole(SAMPLER_LANES, marks->meeting_count - first);
            sample_many(loop, marks->meetings.items + first, count);
        } else {
            sample_one(loop, marks->meetings.items[first]);
        }
    }
}

static void take_substeps(Loop *loop, Tracker *tracker, bool is_cut)
{
    tracker_follow(tracker, loop->chronicle->shares);
    store(tracker, loop->stepper->tile, NULL);
    if (is_cut)
        store(tracker, loop->search->tile, loop->search->sources);
}

static void find_shares(Loop *loop, bool is_cut)
{
    const Trial *trial = loop->trial;
    double *shares = loop->chronicle->shares;
    for (int lane = 0; lane < loop->stepper->tile->count; lane++)
        shares[lane] = trial->error[lane] <= 1 && trial->h[lane] > 0;
    for (int lane = 0; is_cut && lane < loop->search->tile->count; lane++)
        shares[loop->search->sources[lane]] *= lesser(loop->ends[lane], 1);
}

/* When the marks are times, it is plain which substeps have none. Each is widened a little, as a
 * mark may be met within rounding. */
static void pass_over_unmarked(Loop *loop)
{
    const Trial *trial = loop->trial;
    const Tile *tile = loop->stepper->tile;
    for (int lane = 0; lane < tile->count; lane++) {
        Marks marks = loop->course->options->runs[(int)tile->columns[FIELD_RUN][lane]].marks;
        int next = marks_below(marks, trial->start_time[lane] * (1 - 0x1p-40));
        if (next == marks.count || marks.values[next] > trial->end_time[lane] * (1 + 0x1p-40))
            loop->chronicle->shares[lane] = 0;
    }
}

void chronicle_take_substeps(Loop *loop, bool is_cut)
{
    Chronicle *chronicle = loop->chronicle;
    if (chronicle->marks) {
        find_shares(loop, is_cut);
        if (chronicle->marks->record->formula == loop->world->scene->body.t)
            pass_over_unmarked(loop);
        take_substeps(loop, chronicle->marks, is_cut);
        tell_meetings(loop);
    }
    if (chronicle->trackers.count)
        find_shares(loop, is_cut);
    FOR_EACH (tracker, chronicle->trackers)
        take_substeps(loop, *tracker, is_cut);
}
