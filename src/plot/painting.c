#include "plot/painting.h"

enum { INK = 0x2b3038, SOFT_INK = 0x5d646e, AXIS = 0x9aa1aa, GRID = 0xe9ecef };

static const struct {
    unsigned fill;
    Pen edge;
    double width;
} looks[PATCH_KIND_COUNT] = {
    [PATCH_REGION] = {0xf3f0f8, {0x8f7fb5, 1, ':'}, 1.2},
    [PATCH_FLUID] = {0xd3e9f7, {0x5ba3d0, 0, '~'}, 1.4},
    [PATCH_GLOBE] = {0xd9ebf6, {0x6fa8cc, 0, '='}, 1.4},
    [PATCH_FLOOR] = {0xf7f2e7, {0}, 0},
    [PATCH_GROUND] = {0xe3d3b5, {0x94764a, 0, '='}, 1.6},
    [PATCH_WALL] = {0xd9dce0, {0x6c737d, 0, 'W'}, 3},
    [PATCH_RAIL] = {0x565c66, {0x565c66, 0, '!'}, 4},
    [PATCH_BAR] = {0x4f8fc4, {0xffffff, 0, '#'}, 1},
};

static void draw_segment(const Painter *painter, Point a, Point b, Pen pen)
{
    canvas_line(painter->canvas, (Points){(Point[]){a, b}, 2}, pen, painter->metrics.ink);
}

static void write_words(const Painter *painter, Point place, const char *text, Lettering lettering)
{
    lettering.size = painter->metrics.font * (lettering.size ? lettering.size : 1);
    lettering.colour = lettering.colour ? lettering.colour : INK;
    canvas_text(painter->canvas, place, text, lettering);
}

/* At the top of what shows of it, if there is room. */
static void name_patch(const Painter *painter, const Patch *patch, Points corners)
{
    Metrics metrics = painter->metrics;
    Box box = BOX_EMPTY, place = painter->panel->place;
    FOR_EACH (corner, corners)
        box = box_with(box, (Point){fmax(place.x.from, fmin(corner->x, place.x.to)),
                                    fmax(place.y.from, fmin(corner->y, place.y.to))});
    if (extent_length(box.x) < metrics_width(metrics, patch->name) + 2 * metrics.letter ||
        extent_length(box.y) < 1.2 * metrics.line)
        return;
    bool is_round = corners.count > 12;
    Point at = {is_round ? (box.x.from + box.x.to) / 2 : box.x.to - metrics.letter,
                box.y.to - (metrics.is_text ? 1 : 0.65 * metrics.line)};
    if (patch->kind == PATCH_GLOBE)
        at.y = (box.y.from + box.y.to) / 2;
    write_words(painter, at, patch->name,
                (Lettering){0.9, looks[patch->kind].edge.colour,
                            is_round ? ALIGN_CENTRE : ALIGN_RIGHT, false});
}

static void draw_patch(const Painter *painter, const Patch *patch, bool is_edge)
{
    Points corners = {0};
    for (int index = 0; index <= patch->corners.count; index++)
        LIST_PUSH(painter->arena, corners,
                  painter_place(painter, patch->corners.items[index % patch->corners.count]));
    corners = outline_simplify(painter->arena, corners);
    if (!is_edge)
        outline_fill(painter, corners, looks[patch->kind].fill);
    else if (looks[patch->kind].width)
        canvas_line(painter->canvas, corners, looks[patch->kind].edge,
                    looks[patch->kind].width * painter->metrics.ink);
    if (is_edge && patch->name)
        name_patch(painter, patch, corners);
}

static bool has_walls(const Panel *panel)
{
    FOR_EACH (patch, panel->patches)
        if (patch->kind == PATCH_WALL)
            return true;
    return false;
}

static void clip_within(const Painter *painter, double inset)
{
    Box place = painter->panel->place;
    canvas_end_layer(painter->canvas);
    canvas_begin_layer(painter->canvas, (Box){{place.x.from + inset, place.x.to - inset},
                                              {place.y.from + inset, place.y.to - inset}});
}

/* Regions show their edges through one another, but walls merge where they overlap. */
static void draw_patches(const Painter *painter)
{
    for (PatchKind kind = 0; kind < PATCH_KIND_COUNT; kind++) {
        for (int pass = 0; pass < 2; pass++) {
            /* A wall's edges stop short of the frame, or their round ends would show beyond it. */
            if (kind == PATCH_WALL && has_walls(painter->panel))
                clip_within(painter,
                            pass || painter->metrics.is_text ? 0 : 1 + 2 * painter->metrics.ink);
            FOR_EACH (patch, painter->panel->patches)
                if (patch->kind == kind && patch->corners.count)
                    draw_patch(painter, patch, pass == (kind != PATCH_WALL));
        }
    }
}

static Tics tics_of(const Painter *painter, bool is_vertical)
{
    const Panel *panel = painter->panel;
    Extent window = is_vertical ? panel->window.y : panel->window.x;
    Tics tics =
        metrics_tics(painter->arena, painter->metrics, window,
                     extent_length(is_vertical ? panel->place.y : panel->place.x), is_vertical);
    int kept = 0;
    FOR_EACH (tic, tics)
        if (!(is_vertical && panel->is_tally && tic->value != round(tic->value)))
            tics.items[kept++] = *tic;
    tics.count = kept;
    return tics;
}

static void draw_grid(const Painter *painter)
{
    Box place = painter->panel->place;
    for (int axis = 0; axis < 2; axis++) {
        Tics tics = tics_of(painter, axis);
        FOR_EACH (tic, tics) {
            Point at = painter_place(painter, (Point){tic->value, tic->value});
            draw_segment(painter, axis ? (Point){place.x.from, at.y} : (Point){at.x, place.y.from},
                         axis ? (Point){place.x.to, at.y} : (Point){at.x, place.y.to},
                         (Pen){.colour = GRID});
        }
    }
}

