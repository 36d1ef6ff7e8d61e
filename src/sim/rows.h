/* Measuring a batch's rows for one step, into its buffers. */
#pragma once

#include "sim/worker.h"

/* Writes the rows of the members that have just ended, and with `is_due`, of the others too. */
void rows_write(Worker *worker, double time, bool is_due);
