/* A report in the JUnit XML form that CI services read. */
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

typedef enum { CASE_PASSED, CASE_FAILED, CASE_IN_ERROR } CaseResult;

typedef struct {
    const char *name;
    CaseResult result;
    const char *text; /* Why it did not pass. The first line is the summary. */
    double seconds;
} JunitCase;

/* Appends a document that is well-formed whatever bytes the names and texts hold. */
void junit_write(const JunitCase *cases, int count, Buffer *xml);

/* Whether the file is empty, or is a report, whichever program wrote it. */
bool junit_may_replace(const char *path);
