/* Measuring a batch's rows, into its buffers. */
#include "sim/worker.h"

#include <stdlib.h>

/* The rows of one step, in the order of the members. They are in the worker's scratch. */
typedef struct {
    int64_t step;
    double time;
    int count;
    bool is_due; /* All the bodies are on this step's row. */
} Chosen;

static void choose(const Worker *worker, int index, Chosen *chosen)
{
    const Member *member = &worker->members[index];
    const Plan *plan = &worker->course->plan;
    if (member->lane < 0 || !member->is_written || member->has_failed)
        return;
    worker->chosen[chosen->count] = index;
    worker->row_times[chosen->count] = member->has_ended ? member->end_time : chosen->time;
    worker->row_bodies[chosen->count] = member->id;
    worker->row_endings[chosen->count++] =
        member->has_ended || chosen->step < plan->steps ? member->ended_by : "duration";
}

/* Measures the rows of one crew, and notes their places in `rows`. Returns their number. */
static int measure_crew(const Worker *worker, const Crew *crew, const Chosen *chosen)
{
    int count = 0;
    for (int row = 0; row < chosen->count; row++) {
        const Member *member = &worker->members[worker->chosen[row]];
        worker->rows[count] = row;
        worker->lanes[count] = member->lane;
        worker->times[count] = worker->row_times[row];
        count += member->crew == crew;
    }
    if (!count)
        return 0;
    observer_take_lanes(crew->row_observer, crew->loop->stepper->tile, worker->lanes, worker->times,
                        count);
    observer_evaluate(crew->row_observer, chosen->step);
    observer_conclude(crew->row_observer);
    return count;
}

/* Returns the columns' values. */
static const double *const *measure_apart(const Worker *worker, const Chosen *chosen)
{
    for (int index = 0; index < worker->crew_count; index++) {
        const Crew *crew = worker->batch_crews[index];
        int count = measure_crew(worker, crew, chosen);
        if (count == chosen->count)
            return crew->row_observer->values;
        for (int column = 0; count && column < worker->course->options->columns.count; column++)
            for (int lane = 0; lane < count; lane++)
                worker->row_values[column][worker->rows[lane]] =
                    crew->row_observer->values[column][lane];
    }
    return (const double *const *)worker->row_values;
}

static const double *const *measure_together(Worker *worker, const Chosen *chosen)
{
    if (chosen->is_due)
        census_take(worker, chosen->step);
    for (int row = 0; row < chosen->count; row++) {
        const Member *member = &worker->members[worker->chosen[row]];
        if (!chosen->is_due || worker->row_times[row] < chosen->time) {
            Tile *tile = member->crew->loop->stepper->tile;
            tile_read(tile, member->lane, tile->record);
            tile->record[FIELD_TIME] = member->end_time;
            member = census_replay(worker, worker->chosen[row], chosen->step, tile->record);
        }
        for (int column = 0; column < worker->course->options->columns.count; column++)
            worker->row_values[column][row] = census_value(member, column);
    }
    return (const double *const *)worker->row_values;
}

VECTORISED static bool rows_are_finite(const double *const *values, int column_count, int count)
{
    LaneFlag has_fault = 0;
    for (int column = 0; column < column_count; column++) {
        const double *own = values[column];
        FOR_LANES (lane, count)
            has_fault |= !(fabs(own[lane]) < INFINITY);
    }
    return !has_fault;
}

static const char *advice_on(const Course *course, const Column *column)
{
    const Scene *scene = &course->model->scene;
    bool reads_others = false;
    FOR_EACH (record, course->model->histories.records)
        for (int index = 0; index < record->update->input_count; index++)
            reads_others |= record->update->inputs[index] <= tally_input(scene, 0);
    return reads_others && graph_reads(scene->graph, column->node, TRAIT_HISTORY)
               ? "; a history can read only fixed bodies, and those that this one's forces, links "
                 "or events involve, so name the others in an event's condition"
               : "";
}

static void explain_column(const Worker *worker, int row, Node column, Error *error)
{
    const Member *member = &worker->members[worker->chosen[row]];
    Tile *tile = member->crew->loop->stepper->tile;
    tile_read(tile, member->lane, tile->record);
    tile->record[FIELD_TIME] = worker->row_times[row];
    world_weigh(tile->world, tile->record);
    scene_explain_fences(tile->world->scene, column, tile->record, error);
}

/* Fails the bodies that have a value which is not finite, and takes their rows out. */
static void fail_non_finite(Worker *worker, Chosen *chosen, const double *const *values)
{
    const Columns *columns = &worker->course->options->columns;
    int count = chosen->count;
    for (int row = 0; row < count; row++) {
        for (int column = 0; column < columns->count; column++) {
            if (isfinite(values[column][row]))
                continue;
            Error error;
            error_set(&error, ERROR_SIMULATION, "the column \"%s\" is not a finite number%s",
                      columns->items[column].label,
                      advice_on(worker->course, &columns->items[column]));
            explain_column(worker, row, columns->items[column].node, &error);
            happenings_fail(worker, worker->chosen[row], chosen->step, worker->row_times[row],
                            error);
            break;
        }
    }
    chosen->count = 0;
    for (int row = 0; row < count; row++)
        choose(worker, worker->chosen[row], chosen);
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
    const double *const *values =
        course->has_census ? measure_together(worker, chosen) : measure_apart(worker, chosen);
    if (!course->options->allows_non_finite &&
        !rows_are_finite(values, course->options->columns.count, chosen->count)) {
        fail_non_finite(worker, chosen, values);
        write_chosen(worker, chosen);
        return;
    }
    Rows rows = {chosen->step,       chosen->count,       worker->row_times,
                 worker->row_bodies, worker->row_endings, values};
    if (course->sink->encode)
        course->sink->encode(course->sink->context, &rows, &batch->rows);
    else
        encode_records(course, &rows, &batch->rows);
    buffer_append(&batch->segments, &(Segment){chosen->step, batch->rows.size}, sizeof(Segment));
}

static Chosen start_step(const Worker *worker, int64_t step, bool is_due)
{
    return (Chosen){step, plan_time(&worker->course->plan, step), .is_due = is_due};
}

static int compare_endings(const void *left, const void *right)
{
    const Ending *a = left, *b = right;
    return a->step != b->step ? ORDER_OF(a->step, b->step) : ORDER_OF(a->member, b->member);
}

/* Writes the last rows of the bodies that ended before `end_step`. */
static void write_endings(Worker *worker, int64_t end_step)
{
    int count = worker->ended_count;
    qsort(worker->ended, count, sizeof *worker->ended, compare_endings);
    for (int next = 0; next < count && worker->ended[next].step < end_step;) {
        Chosen chosen = start_step(worker, worker->ended[next].step, false);
        for (; next < count && worker->ended[next].step == chosen.step; next++)
            choose(worker, worker->ended[next].member, &chosen);
        write_chosen(worker, &chosen);
    }
}

void rows_write(Worker *worker, int64_t step, bool is_due)
{
    if (!worker->course->sink->row && !worker->course->sink->encode)
        return;
    if (worker->ended_count)
        write_endings(worker, is_due ? step : INT64_MAX);
    Chosen chosen = start_step(worker, step, true);
    for (int member = 0; is_due && member < worker->batch->count; member++)
        if (!worker->members[member].has_ended || worker->members[member].end_step == step)
            choose(worker, member, &chosen);
    write_chosen(worker, &chosen);
}
