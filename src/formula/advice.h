/* What to tell someone whose formula has a name that nothing defines. */
#pragma once

#include "formula/scope.h"

/* The end of the message about `suggestion->typed`, which may lie in `suggestion`. `fallback`, if
 * not NULL, is for a name that is like no other. */
const char *advice_on_name(const Scope *scope, Suggestion *suggestion, bool is_before_dot,
                           const char *fallback);
