/* Reading a decimal number quickly. strtod() would take half the time of a diff. */
#pragma once

#include <stdbool.h>

/* Reads all of `text` as a number such as -12.5e3, with `mark` for its point, to the same bits as
 * strtod(). Returns false for any other text, and for the rare number that needs strtod(). */
bool decimal_read(const char *text, char mark, double *value);
