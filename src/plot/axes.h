/* Which columns to draw, where the user has not said. */
#pragma once

#include "plot/plot.h"
#include "plot/sheet.h"

/* Reads the sheet's rows with all the columns that the axes need, and completes the axes. */
bool axes_read_and_choose(Sheet *sheet, PlotAxes *axes, Error *error);

/* The 5th or 95th percentile that goes with a column of means or medians, as a column name that
 * the file may lack. Any other column has "". */
const char *axes_percentile_name(const Sheet *sheet, const char *column, int percent);

/* Whether the column is a parameter that was given its values, and did not draw them. */
bool axes_is_varied(const Sheet *sheet, const SheetColumn *column);
