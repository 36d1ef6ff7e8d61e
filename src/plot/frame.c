#include "plot/figure.h"

#include "plot/metrics.h"

/* Shares of an axis: the room left beyond the data, and the least that a map shrinks to. */
static const double PADDING = 0.05, LEAST_SHARE = 0.4;

Box frame_bounds(const Panel *panel)
{
    Box box = panel->wanted;
    FOR_EACH (series, panel->series) {
        for (int index = 0; index < series->points.count; index++) {
            Point point = series->points.items[index];
            double radius = series->radii ? series->radii[index] : 0;
            box = box_with(box, (Point){point.x - radius, point.y - radius});
            box = box_with(box, (Point){point.x + radius, point.y + radius});
            if (series->style == STYLE_RANGES)
                box = box_with(box_with(box, (Point){point.x, series->low[index]}),
                               (Point){point.x, series->high[index]});
        }
    }
    return box;
}

/* The bounds of what the user's ranges leave in sight. */
static Box bounds_within(const Panel *panel, Extent x, Extent y)
{
    Box all = frame_bounds(panel), box = BOX_EMPTY;
    if (!extent_is_given(x) && !extent_is_given(y))
        return all;
    FOR_EACH (series, panel->series)
        FOR_EACH (point, series->points)
            if (!extent_excludes(x, point->x) && !extent_excludes(y, point->y))
                box = box_with(box, *point);
    if (isnan(box.x.from))
        return all;
    if (!isnan(panel->wanted.y.from))
        box.y = extent_with(extent_with(box.y, panel->wanted.y.from), panel->wanted.y.to);
    return box;
}

/* Values that differ by rounding alone are one value. */
static bool is_flat(Extent extent)
{
    return !(extent_length(extent) > 1e-13 * fmax(fabs(extent.from), fabs(extent.to)));
}

static Extent padded(Extent extent, double below, double above)
{
    if (isnan(extent.from))
        return (Extent){0, 1};
    double length = extent_length(extent);
    if (is_flat(extent)) {
        length = extent.from ? fabs(extent.from) : 10;
        below = above = 0.1;
    }
    return (Extent){extent.from - below * length, extent.to + above * length};
}

static Extent overruled(Extent own, Extent range)
{
    Extent chosen = {isnan(range.from) ? own.from : range.from,
                     isnan(range.to) ? own.to : range.to};
    if (isnan(range.to) && chosen.to <= chosen.from)
        chosen.to = chosen.from + fmax(extent_length(own), fabs(chosen.from));
    if (isnan(range.from) && chosen.to <= chosen.from)
        chosen.from = chosen.to - fmax(extent_length(own), fabs(chosen.to));
    return chosen;
}

/* `share` of the growth goes below. */
static Extent grown(Extent extent, double length, double share)
{
    double from = extent.from - share * (length - extent_length(extent));
    return (Extent){from, from + length};
}

static void fit_window(const Figure *figure, Panel *panel, Extent x, Extent y_range)
{
    Extent x_range = figure->options->ranges[0];
    Box bounds = bounds_within(panel, x_range, y_range);
    double foot = panel->is_tally ? 0 : panel->stands ? 2 * PADDING : PADDING;
    Extent y =
        panel->is_upside_down ? padded(bounds.y, PADDING, foot) : padded(bounds.y, foot, PADDING);
    x = figure->x_is_time ? padded(x, 0, 0.02) : padded(x, PADDING / 2, PADDING / 2);
    double size = fmax(extent_length(bounds.x), extent_length(bounds.y)),
           margin = 0.8 * PADDING * size;
    if (panel->is_map && size > 0) {
        x = (Extent){bounds.x.from - margin, bounds.x.to + margin};
        y = (Extent){bounds.y.from - margin, bounds.y.to + margin};
    }
    panel->window = (Box){overruled(x, x_range), overruled(y, y_range)};
}

/* Gives both axes one scale, by showing more of an axis that is free and less of the page along one
 * that is not. Ranges that would leave a sliver have said otherwise. */
static void fit_scale(const Figure *figure, Panel *panel, double squash)
{
    const Extent *ranges = figure->options->ranges;
    Box *window = &panel->window, *place = &panel->place;
    double width = extent_length(place->x) * squash, height = extent_length(place->y);
    double across = fabs(extent_length(window->x)), up = fabs(extent_length(window->y));
    double scale = fmin(width / across, height / up);
    bool holds_x = extent_is_given(ranges[0]), holds_y = extent_is_given(ranges[1]);
    if ((holds_x && holds_y) || (holds_x && scale * across < LEAST_SHARE * width) ||
        (holds_y && scale * up < LEAST_SHARE * height)) {
        panel->is_map = false;
        return;
    }
    if (holds_x)
        place->x.to = place->x.from + round(scale * across / squash);
    else
        window->x = grown(window->x, width / scale, 0.5);
    double below = !panel->stands ? 0.5 : panel->is_upside_down ? 0.9 : 0.1;
    if (holds_y)
        place->y.to = place->y.from + round(scale * up);
    else
        window->y = grown(window->y, height / scale, below);
}

