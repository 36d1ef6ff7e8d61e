#include "stage/parts.h"

#include "base/elementary.h"
#include "laws/force.h"

/* A plane whose normal has less than this in the picture faces the viewer. */
static const double FACING = 1e-6;
/* A share of the picture's height that is too little to mislead. */
static const double UNSEEN = 0.002;
enum { CIRCLE_SIDES = 240, SOUNDINGS = 32 };

/* The points of space with normal . point <= offset. */
typedef struct {
    Vec3 normal;
    double offset;
} HalfSpace;

static HalfSpace behind(const Stage *stage, Plane plane)
{
    return (HalfSpace){stage_evaluate(stage->scene, plane.normal, stage->record),
                       scene_evaluate(stage->scene, plane.offset, stage->record)};
}

static double gap_at(const Stage *stage, HalfSpace half, int row)
{
    return vec3_dot(half.normal, tracks_position(stage->tracks, row)) - half.offset;
}

static Point place_of(const Stage *stage, int row)
{
    return view_project(stage->view, tracks_position(stage->tracks, row));
}

/* The part of a vector that the picture does not show. */
static Vec3 depth_of(const View *view, Vec3 vector)
{
    return vec3_reject(vec3_reject(vector, view->across), view->up);
}

/* What shows in a cut through `point`, parallel to the picture. */
static Side cut(const View *view, HalfSpace half, Vec3 point)
{
    return (Side){view_project(view, half.normal),
                  half.offset - vec3_dot(half.normal, depth_of(view, point))};
}

static bool is_within(Extent extent, double value)
{
    return value > extent.from && value < extent.to;
}

static bool faces_viewer(Side side)
{
    return fabs(side.normal.x) + fabs(side.normal.y) < FACING;
}

static Points corners_of(Arena *arena, Box box)
{
    Point corners[] = {{box.x.from, box.y.from},
                       {box.x.to, box.y.from},
                       {box.x.to, box.y.to},
                       {box.x.from, box.y.to}};
    return (Points){arena_copy(arena, corners, 4, sizeof *corners), 4};
}

/* Against time, a round shape is a band. */
static Points disc_outline(const Stage *stage, Vec3 centre, double radius, Box box)
{
    Point middle = view_project(stage->view, centre);
    if (stage->view->axes[0] == VIEW_TIME)
        return corners_of(stage->arena, (Box){box.x, {middle.y - radius, middle.y + radius}});
    Points outline = {0};
    for (int side = 0; side < CIRCLE_SIDES; side++) {
        double phase = 2 * M_PI * side / CIRCLE_SIDES;
        LIST_PUSH(stage->arena, outline,
                  (Point){middle.x + radius * elementary(ELEMENTARY_COS, phase, 0),
                          middle.y + radius * elementary(ELEMENTARY_SIN, phase, 0)});
    }
    return outline;
}

/* The row that is nearest to a half space, or deepest in it. */
static int nearest_row(const Stage *stage, HalfSpace half)
{
    int nearest = 0;
    for (int row = 1; row < stage->tracks->sheet.row_count; row++)
        if (gap_at(stage, half, row) < gap_at(stage, half, nearest))
            nearest = row;
    return nearest;
}

/* A ball is cut at the depth of the motion that is nearest to its centre's. */
static Points ball_outline(const Stage *stage, const Region *region, Box box)
{
    Vec3 centre = stage_evaluate(stage->scene, region->center, stage->record);
    double radius = scene_evaluate(stage->scene, region->radius, stage->record), least = INFINITY;
    for (int row = 0; row < stage->tracks->sheet.row_count; row++) {
        Vec3 miss = depth_of(stage->view, vec3_sub(tracks_position(stage->tracks, row), centre));
        least = fmin(least, vec3_dot(miss, miss));
    }
    double shown = sqrt(radius * radius - least);
    return shown > 0 ? disc_outline(stage, centre, shown, box) : (Points){0};
}

