/* Walking a scenario's JSON under the control of its key tables.
 *
 * The first error sticks. After it every function returns something harmless, and every list is
 * empty, so callers check `failed` only where it would be wrong to go on. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/keys.h"

#include <cjson/cJSON.h>

typedef struct {
    Arena *arena;
    Error *error;
    bool failed;
} Document;

/* A JSON value and the way to it. It points to its parent, which must outlive it. */
typedef struct Value {
    Document *document;
    const cJSON *json; /* NULL when the key was left out. */
    const struct Value *parent;
    const char *name; /* NULL for an item of a list. */
    int index;
    const Key *key;
    const KeyTable *table, *variant; /* Once opened: its keys, and those that its choice adds. */
} Value;

/* Such as bodies[2].mass. */
const char *value_place(const Value *value);

void value_fail(const Value *value, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Takes on an error that another function has just set, adding the value's place if given one. */
void document_fail(Document *document, const Value *place);

/* Fails, saying what the value is instead. */
void value_expect(const Value *value, const char *wanted);

/* Checks an object's keys against its key's table: none unknown, repeated or missing. */
void value_open(Value *object);

/* A key of an opened object. */
Value value_key(const Value *object, const char *name);

/* Fails if the object has both keys. */
void value_exclude(const Value *object, const char *first, const char *second);

/* The items of a list, or the entries of a KEY_MAP. */
Value value_first(const Value *collection);
Value value_next(const Value *item);
#define FOR_ITEMS(item, collection)                                                                \
    for (Value item = value_first(collection); (item).json; (item) = value_next(&(item)))

/* `fallback` when it was left out. */
const char *value_text(const Value *value, const char *fallback);

/* A copy of a text that will be written in a CSV file, where it must stay a plain text. */
const char *value_name(const Value *value, const char *text);

bool value_flag(const Value *value);

/* The index of the choice, or -1 when it was left out and has no default. */
int value_choice(const Value *value);

/* JSON text to a tree, or to NULL and a message that names the usual slips. `text` has a NUL after
 * its `size` bytes. */
cJSON *syntax_parse(const char *text, size_t size, Error *error);
