/* A finished comparison in words. */
#pragma once

#include "verify/tally.h"

/* Appends whole lines. */
void diff_report_write(const Tally *tally, Buffer *report);
