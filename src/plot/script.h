/* A figure in gnuplot's language, with its data inline. */
#pragma once

#include "plot/figure.h"

/* The script sends its picture to standard output. */
void script_write(const Figure *figure, const PlotOptions *options, FILE *script);
