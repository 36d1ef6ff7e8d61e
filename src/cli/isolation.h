/* Work in a process of its own, so that running out of memory ends only that work. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Whatever else it changes in memory is lost. */
typedef void IsolatedWork(const void *context, Buffer *answer);

/* Appends what `work` appended to its answer, or fails and says how the process ended. No other
 * thread may be running. */
bool isolation_run(IsolatedWork *work, const void *context, Buffer *answer, Error *error);
