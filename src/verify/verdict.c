#include "verify/verdict.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool faults_count(Faults *faults, const Model *model, const Row *row)
{
    if (faults->count++)
        return false;
    Buffer name = {0};
    error_set(&faults->first, ERROR_NONE, "body \"%.200s\" at t = %s (step %" PRId64 "): ",
              group_body_name(&model->groups.items[row->body.group], row->body.index, &name),
              number_text(row->time).text, row->step);
    buffer_free(&name);
    return true;
}

void faults_describe(Faults *faults, const char *format, ...)
{
    size_t length = strlen(faults->first.message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(faults->first.message + length, sizeof faults->first.message - length, format,
              arguments);
    va_end(arguments);
}

void faults_compare(Faults *faults, const Model *model, const Row *row, const char *column,
                    Tolerance tolerance, double expected, double actual)
{
    if (tolerance_passes(tolerance, expected, actual) || !faults_count(faults, model, row))
        return;
    faults_describe(faults, "column %.80s: expected %s, got %s", column, number_text(expected).text,
                    number_text(actual).text);
    if (isfinite(actual - expected))
        faults_describe(faults, " (off by %.3g, allowed %.3g)", fabs(actual - expected),
                        tolerance_allowance(tolerance, expected));
}

void verdict_add(Verdict *verdict, const char *format, ...)
{
    Error line;
    va_list arguments;
    va_start(arguments, format);
    error_set_list(&line, ERROR_NONE, format, arguments);
    va_end(arguments);
    buffer_format(&verdict->faults, "%s\n", line.message);
}

void verdict_add_faults(Verdict *verdict, const char *label, const Faults *faults)
{
    if (faults->count == 1)
        verdict_add(verdict, "%s: %s", label, faults->first.message);
    else if (faults->count)
        verdict_add(verdict, "%s: %s; the first of %" PRId64 " failures", label,
                    faults->first.message, faults->count);
}
