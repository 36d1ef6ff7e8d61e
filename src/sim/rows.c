#include "sim/rows.h"

typedef struct {
    int count;
    int lanes[TILE_LANES];
    double times[TILE_LANES];
    BodyId bodies[TILE_LANES];
    const char *ended_by[TILE_LANES];
} Chosen;

static void choose(const Worker *worker, double time, bool is_due, Chosen *chosen)
{
    const char *otherwise = worker->step == worker->course->plan.steps ? "duration" : NULL;
    int count = 0;
    for (const Member *member = worker->members; member < worker->members + worker->born_count;
         member++) {
        if (member->lane < 0 || !member->is_written || member->has_failed ||
            !(is_due || member->ended_by))
            continue;
        chosen->lanes[count] = member->lane;
        chosen->times[count] = member->ended_by ? member->end_time : time;
        chosen->bodies[count] = member->id;
        chosen->ended_by[count++] = member->ended_by ? member->ended_by : otherwise;
    }
    chosen->count = count;
}

static void fail_non_finite(Worker *worker, const Chosen *chosen)
{
    const Columns *columns = &worker->course->options->columns;
    for (int row = 0; row < chosen->count; row++) {
        for (int column = 0; column < columns->count; column++) {
            if (isfinite(worker->row_observer->values[column][row]))
                continue;
            Error error;
            error_set(&error, ERROR_SIMULATION, "the column \"%s\" is not a finite number",
                      columns->items[column].label);
            worker_fail(worker, worker->member_of_lane[chosen->lanes[row]], chosen->times[row],
                        error);
            break;
        }
    }
}

/* For a sink that takes rows one by one: each is a Row, with its values after it. */
static void encode_records(const Course *course, const Rows *rows, Buffer *bytes)
{
    for (int index = 0; index < rows->count; index++) {
        Row row = {rows->step, rows->times[index], rows->bodies[index], rows->ended_by[index],
                   NULL};
        buffer_append(bytes, &row, sizeof row);
        double *values = (double *)buffer_reserve(bytes, course_values_size(course));
        for (int column = 0; column < course->options->columns.count; column++)
            values[column] = rows->values[column][index];
        bytes->size += course_values_size(course);
    }
}

void rows_write(Worker *worker, double time, bool is_due)
{
    const Course *course = worker->course;
    Observer *observer = worker->row_observer;
    Batch *batch = worker->batch;
    Chosen chosen;
    choose(worker, time, is_due, &chosen);
    if (!chosen.count || (!course->sink->row && !course->sink->encode))
        return;
    observer_take_lanes(observer, worker->stepper->tile, chosen.lanes, chosen.times, chosen.count);
    if (!observer_measure(observer, worker->step) && !course->options->allows_non_finite) {
        fail_non_finite(worker, &chosen);
        rows_write(worker, time, is_due);
        return;
    }
    Rows rows = {
        .step = worker->step,
        .count = chosen.count,
        .times = chosen.times,
        .bodies = chosen.bodies,
        .ended_by = chosen.ended_by,
        .values = observer->values,
    };
    if (course->sink->encode)
        course->sink->encode(course->sink->context, &rows, &batch->rows);
    else
        encode_records(course, &rows, &batch->rows);
    buffer_append(&batch->segments, &(Segment){worker->step, batch->rows.size}, sizeof(Segment));
}
