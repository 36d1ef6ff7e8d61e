#include "stage/parts.h"

#include "laws/force.h"
#include "laws/rail.h"

/* A fixture that moves is drawn through about so many points. */
enum { FIXTURE_POINTS = 400, FIXTURE_COLOUR = 0xb4b9c0 };

typedef struct {
    const Stage *stage;
    Panel *panel;
    double **records; /* By body, as it was born. */
    Names fixtures;   /* Those that stand still, by their style and place. */
    LIST(int) series_of_fixture;
} Rigger;

static double *record_of(Rigger *rigger, int body)
{
    const Stage *stage = rigger->stage;
    const Tracks *tracks = stage->tracks;
    if (!rigger->records[body]) {
        double *record =
            arena_copy(stage->arena, stage->record, tracks->model->field_count, sizeof *record);
        record[FIELD_GROUP] = tracks->ids.items[body].group;
        record[FIELD_INDEX] = (double)tracks->ids.items[body].index;
        record[FIELD_BIRTH] = tracks_value(tracks, TRACK_TIME, tracks->rows[body].items[0]);
        Error ignored; /* The run has already started it. */
        model_start_body(tracks->model, record, &ignored);
        rigger->records[body] = record;
    }
    return rigger->records[body];
}

static int add_fixture(Rigger *rigger, Style style, Points points, const double *times)
{
    LIST_PUSH(rigger->stage->arena, rigger->panel->series,
              (Series){"",
                       "",
                       style,
                       {FIXTURE_COLOUR, 1, '.'},
                       .is_annotation = true,
                       .points = points,
                       .times = times});
    return rigger->panel->series.count - 1;
}

/* Returns its series, which is shared by all that are fixed there. */
static int fix_at(Rigger *rigger, Style style, Vec3 place)
{
    Arena *arena = rigger->stage->arena;
    Point point = view_project(rigger->stage->view, place);
    int number =
        names_index(&rigger->fixtures, arena_format(arena, "%d %a %a", style, point.x, point.y));
    if (number == rigger->series_of_fixture.count) {
        Points points = {0};
        Extent times = rigger->stage->view->axes[0] == VIEW_TIME ? frame_bounds(rigger->panel).x
                                                                 : (Extent){point.x, point.x};
        LIST_PUSH(arena, points, (Point){times.from, point.y});
        LIST_PUSH(arena, points, (Point){times.to, point.y});
        LIST_PUSH(arena, rigger->series_of_fixture, add_fixture(rigger, style, points, NULL));
    }
    return rigger->series_of_fixture.items[number];
}

/* A fixture whose place is a formula of time, or of the body's position. */
static int follow(Rigger *rigger, Style style, const Program *place, int body)
{
    const Stage *stage = rigger->stage;
    RowList rows = stage->tracks->rows[body];
    double *record = arena_copy(stage->arena, record_of(rigger, body),
                                stage->tracks->model->field_count, sizeof *record);
    int count = rows.count < FIXTURE_POINTS ? rows.count : FIXTURE_POINTS;
    double *times = ARENA_NEW(stage->arena, double, count), found[3];
    Points points = {ARENA_NEW(stage->arena, Point, count), count};
    for (int index = 0; index < count; index++) {
        int row = rows.items[index ? (int64_t)index * (rows.count - 1) / (count - 1) : 0];
        times[index] = record[FIELD_TIME] = tracks_value(stage->tracks, TRACK_TIME, row);
        vec3_write(record + FIELD_POSITION, tracks_position(stage->tracks, row));
        program_evaluate(place, record, found);
        points.items[index] = view_project(stage->view, vec3_read(found));
        if (stage->view->axes[0] == VIEW_TIME)
            points.items[index].x = times[index];
    }
    return add_fixture(rigger, style, points, times);
}

static void tie(Rigger *rigger, Tie tie)
{
    if (tie.ends[0] >= 0 && tie.ends[1] >= 0 && rigger->stage->view->axes[0] != VIEW_TIME)
        LIST_PUSH(rigger->stage->arena, rigger->panel->ties, tie);
}

/* An attractor's centre or a spring's anchor, for each body that feels it. */
static void add_force(Rigger *rigger, const Force *force)
{
    const Stage *stage = rigger->stage;
    Graph *graph = stage->scene->graph;
    bool is_spring = force->law && strcmp(force->law->about.name, "spring") == 0;
    if (!is_spring && !force->center)
        return;
    NodeVector place;
    memcpy(place.axes,
           is_spring ? force->values.items + force_slot(force->law, "anchor") : force->center->axes,
           sizeof place.axes);
    /* One that rides on another body is shown by that body. */
    if (nodes_read(graph, place, TRAIT_OTHERS | TRAIT_VELOCITY | TRAIT_OUTCOME))
        return;
    const Program *program = program_compile(stage->arena, graph, place.axes, 3, 0);
    const Program *selects = program_compile(stage->arena, graph, &force->selects, 1, 0);
    Style style = is_spring ? STYLE_ANCHOR : STYLE_ATTRACTOR;
    int fixture = -1;
    for (int body = 0; body < stage->tracks->ids.count; body++) {
        double is_felt, found[3];
        program_evaluate(selects, record_of(rigger, body), &is_felt);
        if (is_felt == 0)
            continue;
        program_evaluate(program, record_of(rigger, body), found);
        if (!nodes_read(graph, place, TRAITS_OF_MOTION))
            fixture = fix_at(rigger, style, vec3_read(found));
        else if (fixture < 0 ||
                 nodes_read(graph, place, TRAIT_BODY | TRAIT_PROPERTY | TRAIT_POSITION))
            fixture = follow(rigger, style, program, body);
        if (is_spring)
            tie(rigger, (Tie){TIE_SPRING, {fixture, body}, INFINITY});
    }
}