static void draw_x_axis(const Painter *painter, const char *label)
{
    Metrics metrics = painter->metrics;
    Box place = painter->panel->place;
    double y = place.y.from, tick = metrics.is_text ? 0 : 4 * metrics.ink;
    draw_segment(painter, (Point){place.x.from, y}, (Point){place.x.to, y}, (Pen){AXIS, 0, '-'});
    Tics tics = tics_of(painter, false);
    FOR_EACH (tic, tics) {
        double x = painter_place(painter, (Point){tic->value, 0}).x;
        draw_segment(painter, (Point){x, y}, (Point){x, y - tick}, (Pen){AXIS, 0, '+'});
        if (label)
            write_words(painter,
                        (Point){metrics.is_text ? round(x) : x,
                                y - (metrics.is_text ? 1 : 0.75 * metrics.line)},
                        tic->text, (Lettering){0.93, SOFT_INK, ALIGN_CENTRE, false});
    }
    if (label)
        write_words(painter,
                    (Point){(place.x.from + place.x.to) / 2,
                            y - (metrics.is_text ? 2 : 1.85 * metrics.line)},
                    label, (Lettering){.alignment = ALIGN_CENTRE});
}

static void draw_y_axis(const Painter *painter, const char *label)
{
    Metrics metrics = painter->metrics;
    const Panel *panel = painter->panel;
    Box place = panel->place;
    double x = place.x.from, tick = metrics.is_text ? 0 : 4 * metrics.ink;
    draw_segment(painter, (Point){x, place.y.from}, (Point){x, place.y.to}, (Pen){AXIS, 0, '|'});
    Tics tics = tics_of(painter, true);
    FOR_EACH (tic, tics) {
        double y = painter_place(painter, (Point){0, tic->value}).y;
        draw_segment(painter, (Point){x, y}, (Point){x - tick, y}, (Pen){AXIS, 0, '+'});
        /* A stretched panel's label gives the stretch, so its tics carry the unit. */
        write_words(painter, (Point){x - metrics.letter, metrics.is_text ? round(y) : y},
                    panel->is_stretched
                        ? arena_format(painter->arena, "%s %s", tic->text, panel->unit)
                        : tic->text,
                    (Lettering){0.93, SOFT_INK, ALIGN_RIGHT, false});
    }
    if (panel->is_stretched)
        label = arena_format(painter->arena, "%s, stretched %.0f times", label,
                             fabs(extent_length(place.y) / extent_length(panel->window.y) *
                                  extent_length(panel->window.x) / extent_length(place.x)) /
                                 metrics.squash);
    /* Text cannot be turned on its side, so there the label goes above its axis. */
    if (metrics.is_text)
        write_words(painter, (Point){x, place.y.to + 1}, label, (Lettering){0});
    else
        write_words(painter, (Point){0.75 * metrics.line, (place.y.from + place.y.to) / 2}, label,
                    (Lettering){.alignment = ALIGN_CENTRE, .is_upright = true});
}

static void draw_headings(const Painter *painter, const Figure *figure)
{
    Metrics metrics = painter->metrics;
    Box place = figure->panels.items->place;
    Moment moment = painter->moment;
    if (figure->options->title)
        write_words(painter, (Point){place.x.from, figure->height - metrics.line},
                    figure->options->title, (Lettering){.size = 1.25});
    FOR_EACH (entry, figure->legend) {
        marks_draw_sample(painter, entry);
        write_words(
            painter,
            (Point){entry->place.x + (metrics.is_text ? 4 : 3.7 * metrics.letter), entry->place.y},
            entry->text, (Lettering){0});
    }
    if (isfinite(moment.now)) {
        int decimals = 0;
        for (double span = extent_length(moment.life); span < 100 && decimals < 20; span *= 10)
            decimals++;
        write_words(painter, (Point){place.x.to, place.y.to + 0.6 * metrics.line},
                    arena_format(painter->arena, "t = %.*f s", decimals, moment.now),
                    (Lettering){0.93, SOFT_INK, ALIGN_RIGHT, false});
    }
}

static void draw_surround(Painter *painter, const Figure *figure)
{
    const char *const *labels = figure->options->labels;
    Canvas *canvas = painter->canvas;
    canvas_begin_layer(canvas, (Box){{0, canvas->width - 1}, {0, canvas->height - 1}});
    for (int index = 0; index < figure->panels.count; index++) {
        painter->panel = &figure->panels.items[index];
        const char *x_label = labels[0] ? labels[0] : figure->x_label;
        draw_y_axis(painter, labels[1] && !index ? labels[1] : painter->panel->label);
        draw_x_axis(painter, index == figure->panels.count - 1 ? x_label : NULL);
    }
    draw_headings(painter, figure);
    canvas_end_layer(canvas);
}

void painting_draw(Canvas *canvas, const Figure *figure, Moment moment)
{
    Arena arena = {0};
    Painter painter = {canvas, &arena, metrics_of(figure->options), .moment = moment};
    canvas_begin_page(canvas);
    draw_surround(&painter, figure);
    FOR_EACH (panel, figure->panels) {
        painter.panel = panel;
        canvas_begin_layer(canvas, panel->place);
        draw_grid(&painter);
        draw_patches(&painter);
        marks_draw(&painter);
        canvas_end_layer(canvas);
    }
    canvas_end_page(canvas);
    arena_free(&arena);
}
