#include "base/text.h"
#include "cli/arguments.h"
#include "cli/message.h"
#include "verify/diff.h"

#include <stdlib.h>
#include <string.h>

static const Option options[] = {
    {.name = "abs", .value = "NUMBER", .help = "Absolute tolerance (default 1e-12)."},
    {.name = "rel",
     .value = "NUMBER",
     .help = "Tolerance relative to the expected value (default 1e-9)."},
    {.name = "tolerance",
     .value = "COLUMN=ABS[,REL]",
     .repeats = true,
     .help = "A column's own tolerance. REL defaults to --rel."},
    {.name = "columns", .value = "LIST", .help = "Compare only these columns."},
    {.name = "by",
     .value = "COLUMN",
     .help = "Interpolate ACTUAL at EXPECTED's values of this column."},
    {.name = "map",
     .value = "COLUMN=FORMULA",
     .repeats = true,
     .help = "Make a column from a formula of EXPECTED's columns."},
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

static bool read_options(const Arguments *arguments, DiffOptions *chosen, Error *error)
{
    TextList columns = arguments_list(arguments, "columns"), maps = arguments_all(arguments, "map");
    TextList texts = arguments_all(arguments, "tolerance");
    ColumnTolerance *own = ARENA_NEW(arguments->arena, ColumnTolerance, texts.count);
    *chosen = (DiffOptions){
        .tolerance = TOLERANCE_DEFAULT,
        .column_tolerances = own,
        .column_tolerance_count = texts.count,
        .columns = columns.items,
        .column_count = columns.count,
        .by = arguments_text(arguments, "by"),
        .maps = maps.items,
        .map_count = maps.count,
    };
    if (!arguments_number(arguments, "abs", 0, &chosen->tolerance.absolute, error) ||
        !arguments_number(arguments, "rel", 0, &chosen->tolerance.relative, error))
        return false;
    for (int index = 0; index < texts.count; index++) {
        own[index].tolerance = chosen->tolerance;
        if (!read_column_tolerance(arguments->arena, texts.items[index], &own[index], error))
            return false;
    }
    return !text_is_dash(arguments->operands[0]) || !text_is_dash(arguments->operands[1]) ||
           FAIL_INPUT(error, "only one of the two files can be standard input");
}

static Status run(const Arguments *arguments)
{
    Error error;
    DiffOptions chosen;
    if (!read_options(arguments, &chosen, &error))
        return message_error(&error);
    Reader *expected = reader_open(arguments->operands[0], &error);
    Reader *actual = expected ? reader_open(arguments->operands[1], &error) : NULL;
    Buffer report = {0};
    DiffResult result =
        actual ? diff_compare(expected, actual, &chosen, &report, &error) : DIFF_FAILED;
    reader_close(expected);
    reader_close(actual);
    if (result == DIFF_FAILED)
        return message_error(&error);
    fputs(report.bytes, stdout);
    buffer_free(&report);
    return result == DIFF_SAME ? STATUS_SUCCESS : STATUS_CHECK_FAILED;
}

const Command diff_command = {
    .name = "diff",
    .operands = "EXPECTED ACTUAL",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Compare two CSV files within a tolerance.",
    .details =
        "A value passes when |actual - expected| <= abs + rel * |expected|. NaN never passes. "
        "Columns are paired by name, and rows by step and body where both files have them. "
        "A missing row or column is a difference, and any difference is exit status 1.\n\n"
        "With --by, ACTUAL is interpolated cubically at EXPECTED's rows, on the columns "
        "that the files share. That column must only rise or only fall.",
    .example = "trajsim diff measured.csv run.csv --by t --map 'z=height_ft*0.3048' --abs 0.01",
    .options = {options},
    .run = run,
};
