/* Notes beneath a table that spaces separate, such as "Station number: 72357" under a sounding. */
#pragma once

#include "table/rows.h"

/* Where the notes at the end of the text start. With none, that is its size and line 0. */
RowStart notes_find(const char *text, size_t size);

/* Whether the current row is a label, with its value if any. */
bool notes_has_label(const TextRows *rows);

/* Whether the current row could be the first of the notes. */
bool notes_may_begin(const TextRows *rows);

/* Reads from that row to the end. Fails unless all are notes, and some is a label with its value.
 */
bool notes_skip(TextRows *rows, Error *error);
