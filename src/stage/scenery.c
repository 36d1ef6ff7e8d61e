#include "stage/parts.h"

#include "base/elementary.h"
#include "laws/force.h"

/* A plane whose normal has less than this in the picture faces the viewer. */
static const double FACING = 1e-6;
enum { CIRCLE_SIDES = 240, SOUNDINGS = 32 };

/* The points of the picture with normal . point <= offset. */
typedef struct {
    Point normal;
    double offset;
} Side;

static Side behind(const Stage *stage, Plane plane)
{
    Vec3 normal = stage_evaluate(stage->scene, plane.normal, stage->record);
    double offset = scene_evaluate(stage->scene, plane.offset, stage->record);
    return (Side){view_project(stage->view, normal),
                  offset - vec3_dot(normal, stage->view->origin)};
}

static bool faces_viewer(Side side)
{
    return fabs(side.normal.x) + fabs(side.normal.y) < FACING;
}

static double beyond(Side side, Point point)
{
    return side.normal.x * point.x + side.normal.y * point.y - side.offset;
}

/* One pass of Sutherland and Hodgman's method. */
static Points clip(Arena *arena, Points polygon, Side side)
{
    Points kept = {0};
    for (int index = 0; index < polygon.count; index++) {
        Point a = polygon.items[index], b = polygon.items[(index + 1) % polygon.count];
        double from = beyond(side, a), to = beyond(side, b), share = from / (from - to);
        if (from <= 0)
            LIST_PUSH(arena, kept, a);
        if ((from <= 0) != (to <= 0))
            LIST_PUSH(arena, kept, (Point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)});
    }
    return kept;
}

static Points corners_of(Arena *arena, Box box)
{
    Point corners[] = {{box.x.from, box.y.from},
                       {box.x.to, box.y.from},
                       {box.x.to, box.y.to},
                       {box.x.from, box.y.to}};
    return (Points){arena_copy(arena, corners, 4, sizeof *corners), 4};
}

/* Against time, a ball is the band that the first body's line has within it. */
static Points ball_outline(const Stage *stage, Vec3 centre, double radius, Box box)
{
    const View *view = stage->view;
    Point middle = view_project(view, centre);
    Points outline = {0};
    if (view->axes[0] == VIEW_TIME) {
        Vec3 miss = vec3_sub(view_point(view, middle), centre);
        double half = sqrt(radius * radius - vec3_dot(miss, miss));
        return half > 0 ? corners_of(stage->arena, (Box){box.x, {middle.y - half, middle.y + half}})
                        : outline;
    }
    for (int side = 0; side < CIRCLE_SIDES; side++) {
        double phase = 2 * M_PI * side / CIRCLE_SIDES;
        LIST_PUSH(stage->arena, outline,
                  (Point){middle.x + radius * elementary(ELEMENTARY_COS, phase, 0),
                          middle.y + radius * elementary(ELEMENTARY_SIN, phase, 0)});
    }
    return outline;
}

/* Whether some body is ever behind a plane. */
static bool is_passed(const Stage *stage, Plane plane)
{
    Vec3 normal = stage_evaluate(stage->scene, plane.normal, stage->record);
    double offset = scene_evaluate(stage->scene, plane.offset, stage->record);
    for (int row = 0; row < stage->tracks->sheet.row_count; row++)
        if (vec3_dot(normal, tracks_position(stage->tracks, row)) <= offset)
            return true;
    return false;
}

static Points region_outline(const Stage *stage, const Region *region, Box box)
{
    if (region->shape == SHAPE_SPHERE)
        return ball_outline(stage, stage_evaluate(stage->scene, region->center, stage->record),
                            scene_evaluate(stage->scene, region->radius, stage->record), box);
    /* A box shows wherever it lies in depth. What would fill the picture must be met. */
    bool must_be_met = region->shape == SHAPE_HALF_SPACE || stage->view->axes[0] == VIEW_TIME;
    Points outline = corners_of(stage->arena, box);
    for (const Face *face = region->faces; face < region->faces + region->face_count; face++) {
        Side side = behind(stage, face->plane);
        if (!faces_viewer(side))
            outline = clip(stage->arena, outline, side);
        else if (must_be_met && !is_passed(stage, face->plane))
            return (Points){0};
    }
    return outline;
}

static bool is_fluid(const Scene *scene, const Region *region)
{
    FOR_EACH (force, scene->forces)
        if (force->region && strcmp(force->region->name, region->name) == 0 &&
            (force->is_fluid || strstr(force->law->about.name, "drag")))
            return true;
    return false;
}

/* Of a wall, or of a ground that is not seen from the side. */
static Points solid_outline(const Stage *stage, int surface, Box box)
{
    const Surface *own = &stage->scene->surfaces.items[surface];
    if (own->is_curved ||
        (surface == GROUND && (!stage->scene->has_ground || stage->view->is_side)))
        return (Points){0};
    Side side = behind(stage, own->plane);
    return faces_viewer(side) ? (Points){0}
                              : clip(stage->arena, corners_of(stage->arena, box), side);
}

static Box widened(Box box, double across, double up)
{
    return (Box){{fmin(box.x.from, box.x.to) - across, fmax(box.x.from, box.x.to) + across},
                 {fmin(box.y.from, box.y.to) - up, fmax(box.y.from, box.y.to) + up}};
}

static bool is_within(Extent extent, double value)
{
    return value > extent.from && value < extent.to;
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
        view->is_globe ? ball_outline(stage, view->centre, view->radius, near) : (Points){0};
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
            (Patch){PATCH_GLOBE, "Earth", ball_outline(stage, view->centre, view->radius, box)});
    else if (stage->scene->has_ground && view->axes[0] != VIEW_TIME)
        LIST_PUSH(arena, panel->patches, (Patch){PATCH_FLOOR, NULL, corners_of(arena, box)});
}
