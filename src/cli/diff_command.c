#include "base/text.h"
#include "cli/arguments.h"
#include "cli/message.h"
#include "cli/tolerances.h"

static const Option options[] = {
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

static bool read_options(const Arguments *arguments, DiffOptions *chosen, Error *error)
{
    TextList columns = arguments_list(arguments, "columns"), maps = arguments_all(arguments, "map");
    *chosen = (DiffOptions){
        .columns = columns.items,
        .column_count = columns.count,
        .by = arguments_text(arguments, "by"),
        .maps = maps.items,
        .map_count = maps.count,
    };
    if (!tolerances_read(arguments, chosen, error))
        return false;
    return !text_is_dash(arguments->operands[0]) || !text_is_dash(arguments->operands[1]) ||
           FAIL_INPUT(error, "only one of the two files can be standard input");
}

static Status run(const Arguments *arguments)
{
    Error error;
    DiffOptions chosen;
    if (!read_options(arguments, &chosen, &error))
        return message_error(&error);
    ReaderPurpose purpose = chosen.by ? FOR_NUMBERS : FOR_COMPARING;
    Reader *expected = reader_open(arguments->operands[0], purpose, &error);
    Reader *actual = expected ? reader_open(arguments->operands[1], purpose, &error) : NULL;
    Buffer report = {0};
    DiffResult result =
        actual ? diff_compare(expected, actual, &chosen, &report, &error) : DIFF_FAILED;
    reader_close(expected);
    reader_close(actual);
    if (result == DIFF_FAILED || result == DIFF_EMPTY)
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
        "that the files share. That column must only rise or only fall.\n\n"
        "The report names the columns and title rows that were left out. Having no values to "
        "compare is an error.",
    .example = "trajsim diff measured.csv run.csv --by t --map 'z=height_ft*0.3048' --abs 0.01",
    .options = {tolerance_options, options},
    .run = run,
};
