/* The SI units of the columns that trajsim writes. */
#pragma once

/* "" for any other column. A statistic such as `x_mean` has the unit of its column. */
const char *units_of(const char *column);
