#include "verify/verdict.h"

#include <inttypes.h>
#include <stdarg.h>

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
