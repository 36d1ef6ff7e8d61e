#include "plot/painting.h"

#include "base/elementary.h"

enum { FEW_SERIES = 12, MANY_SERIES = 100, CIRCLE_SIDES = 48, SPRING_TURNS = 14 };
enum { WHITE = 0xffffff, STEEL = 0x565c66, SUN = 0xf5b323, SUN_GLOW = 0xfdebb8 };

/* How much ink a panel can bear. */
typedef struct {
    double line, dot, end;
} Weights;

static Weights weights_of(const Painter *painter)
{
    const Panel *panel = painter->panel;
    double ink = painter->metrics.ink, travel = 0;
    int dots = 0, count = panel->series.count;
    FOR_EACH (series, panel->series) {
        dots += series->style == STYLE_POINTS ? series->points.count : 0;
        for (int index = 1;
             count <= FEW_SERIES && series->style == STYLE_PATH && index < series->points.count;
             index++) {
            const Point *point = &series->points.items[index];
            travel += fmax(0, fabs((point->y - point[-1].y) / extent_length(panel->window.y)));
        }
    }
    /* A path that crosses the panel very often would fill it. */
    bool is_tangled = travel > 30 && !isfinite(painter->moment.trail);
    return (Weights){ink * (count > MANY_SERIES || is_tangled ? 0.7
                            : count > FEW_SERIES              ? 1.3
                                                              : 2.1),
                     ink * (dots > 2000  ? 1.7
                            : dots > 200 ? 2.4
                                         : 3.6),
                     ink * (count > MANY_SERIES  ? 2.3
                            : count > FEW_SERIES ? 3.6
                                                 : 5)};
}

static unsigned paled(unsigned colour, double share)
{
    unsigned mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        unsigned part = (colour >> shift) & 0xff;
        mixed |= (part + (unsigned)(share * (0xff - part))) << shift;
    }
    return mixed;
}

/* How many of its points come no later than `time`. In an animation, those without one are last,
 * and never come. */
static int count_until(const Series *series, double time)
{
    int end = series->points.count, low = series->times && isfinite(time) ? 0 : end;
    while (low < end) {
        int middle = low + (end - low) / 2;
        if (series->times[middle] <= time)
            low = middle + 1;
        else
            end = middle;
    }
    return low;
}

/* A gap before its first point. */
static Point point_at(const Series *series, double time)
{
    int count = count_until(series, time);
    if (!count || count == series->points.count || isnan(series->times[count]))
        return count ? series->points.items[count - 1] : (Point){NAN, NAN};
    Point a = series->points.items[count - 1], b = series->points.items[count];
    Extent times = {series->times[count - 1], series->times[count]};
    return (Point){extent_carry(times, (Extent){a.x, b.x}, time),
                   extent_carry(times, (Extent){a.y, b.y}, time)};
}

static void draw_line(const Painter *painter, const Series *series, Extent times, Pen pen,
                      double width)
{
    int first = isfinite(times.from) ? count_until(series, times.from) : 0;
    int end = count_until(series, times.to);
    Points line = {ARENA_NEW(painter->arena, Point, (end > first ? end - first : 0) + 2), 0};
    for (int index = first ? first - 1 : 0; index <= end; index++) {
        Point point = index == end    ? point_at(series, times.to)
                      : index < first ? point_at(series, times.from)
                                      : series->points.items[index];
        if (!point_is_gap(point))
            line.items[line.count++] = painter_place(painter, point);
        if (line.count && (index == end || (point_is_gap(point) && series->lifts_at_gaps))) {
            canvas_line(painter->canvas, outline_simplify(painter->arena, line), pen, width);
            line.count = 0;
        }
    }
}

static void draw_ranges(const Painter *painter, const Series *series)
{
    for (int index = 0; index < series->points.count; index++) {
        double x = series->points.items[index].x;
        Point ends[] = {painter_place(painter, (Point){x, series->low[index]}),
                        painter_place(painter, (Point){x, series->high[index]})};
        if (!point_is_gap(ends[0]) && !point_is_gap(ends[1]))
            canvas_line(painter->canvas, (Points){ends, 2},
                        (Pen){paled(series->pen.colour, 0.45), 0, '|'}, 3 * painter->metrics.ink);
    }
}

static void draw_course(const Painter *painter, const Series *series, Weights weights)
{
    Moment moment = painter->moment;
    Style style = series->style;
    Pen pen = series->pen;
    Extent times = {-INFINITY, series->is_overlay ? INFINITY : moment.now};
    if (style == STYLE_PATH && isfinite(moment.trail)) {
        times.from =
            moment.now - moment.trail * (painter->panel->series.count > MANY_SERIES ? 0.3 : 1);
        pen.colour = paled(pen.colour, 0.4);
    } else if (style == STYLE_PATH && painter->panel->series.count > FEW_SERIES &&
               !isfinite(moment.now) && !painter->metrics.is_text) {
        /* A crowd's paths are translucent, and so show where it is thick. */
        pen.colour |= (unsigned)(0xff * (1 - 3 / sqrt(painter->panel->series.count))) << 24;
    }
    if (style == STYLE_RANGES)
        draw_ranges(painter, series);
    if (style != STYLE_POINTS && style != STYLE_RINGS)
        draw_line(painter, series, times, pen,
                  series->is_annotation ? (style == STYLE_LINE ? 2 : 1) * painter->metrics.ink
                                        : weights.line);
    bool has_dots = style == STYLE_MARKED_LINE || style == STYLE_POINTS || style == STYLE_RINGS ||
                    style == STYLE_RANGES;
    int count = has_dots ? count_until(series, times.to) : 0;
    for (int index = 0; index < count; index++)
        canvas_dot(painter->canvas, painter_place(painter, series->points.items[index]),
                   style == STYLE_RINGS ? 4.5 * painter->metrics.ink : weights.dot, pen,
                   style == STYLE_RINGS);
}

