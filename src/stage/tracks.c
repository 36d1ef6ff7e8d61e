/* `accurate` gives the state at any times, as marks, with no change to a bit of the motion. Its
 * events add the corners. A plain integrator's motion is its rows. */
#include "stage/parts.h"

#include "laws/interaction.h"
#include "sim/simulation.h"

#include <stdlib.h>

/* Points for one body, and for all. */
enum { LEAST_POINTS = 100, USUAL_POINTS = 1500, USUAL_TOTAL = 150000, MOST_TOTAL = 600000 };
enum { MOST_PLAIN_ROWS = 30000000, MOST_TRIES = 4 };

/* How far a chord may stray from its arc, as a share of the whole motion. */
static const double GREATEST_SAG = 1.0 / 2000;

/* A column that varies by less than this share of its size is constant. */
static const double STEADY = 1e-9;

typedef struct {
    double time;
    Vec3 position, velocity;
    bool is_event;
    bool is_smooth; /* No event has changed that velocity since. */
} Fix;

typedef struct {
    Tracks *tracks;
    Buffer name;
    LIST(Fix) fixes; /* Each body's latest. */
    double sag, end;
} Tracker;

/* The run's columns are the sheet's, and then the velocity. */
static Columns list_columns(Tracks *tracks, Arena *arena)
{
    const Model *model = tracks->model;
    const Scene *scene = &model->scene;
    NodeList nodes = {0};
    LIST_PUSH(arena, nodes, scene->body.t);
    FOR_AXES (axis)
        LIST_PUSH(arena, nodes, scene->body.position.axes[axis]);
    LIST_PUSH(arena, nodes,
              scene->solid_radius ? node_when(scene->graph, scene->solid_radius, scene->body.radius)
                                  : NODE_ZERO);
    tracks->cut_columns = ARENA_NEW(arena, int, scene->interactions->links.count);
    FOR_EACH (link, scene->interactions->links) {
        if (link->cut_field) {
            tracks->cut_columns[link - scene->interactions->links.items] = nodes.count;
            LIST_PUSH(arena, nodes, graph_input(scene->graph, link->cut_field, TRAIT_BODY));
        }
    }
    tracks->first_chosen = nodes.count;
    FOR_EACH (column, model->columns)
        LIST_PUSH(arena, nodes, column->node);
    FOR_AXES (axis)
        LIST_PUSH(arena, nodes, scene->body.velocity.axes[axis]);
    Columns columns = {0};
    FOR_EACH (node, nodes)
        LIST_PUSH(arena, columns, (Column){"plot", COLUMN_NUMBER, *node});
    return columns;
}

/* Whether an event has put a body much further off than its speed could have taken it. */
static bool has_jumped(Fix last, Fix fix)
{
    double speed = fmax(vec3_length(last.velocity), vec3_length(fix.velocity));
    return last.is_event &&
           vec3_length(vec3_sub(fix.position, last.position)) > 4 * speed * (fix.time - last.time);
}

/* Repeats the newest row, and makes the first of the two a gap in its body's path. */
static void lift_pen(Tracks *tracks, const char *name)
{
    Sheet *sheet = &tracks->sheet;
    int place = sheet_add_row(sheet, name);
    for (int column = 0; column < sheet->columns.count; column++) {
        double *values = sheet->columns.items[column]->values;
        values[place] = values[place - 1];
        if ((column >= TRACK_POSITION && column < TRACK_RADIUS) || column >= tracks->first_chosen)
            values[place - 1] = NAN;
    }
}

static void take(Tracker *tracker, const Row *row, bool is_event, bool is_smooth)
{
    Tracks *tracks = tracker->tracks;
    Sheet *sheet = &tracks->sheet;
    tracker->name.size = 0;
    const Group *group = &tracks->model->groups.items[row->body.group];
    const char *name = group_body_name(group, row->body.index, &tracker->name);
    int place = sheet_add_row(sheet, name);
    for (int column = 0; column < sheet->columns.count; column++)
        sheet->columns.items[column]->values[place] = sheet_value(row->values[column]);
    int body = sheet->body_of_row[place];
    if (body == tracks->ids.count) {
        LIST_PUSH(sheet->arena, tracks->ids, row->body);
        LIST_PUSH(sheet->arena, tracker->fixes, (Fix){0});
    }
    /* An arc strays from its chord by a quarter of what it strays from its tangent. */
    Fix last = tracker->fixes.items[body];
    Fix fix = {row->time, vec3_read(row->values + TRACK_POSITION),
               vec3_read(row->values + sheet->columns.count), is_event, is_smooth};
    if (has_jumped(last, fix))
        lift_pen(tracks, name);
    Vec3 ahead = vec3_add_scaled(last.position, last.velocity, fix.time - last.time);
    if (last.is_smooth && fix.time > last.time)
        tracker->sag = fmax(tracker->sag, vec3_length(vec3_sub(fix.position, ahead)) / 4);
    tracker->fixes.items[body] = fix;
    tracker->end = fmax(tracker->end, row->time);
}

