/* Naming the force behind a motion that cannot be computed. */
#pragma once

#include "integrate/solo.h"

/* Ends the body with an error. If a force is not finite at the record's state, or up to `reach`
 * ahead of it, the error names that force; otherwise it gives `cause` and the largest force. */
void failure_explain(Solo *solo, double reach, const char *cause);
