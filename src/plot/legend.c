/* A body has one colour in every panel, and a column one kind of dash. A crowd is coloured by its
 * groups, and a crowd of one group by a gradient. */
#include "plot/figure.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

enum { MOST_IN_LEGEND = 12, LONGEST_NAME = 40, NEUTRAL = 0x4a5058 };

static const unsigned colours[MOST_IN_LEGEND] = {0x1f6fb2, 0xe0612b, 0x1b9e77, 0xb5489b,
                                                 0xd9a013, 0x6a55b8, 0x3fa9c9, 0xb3293e,
                                                 0x7d9a2c, 0x33404d, 0xe58aa8, 0x8c5a2b};
static const unsigned gradient[] = {0x6a3d9a, 0x5a4ca6, 0x455cb0, 0x2f6bb5,
                                    0x1f7bb4, 0x188aad, 0x17979f, 0x1ba38d};
static const char letters[MOST_IN_LEGEND + 1] = "*#%&$xXHNSVZ";

static const char *group_of(Arena *arena, const char *name)
{
    const char *dot = strrchr(name, '.');
    bool is_numbered = dot && dot[1] && !dot[1 + text_digit_count(dot + 1)] && !strchr(name, '=');
    return is_numbered ? text_between(arena, name, dot) : name;
}

static const char *shortened(Arena *arena, const char *name)
{
    const char *end = name;
    for (int count = 0; *end && (count < LONGEST_NAME || text_is_continuation(*end)); end++)
        count += !text_is_continuation(*end);
    return *end ? arena_format(arena, "%.*s...", (int)(end - name), name) : name;
}

static void add_entry(Figure *figure, const char *text, Style style, Pen pen)
{
    FOR_EACH (entry, figure->legend)
        if (strcmp(entry->text, text) == 0)
            return;
    if (*text)
        LIST_PUSH(figure->arena, figure->legend, (LegendEntry){text, style, .pen = pen});
}

typedef struct {
    Names bodies, groups;
    bool is_by_group, is_gradient;
} Cast;

static Cast cast_of(const Figure *figure)
{
    Cast cast = {.bodies.arena = figure->arena, .groups.arena = figure->arena};
    FOR_EACH (panel, figure->panels) {
        FOR_EACH (series, panel->series) {
            if (series->is_overlay || series->is_annotation)
                continue;
            names_index(&cast.bodies, series->name);
            names_index(&cast.groups, group_of(figure->arena, series->name));
        }
    }
    bool is_crowd = cast.bodies.texts.count > MOST_IN_LEGEND;
    cast.is_by_group =
        is_crowd && cast.groups.texts.count > 1 && cast.groups.texts.count <= MOST_IN_LEGEND;
    cast.is_gradient = is_crowd && !cast.is_by_group;
    return cast;
}

static void choose_colour(Figure *figure, const Cast *cast, Series *series)
{
    const char *name = cast->is_by_group ? group_of(figure->arena, series->name) : series->name;
    int number = names_find(cast->is_by_group ? &cast->groups : &cast->bodies, name);
    if (number < 0 || (series->is_overlay && cast->bodies.texts.count == 1)) {
        series->pen = (Pen){NEUTRAL, .letter = 'o'};
    } else if (cast->is_gradient) {
        int shade = (int)((int64_t)number * COUNT_OF(gradient) / cast->bodies.texts.count);
        series->pen = (Pen){series->style == STYLE_POINTS ? colours[0] : gradient[shade], 0, '*'};
    } else {
        series->pen = (Pen){colours[number], 0, letters[number]};
        if (!series->is_overlay)
            add_entry(figure, shortened(figure->arena, name), series->style, series->pen);
    }
}

/* A terminal has no dashes, so there a column after the first has a letter of its own. */
static void tell_columns_apart(Figure *figure, Panel *panel, int *spare_letters)
{
    Names columns = {.arena = figure->arena};
    int first_letter = *spare_letters;
    FOR_EACH (series, panel->series) {
        if (series->is_annotation) {
            add_entry(figure, series->name, series->style, series->pen);
            continue;
        }
        int number = names_index(&columns, series->column);
        series->pen.dash = number;
        if (number)
            series->pen.letter =
                "o+:^v<>"[series->is_overlay ? 0 : 1 + (first_letter + number - 1) % 6];
        *spare_letters = first_letter + columns.texts.count - 1;
        add_entry(figure, shortened(figure->arena, series->column),
                  series->style == STYLE_PATH ? STYLE_LINE : series->style,
                  (Pen){NEUTRAL, number, series->pen.letter});
    }
}

void legend_make(Figure *figure)
{
    Cast cast = cast_of(figure);
    FOR_EACH (panel, figure->panels)
        FOR_EACH (series, panel->series)
            if (!series->is_annotation)
                choose_colour(figure, &cast, series);
    int spare_letters = 0;
    FOR_EACH (panel, figure->panels)
        tell_columns_apart(figure, panel, &spare_letters);
}
