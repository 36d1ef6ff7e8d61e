/* Choosing bodies by name. */
#pragma once

#include "scenario/reader.h"

typedef struct {
    Audience audience;
    bool skips_paths; /* Kinematic bodies need no properties. */
} Selection;

#define SELECTION_OF_ALL ((Selection){.audience = AUDIENCE_OF_ALL})

/* Gives one body of a group a name of its own. Returns false if another row has that. */
bool selection_add_row(Reader *reader, const char *name, int group, int index);

/* Call it once the groups are known. Fails if two bodies would have one name. */
void selection_index_names(Reader *reader);

/* A name is a group's, or one body's. No names at all select every body. */
Selection selection_of_texts(Reader *reader, const Value *place, Texts names);
Selection selection_read(Reader *reader, const Value *names);

/* The bodies of one name. Returns false, and fails nothing, if there are none. */
bool selection_find(Reader *reader, const char *name, Audience *audience);

/* A selected group that lacks a property which the node reads, or NULL. */
const Group *selection_find_lacking(const Reader *reader, Selection selection, Node node);

/* Fails unless every selected body has each property that the nodes read. */
void selection_check_properties(Reader *reader, const Value *place, Selection selection,
                                NodeList nodes);
