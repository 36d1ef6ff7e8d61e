/* The pages of help: on commands, on topics and on keys. */
#pragma once

#include "base/names.h"
#include "cli/command.h"
#include "cli/page.h"

/* For --help: one command's page or, for NULL, the overview. */
void help_print(Commands commands, const Command *command);

/* A help topic that is neither a command nor a key. */
typedef struct {
    const char *name, *summary;
    void (*write)(Page *page);
    const char *section; /* Its title in the man page. NULL if it repeats a part of `keys`. */
} Guide;

/* Ends with a zeroed row. */
extern const Guide guides[];

/* Help on columns, functions and constants. */

typedef enum { GLOSSARY_COLUMNS, GLOSSARY_FUNCTIONS, GLOSSARY_PART_COUNT } GlossaryPart;

void glossary_write(Page *page, GlossaryPart part);

/* The entries for `topic`. A loose search also takes energy for kinetic_energy, and air_mach for
 * NAME_mach. Returns whether there was one. */
bool glossary_find(Page *page, const char *topic, bool is_loose);

void glossary_topics(Names *topics);

/* Help on a scenario's keys, made from their tables. */

/* The keys at the top of a scenario. */
void key_help_top(Page *page);

/* Every table of keys, once. */
void key_help_all(Page *page);

/* Every key, object or choice called `topic`, in any letter case. A key may be qualified, as in
 * ground.friction. Returns whether there was one. */
bool key_help_find(Page *page, const char *topic);

/* Adds each unqualified topic that key_help_find() knows. */
void key_help_topics(Names *topics);