static bool take_row(void *context, const Row *row, Error *error)
{
    (void)error;
    take(context, row, false, false);
    return true;
}

static bool take_event(void *context, const Event *event, Error *error)
{
    (void)error;
    take(context, &event->row, *event->name, !*event->name && event->row.time > 0);
    return true;
}

static bool record_once(Tracker *tracker, const SimulationOptions *options, bool has_events,
                        Error *warning, Error *error)
{
    Tracks *tracks = tracker->tracks;
    Sheet *sheet = &tracks->sheet;
    *sheet = sheet_create(sheet->arena, tracks->model->name);
    sheet->keeps_all = options->only_last_rows && !has_events;
    for (int column = 0; column < options->columns.count - 3; column++)
        sheet_add_column(sheet, "", "");
    sheet->time = sheet->columns.items[TRACK_TIME];
    tracks->ids.count = 0;
    *tracker = (Tracker){.tracks = tracks};
    Sink sink = {tracker, take_row, .event = has_events ? take_event : NULL,
                 .kept_warning = warning};
    bool has_run = simulation_run(tracks->model, options, &sink, error);
    buffer_free(&tracker->name);
    return has_run || FAIL_AT(error, "%s", tracks->model->name);
}

static double count_bodies(const Plan *plan)
{
    double count = (double)plan->listed_count;
    FOR_EACH (emitter, plan->emitters) {
        count += emitter->rate * fmax(0, fmin(emitter->until, plan->end) - emitter->from);
        FOR_EACH (burst, emitter->bursts)
            count += (double)burst->count;
    }
    return fmax(1, count);
}

static Marks spread_marks(Arena *arena, double end, int count)
{
    double *times = ARENA_NEW(arena, double, count);
    for (int index = 0; index < count; index++)
        times[index] = end * index / count;
    return (Marks){times, end > 0 ? count : 1};
}

double tracks_spread(const Tracks *tracks, int column)
{
    Extent extent = {NAN, NAN};
    for (int row = 0; row < tracks->sheet.row_count; row++)
        extent = extent_with(extent, tracks_value(tracks, column, row));
    return fmax(0, extent_length(extent));
}

/* How far a column strays from its chords, as a share of its spread. This is a mean, because no
 * number of points would smooth a step. A chord over two intervals strays four times as far. */
static double roughness(const Tracks *tracks, int column)
{
    const double *values = tracks->sheet.columns.items[column]->values,
                 *times = tracks->sheet.time->values;
    double sum = 0, size = 0, spread = tracks_spread(tracks, column);
    for (int body = 0; body < tracks->ids.count; body++) {
        RowList rows = tracks->rows[body];
        for (int index = 2; index < rows.count; index++) {
            int a = rows.items[index - 2], b = rows.items[index - 1], c = rows.items[index];
            double share = (times[b] - times[a]) / (times[c] - times[a]);
            sum += fmax(0, fabs(values[a] + share * (values[c] - values[a]) - values[b]) / 4);
            size = fmax(size, fabs(values[b]));
        }
    }
    return spread > STEADY * size ? sum / tracks->sheet.row_count / spread : 0;
}

/* How many times as many points the columns and formulas of the user's choice need. */
static double shortfall_of_chosen(Tracks *tracks)
{
    Sheet *sheet = &tracks->sheet;
    tracks->rows = sheet_gather(sheet->arena, sheet, sheet_body_groups(sheet), sheet->time);
    double worst = 0;
    for (int column = tracks->first_chosen; column < sheet->columns.count; column++)
        worst = fmax(worst, roughness(tracks, column));
    return fmin(sqrt(worst / GREATEST_SAG), (double)USUAL_TOTAL / sheet->row_count);
}