/* It is empty if the motion passes in front of the region, or behind it. */
static Points faces_outline(const Stage *stage, const Region *region, Box box)
{
    Points outline = corners_of(stage->arena, box);
    for (const Face *face = region->faces; face < region->faces + region->face_count; face++) {
        HalfSpace half = behind(stage, face->plane);
        Side side = cut(stage->view, half, stage->view->origin);
        if (!faces_viewer(side))
            outline = outline_clip(stage->arena, outline, side);
        else if (gap_at(stage, half, nearest_row(stage, half)) > 0)
            return (Points){0};
    }
    return outline;
}

/* How far a row is outside a region; negative within it. */
static double distance_outside(const Stage *stage, const Region *region, int row)
{
    if (region->shape == SHAPE_SPHERE)
        return vec3_length(vec3_sub(tracks_position(stage->tracks, row),
                                    stage_evaluate(stage->scene, region->center, stage->record))) -
               scene_evaluate(stage->scene, region->radius, stage->record);
    double distance = -INFINITY;
    for (const Face *face = region->faces; face < region->faces + region->face_count; face++)
        distance = fmax(distance, gap_at(stage, behind(stage, face->plane), row));
    return distance;
}

/* Whether some body is outside the region just when its line is outside the band. */
static bool band_holds(const Stage *stage, const Region *region, Points band, Box box)
{
    Extent heights = {NAN, NAN};
    FOR_EACH (corner, band)
        heights = extent_with(heights, corner->y);
    for (int body = 0; body < stage->tracks->ids.count; body++) {
        RowList rows = stage->tracks->rows[body];
        bool holds = true;
        for (int index = 0; holds && index < rows.count; index++)
            holds = !(is_within(heights, place_of(stage, rows.items[index]).y) &&
                      distance_outside(stage, region, rows.items[index]) >
                          UNSEEN * extent_length(box.y));
        if (holds)
            return true;
    }
    return false;
}

static Points region_outline(const Stage *stage, const Region *region, Box box)
{
    Points outline = region->shape == SHAPE_SPHERE ? ball_outline(stage, region, box)
                                                   : faces_outline(stage, region, box);
    bool is_band = stage->view->axes[0] == VIEW_TIME && outline.count;
    return !is_band || band_holds(stage, region, outline, box) ? outline : (Points){0};
}

static bool is_fluid(const Scene *scene, const Region *region)
{
    FOR_EACH (force, scene->forces)
        if (force->region && strcmp(force->region->name, region->name) == 0 &&
            (force->is_fluid || strstr(force->law->about.name, "drag")))
            return true;
    return false;
}

/* Of a wall, or of a ground that is not seen from the side. It is cut where a body comes nearest,
 * and left out if it slants away so much that a path would seem to go into it, or if against
 * time it would not stand still. */
static Points solid_outline(const Stage *stage, int surface, Box box)
{
    const Surface *own = &stage->scene->surfaces.items[surface];
    if (own->is_curved ||
        (surface == GROUND && (!stage->scene->has_ground || stage->view->is_side)))
        return (Points){0};
    HalfSpace half = behind(stage, own->plane);
    Side side = cut(stage->view, half, tracks_position(stage->tracks, nearest_row(stage, half)));
    if (faces_viewer(side))
        return (Points){0};
    double slack = UNSEEN * extent_length(box.y) * (fabs(side.normal.x) + fabs(side.normal.y));
    for (int row = 0; row < stage->tracks->sheet.row_count; row++) {
        double seeming = side_beyond(side, place_of(stage, row)), gap = gap_at(stage, half, row);
        if (stage->view->axes[0] == VIEW_TIME ? fabs(seeming - gap) > slack
                                              : seeming < fmin(0, gap) - slack)
            return (Points){0};
    }
    return outline_clip(stage->arena, corners_of(stage->arena, box), side);
}

static Box widened(Box box, double across, double up)
{
    return (Box){{fmin(box.x.from, box.x.to) - across, fmax(box.x.from, box.x.to) + across},
                 {fmin(box.y.from, box.y.to) - up, fmax(box.y.from, box.y.to) + up}};
}

