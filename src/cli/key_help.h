/* Help on a scenario's keys, made from their tables. */
#pragma once

#include "base/names.h"
#include "cli/page.h"

/* The keys at the top of a scenario. */
void key_help_top(Page *page);

/* Every table of keys, once. */
void key_help_all(Page *page);

/* Every key, object or choice called `topic`, in any letter case. A key may be qualified, as in
 * ground.friction. Returns whether there was one. */
bool key_help_find(Page *page, const char *topic);

/* Adds each unqualified topic that key_help_find() knows. */
void key_help_topics(Names *topics);
