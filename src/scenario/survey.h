/* What can be told of a file without loading it. A scenario with a mistake in it is still
 * somebody's work, so none of this needs the file to be valid. Only regular files are read. */
#pragma once

#include "base/names.h"

#include <stdbool.h>

/* Whether it holds a JSON object, as a scenario does. */
bool survey_is_scenario(const char *path);

/* Whether it is a JSON Schema, such as `trajsim schema` writes. */
bool survey_is_schema(const char *path);

/* Adds the paths of the tables that the scenario reads. */
void survey_tables(const char *path, Names *tables);
