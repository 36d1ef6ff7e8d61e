#include "stage/stage.h"

#include "base/text.h"
#include "formula/parser.h"
#include "plot/plot.h"
#include "stage/parts.h"

/* A map so many times as wide as high is repeated beneath, stretched. */
enum { FLAT = 25 };

typedef LIST(const char *) Requests;

static int place_among(Requests requests, const char *text)
{
    int place = 0;
    while (place < requests.count && strcmp(requests.items[place], text) != 0)
        place++;
    return place;
}

/* The columns and formulas that the options name, each once. */
static Requests requests_of(const Figure *figure)
{
    const PlotOptions *options = figure->options;
    Requests requests = {0};
    const char *first = options->histogram ? options->histogram : options->axes.x;
    if (first)
        LIST_PUSH(figure->arena, requests, first);
    for (int index = 0; index < options->axes.y_count; index++)
        if (place_among(requests, options->axes.y[index]) == requests.count)
            LIST_PUSH(figure->arena, requests, options->axes.y[index]);
    return requests;
}

/* Whether it is a name, or LABEL=FORMULA. */
static bool names_itself(Arena *arena, const char *text)
{
    const char *end = text + strcspn(text, "=");
    return formula_is_name(text_trimmed(arena, text, end)) && !(*end && end[1] == '=');
}

Model *stage_load(const Figure *figure, const Source *source, LoadOptions options, Error *error)
{
    Requests columns = requests_of(figure);
    FOR_EACH (text, columns)
        if (!names_itself(figure->arena, *text))
            *text =
                arena_format(figure->arena, "plotted_%d=%s", (int)(text - columns.items), *text);
    /* A scenario may have a column of its own called t. */
    LIST_PUSH(figure->arena, columns, "plotted_time=t");
    options.columns = (Texts){columns.items, columns.count};
    options.columns_option = figure->options->histogram ? "--histogram" : "-x or -y";
    options.logs_events = true;
    options.marked = "plotted_time";
    Model *model = scenario_load(source, &options, error);
    for (int index = 0; model && index < model->columns.count; index++) {
        if (model->columns.items[index].kind == COLUMN_BODY) {
            error_set(error, ERROR_INPUT,
                      "%s: \"body\" is not a number; to draw only some bodies, use --body",
                      options.columns_option);
            model_free(model);
            return NULL;
        }
    }
    return model;
}

/* A label of the user's own is offered after the built-in column that it hides. */
static const char *unit_of(const Model *model, const Column *column)
{
    bool is_built_in = false, is_past_them = false;
    FOR_EACH (known, model->known_columns) {
        is_built_in |= !is_past_them && known->node == column->node &&
                       strcmp(known->label, column->label) == 0;
        is_past_them |= strcmp(known->label, "impact_work") == 0;
    }
    const BodyNodes *body = &model->scene.body;
    return is_built_in || column->node == body->mass || column->node == body->radius
               ? units_of(column->label)
               : "";
}

/* Names the sheet's column for a request, and returns the name. */
static const char *name_request(const Figure *figure, Tracks *tracks, const char *text)
{
    int place = place_among(requests_of(figure), text);
    const Column *source = &tracks->model->columns.items[place];
    SheetColumn *column = tracks->sheet.columns.items[tracks->first_chosen + place];
    /* The other axis may be the time or a coordinate, so a label must not take one of their names.
     */
    bool hides_axis = strlen(source->label) == 1 && strchr("txyz", *source->label);
    column->name = names_itself(figure->arena, text) && !hides_axis
                       ? arena_text(figure->arena, source->label)
                       : text;
    column->unit = unit_of(tracks->model, source);
    FOR_AXES (axis)
        column->is_place |= source->node == tracks->model->scene.body.position.axes[axis];
    return column->name;
}

/* The coordinate that a request is, or VIEW_TIME; and VIEW_OBLIQUE for anything else. */
static int axis_of(const Figure *figure, const Model *model, const char *text)
{
    Node node = model->columns.items[place_among(requests_of(figure), text)].node;
    FOR_AXES (axis)
        if (node == model->scene.body.position.axes[axis])
            return axis;
    return node == model->scene.body.t ? VIEW_TIME : VIEW_OBLIQUE;
}

/* Such as "0.6 x + 0.8 y". */
static const char *name_direction(Arena *arena, Vec3 direction)
{
    double parts[3];
    vec3_write(parts, direction);
    const char *name = "";
    FOR_AXES (axis)
        if (parts[axis] > 1 - 1e-5)
            return arena_format(arena, "%c", "xyz"[axis]);
    FOR_AXES (axis)
        if (fabs(parts[axis]) >= 0.005)
            name = arena_format(arena, "%s%s%.2f %c", name,
                                parts[axis] < 0 ? (*name ? " - " : "-")
                                : *name         ? " + "
                                                : "",
                                fabs(parts[axis]), "xyz"[axis]);
    return name;
}