/* In rows from the left, with heights measured down from the first. Returns the number of rows. */
static int flow_legend(Figure *figure, Metrics metrics, Extent room)
{
    double x = room.from;
    int rows = figure->legend.count > 0;
    FOR_EACH (entry, figure->legend) {
        double width = metrics_width(metrics, entry->text) + 6 * metrics.letter;
        if (x > room.from && x + width - 2 * metrics.letter > room.to) {
            x = room.from;
            rows++;
        }
        entry->place = (Point){x, -(rows - 1) * metrics.line};
        x += width;
    }
    return rows;
}

static double tic_width(const Figure *figure, Metrics metrics)
{
    double widest = 3 * metrics.letter;
    FOR_EACH (panel, figure->panels) {
        Tics tics = metrics_tics(figure->arena, metrics, panel->window.y,
                                 extent_length(panel->place.y), true);
        FOR_EACH (tic, tics)
            widest = fmax(widest, metrics_width(metrics, tic->text) +
                                      (panel->is_stretched ? 2 * metrics.letter : 0));
    }
    return widest;
}

/* A flat map needs less of the page. */
static double room_for_panels(const Figure *figure, Metrics metrics, double width, double most)
{
    const Panel *panel = figure->panels.items;
    if (figure->options->has_size || figure->panels.count > 1 || !panel->is_map)
        return most;
    double needed = width * metrics.squash *
                    fabs(extent_length(panel->window.y) / extent_length(panel->window.x));
    return round(fmin(most, fmax(1.1 * needed, LEAST_SHARE * most)));
}

static void fit_windows(Figure *figure)
{
    const Extent *ranges = figure->options->ranges, open = {NAN, NAN};
    Extent x = open;
    FOR_EACH (panel, figure->panels) {
        Box bounds =
            bounds_within(panel, ranges[0], panel == figure->panels.items ? ranges[1] : open);
        x = extent_with(extent_with(x, bounds.x.from), bounds.x.to);
    }
    FOR_EACH (panel, figure->panels)
        fit_window(figure, panel, x, panel == figure->panels.items ? ranges[1] : open);
}

static void stack_panels(Figure *figure, Metrics metrics, Box room)
{
    int count = figure->panels.count;
    double gap = metrics.is_text ? 2 : metrics.line, top = room.y.to;
    double height = (extent_length(room.y) - gap * (count - 1)) / count;
    FOR_EACH (panel, figure->panels) {
        double share = !figure->panels.items[count - 1].is_stretched ? 1
                       : panel->is_map                               ? 0.55
                                                                     : 1.45;
        panel->place =
            (Box){room.x, {fmin(round(top - share * height), round(top) - 1), round(top)}};
        top -= share * height + gap;
        if (panel->is_map)
            fit_scale(figure, panel, metrics.squash);
        panel->window.x = figure->panels.items->window.x;
        panel->place.x = figure->panels.items->place.x;
    }
}

static void arrange(Figure *figure, Metrics metrics, double tics)
{
    const PlotOptions *options = figure->options;
    double line = metrics.line, left = metrics.is_text ? tics + 1 : round(tics + 1.9 * line);
    Extent x = {left, fmax(left + 2, round(options->width - (metrics.is_text ? 4 : 1.3 * line)))};
    int rows = flow_legend(figure, metrics, x);
    double heading = options->title ? (metrics.is_text ? 1 : 1.4 * line) : 0;
    /* An animation's clock takes a row, and so does a terminal's y label. */
    int extra = options->format == PLOT_GIF || metrics.is_text;
    double above = round(heading + (rows + extra) * line + (metrics.is_text ? 1 : 0.8 * line));
    double below = metrics.is_text ? 2 : round(2.7 * line);
    fit_windows(figure);
    double most = fmax(options->height - above - below, 3 * figure->panels.count);
    double height = room_for_panels(figure, metrics, extent_length(x), most);
    figure->height =
        options->has_size && !metrics.is_text ? options->height : (int)(above + height + below);
    stack_panels(figure, metrics, (Box){x, {below, below + height}});
    FOR_EACH (entry, figure->legend)
        entry->place.y += figure->height - heading - (metrics.is_text ? 1 : 0.9 * line);
}

void frame_choose(Figure *figure)
{
    Metrics metrics = metrics_of(figure->options);
    /* The tics follow from the frame, and the frame from their width. */
    arrange(figure, metrics, 3 * metrics.letter);
    arrange(figure, metrics, tic_width(figure, metrics));
    FOR_EACH (panel, figure->panels)
        if (panel->is_upside_down && panel->window.y.from < panel->window.y.to)
            panel->window.y = (Extent){panel->window.y.to, panel->window.y.from};
}
