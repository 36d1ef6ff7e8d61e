/* From a CSV file to a sheet and its axes. Only this folder includes it. */
#pragma once

#include "plot/sheet.h"

/* reading.c */

/* Starts with no rows, and with no columns but the time. */
void reading_open(Sheet *sheet, Arena *arena, const Reference *file);

/* Adds a column, which the file itself must have. */
bool reading_require(Sheet *sheet, const char *name, Error *error);

/* Adds a column, if the file has it. */
bool reading_include(Sheet *sheet, const char *name, Error *error);

/* Adds every column that may hold numbers. */
void reading_include_all(Sheet *sheet);

/* Reads the rows of the bodies that the options choose. An overlay need not have them all. */
bool reading_finish(Sheet *sheet, const PlotOptions *options, Error *error);

/* parameters.c */

/* Marks the columns of a sweep that are parameters. It must have all its columns and rows. */
void parameters_mark(Sheet *sheet);

/* How many values a parameter takes on a grid, or 0 for a random draw. */
int parameters_grid_size(const Sheet *sheet, const SheetColumn *parameter);

/* Whether the column is a parameter that was given its values, and did not draw them. */
bool parameters_is_varied(const Sheet *sheet, const SheetColumn *column);

/* axes.c: which columns to draw, where the user has not said. */

/* Reads the sheet's rows with all the columns that the axes need, and completes the axes. */
bool axes_read_and_choose(Sheet *sheet, const PlotOptions *options, PlotAxes *axes, Error *error);
