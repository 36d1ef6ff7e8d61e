/* The names of a body's variables, which a user's names may not hide. */
#pragma once

#include "scenario/reader.h"

/* Nests the reader's scopes, and reserves those names. */
void names_start(Reader *reader);

/* Fills `reader->property_names`, once all properties are known. */
void names_add_properties(Reader *reader);

/* Gives a body's variables, and the properties, their meanings in `reader->motion`. */
void names_add_body(Reader *reader);

/* A copy of the entry's name. Fails if that is reserved, or if a formula could not spell it. */
const char *names_check_new(Reader *reader, const Value *entry);
