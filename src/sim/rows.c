/* Measuring a batch's rows, into its buffers. */
#include "sim/worker.h"

#include <stdlib.h>

/* The rows of one step, in the order of the members. */
typedef struct {
    int64_t step;
    double time;
    int count;
    int members[TILE_LANES];
    double times[TILE_LANES];
    BodyId bodies[TILE_LANES];
    const char *ended_by[TILE_LANES];
} Chosen;

static void choose(const Worker *worker, int index, Chosen *chosen)
{
    const Member *member = &worker->members[index];
    const Plan *plan = &worker->course->plan;
    if (member->lane < 0 || !member->is_written || member->has_failed)
        return;
    chosen->members[chosen->count] = index;
    chosen->times[chosen->count] = member->has_ended ? member->end_time : chosen->time;
    chosen->bodies[chosen->count] = member->id;
    chosen->ended_by[chosen->count++] =
        member->has_ended || chosen->step < plan->steps ? member->ended_by : "duration";
}

/* Measures the rows of one crew, and sets `rows` to their places. Returns whether all are finite.
 */
static bool measure_crew(const Worker *worker, const Crew *crew, const Chosen *chosen, int *rows,
                         int *count)
{
    int lanes[TILE_LANES];
    double times[TILE_LANES];
    *count = 0;
    for (int row = 0; row < chosen->count; row++) {
        const Member *member = &worker->members[chosen->members[row]];
        rows[*count] = row;
        lanes[*count] = member->lane;
        times[*count] = chosen->times[row];
        *count += member->crew == crew;
    }
    if (!*count)
        return true;
    observer_take_lanes(crew->row_observer, crew->loop->stepper->tile, lanes, times, *count);
    return observer_measure(crew->row_observer, chosen->step);
}

/* Returns the columns' values, and sets whether all are finite. */
static const double *const *measure(const Worker *worker, const Chosen *chosen, bool *is_finite)
{
    *is_finite = true;
    for (int index = 0; index < worker->crew_count; index++) {
        const Crew *crew = worker->batch_crews[index];
        int rows[TILE_LANES], count;
        *is_finite &= measure_crew(worker, crew, chosen, rows, &count);
        if (count == chosen->count)
            return crew->row_observer->values;
        for (int column = 0; count && column < worker->course->options->columns.count; column++)
            for (int lane = 0; lane < count; lane++)
                worker->row_values[column][rows[lane]] = crew->row_observer->values[column][lane];
    }
    return (const double *const *)worker->row_values;
}

/* Fails the bodies that have such a value, and takes their rows out. */
static void fail_non_finite(Worker *worker, Chosen *chosen, const double *const *values)
{
    const Columns *columns = &worker->course->options->columns;
    int count = chosen->count;
    for (int row = 0; row < count; row++) {
        for (int column = 0; column < columns->count; column++) {
            if (isfinite(values[column][row]))
                continue;
            Error error;
            error_set(&error, ERROR_SIMULATION, "the column \"%s\" is not a finite number",
                      columns->items[column].label);
            happenings_fail(worker, chosen->members[row], chosen->step, chosen->times[row], error);
            break;
        }
    }
    chosen->count = 0;
    for (int row = 0; row < count; row++)
        choose(worker, chosen->members[row], chosen);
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

static void write_chosen(Worker *worker, Chosen *chosen)
{
    const Course *course = worker->course;
    Batch *batch = worker->batch;
    if (!chosen->count)
        return;
    bool is_finite;
    const double *const *values = measure(worker, chosen, &is_finite);
    if (!is_finite && !course->options->allows_non_finite) {
        fail_non_finite(worker, chosen, values);
        write_chosen(worker, chosen);
        return;
    }
    Rows rows = {chosen->step,   chosen->count,    chosen->times,
                 chosen->bodies, chosen->ended_by, values};
    if (course->sink->encode)
        course->sink->encode(course->sink->context, &rows, &batch->rows);
    else
        encode_records(course, &rows, &batch->rows);
    buffer_append(&batch->segments, &(Segment){chosen->step, batch->rows.size}, sizeof(Segment));
}

static void start_step(const Worker *worker, Chosen *chosen, int64_t step)
{
    chosen->step = step;
    chosen->time = plan_time(&worker->course->plan, step);
    chosen->count = 0;
}

static int compare_wholes(const void *a, const void *b)
{
    return ORDER_OF(*(const int64_t *)a, *(const int64_t *)b);
}

void rows_write(Worker *worker, int64_t step, bool is_due)
{
    if (!worker->course->sink->row && !worker->course->sink->encode)
        return;
    Chosen chosen;
    int64_t keys[TILE_LANES]; /* By step, and then by member. */
    int count = 0;
    for (int index = 0; index < worker->ended_count; index++) {
        int member = worker->ended[index];
        if (!is_due || worker->members[member].end_step < step)
            keys[count++] = worker->members[member].end_step * TILE_LANES + member;
    }
    qsort(keys, count, sizeof *keys, compare_wholes);
    for (int next = 0; next < count; write_chosen(worker, &chosen))
        for (start_step(worker, &chosen, keys[next] / TILE_LANES);
             next < count && keys[next] / TILE_LANES == chosen.step; next++)
            choose(worker, (int)(keys[next] % TILE_LANES), &chosen);
    if (!is_due)
        return;
    start_step(worker, &chosen, step);
    for (int member = 0; member < worker->born_count; member++)
        if (!worker->members[member].has_ended || worker->members[member].end_step == step)
            choose(worker, member, &chosen);
    write_chosen(worker, &chosen);
}
