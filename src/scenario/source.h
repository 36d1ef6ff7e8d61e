/* A scenario's text. It can be loaded any number of times, even if it came from a pipe. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"

#include <stdio.h>

typedef struct {
    const char *path; /* "-" for standard input. */
    Buffer text;      /* With a NUL after it. */
} Source;

/* Keeps `path`. Free the source whether or not this succeeds. */
bool source_read(Source *source, const char *path, Error *error);

/* The same, from a file that is open already, and stays the caller's. */
bool source_read_stream(Source *source, const char *path, FILE *file, Error *error);

/* What messages call it. */
const char *source_name(const Source *source);

void source_free(Source *source);

/* The path of a file that the scenario at `scenario` calls `name`. */
const char *source_path_beside(Arena *arena, const char *scenario, const char *name);

/* Where ".json", in either case, ends `path`, or else its end. */
const char *source_json_ending(const char *path);
