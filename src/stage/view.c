#include "stage/parts.h"

#include "laws/earth.h"

/* A direction within 8 degrees of an axis is that axis. The others are shares of the whole motion:
 * what is only rounding, what is too little to show, and how far from a plane is still in it. */
static const double ALIGNED = 0.99, NOISE = 1e-9, SLIGHT = 0.02, PLANAR = 0.1;

/* The share of the Earth's radius from which the motion is seen from space. */
static const double GLOBAL = 0.5;

static Vec3 unit_along(int axis)
{
    return (Vec3){axis == 0, axis == 1, axis == 2};
}

static int main_axis(Vec3 direction)
{
    double x = fabs(direction.x), y = fabs(direction.y), z = fabs(direction.z);
    return z > x && z > y ? 2 : y > x;
}

static Vec3 first_position(const Tracks *tracks)
{
    return tracks_position(tracks, tracks->rows[0].items[0]);
}

static double spread_along(const Tracks *tracks, int axis)
{
    return tracks_spread(tracks, TRACK_POSITION + axis);
}

static Vec3 scene_up(const Tracks *tracks)
{
    return stage_evaluate(&tracks->model->scene, tracks->model->scene.up, NULL);
}

/* The longest offset of a point from `base`, leaving out two perpendicular unit vectors or zeros.
 */
static Vec3 furthest(const Tracks *tracks, Vec3 base, Vec3 first, Vec3 second)
{
    Vec3 longest = {0};
    for (int row = 0; row < tracks->sheet.row_count; row++) {
        Vec3 offset = vec3_sub(tracks_position(tracks, row), base);
        offset = vec3_reject(vec3_reject(offset, first), second);
        longest =
            vec3_select(vec3_dot(offset, offset) > vec3_dot(longest, longest), offset, longest);
    }
    return longest;
}

static View view_of(const Tracks *tracks, Vec3 across, Vec3 up, int across_axis, int up_axis)
{
    const Model *model = tracks->model;
    Vec3 start = first_position(tracks), zero = {0};
    double upness = vec3_dot(up, scene_up(tracks));
    View view = {vec3_reject(vec3_reject(start, across), up),
                 across,
                 up,
                 {across_axis, up_axis},
                 .is_upside_down = (upness < -ALIGNED),
                 .is_side = (fabs(upness) > ALIGNED)};
    view.is_from_above = fabs(vec3_dot(vec3_cross(across, up), scene_up(tracks))) > 0.5;
    const Earth *earth = model->scene.earth;
    if (earth) {
        double *record = ARENA_NEW(tracks->sheet.arena, double, model->field_count);
        model_bind(model, (Run){0}, record);
        view.radius = scene_evaluate(&model->scene, earth->radius, record);
        view.centre.z = -view.radius - scene_evaluate(&model->scene, earth->site.altitude, record);
        view.is_globe = across_axis != VIEW_TIME &&
                        vec3_length(furthest(tracks, start, zero, zero)) > GLOBAL * view.radius;
    }
    return view;
}

View view_along(const Tracks *tracks, int across, int up)
{
    return view_of(tracks, unit_along(across), unit_along(up), across, up);
}

/* The only coordinate that any body changes; -1 if there are several, or none. */
static int lone_axis(const Tracks *tracks)
{
    double moves[3] = {0};
    for (int row = 0; row < tracks->sheet.row_count; row++) {
        int first = tracks->rows[tracks->sheet.body_of_row[row]].items[0];
        FOR_AXES (axis)
            moves[axis] =
                fmax(moves[axis], fabs(tracks_value(tracks, TRACK_POSITION + axis, row) -
                                       tracks_value(tracks, TRACK_POSITION + axis, first)));
    }
    int axis = main_axis(vec3_read(moves));
    return fmax(moves[(axis + 1) % 3], moves[(axis + 2) % 3]) < NOISE * moves[axis] ? axis : -1;
}