/* Adds a column for one of a view's axes, and returns its name. */
static const char *add_axis(Tracks *tracks, int axis, Vec3 direction)
{
    Sheet *sheet = &tracks->sheet;
    const char *name = axis == VIEW_TIME      ? "t"
                       : axis == VIEW_OBLIQUE ? name_direction(sheet->arena, direction)
                                              : arena_format(sheet->arena, "%c", "xyz"[axis]);
    SheetColumn *column = sheet_add_column(sheet, name, axis == VIEW_TIME ? "s" : "m");
    column->is_place = axis != VIEW_TIME;
    for (int row = 0; row < sheet->row_count; row++)
        column->values[row] = axis == VIEW_TIME ? sheet->time->values[row]
                                                : vec3_dot(tracks_position(tracks, row), direction);
    return name;
}

static bool overlay_has(const PlotOptions *options, int axis)
{
    int source;
    Error ambiguity; /* Reading the overlay reports it. */
    const char name[] = {"txyz"[axis < 0 ? 0 : axis + 1], 0};
    return !reference_find(options->overlay, name, &source, &ambiguity) || source != NO_COLUMN;
}

/* An overlay has coordinates, and may have only one of them. */
static View usual_view(const PlotOptions *options, const Tracks *tracks)
{
    if (!options->overlay)
        return view_choose(tracks, options->format == PLOT_GIF || options->ellipses.count
                                       ? VIEW_NOT_OF_TIME
                                       : VIEW_ANY);
    View view = view_choose(tracks, VIEW_ALONG_AXES);
    if (!overlay_has(options, VIEW_TIME) ||
        (overlay_has(options, view.axes[0]) && overlay_has(options, view.axes[1])))
        return view;
    bool has_only_across = view.axes[0] >= 0 && overlay_has(options, view.axes[0]);
    return view_along(tracks, VIEW_TIME, view.axes[!has_only_across]);
}

/* Completes the axes. Returns whether the first panel is a view of the scene. */
static bool choose_axes(const Figure *figure, Tracks *tracks, PlotAxes *axes, View *view)
{
    PlotAxes given = figure->options->axes;
    const char **y = ARENA_NEW(figure->arena, const char *, given.y_count + 1);
    *axes = (PlotAxes){NULL, y, given.y_count ? given.y_count : 1};
    if (given.x || given.y_count) {
        int across = given.x ? axis_of(figure, tracks->model, given.x) : VIEW_TIME;
        View usual = view_choose(tracks, VIEW_OF_TIME);
        int up = given.y_count ? axis_of(figure, tracks->model, given.y[0]) : usual.axes[1];
        *view = view_along(tracks, across, up);
    } else {
        *view = usual_view(figure->options, tracks);
    }
    axes->x = given.x ? name_request(figure, tracks, given.x)
                      : add_axis(tracks, view->axes[0], view->across);
    for (int index = 0; index < given.y_count; index++)
        y[index] = name_request(figure, tracks, given.y[index]);
    if (!given.y_count)
        y[0] = add_axis(tracks, view->axes[1], view->up);
    if (!given.x && !given.y_count)
        return true;
    for (int index = 1; index < given.y_count; index++)
        if (strcmp(sheet_column(&tracks->sheet, y[index])->unit, "m") == 0)
            return false;
    return view->axes[0] != VIEW_OBLIQUE && view->axes[1] >= 0 && view->axes[0] != view->axes[1];
}

static void stretch_if_flat(Figure *figure)
{
    const PlotOptions *options = figure->options;
    Panel copy = figure->panels.items[0];
    Box bounds = frame_bounds(&copy);
    double width = extent_length(bounds.x), height = extent_length(bounds.y);
    if (!copy.is_map || !(width > FLAT * height && height > 1e-9 * width) ||
        options->format == PLOT_GIF || extent_is_given(options->ranges[1]))
        return;
    copy.is_map = false;
    copy.is_stretched = true;
    copy.label = copy.label[1] == ' ' ? arena_format(figure->arena, "%c", *copy.label) : copy.label;
    copy.patches.items = NULL;
    copy.patches.count = 0;
    LIST_PUSH(figure->arena, figure->panels, copy);
}

bool stage_compose(Figure *figure, const Model *model, int thread_count, Error *warning,
                   Error *error)
{
    const PlotOptions *options = figure->options;
    Tracks tracks = {.model = model};
    if (!tracks_record(&tracks, figure, thread_count, warning, error))
        return false;
    PlotAxes axes = {0};
    View view = {0};
    if (options->histogram)
        axes.x = name_request(figure, &tracks, options->histogram);
    bool is_scene = !options->histogram && choose_axes(figure, &tracks, &axes, &view);
    if (!plot_fill(figure, &tracks.sheet, axes, error))
        return false;
    double *record = ARENA_NEW(figure->arena, double, model->field_count);
    model_bind(model, (Run){0}, record);
    Stage stage = {figure->arena, &tracks, &model->scene, &view, record};
    if (is_scene) {
        figure->panels.items->is_upside_down = view.is_upside_down;
        if (!options->ellipses.count)
            rigging_add(&stage, figure->panels.items);
        scenery_invite(&stage, figure->panels.items);
        stretch_if_flat(figure);
    }
    frame_choose(figure);
    FOR_EACH (panel, figure->panels)
        if (is_scene && (panel == figure->panels.items || panel->is_stretched))
            scenery_add(&stage, panel);
    return true;
}
