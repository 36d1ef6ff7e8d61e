/* Where results go. A regular file is replaced only by output_commit(), so a failed or
 * interrupted command leaves the old file as it was and no temporary file behind. Devices and
 * pipes are written in place. A closed pipe ends the program quietly. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stddef.h>

typedef struct Output Output;

/* Call before opening any file. A file would otherwise take the number of a closed standard
 * stream, and get what is written to that stream. */
bool output_hold_standard_streams(Error *error);

/* Whether `path` is NULL or "-", which both mean standard output. */
bool output_is_standard(const char *path);

/* Refuses a scenario, a file that is one of `inputs` ("-" is standard input), and one that another
 * open Output is writing. Returns NULL on failure. */
Output *output_open(const char *path, const char *const *inputs, int input_count, Error *error);

/* The path of the file that committing will replace, or NULL if there is none. */
const char *output_old_file(const Output *output);

/* Buffered. */
bool output_write(Output *output, const void *bytes, size_t size, Error *error);

/* Writes out what is buffered. With two outputs, flush both before committing either. */
bool output_flush(Output *output, Error *error);

/* Flushes, and puts the file in its place. */
bool output_commit(Output *output, Error *error);

/* Frees the output, and drops a file that was not committed. Takes NULL too. */
void output_close(Output *output);

/* Opens, writes, commits and closes, for a result that is already complete. */
bool output_save(const char *path, const char *const *inputs, int input_count, const Buffer *bytes,
                 Error *error);