/* Shows each edge of a shape's box that lies near, and so was not cut off. */
static void invite(Panel *panel, Points outline, Box bounds, Box near)
{
    Box box = BOX_EMPTY;
    FOR_EACH (corner, outline)
        box = box_with(box, *corner);
    Box inner = widened(near, -1e-6 * extent_length(near.x), -1e-6 * extent_length(near.y));
    for (int end = 0; end < 2; end++) {
        double x = end ? box.x.to : box.x.from, y = end ? box.y.to : box.y.from;
        if (is_within(inner.x, x))
            panel->wanted = box_with(panel->wanted, (Point){x, bounds.y.from});
        if (is_within(inner.y, y))
            panel->wanted = box_with(panel->wanted, (Point){bounds.x.from, y});
    }
}

static void invite_terrain(Terrain *terrain, Panel *panel, Box bounds, Box near)
{
    Extent inner = widened(near, 0, -1e-6 * extent_length(near.y)).y;
    for (int sounding = 0; sounding <= SOUNDINGS; sounding++) {
        double x = bounds.x.from + extent_length(bounds.x) * sounding / SOUNDINGS;
        double y = terrain_height(terrain, x, near.y);
        if (is_within(inner, y)) {
            panel->wanted = box_with(panel->wanted, (Point){x, y});
            panel->stands = true;
        }
    }
}

void scenery_invite(const Stage *stage, Panel *panel)
{
    const View *view = stage->view;
    Box bounds = frame_bounds(panel);
    bool is_of_time = view->axes[0] == VIEW_TIME;
    double reach = 1.5 * fmax(is_of_time ? 0 : extent_length(bounds.x), extent_length(bounds.y));
    reach = reach > 0 ? reach : 1 + 2 * fabs(bounds.y.from);
    Box near = widened(bounds, is_of_time ? 0 : reach, reach);
    FOR_EACH (region, stage->scene->regions)
        invite(panel, region_outline(stage, region, near), bounds, near);
    for (int surface = 0; surface < stage->scene->surfaces.count; surface++)
        invite(panel, solid_outline(stage, surface, near), bounds, near);
    Terrain *terrain = terrain_create(stage);
    if (terrain)
        invite_terrain(terrain, panel, bounds, widened(near, 0, reach));
    Points globe =
        view->is_globe ? disc_outline(stage, view->centre, view->radius, near) : (Points){0};
    FOR_EACH (corner, globe)
        panel->wanted = box_with(panel->wanted, *corner);
}

void scenery_add(const Stage *stage, Panel *panel)
{
    Arena *arena = stage->arena;
    const View *view = stage->view;
    /* The edges that only close a shape stay out of sight. */
    Box box = widened(panel->window, fabs(extent_length(panel->window.x)) / 10,
                      fabs(extent_length(panel->window.y)) / 4);
    FOR_EACH (region, stage->scene->regions)
        LIST_PUSH(arena, panel->patches,
                  (Patch){is_fluid(stage->scene, region) ? PATCH_FLUID : PATCH_REGION, region->name,
                          region_outline(stage, region, box)});
    for (int surface = 0; surface < stage->scene->surfaces.count; surface++)
        LIST_PUSH(arena, panel->patches,
                  (Patch){surface == GROUND ? PATCH_GROUND : PATCH_WALL, NULL,
                          solid_outline(stage, surface, box)});
    Terrain *terrain = terrain_create(stage);
    if (terrain)
        terrain_add(terrain, panel, box);
    else if (view->is_globe)
        LIST_PUSH(
            arena, panel->patches,
            (Patch){PATCH_GLOBE, "Earth", disc_outline(stage, view->centre, view->radius, box)});
    else if (stage->scene->has_ground && view->is_from_above)
        LIST_PUSH(arena, panel->patches, (Patch){PATCH_FLOOR, NULL, corners_of(arena, box)});
}
