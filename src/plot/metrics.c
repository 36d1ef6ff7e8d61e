#include "plot/metrics.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Metrics metrics_of(const PlotOptions *options)
{
    if (plot_is_text(options->format))
        return (Metrics){true, 1, 1, 1, 1, 0.5};
    /* An animation is shown small, and its thin strokes are not smoothed. */
    double share = options->format == PLOT_GIF ? 1.0 / 37 : 1.0 / 51;
    double font = round(fmax(10, share * sqrt((double)options->width * options->height)));
    return (Metrics){false, font, 0.62 * font, 1.5 * font, font / 15, 1};
}

double metrics_width(Metrics metrics, const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += !text_is_continuation(*text);
    return count * metrics.letter;
}

/* Through text, since pow() need not be exact. */
static double decimal(int digit, int exponent)
{
    char text[32];
    snprintf(text, sizeof text, "%de%d", digit, exponent);
    return strtod(text, NULL);
}

static int exponent_of(double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.15e", value);
    const char *mark = strchr(text, 'e');
    return mark ? (int)strtol(mark + 1, NULL, 10) : 0;
}

double metrics_round_step(double length)
{
    int exponent = exponent_of(length), digit = 1;
    while (digit < 10 && decimal(digit, exponent) < length)
        digit = digit == 2 ? 5 : 2 * digit;
    return decimal(digit, exponent);
}

/* With just the digits that tell it from the next. */
static const char *tic_text(Arena *arena, double value, double step, double largest)
{
    int last = exponent_of(step * 1.01), first = exponent_of(largest);
    if (value == 0)
        return "0";
    if (last < 6 && first > -5)
        return arena_format(arena, "%.*f", last < 0 ? -last : 0, value);
    int common = 3 * (int)floor(first / 3.0);
    return arena_format(arena, "%.*fe%d", common > last ? common - last : 0,
                        value / decimal(1, common), common);
}

static Tics tics_at(Arena *arena, double low, double high, double step)
{
    Tics tics = {0};
    double first = ceil(low / step - 1e-9), count = floor(high / step + 1e-9) - first + 1;
    for (int index = 0; index < fmin(count, 200); index++) {
        double value = (first + index) * step;
        LIST_PUSH(arena, tics,
                  (Tic){value, tic_text(arena, value, step, fmax(fabs(low), fabs(high)))});
    }
    return tics;
}

Tics metrics_tics(Arena *arena, Metrics metrics, Extent window, double length, bool is_vertical)
{
    double low = fmin(window.from, window.to), high = fmax(window.from, window.to);
    double room = is_vertical ? 2 * metrics.line : 7 * metrics.letter;
    double step = metrics_round_step((high - low) * fmax(room / length, 0.08));
    Tics tics = tics_at(arena, low, high, step);
    double widest = 0;
    FOR_EACH (tic, tics)
        widest = fmax(widest, metrics_width(metrics, tic->text) + 2 * metrics.letter);
    if (!is_vertical && widest > room) {
        step = fmax(step, metrics_round_step((high - low) * widest / length));
        tics = tics_at(arena, low, high, step);
    }
    /* One tic gives no scale. */
    for (int tries = 0; tics.count < 2 && tries < 8; tries++) {
        step = metrics_round_step(step / 2.6);
        tics = tics_at(arena, low, high, step);
    }
    return tics;
}