/* The sheet's bodies along a link, with -1 for one that is not drawn. */
static RowList bodies_of(const Stage *stage, Audience audience)
{
    const Tracks *tracks = stage->tracks;
    RowList bodies = {0};
    Buffer name = {0};
    for (int place = 0; place < audience.group_count; place++) {
        int group = audience.groups[place];
        bool is_whole = !audience.indices || audience.indices[place] == WHOLE_GROUP;
        int64_t first = is_whole ? 0 : (int64_t)audience.indices[place];
        for (int64_t index = first; index < (is_whole ? tracks->plan.counts[group] : first + 1);
             index++) {
            name.size = 0;
            const char *text = group_body_name(&tracks->model->groups.items[group], index, &name);
            LIST_PUSH(stage->arena, bodies, names_find(&tracks->sheet.bodies, text));
        }
    }
    buffer_free(&name);
    return bodies;
}

static double time_of_cut(const Tracks *tracks, int link, int body)
{
    double before = 0;
    for (int index = 0; tracks->cut_columns[link] && body >= 0 && index < tracks->rows[body].count;
         index++) {
        int row = tracks->rows[body].items[index];
        if (tracks_value(tracks, tracks->cut_columns[link], row) != 0)
            return before;
        before = tracks_value(tracks, TRACK_TIME, row);
    }
    return INFINITY;
}

static void add_link(Rigger *rigger, int number)
{
    const Stage *stage = rigger->stage;
    const Link *link = &stage->scene->interactions->links.items[number];
    RowList bodies = bodies_of(stage, link->bodies);
    Tie piece = {link->type == LINK_ROD      ? TIE_ROD
                 : link->type == LINK_SPRING ? TIE_SPRING
                                             : TIE_ROPE,
                 {-1, -1},
                 0};
    if (link->has_anchor && bodies.count && bodies.items[0] >= 0) {
        double values[sizeof(LinkValues) / sizeof(double)];
        program_evaluate(link->values, record_of(rigger, bodies.items[0]), values);
        piece.ends[1] = fix_at(rigger, STYLE_ANCHOR,
                               vec3_read(values + offsetof(LinkValues, anchor) / sizeof(double)));
    }
    FOR_EACH (body, bodies) {
        piece =
            (Tie){piece.kind, {piece.ends[1], *body}, time_of_cut(stage->tracks, number, *body)};
        tie(rigger, piece);
    }
}

static void add_rail(Rigger *rigger, int body)
{
    const Stage *stage = rigger->stage;
    const double *record = record_of(rigger, body), *rail = record + stage->scene->rail_field;
    Vec3 foot = vec3_read(record + FIELD_POSITION), direction = vec3_read(rail + RAIL_DIRECTION);
    Vec3 tip = vec3_add_scaled(foot, direction, rail[RAIL_END] - vec3_dot(direction, foot));
    Point ends[] = {view_project(stage->view, foot), view_project(stage->view, tip)};
    LIST_PUSH(stage->arena, rigger->panel->patches,
              (Patch){PATCH_RAIL, NULL, {arena_copy(stage->arena, ends, 2, sizeof *ends), 2}});
}

/* Gives a body's series its radii, and gaps where the Earth hides it. */
static void dress(const Stage *stage, Series *series, RowList rows)
{
    const View *view = stage->view;
    Vec3 towards = vec3_cross(view->across, view->up);
    double *radii = ARENA_NEW(stage->arena, double, rows.count);
    for (int index = 0; index < rows.count; index++) {
        radii[index] = fmax(0, tracks_value(stage->tracks, TRACK_RADIUS, rows.items[index]));
        Vec3 offset = vec3_sub(tracks_position(stage->tracks, rows.items[index]), view->centre);
        bool is_hidden = view->is_globe && vec3_dot(offset, towards) < -view->radius / 10 &&
                         vec3_length(vec3_reject(offset, towards)) < view->radius;
        if (is_hidden)
            series->points.items[index] = (Point){NAN, NAN};
    }
    series->radii = radii;
    series->lifts_at_gaps = true;
}

void rigging_add(const Stage *stage, Panel *panel)
{
    const Tracks *tracks = stage->tracks;
    Rigger rigger = {stage, panel, ARENA_NEW(stage->arena, double *, tracks->ids.count),
                     .fixtures.arena = stage->arena};
    for (int body = 0; stage->view->axes[0] != VIEW_TIME && body < tracks->ids.count; body++) {
        const Group *group = &tracks->model->groups.items[tracks->ids.items[body].group];
        dress(stage, &panel->series.items[body], tracks->rows[body]);
        if (group->has_rail)
            add_rail(&rigger, body);
        if (group->emitter && tracks->ids.items[body].index == 0)
            fix_at(&rigger, STYLE_ANCHOR, tracks_position(tracks, tracks->rows[body].items[0]));
    }
    FOR_EACH (force, stage->scene->forces)
        add_force(&rigger, force);
    for (int link = 0; link < stage->scene->interactions->links.count; link++)
        add_link(&rigger, link);
}
