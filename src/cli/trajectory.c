#include "cli/trajectory.h"

#include "cli/loading.h"
#include "cli/marked_rows.h"
#include "cli/message.h"
#include "cli/output.h"
#include "sim/csv.h"

#include <float.h>

const Option trajectory_options[] = {
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .help = "Write the rows here, not to standard output."},
    {.name = "columns",
     .value = "LIST",
     .help = "Write these columns; see `trajsim help columns`."},
    {.name = "body", .value = "NAME", .repeats = true, .help = "Write only this body."},
    {.name = "every",
     .value = "N",
     .help = "Write step 0, each Nth step, and each body's last row."},
    {.name = "final", .help = "Write only each body's last row."},
    {.name = "digits", .value = "N", .help = "Round to this many significant digits."},
    {0},
};

bool trajectory_read_digits(const Arguments *arguments, int *digits, Error *error)
{
    int64_t wanted = 0;
    bool is_valid = arguments_whole(arguments, "digits", 1, DBL_DECIMAL_DIG, &wanted, error);
    *digits = (int)wanted;
    return is_valid;
}

bool trajectory_read_options(const Arguments *arguments, SimulationOptions *options,
                             TrajectoryFiles *files, Error *error)
{
    *options = (SimulationOptions){.only_last_rows = arguments_has(arguments, "final")};
    *files = (TrajectoryFiles){.rows_path = arguments_text(arguments, "output"),
                               .events_path = arguments_text(arguments, "events")};
    if (!loading_thread_count(arguments, &options->thread_count, error) ||
        !arguments_whole(arguments, "every", 1, 1000000000000, &options->every, error) ||
        !trajectory_read_digits(arguments, &files->digits, error))
        return false;
    return !(options->every && options->only_last_rows) ||
           FAIL_INPUT(error, "give --every or --final, not both");
}

typedef struct {
    const Model *model;
    const CsvFormat *format;
    Output *rows, *events;
    /* It waits for the first row, so that a scenario refused at birth writes nothing. */
    Buffer header;
    Buffer event_text;
    MarkedRows marked;
    bool has_write_error;
    Progress progress;
} Writer;

static bool send(Writer *writer, Output *output, Buffer *text, Error *error)
{
    writer->has_write_error = text->size && !output_write(output, text->bytes, text->size, error);
    text->size = 0;
    return !writer->has_write_error;
}

static void encode_rows(void *context, const Rows *rows, Buffer *text)
{
    csv_write_rows(((Writer *)context)->format, rows, text);
}

static bool write_rows(void *context, const char *bytes, size_t size, Error *error)
{
    Writer *writer = context;
    writer->has_write_error = !send(writer, writer->rows, &writer->header, error) ||
                              !output_write(writer->rows, bytes, size, error);
    return !writer->has_write_error;
}

static bool send_marked(Writer *writer, Error *error)
{
    Buffer *text = &writer->marked.text;
    return !text->size || (send(writer, writer->rows, &writer->header, error) &&
                           send(writer, writer->rows, text, error));
}

static bool write_marked(void *context, const Row *row, Error *error)
{
    Writer *writer = context;
    return marked_rows_take_row(&writer->marked, row, error) && send_marked(writer, error);
}

static bool write_event(void *context, const Event *event, Error *error)
{
    Writer *writer = context;
    if (!*event->name)
        return marked_rows_take_meeting(&writer->marked, &event->row, error) &&
               send_marked(writer, error);
    if (!writer->events)
        return true;
    csv_write_event(writer->format, event, &writer->event_text);
    return send(writer, writer->events, &writer->event_text, error);
}

static void warn(void *context, const char *text)
{
    Writer *writer = context;
    progress_clear(&writer->progress);
    message_warning(writer->model->name, text);
}

static void show_progress(void *context, double share_done)
{
    progress_update(&((Writer *)context)->progress, share_done);
}

/* The marks' rows take the place of the steps'. */
static void go_by_marks(Writer *writer, SimulationOptions *options, Sink *sink)
{
    bool locates = writer->model->scene.is_continuous;
    options->columns = writer->marked.columns;
    options->only_last_rows = locates;
    options->every = !locates;
    options->allows_non_finite = true;
    sink->encode = NULL;
    sink->row = write_marked;
    sink->event = locates ? write_event : sink->event;
    sink->events_omit_columns = !locates;
}

static bool simulate(Writer *writer, SimulationOptions options, Error *error)
{
    Sink sink = {writer,
                 .encode = encode_rows,
                 .write = write_rows,
                 .event = writer->events ? write_event : NULL,
                 .events_omit_columns = true,
                 .warning = warn,
                 .progress = show_progress};
    if (writer->marked.model)
        go_by_marks(writer, &options, &sink);
    csv_write_header(writer->format, &writer->header);
    if (writer->events)
        csv_write_event_header(&writer->event_text);
    bool succeeded = simulation_run(writer->model, &options, &sink, error);
    progress_clear(&writer->progress);
    if (succeeded)
        return send(writer, writer->rows, &writer->header, error) &&
               send(writer, writer->events, &writer->event_text, error);
    if (writer->has_write_error)
        return false;
    /* A pipe gets the rows that led up to the failure. */
    Error ignored;
    output_flush(writer->rows, &ignored);
    return FAIL_AT(error, "%s", writer->model->name);
}

static bool commit(Writer *writer, Error *error)
{
    return output_flush(writer->rows, error) &&
           (!writer->events || output_commit(writer->events, error)) &&
           output_commit(writer->rows, error);
}

static bool open_outputs(Writer *writer, TrajectoryFiles files, Error *error)
{
    const Model *model = writer->model;
    writer->rows = output_open(files.rows_path, model->files.items, model->files.count, error);
    if (writer->rows && files.events_path)
        writer->events =
            output_open(files.events_path, model->files.items, model->files.count, error);
    return writer->rows && (writer->events || !files.events_path);
}

bool trajectory_write(const Model *model, const SimulationOptions *options, TrajectoryFiles files,
                      Error *error)
{
    Arena arena = {0};
    Writer writer = {model, csv_format_create(&arena, model, options->columns, files.digits),
                     .progress = progress_start(output_is_standard(files.rows_path))};
    if (options->runs && options->runs->marks.count)
        writer.marked =
            marked_rows_start(&arena, model, writer.format, options->runs->marks, options->columns);
    bool succeeded = open_outputs(&writer, files, error) && simulate(&writer, *options, error) &&
                     commit(&writer, error);
    output_close(writer.rows);
    output_close(writer.events);
    buffer_free(&writer.header);
    buffer_free(&writer.marked.text);
    buffer_free(&writer.event_text);
    arena_free(&arena);
    return succeeded;
}
