/* Reading the options of `plot`. */
#pragma once

#include "cli/arguments.h"
#include "plot/options.h"

extern const Option plot_options[];

/* All but the overlay, which is a file. */
bool plot_options_read(const Arguments *arguments, PlotOptions *chosen, Error *error);
