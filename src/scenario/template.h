/* A scenario rewritten as a starting point for a user's own. */
#pragma once

#include "base/arena.h"

/* A file in memory. A list of them ends with a zeroed row. */
typedef struct {
    const char *name, *text;
} TemplateFile;

/* The text of a valid scenario, in its own layout, but without its `expect` or the parameters that
 * nothing else reads. Tables from `files` become points. NULL if it would still need a file. */
const char *template_text(Arena *arena, const char *scenario, const TemplateFile *files);

/* The first sentence of its description, or "". */
const char *template_title(Arena *arena, const char *scenario);
