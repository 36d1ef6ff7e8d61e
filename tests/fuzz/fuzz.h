/* What the libFuzzer targets share. Each target is one file that includes this. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size); /* NOLINT: libFuzzer's name. */

/* Every refusal must come with one line that explains it. */
static inline void fuzz_require_message(const Error *error)
{
    if (error->kind == ERROR_NONE || !*error->message || strchr(error->message, '\n'))
        abort();
}
