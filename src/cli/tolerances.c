#include "cli/tolerances.h"

#include "base/text.h"
#include "cli/arguments.h"

#include <stdlib.h>
#include <string.h>

const Option tolerance_options[] = {
    {.name = "abs", .value = "NUMBER", .help = "Absolute tolerance (default 1e-12)."},
    {.name = "rel",
     .value = "NUMBER",
     .help = "Tolerance relative to the expected value (default 1e-9)."},
    {.name = "tolerance",
     .value = "COLUMN=ABS[,REL]",
     .repeats = true,
     .help = "A column's own tolerance. REL defaults to --rel."},
    {0},
};

/* Returns what follows the number, or NULL when there is none that a tolerance could be. */
static const char *read_bound(const char *text, double *bound)
{
    char *end;
    *bound = strtod(text, &end);
    return end != text && isfinite(*bound) && *bound >= 0 ? end : NULL;
}

static bool read_column_tolerance(Arena *arena, const char *text, ColumnTolerance *own,
                                  Error *error)
{
    const char *equals = strrchr(text, '=');
    const char *rest =
        equals && equals > text ? read_bound(equals + 1, &own->tolerance.absolute) : NULL;
    if (rest && *rest == ',')
        rest = read_bound(rest + 1, &own->tolerance.relative);
    if (!rest || *rest)
        return FAIL_INPUT(error,
                          "--tolerance needs COLUMN=ABS or COLUMN=ABS,REL with numbers of "
                          "at least 0, such as z=0.002, not \"%s\"",
                          text);
    own->column = text_between(arena, text, equals);
    return true;
}

bool tolerances_read(const Arguments *arguments, DiffOptions *chosen, Error *error)
{
    TextList texts = arguments_all(arguments, "tolerance");
    ColumnTolerance *own = ARENA_NEW(arguments->arena, ColumnTolerance, texts.count);
    chosen->tolerance = TOLERANCE_DEFAULT;
    chosen->column_tolerances = own;
    chosen->column_tolerance_count = texts.count;
    if (!arguments_number(arguments, "abs", 0, &chosen->tolerance.absolute, error) ||
        !arguments_number(arguments, "rel", 0, &chosen->tolerance.relative, error))
        return false;
    for (int index = 0; index < texts.count; index++) {
        own[index].tolerance = chosen->tolerance;
        if (!read_column_tolerance(arguments->arena, texts.items[index], &own[index], error))
            return false;
    }
    return true;
}
