#include "verify/diff.h"

#include "verify/diff_report.h"
#include "verify/pairing.h"
#include "verify/resampling.h"

static DiffResult conclude(const Tally *tally, Buffer *report, Error *error)
{
    if (tally_passed(tally) && tally->values == tally->blanks) {
        error_set(error, ERROR_INPUT, "%s has no values to compare: %s",
                  reader_name(comparison_reader(tally->comparison, EXPECTED)),
                  tally->rows ? "every field of the compared columns is empty"
                              : "there are no rows below the header");
        return DIFF_EMPTY;
    }
    diff_report_write(tally, report);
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
