#include "verify/diff.h"

#include "base/number.h"
#include "base/text.h"
#include "verify/tally.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS_SHOWN = 20 };

/* The files' own text must neither break a line nor steer the terminal. */
static void end_line(Buffer *report, Buffer *line)
{
    for (size_t index = 0; index < line->size; index++)
        if (iscntrl((unsigned char)line->bytes[index]))
            line->bytes[index] = '?';
    buffer_format(report, "%s\n", line->bytes);
    buffer_free(line);
}

static const char *file_name(const Tally *tally, Side side)
{
    return reader_name(comparison_reader(tally->comparison, side));
}

static void write_place(const Tally *tally, const KeptPlace *kept, Side side, Buffer *line)
{
    Place place = kept->place;
    if (!isnan(place.by))
        buffer_format(line, "%s = %s, ", tally->comparison->by_name, number_text(place.by).text);
    if (!isnan(place.time))
        buffer_format(line, "t = %s, ", number_text(place.time).text);
    if (!isnan(place.step))
        buffer_format(line, "step %s, ", number_text(place.step).text);
    if (*kept->body.text)
        buffer_format(line, "body \"%s\", ", kept->body.text);
    buffer_format(line, "line %" PRId64 " of %s", place.line, file_name(tally, side));
}

static void write_finding(const Tally *tally, const char *label, const Finding *finding,
                          Buffer *report)
{
    Buffer line = {0};
    buffer_format(&line, "%s: column %s at ", label, finding->column->name);
    write_place(tally, &finding->where, EXPECTED, &line);
    end_line(report, &line);
    for (Side side = EXPECTED; side < SIDES; side++) {
        buffer_format(&line, "%s ", side == EXPECTED ? "  expected" : ", got");
        if (finding->is_text[side])
            buffer_format(&line, "\"%s\"", finding->texts[side].text);
        else
            buffer_format(&line, "%s", number_text(finding->numbers[side]).text);
    }
    if (isfinite(finding->difference))
        buffer_format(&line, " (off by %.3g, allowed %.3g)", finding->difference,
                      tolerance_allowance(finding->column->tolerance, finding->numbers[EXPECTED]));
    end_line(report, &line);
}

static void write_columns(const char *label, const char *file, ColumnNames names, Buffer *report)
{
    if (!names.count)
        return;
    Buffer line = {0};
    buffer_format(&line, "%s %s: ", label, file);
    for (int index = 0; index < names.count && index < COLUMNS_SHOWN; index++)
        buffer_format(&line, "%s%.80s", index ? ", " : "", names.items[index]);
    if (names.count > COLUMNS_SHOWN)
        buffer_format(&line, " and %d more", names.count - COLUMNS_SHOWN);
    end_line(report, &line);
}

static void write_left_out(const Tally *tally, Side side, Buffer *report)
{
    const char *titles = reader_titles_note(comparison_reader(tally->comparison, side));
    if (titles) {
        Buffer line = {0};
        buffer_format(&line, "%s", titles);
        end_line(report, &line);
    }
    write_columns("not compared in", file_name(tally, side), tally->comparison->left_out[side],
                  report);
}

static void write_unpaired_rows(const Tally *tally, Side side, Buffer *report)
{
    const UnpairedRows *rows = &tally->unpaired[side];
    if (!rows->count)
        return;
    Buffer line = {0};
    buffer_format(&line, "%" PRId64 " row%s %s %s; the first: ", rows->count,
                  text_plural(rows->count),
                  tally->comparison->by_name ? "outside the range of" : "missing from",
                  file_name(tally, side == EXPECTED ? ACTUAL : EXPECTED));
    write_place(tally, &rows->first, side, &line);
    end_line(report, &line);
}

static void write_largest(const Tally *tally, Buffer *report)
{
    Buffer line = {0};
    for (int index = 0; index < tally->comparison->compared.count; index++)
        if (tally->columns[index].largest > 0)
            buffer_format(&line, "%s %s %.3g", line.size ? "," : "largest differences:",
                          tally->comparison->compared.items[index].name,
                          tally->columns[index].largest);
    if (line.size)
        end_line(report, &line);
}

/* The least number of two digits that is no smaller. */
static NumberText rounded_up(double value)
{
    char text[NUMBER_ROOM];
    snprintf(text, sizeof text, "%.1e", value);
    double rounded = strtod(text, NULL);
    if (rounded < value) {
        int digits = 10 * (text[0] - '0') + (text[2] - '0');
        snprintf(text, sizeof text, "%de%ld", digits + 1, strtol(text + 4, NULL, 10) - 1);
        rounded = strtod(text, NULL);
    }
    return number_text(rounded);
}

