/* The files of scenarios/, in order of name. The build makes their source with
 * scripts/embed-examples.sh. */
#pragma once

#include "scenario/template.h"

extern const TemplateFile example_files[];
