#include "base/number.h"
#include "cli/loading.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/trajectory.h"
#include "predict/prediction.h"
#include "sim/csv.h"

static const Option options[] = {
    {.name = "discrete", .help = "Solve the recurrence of semi_implicit_euler instead."},
    {0},
};

typedef struct {
    Prediction *prediction;
    const Program *columns, *selects;
    const CsvFormat *format;
    double *values;
    const double **by_column; /* Each points at one of the values. */
    int64_t every;            /* 0 for last rows only. */
    Buffer text;
    Output *output;
} Writer;

static bool write_row(Writer *writer, PredictedBody *body, int64_t step, Error *error)
{
    const Model *model = writer->prediction->model;
    double is_selected;
    program_evaluate(writer->selects, body->record, &is_selected);
    if (is_selected == 0)
        return true;
    prediction_state(writer->prediction, body, step);
    program_evaluate(writer->columns, body->record, writer->values);
    const double *time = &body->record[FIELD_TIME];
    for (int column = 0; column < model->columns.count; column++) {
        if (isfinite(writer->values[column]))
            continue;
        error_set(error, ERROR_SIMULATION, "the column \"%s\" is not a finite number at t=%s",
                  model->columns.items[column].label, number_text(*time).text);
        prediction_blame(writer->prediction, body, error);
        return FAIL_AT(error, "%s", model->name);
    }
    Rows rows = {.step = step,
                 .count = 1,
                 .times = time,
                 .bodies = &(BodyId){.group = body->group, .index = body->index},
                 .values = writer->by_column};
    csv_write_rows(writer->format, &rows, &writer->text);
    bool is_written = output_write(writer->output, writer->text.bytes, writer->text.size, error);
    writer->text.size = 0;
    return is_written;
}

/* Visits only the steps that have a row, so the last of 10^12 costs no more than the first. */
static bool write_rows(Writer *writer, Error *error)
{
    const Prediction *prediction = writer->prediction;
    for (int64_t step = 0, next; step < INT64_MAX; step = next) {
        bool is_due = writer->every && step % writer->every == 0;
        int64_t next_due = writer->every ? (step / writer->every + 1) * writer->every : INT64_MAX;
        next = INT64_MAX;
        for (int64_t index = 0; index < prediction->plan.listed_count; index++) {
            PredictedBody *body = &prediction->bodies[index];
            if ((step == body->last_step || (is_due && step < body->last_step)) &&
                !write_row(writer, body, step, error))
                return false;
            int64_t own_next = lesser_whole(next_due, body->last_step);
            if (own_next > step && own_next < next)
                next = own_next;
        }
    }
    return output_write(writer->output, writer->text.bytes, writer->text.size, error) &&
           output_commit(writer->output, error);
}

static bool write_prediction(const Arguments *arguments, const Model *model,
                             const SimulationOptions *chosen, TrajectoryFiles files, Error *error)
{
    Arena *arena = arguments->arena;
    Writer writer = {
        .prediction = prediction_create(arena, model, arguments_has(arguments, "discrete"), error),
        .selects = program_compile(arena, model->scene.graph, &model->selects, 1, 0),
        .format = csv_format_create(arena, model, model->columns, files.digits),
        .values = ARENA_NEW(arena, double, model->columns.count),
        .by_column = ARENA_NEW(arena, const double *, model->columns.count),
    };
    writer.columns = writer.prediction ? prediction_columns(arena, model, error) : NULL;
    if (!writer.columns)
        return FAIL_AT(error, "%s", model->name);
    for (int column = 0; column < model->columns.count; column++)
        writer.by_column[column] = &writer.values[column];
    if (!chosen->only_last_rows)
        writer.every = chosen->every ? chosen->every : writer.prediction->plan.every;
    csv_write_header(writer.format, &writer.text);
    writer.output = output_open(files.rows_path, model->files.items, model->files.count, error);
    bool succeeded = writer.output && write_rows(&writer, error);
    output_close(writer.output);
    buffer_free(&writer.text);
    return succeeded;
}

static Status run(const Arguments *arguments)
{
    Error error;
    SimulationOptions chosen;
    TrajectoryFiles files;
    if (!trajectory_read_options(arguments, &chosen, &files, &error))
        return message_error(&error);
    LoadOptions load = loading_options(arguments);
    Model *model = loading_model(arguments->operands[0], &load, &error);
    bool succeeded = model && write_prediction(arguments, model, &chosen, files, &error);
    model_free(model);
    return succeeded ? STATUS_SUCCESS : message_error(&error);
}

const Command predict_command = {
    .name = "predict",
    .operands = "SCENARIO",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Write the closed-form trajectory, in the shape that `run` writes.",
    .details = "It knows constant forces, linear drag with wind, straight-line quadratic drag, the "
               "spring, the slide to a stop and the bouncing ball. With --discrete it knows "
               "constant forces and linear drag. For anything else it names what has no closed "
               "form, and the exit status is 2.",
    .example = "trajsim predict ball.json -o exact.csv",
    .options = {options, trajectory_options, scenario_options},
    .run = run,
};
