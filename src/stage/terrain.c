#include "stage/parts.h"

#include "laws/earth.h"
#include "laws/relief.h"

#include <string.h>

enum { COLUMNS = 1600, HALVINGS = 40 };

/* A place on the picture's x axis, and how far behind the picture the ground is cut there. */
typedef struct {
    double across;
    Vec3 depth;
} Knot;

struct Terrain {
    const Stage *stage;
    const Program *clearance; /* It is positive above the ground. */
    double *record;
    LIST(Knot) knots; /* In rising order. */
};

/* The ground is cut beneath the first body's way, so that this touches it where it bounces. Only
 * points that break new ground count, as a place can have only one depth. */
static void follow_first_body(Terrain *terrain)
{
    const Stage *stage = terrain->stage;
    const View *view = stage->view;
    RowList rows = stage->tracks->rows[0];
    Knot *knots = ARENA_NEW(stage->arena, Knot, 2 * (size_t)rows.count + 1);
    int first = rows.count, end = first;
    FOR_EACH (row, rows) {
        Vec3 point = tracks_position(stage->tracks, *row);
        Point place = view_project(view, point);
        Knot knot = {view->axes[0] == VIEW_TIME ? tracks_value(stage->tracks, TRACK_TIME, *row)
                                                : place.x,
                     vec3_sub(point, view_point(view, place))};
        if (first == end || knot.across > knots[end - 1].across)
            knots[end++] = knot;
        else if (knot.across < knots[first].across)
            knots[--first] = knot;
    }
    terrain->knots.items = knots + first;
    terrain->knots.count = end - first;
}

static Vec3 depth_at(const Terrain *terrain, double across)
{
    const Knot *low = terrain->knots.items, *high = low + terrain->knots.count - 1;
    if (across <= low->across || across >= high->across)
        return (across <= low->across ? low : high)->depth;
    while (high - low > 1) {
        const Knot *middle = low + (high - low) / 2;
        *(middle->across < across ? &low : &high) = middle;
    }
    return vec3_add_scaled(low->depth, vec3_sub(high->depth, low->depth),
                           (across - low->across) / (high->across - low->across));
}

Terrain *terrain_create(const Stage *stage)
{
    const Scene *scene = stage->scene;
    if (!(scene->has_ground || scene->earth) || !stage->view->is_side || stage->view->is_globe)
        return NULL;
    const Model *model = stage->tracks->model;
    Node clearance =
        scene->relief ? scene->relief->room
        : scene->has_ground
            ? plane_gap(scene->graph, scene->surfaces.items[GROUND].plane, scene->body.position)
            : scene->earth->altitude;
    Terrain *terrain = ARENA_NEW(stage->arena, Terrain, 1);
    *terrain = (Terrain){
        stage, program_compile(stage->arena, scene->graph, &clearance, 1, 0),
        .record = arena_copy(stage->arena, stage->record, model->field_count, sizeof(double))};
    follow_first_body(terrain);
    return terrain;
}

static double clearance_at(Terrain *terrain, Point place, Vec3 depth)
{
    vec3_write(terrain->record + FIELD_POSITION,
               vec3_add(view_point(terrain->stage->view, place), depth));
    double clearance;
    program_evaluate(terrain->clearance, terrain->record, &clearance);
    return clearance;
}

double terrain_height(Terrain *terrain, double across, Extent range)
{
    bool is_upside_down = terrain->stage->view->is_upside_down;
    double deep = is_upside_down ? range.to : range.from,
           high = is_upside_down ? range.from : range.to;
    Vec3 depth = depth_at(terrain, across);
    double deepest = clearance_at(terrain, (Point){across, deep}, depth);
    if (!(deepest < 0))
        return isnan(deepest) ? NAN : deep;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double middle = (deep + high) / 2;
        *(clearance_at(terrain, (Point){across, middle}, depth) < 0 ? &deep : &high) = middle;
    }
    return high;
}

/* The last point of a ground that is there at `inside`, and has no value at `outside`. */
static Point find_rim(Terrain *terrain, double inside, double outside, Extent range)
{
    for (int halving = 0; halving < HALVINGS; halving++) {
        double middle = (inside + outside) / 2;
        *(isnan(terrain_height(terrain, middle, range)) ? &outside : &inside) = middle;
    }
    return (Point){inside, terrain_height(terrain, inside, range)};
}

void terrain_add(Terrain *terrain, Panel *panel, Box box)
{
    Arena *arena = terrain->stage->arena;
    double floor = terrain->stage->view->is_upside_down ? box.y.to : box.y.from;
    Points outline = {0};
    LIST_PUSH(arena, outline, (Point){box.x.from, floor});
    Point last = {box.x.from, NAN};
    for (int column = 0; column <= COLUMNS; column++) {
        double x = box.x.from + extent_length(box.x) * column / COLUMNS;
        Point next = {x, terrain_height(terrain, x, box.y)};
        bool starts = isnan(last.y) && !isnan(next.y), ends = !isnan(last.y) && isnan(next.y);
        if (column && (starts || ends)) {
            Point rim = find_rim(terrain, starts ? x : last.x, starts ? last.x : x, box.y);
            LIST_PUSH(arena, outline, (Point){rim.x, starts ? floor : rim.y});
            LIST_PUSH(arena, outline, (Point){rim.x, starts ? rim.y : floor});
        }
        if (!isnan(next.y))
            LIST_PUSH(arena, outline, next);
        last = next;
    }
    LIST_PUSH(arena, outline, (Point){box.x.to, floor});
    LIST_PUSH(arena, panel->patches, (Patch){PATCH_GROUND, NULL, outline});
}
