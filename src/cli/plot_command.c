#include "base/text.h"
#include "cli/loading.h"
#include "cli/message.h"
#include "cli/output.h"
#include "cli/plot_options.h"
#include "plot/plot.h"
#include "stage/stage.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* What the command has open. */
typedef struct {
    const Arguments *arguments;
    TextList inputs; /* The first is what to draw. */
    FILE *file;
    Model *model;
    Reader *data, *overlay;
    Output *output;
    Figure figure;
} Job;

/* What is read is put back, since it may be a pipe. */
static bool starts_as_json(FILE *file)
{
    int start[256], count = 0;
    do
        start[count] = getc(file);
    while (++count < 256 && start[count - 1] > 0 &&
           strchr(TEXT_BYTE_ORDER_MARK " \t\r\n", start[count - 1]));
    bool is_object = start[count - 1] == '{';
    while (count)
        ungetc(start[--count], file);
    return is_object;
}

static bool open_output(Job *job, Error *error)
{
    output_close(job->output);
    job->output = output_open(arguments_text(job->arguments, "output"), job->inputs.items,
                              job->inputs.count, error);
    return job->output != NULL;
}

static bool compose_scene(Job *job, Error *error)
{
    int thread_count;
    if (!loading_thread_count(job->arguments, &thread_count, error))
        return false;
    Source source;
    const Model *model = job->model =
        source_read_stream(&source, job->inputs.items[0], job->file, error)
            ? stage_load(&job->figure, &source, loading_options(job->arguments), error)
            : NULL;
    source_free(&source);
    if (!model)
        return false;
    /* Its tables are inputs too. */
    FOR_EACH (path, model->files)
        LIST_PUSH(job->figure.arena, job->inputs, *path);
    Error warning = {0};
    bool is_done = open_output(job, error) &&
                   stage_compose(&job->figure, model, thread_count, &warning, error);
    if (*warning.message)
        message_warning(model->name, warning.message);
    return is_done;
}

static bool compose_rows(Job *job, const char *name, Error *error)
{
    for (const Option *option = scenario_options; option->name; option++)
        if (arguments_has(job->arguments, option->name))
            return FAIL_INPUT(error,
                              "--%s applies to a scenario, and %s holds rows; give it to `run`",
                              option->name, name);
    job->data = reader_open_stream(job->file, name, FOR_DRAWING, error);
    return job->data && plot_compose(&job->figure, job->data, error);
}

static bool open_overlay(Job *job, PlotOptions *chosen, Error *error)
{
    TextList maps = arguments_all(job->arguments, "map");
    job->overlay = reader_open(job->inputs.items[1], FOR_DRAWING, error);
    if (job->overlay)
        chosen->overlay =
            reference_create(job->figure.arena, job->overlay, maps.items, maps.count, error);
    return chosen->overlay != NULL;
}

static bool compose(Job *job, PlotOptions *chosen, Error *error)
{
    const Arguments *arguments = job->arguments;
    const char *path = arguments->operand_count ? arguments->operands[0] : "-";
    const char *against = arguments_text(arguments, "against");
    if (!arguments->operand_count && isatty(STDIN_FILENO))
        return FAIL_INPUT(error,
                          "plot needs a scenario, a CSV file or a pipe: trajsim plot SCENARIO");
    if (against && text_is_dash(path) && text_is_dash(against))
        return FAIL_INPUT(error, "only one of the two files can be standard input");
    LIST_PUSH(arguments->arena, job->inputs, path);
    if (against)
        LIST_PUSH(arguments->arena, job->inputs, against);
    if (!open_output(job, error))
        return false;
    job->file = text_is_dash(path) ? stdin : fopen(path, "rb");
    if (!job->file)
        return FAIL_INPUT(error, "%s: cannot read: %s", path, strerror(errno));
    bool is_scenario =
        *source_json_ending(path) || (!text_ends_with(path, ".csv") && starts_as_json(job->file));
    if (against && !open_overlay(job, chosen, error))
        return false;
    return is_scenario ? compose_scene(job, error)
                       : compose_rows(job, text_is_dash(path) ? "standard input" : path, error);
}

static Status run(const Arguments *arguments)
{
    Error error;
    PlotOptions chosen;
    Picture picture = {0};
    Job job = {arguments, .figure = {.arena = arguments->arena, .options = &chosen}};
    bool is_done = plot_options_read(arguments, &chosen, &error) &&
                   compose(&job, &chosen, &error) && plot_render(&job.figure, &picture, &error) &&
                   output_write(job.output, picture.bytes.bytes, picture.bytes.size, &error) &&
                   output_commit(job.output, &error);
    output_close(job.output);
    reader_close(job.data);
    reader_close(job.overlay);
    model_free(job.model);
    if (job.file && job.file != stdin)
        fclose(job.file);
    buffer_free(&picture.bytes);
    if (!is_done)
        return message_error(&error);
    FOR_EACH (warning, picture.warnings)
        message_warning(NULL, *warning);
    return STATUS_SUCCESS;
}

const Command plot_command = {
    .name = "plot",
    .operands = "[SCENARIO | CSV]",
    .least_operands = 0,
    .most_operands = 1,
    .summary = "Draw a scenario's scene, a trajectory or a sweep with gnuplot.",
    .details =
        "Reads standard input unless a file is named, and draws in the terminal unless -o "
        "is given. A scenario is run, and drawn to scale with its ground, walls, regions and "
        "links. In the rows of `run`, each body is a line.\n\n"
        "The output of `sweep` is drawn as a curve over the varied parameter, or as a "
        "scatter of landing points when only random draws vary.",
    .example = "trajsim plot ball.json -o ball.png",
    .options = {plot_options, scenario_options},
    .run = run,
};