/* How many times as many points would make the paths smooth. */
static double shortfall(const Tracker *tracker)
{
    double size = 0;
    FOR_AXES (axis)
        size = fmax(size, tracks_spread(tracker->tracks, TRACK_POSITION + axis));
    return size > 0 ? sqrt(tracker->sag / (GREATEST_SAG * size)) : 0;
}

/* Each try learns how long the bodies last, and how sharply they turn. */
static bool record_smoothly(Tracker *tracker, SimulationOptions options, Error *warning,
                            Error *error)
{
    Tracks *tracks = tracker->tracks;
    double least =
        fmax(LEAST_POINTS, fmin(USUAL_POINTS, USUAL_TOTAL / count_bodies(&tracks->plan)));
    double end = tracks->plan.end, count = least;
    Run run = {0};
    options.runs = &run;
    options.run_count = 1;
    options.only_last_rows = true;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        run.marks = spread_marks(tracks->sheet.arena, end, (int)count);
        if (!record_once(tracker, &options, true, warning, error))
            return false;
        double used = end > 0 ? count * tracker->end / end : count;
        double wanted =
            fmax(least, 1.2 * used * fmax(shortfall(tracker), shortfall_of_chosen(tracks)));
        wanted = fmin(wanted, used * MOST_TOTAL / tracks->sheet.row_count);
        if (wanted < 1.5 * used)
            break;
        count = fmin(MOST_TOTAL, fmax(least, wanted));
        end = tracker->end;
    }
    return true;
}

typedef struct {
    BodyId id;
    int number;
} Arrival;

static int compare_arrivals(const void *a, const void *b)
{
    return body_id_order(((const Arrival *)a)->id, ((const Arrival *)b)->id);
}

/* Bodies are first heard of in no useful order. The legend wants the scenario's. */
static void sort_bodies(Tracks *tracks)
{
    Sheet *sheet = &tracks->sheet;
    int count = tracks->ids.count, *places = ARENA_NEW(sheet->arena, int, count);
    Arrival *arrivals = ARENA_NEW(sheet->arena, Arrival, count);
    for (int body = 0; body < count; body++)
        arrivals[body] = (Arrival){tracks->ids.items[body], body};
    qsort(arrivals, count, sizeof *arrivals, compare_arrivals);
    Names names = {.arena = sheet->arena};
    for (int place = 0; place < count; place++) {
        tracks->ids.items[place] = arrivals[place].id;
        places[arrivals[place].number] =
            names_index(&names, sheet->bodies.texts.items[arrivals[place].number]);
    }
    sheet->bodies = names;
    for (int row = 0; row < sheet->row_count; row++)
        sheet->body_of_row[row] = places[sheet->body_of_row[row]];
}

bool tracks_record(Tracks *tracks, const Figure *figure, int thread_count, Error *warning,
                   Error *error)
{
    Arena *arena = tracks->sheet.arena = figure->arena;
    if (!plan_make(arena, tracks->model, (Run){0}, &tracks->plan, error))
        return FAIL_AT(error, "%s", tracks->model->name);
    double rows = (double)tracks->plan.steps * count_bodies(&tracks->plan);
    double every = fmin(ceil(rows / MOST_PLAIN_ROWS), (double)tracks->plan.steps / LEAST_POINTS);
    SimulationOptions options = {.columns = list_columns(tracks, arena),
                                 .allows_non_finite = true,
                                 .every = (int64_t)fmax(1, every),
                                 .only_last_rows = plot_is_statistical(figure->options),
                                 .thread_count = thread_count};
    Tracker tracker = {.tracks = tracks};
    bool has_run = tracks->model->scene.is_continuous && !options.only_last_rows
                       ? record_smoothly(&tracker, options, warning, error)
                       : record_once(&tracker, &options, false, warning, error);
    if (!has_run)
        return false;
    Sheet *sheet = &tracks->sheet;
    sort_bodies(tracks);
    tracks->rows = sheet_gather(arena, sheet, sheet_body_groups(sheet), sheet->time);
    return sheet->row_count ||
           FAIL_INPUT(error, "%s: no body is born before the run ends, so there is nothing to draw",
                      sheet->name);
}
