/* A figure in gnuplot's language, with its data inline. */
#pragma once

#include "plot/figure.h"

/* In a picture made of text, this control character holds the place of a backslash. */
#define SCRIPT_BACKSLASH "\001"

/* The script sends its picture to standard output. */
void script_write(const Figure *figure, const PlotOptions *options, FILE *script);