/* The two axes beside one, in their usual order; but a vertical one goes up the page. */
static View view_across(const Tracks *tracks, int depth)
{
    int first = depth == 0, second = depth == 2 ? 1 : 2;
    return main_axis(scene_up(tracks)) == first ? view_along(tracks, second, first)
                                                : view_along(tracks, first, second);
}

/* From the side, unless the motion is level and uses both directions. */
static View view_with_gravity(const Tracks *tracks, bool may_turn)
{
    Vec3 start = first_position(tracks), zero = {0};
    int vertical = main_axis(scene_up(tracks));
    Vec3 up = unit_along(vertical), reach = furthest(tracks, start, up, zero),
         ahead = vec3_unit(reach);
    double length = vec3_length(reach), width = vec3_length(furthest(tracks, start, up, ahead));

    if (width > NOISE * length && spread_along(tracks, vertical) < SLIGHT * width)
        return view_across(tracks, vertical);
    int first = vertical == 0, second = vertical == 2 ? 1 : 2;
    /* A near tie goes to the usual axis. */
    int axis = spread_along(tracks, second) > 1.2 * spread_along(tracks, first) ? second : first;
    double alignment = vec3_dot(ahead, unit_along(axis));
    if (!may_turn || !(length > 0) || fabs(alignment) > ALIGNED || width > PLANAR * length)
        return view_along(tracks, axis, vertical);
    return view_of(tracks, vec3_scale(ahead, copysign(1, alignment)), up, VIEW_OBLIQUE, vertical);
}

static View view_in_space(const Tracks *tracks, Vec3 base, bool may_turn)
{
    Vec3 zero = {0}, reach = furthest(tracks, base, zero, zero), ahead = vec3_unit(reach);
    Vec3 aside = furthest(tracks, base, ahead, zero);
    double length = vec3_length(reach);
    /* A line lies in many planes, of which one holds an axis. */
    if (!(vec3_length(aside) > NOISE * length)) {
        aside = vec3_reject(
            unit_along(main_axis(ahead) == 0 ? 1 + (fabs(ahead.z) > fabs(ahead.y)) : 0), ahead);
        if (!(length > 0))
            return view_across(tracks, 2);
    }
    aside = vec3_unit(aside);
    Vec3 normal = vec3_cross(ahead, aside);
    int depth = main_axis(normal);
    if (!may_turn || vec3_largest(normal) > ALIGNED ||
        vec3_length(furthest(tracks, base, ahead, aside)) > PLANAR * length)
        return view_across(tracks, depth);
    View nearest = view_across(tracks, depth);
    Vec3 up = vec3_unit(vec3_reject(nearest.up, normal));
    Vec3 across = vec3_unit(vec3_reject(vec3_reject(nearest.across, normal), up));
    return view_of(tracks, across, up, VIEW_OBLIQUE, VIEW_OBLIQUE);
}

View view_choose(const Tracks *tracks, ViewWish wish)
{
    const Scene *scene = &tracks->model->scene;
    int lone = lone_axis(tracks);
    if (lone >= 0 && wish != VIEW_NOT_OF_TIME)
        return view_along(tracks, VIEW_TIME, lone);
    bool may_turn = wish == VIEW_ANY || wish == VIEW_NOT_OF_TIME;
    bool has_gravity = scene->has_ground;
    FOR_AXES (axis)
        has_gravity |= scene->gravity.axes[axis] != NODE_ZERO &&
                       !(graph_is_constant(scene->graph, scene->gravity.axes[axis]) &&
                         graph_value(scene->graph, scene->gravity.axes[axis]) == 0);
    /* A pull towards a point has no up. */
    has_gravity &= scene->earth || scene->has_ground ||
                   !graph_reads(scene->graph, scene->gravity.axes[0], TRAIT_POSITION);
    View view = has_gravity ? view_with_gravity(tracks, may_turn)
                            : view_in_space(tracks, first_position(tracks), may_turn);
    if (view.is_globe)
        view = view_in_space(tracks, view.centre, may_turn);
    return wish == VIEW_OF_TIME ? view_along(tracks, VIEW_TIME, view.axes[1]) : view;
}