static void draw_tie(const Painter *painter, const Tie *tie)
{
    const Series *series = painter->panel->series.items;
    /* A still picture shows a link that was cut as it last was. */
    double now = painter->moment.now, time = fmin(now, tie->until);
    Point a = painter_place(painter, point_at(&series[tie->ends[0]], time));
    Point b = painter_place(painter, point_at(&series[tie->ends[1]], time));
    double ink = painter->metrics.ink, x = b.x - a.x, y = b.y - a.y, length = sqrt(x * x + y * y);
    if (!(length > 0) || (isfinite(now) && time < now))
        return;
    Points line = {0};
    LIST_PUSH(painter->arena, line, a);
    bool is_coiled = tie->kind == TIE_SPRING && !painter->metrics.is_text && length > 25 * ink;
    for (int turn = 0; is_coiled && turn <= SPRING_TURNS; turn++) {
        double along = 0.15 + 0.7 * turn / SPRING_TURNS;
        double aside = turn % SPRING_TURNS ? (turn % 2 ? 5 : -5) * ink / length : 0;
        LIST_PUSH(painter->arena, line,
                  (Point){a.x + along * x - aside * y, a.y + along * y + aside * x});
    }
    LIST_PUSH(painter->arena, line, b);
    canvas_line(painter->canvas, line, (Pen){STEEL, time < now && isfinite(tie->until), '.'},
                ink * (tie->kind == TIE_ROD ? 2.4 : 1.3));
}

/* A ball at its true size. */
static void draw_ball(const Painter *painter, Point centre, double radius, Pen pen)
{
    const Panel *panel = painter->panel;
    double across = radius * extent_length(panel->place.x) / extent_length(panel->window.x);
    double up = radius * extent_length(panel->place.y) / extent_length(panel->window.y);
    Point rim[CIRCLE_SIDES + 1];
    int sides = fabs(across) < 8 ? CIRCLE_SIDES / 3 : CIRCLE_SIDES;
    for (int side = 0; side <= sides; side++) {
        double phase = 2 * M_PI * side / sides;
        rim[side] = (Point){centre.x + across * elementary(ELEMENTARY_COS, phase, 0),
                            centre.y + up * elementary(ELEMENTARY_SIN, phase, 0)};
    }
    outline_fill(painter, (Points){rim, sides}, pen.colour);
    if (painter->metrics.is_text)
        canvas_line(painter->canvas, (Points){rim, sides + 1}, pen, 1);
}

static void draw_end(const Painter *painter, const Series *series, Weights weights)
{
    const Panel *panel = painter->panel;
    Moment moment = painter->moment;
    Canvas *canvas = painter->canvas;
    int count = count_until(series, moment.now);
    Point place = painter_place(painter, point_at(series, moment.now));
    /* In an animation, what was born on the way also goes. */
    bool is_gone = series->times && isfinite(moment.trail) && series->times[0] > moment.life.from &&
                   series->times[series->points.count - 1] < moment.now;
    if (point_is_gap(place) || is_gone)
        return;
    double ink = painter->metrics.ink, radius = series->radii ? series->radii[count - 1] : 0;
    double pixels = radius * fabs(extent_length(panel->place.x) / extent_length(panel->window.x));
    if (series->style == STYLE_ATTRACTOR) {
        canvas_dot(canvas, place, 14 * ink, (Pen){.colour = SUN_GLOW}, false);
        canvas_dot(canvas, place, 9 * ink, (Pen){SUN, 0, 'O'}, false);
    } else if (series->style == STYLE_ANCHOR) {
        canvas_dot(canvas, place, 5 * ink, (Pen){STEEL, 0, '+'}, false);
        canvas_dot(canvas, place, 2 * ink, (Pen){.colour = WHITE}, false);
    } else if (series->style == STYLE_PATH && pixels > 1.5) {
        draw_ball(painter, place, radius, series->pen);
    } else if (series->style == STYLE_PATH) {
        if (panel->series.count <= MANY_SERIES)
            canvas_dot(canvas, place, weights.end + 1.3 * ink, (Pen){.colour = WHITE}, false);
        canvas_dot(canvas, place, weights.end, (Pen){series->pen.colour, 0, '@'}, false);
    }
}

void marks_draw(const Painter *painter)
{
    Weights weights = weights_of(painter);
    FOR_EACH (series, painter->panel->series)
        draw_course(painter, series, weights);
    FOR_EACH (tie, painter->panel->ties)
        draw_tie(painter, tie);
    /* Bodies go over what they are tied to. */
    for (int pass = 0; pass < 2; pass++)
        FOR_EACH (series, painter->panel->series)
            if (series->is_annotation == !pass)
                draw_end(painter, series, weights);
}

void marks_draw_sample(const Painter *painter, const LegendEntry *entry)
{
    Metrics metrics = painter->metrics;
    Point start = entry->place, middle = {start.x + 1.5 * metrics.letter, start.y};
    Point ends[] = {start, {start.x + (metrics.is_text ? 2 : 3 * metrics.letter), start.y}};
    if (entry->style != STYLE_POINTS && entry->style != STYLE_RINGS)
        canvas_line(painter->canvas, (Points){ends, 2}, entry->pen, 2.1 * metrics.ink);
    if (entry->style != STYLE_PATH && entry->style != STYLE_LINE)
        canvas_dot(painter->canvas, middle, 4 * metrics.ink, entry->pen,
                   entry->style == STYLE_RINGS);
}
