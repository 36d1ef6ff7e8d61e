/* Numbers as text, the same in every locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The room that the writers below need. They may scribble on all of it. */
enum { NUMBER_ROOM = 48 };

/* Writes the shortest text that reads back to a finite `value`, and returns its end. No NUL is
 * added. The layout is Python's repr() without a trailing ".0": an exponent appears below 1e-4
 * and from 1e16, with at least two digits. Both zeros are "0". */
char *number_write(char *text, double value);

/* As number_write(), after rounding to `digits` (1 to 17) significant digits. */
char *number_write_rounded(char *text, double value, int digits);

char *number_write_whole(char *text, uint64_t value);

typedef struct {
    char text[NUMBER_ROOM];
} NumberText;

/* For messages: `printf("%s", number_text(x).text)`. Takes infinities and NaN too. */
NumberText number_text(double value);

/* Reads all of `text` as a number such as -12.5e3, with `mark` for its point, to the same bits as
 * strtod(). Returns false for any other text, and for the rare number that needs strtod(), which
 * would otherwise take half the time of a diff. */
bool decimal_read(const char *text, char mark, double *value);
