#include "plot/painting.h"

#include "base/order.h"

/* In pixels. A stretch is short so that noise cannot take quadratic time. */
static const double LEAST_DETOUR = 0.1, COLUMN_WIDTH = 0.25;
enum { STRETCH = 256 };

/* Of neighbours in one narrow column, keeps the ends, the lowest and the highest. */
static Points merge_columns(Points points)
{
    Point *all = points.items;
    int kept = 0;
    for (int first = 0, end = 0; first < points.count; first = end) {
        int low = first, high = first;
        for (; end < points.count && !(fabs(all[end].x - all[first].x) > COLUMN_WIDTH); end++) {
            low = all[end].y < all[low].y ? end : low;
            high = all[end].y > all[high].y ? end : high;
        }
        for (int index = first; index < end; index++)
            if (index == first || index == low || index == high || index == end - 1)
                all[kept++] = all[index];
    }
    return (Points){all, kept};
}

static double squared_distance(Point point, Point a, Point b)
{
    double x = b.x - a.x, y = b.y - a.y, u = point.x - a.x, v = point.y - a.y;
    double share = lesser(greater((u * x + v * y) / (x * x + y * y), 0), 1);
    return (u - share * x) * (u - share * x) + (v - share * y) * (v - share * y);
}

/* The method of Ramer, Douglas and Peucker. Returns the point to keep between two, or 0. */
static int furthest_between(const Point *points, int first, int last)
{
    int furthest = 0;
    double most = LEAST_DETOUR * LEAST_DETOUR;
    for (int index = first + 1; index < last; index++) {
        double distance = squared_distance(points[index], points[first], points[last]);
        if (distance > most) {
            most = distance;
            furthest = index;
        }
    }
    return furthest;
}

Points outline_simplify(Arena *arena, Points points)
{
    points = merge_columns(points);
    bool *is_kept = ARENA_NEW(arena, bool, points.count);
    for (int index = 0; index < points.count; index++)
        is_kept[index] = index % STRETCH == 0 || index == points.count - 1;
    for (int first = 0; first < points.count - 1;) {
        int last = first + 1;
        while (!is_kept[last])
            last++;
        int between = furthest_between(points.items, first, last);
        is_kept[between] = true;
        first = between ? first : last;
    }
    int kept = 0;
    for (int index = 0; index < points.count; index++)
        if (is_kept[index])
            points.items[kept++] = points.items[index];
    return (Points){points.items, kept};
}

/* One pass of Sutherland and Hodgman's method. */
Points outline_clip(Arena *arena, Points polygon, Side side)
{
    Points kept = {0};
    for (int index = 0; index < polygon.count; index++) {
        Point a = polygon.items[index], b = polygon.items[(index + 1) % polygon.count];
        double from = side_beyond(side, a), to = side_beyond(side, b), share = from / (from - to);
        if (from <= 0)
            LIST_PUSH(arena, kept, a);
        if ((from <= 0) != (to <= 0))
            LIST_PUSH(arena, kept, (Point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)});
    }
    return kept;
}

/* In a PNG or a PDF, gnuplot cuts a long slanting edge in the wrong place. So it gets none to cut.
 */
void outline_fill(const Painter *painter, Points corners, unsigned colour)
{
    const double inset = 0.02;
    Box clip = painter->canvas->clip;
    Side sides[] = {{{-1, 0}, -clip.x.from - inset},
                    {{1, 0}, clip.x.to - inset},
                    {{0, -1}, -clip.y.from - inset},
                    {{0, 1}, clip.y.to - inset}};
    for (int side = 0; side < 4; side++)
        corners = outline_clip(painter->arena, corners, sides[side]);
    canvas_fill(painter->canvas, corners, colour);
}
