/* JSON text to a tree, or to a message that names the usual slips. */
#pragma once

#include "base/error.h"

#include <cjson/cJSON.h>

/* `text` has a NUL after its `size` bytes. Returns NULL on failure. */
cJSON *syntax_parse(const char *text, size_t size, Error *error);