static void write_passing_tolerance(const Tally *tally, Buffer *report)
{
    const Comparison *comparison = tally->comparison;
    Buffer line = {0};
    bool is_complete = !comparison_lacks_columns(comparison) && !tally->unpaired[EXPECTED].count &&
                       !tally->unpaired[ACTUAL].count;
    buffer_format(&line, "%swould pass with:", is_complete ? "" : "the paired values ");
    Tolerance general = {0};
    for (int index = 0; index < comparison->compared.count; index++) {
        const Compared *column = &comparison->compared.items[index];
        Tolerance needed = tally->columns[index].needed;
        if (!column->has_own_tolerance) {
            general.absolute = fmax(general.absolute, needed.absolute);
            general.relative = fmax(general.relative, needed.relative);
        } else if (tally->columns[index].failures) {
            const char *quote = strpbrk(column->name, " ()[]") ? "'" : "";
            buffer_format(&line, " --tolerance %s%s=%s,%s%s", quote, column->name,
                          rounded_up(needed.absolute).text,
                          number_text(column->tolerance.relative).text, quote);
        }
    }
    if (general.absolute > 0)
        buffer_format(&line, " --abs %s", rounded_up(general.absolute).text);
    if (general.absolute > 0 && general.relative < 1)
        buffer_format(&line, " (or --rel %s)", rounded_up(general.relative).text);
    end_line(report, &line);
}

/* Appends whole lines. */
static void write_report(const Tally *tally, Buffer *report)
{
    if (tally_passed(tally))
        buffer_format(report, "match: ");
    else if (!tally->failures)
        buffer_format(report, "differ: %s do not pair up; ",
                      comparison_lacks_columns(tally->comparison) ? "columns" : "rows");
    else
        buffer_format(report, "differ: %" PRId64 " of ", tally->failures);
    buffer_format(report, "%" PRId64 " value%s in %" PRId64 " row%s %s tolerance", tally->values,
                  text_plural(tally->values), tally->rows, text_plural(tally->rows),
                  tally->failures ? "out of" : "within");
    if (tally->gaps)
        buffer_format(report, "; %" PRId64 " empty field%s skipped", tally->gaps,
                      text_plural(tally->gaps));
    buffer_format(report, "\n");
    write_left_out(tally, EXPECTED, report);
    write_left_out(tally, ACTUAL, report);
    const ColumnNames *missing = tally->comparison->missing;
    write_columns("columns missing from", file_name(tally, ACTUAL), missing[ACTUAL], report);
    write_columns("columns missing from", file_name(tally, EXPECTED), missing[EXPECTED], report);
    write_unpaired_rows(tally, EXPECTED, report);
    write_unpaired_rows(tally, ACTUAL, report);
    if (tally->failures) {
        write_finding(tally, "first", &tally->first, report);
        write_finding(tally, "worst", &tally->worst, report);
    }
    write_largest(tally, report);
    if (tally->failures && isfinite(tally->worst.difference))
        write_passing_tolerance(tally, report);
    else if (tally->failures)
        buffer_format(report, "no tolerance would pass: text, NaN or an infinity is involved\n");
}

static DiffResult conclude(const Tally *tally, Buffer *report, Error *error)
{
    if (tally_passed(tally) && tally->values == tally->blanks) {
        error_set(error, ERROR_INPUT, "%s has no values to compare: %s",
                  reader_name(comparison_reader(tally->comparison, EXPECTED)),
                  tally->rows ? "every field of the compared columns is empty"
                              : "there are no rows below the header");
        return DIFF_EMPTY;
    }
    write_report(tally, report);
    return tally_passed(tally) ? DIFF_SAME : DIFF_DIFFERENT;
}

DiffResult diff_compare(Reader *expected, Reader *actual, const DiffOptions *options,
                        Buffer *report, Error *error)
{
    Arena arena = {0};
    Comparison comparison;
    DiffResult result = DIFF_FAILED;
    if (comparison_plan(&comparison, &arena, expected, actual, options, error)) {
        Tally tally = tally_create(&comparison);
        if (options->by ? resampling_compare(&tally, error) : pairing_compare(&tally, error))
            result = conclude(&tally, report, error);
    }
    arena_free(&arena);
    return result;
}
