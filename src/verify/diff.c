#include "verify/diff.h"

#include "verify/diff_report.h"
#include "verify/pairing.h"
#include "verify/resampling.h"

DiffResult diff_compare(Reader *expected, Reader *actual, const DiffOptions *options,
                        Buffer *report, Error *error)
{
    Arena arena = {0};
    Comparison comparison;
    DiffResult result = DIFF_FAILED;
    if (comparison_plan(&comparison, &arena, expected, actual, options, error)) {
        Tally tally = tally_create(&comparison);
        if (options->by ? resampling_compare(&tally, error) : pairing_compare(&tally, error)) {
            diff_report_write(&tally, report);
            result = tally_passed(&tally) ? DIFF_SAME : DIFF_DIFFERENT;
        }
    }
    arena_free(&arena);
    return result;
}
