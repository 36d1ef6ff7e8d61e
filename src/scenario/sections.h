/* The readers of a scenario's sections, file by file. Only this folder includes it. */
#pragma once

#include "scenario/formulas.h"

/* names.c: the names of a body's variables, which a user's names may not hide. */

/* Nests the reader's scopes, and reserves those names. */
void names_start(Reader *reader);

/* Fills `reader->property_names`, once all properties are known. */
void names_add_properties(Reader *reader);

/* Gives a body's variables, and the properties, their meanings in `reader->motion`. */
void names_add_body(Reader *reader);

/* A copy of the entry's name. Fails if that is reserved, or if a formula could not spell it. */
const char *names_check_new(Reader *reader, const Value *entry);

/* Defines a parameter or a table. */
void names_add_constant(Reader *reader, const Value *entry, Name name);

/* tables.c: `tables`. */

extern const KeyTable table_keys;

/* Reads those that need the parameters, or those that do not. */
void read_tables(Reader *reader, bool with_formulas);

/* The path in an object's `file`, which the model then lists among those that it has read. */
const char *find_file(Reader *reader, const Value *object);

/* parameters.c: `parameters`, and the options that set and vary parameters. */

void read_parameters_and_tables(Reader *reader);

/* The parameters as the file gives them, before --set and --vary, in the first draw. */
Scope parameters_as_written(Reader *reader);

/* earth.c: `earth`. Without one, these change nothing. */

void read_earth(Reader *reader);

/* Adds `latitude`, `longitude` and `altitude`, except those that the scope sees already. */
void earth_add_names(Reader *reader, Scope *scope);

/* Whether it is one of those three. */
bool earth_gave_name(const Reader *reader, const Name *name);

/* Takes the force's `wind`, if it has that key, from east, north and up to the scene's axes. */
void earth_turn_wind(Reader *reader, Force *force);

/* Call it after read_forces(). */
void earth_add_coriolis(Reader *reader);

/* geometry.c: `gravity`, `ground`, `walls` and `regions`. */

/* In this order: gravity says which way is up, and a region is open where it meets a surface. */
void read_gravity(Reader *reader);
void read_surfaces(Reader *reader);
void read_regions(Reader *reader);

/* The region's number, or -1 on failure. */
int find_region(Reader *reader, const Value *name);

/* bodies.c: `bodies` and `emitters`, in two passes. */

/* Finds what formulas can see of a body: its properties, mass and sizes. */
void read_body_outlines(Reader *reader);

/* Reads the starting values. They need gravity, which is such a formula. */
void read_body_starts(Reader *reader);

/* body_file.c: a body's `file`. */

typedef struct BodyFile {
    Scope values;     /* The columns that stand for keys, and for the parts of vectors. */
    Scope properties; /* The other columns of numbers. */
} BodyFile;

/* Gives the group its count, names and columns, if the entry has a file. */
void read_body_file(Reader *reader, const Value *entry, Group *group, int number);

/* Names the columns for the entry's own keys. One such as `speed` cannot be a property. */
void body_file_add_properties(Reader *reader, const Group *group, Scope *properties, Scope *others);

/* Puts the columns of position and velocity into a body's fields. */
void body_file_place(const Group *group, Node *fields);

/* measures.c: a body's `mass`, `density`, `radius`, `area` and `volume`. */

/* Gives a group the laws of those that vary. `start` sees the properties as they change. */
void read_laws(const Setting *start, const Value *entry, int number);

/* What their fields start with, by measure. `start` sees the properties' starting values. */
void read_measures(const Setting *start, const Value *entry, Laws laws, Node *fields);

/* solids.c: `solid` and `collisions`. It comes before the surfaces. */

void read_solids(Reader *reader);

/* launch.c: when an emitter's bodies are born, and a body's starting velocity. */

const Emitter *read_emitter(Reader *reader, const Value *entry);

NodeVector read_velocity(const Setting *setting, const Value *body);

extern const KeyTable rail_keys;

/* Appends the fields of laws/rail.h to a body's starting values, if it has a `rail`. */
bool read_rail(const Setting *setting, const Value *body, Arena *arena, NodeList *values);

/* Refuses a rail on a body that rigid links or collisions could push. Call it after read_links().
 */
void check_rails(Reader *reader);

/* forces.c: `forces`. A law's key table says how to read it. */

void read_forces(Reader *reader);

/* links.c: `links`. */

void read_links(Reader *reader);

/* The link's number, or -1 on failure. */
int find_link(Reader *reader, const Value *name);

/* others.c: the names by which a formula reads other bodies. */

/* From here on, the scopes of the motion and of the outcomes have them. */
void others_open(Reader *reader);

/* Adds `distance` and `distance_rate`. */
void others_add_pair_names(Reader *reader, Scope *scope);

/* events.c: `events`, and the option that stops at one. */

void read_events(Reader *reader);

/* The name as the event log spells it. `kind` is EVENT_OWN for one of the scenario's. */
const char *find_event(Reader *reader, const Value *name, EventKind *kind);

/* The number of a surface or a region, or ANY_DETAIL if it was left out. */
int find_event_detail(Reader *reader, const Value *detail, EventKind kind);

/* event_keys.c and event_names.c: an event's keys, and the columns that its formulas read. */

extern const KeyTable event_keys;

/* Adds those columns to `reader->of_events`. The event must be open. */
void event_names_offer(Reader *reader, const Value *event);

/* condition.c: an event's `when`. */

/* Adds the watches that fire the trigger, and returns the condition. */
Node read_condition(Reader *reader, const Value *event, Trigger *trigger, Audience audience,
                    NodeVector new_velocity);

/* histories.c: what is kept of a body's past. */

/* Lets columns call highest() and the like. Returns the work that impacts have done. */
Node histories_open(Reader *reader);

/* Returns what a column reads. */
Node histories_add(Reader *reader, RecordKind kind, Node formula);

/* Call it once all that can read them is read. */
void histories_close(Reader *reader);

/* watches.c: the watches that raise the built-in events. */

/* Call it after read_events(): only what something listens for is watched. */
void watches_add(Reader *reader);

/* output.c: `output`, and the options that choose columns and bodies. */

void read_output(Reader *reader);

/* Makes the built-in columns known, unless they are already. Call it once all links are read. */
void output_offer_built_in_columns(Reader *reader);

/* A known column, or a variable as one. Call it after read_output(). */
Column find_column(Reader *reader, const Value *place, const char *name);

/* expectations.c: `expect`. */

void read_expectations(Reader *reader);
