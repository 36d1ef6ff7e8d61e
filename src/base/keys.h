/* Descriptions of a scenario's keys. They drive reading, error messages, `help` and `schema`. */
#pragma once

#include <stdbool.h>

typedef enum {
    KEY_SCALAR,           /* A number or a formula. */
    KEY_VECTOR,           /* Three scalars; or, with a `table`, such an object. */
    KEY_SCALAR_OR_VECTOR, /* Either. */
    KEY_FLAG,             /* true or false. */
    KEY_TEXT,
    KEY_TEXTS, /* A list of texts. */
    KEY_TEXT_OR_TEXTS,
    KEY_CHOICE, /* The name of one of `choice`. Its keys join those of the object. */
    KEY_POINTS, /* A list of [x, y]. */
    KEY_OBJECT, /* One `table`. */
    KEY_LIST,   /* A list of `table`. */
    KEY_MAP,    /* Names of the user's choosing, each with a `table` or, without one, a scalar. */
} KeyKind;

typedef enum {
    RANGE_ANY,
    RANGE_POSITIVE,
    RANGE_NOT_NEGATIVE,
    RANGE_WHOLE, /* 0, 1, 2, ... */
    RANGE_WHOLE_POSITIVE,
    RANGE_FRACTION, /* Above 0 and below 1. */
    RANGE_SHARE,    /* From 0 to 1. */
    RANGE_ANGLE,    /* From 0 to 180. */
    RANGE_LATITUDE, /* From -90 to 90. */
    RANGE_NOT_ZERO, /* For a vector that gives a direction. */
} KeyRange;

typedef struct KeyTable KeyTable;

typedef struct {
    const char *name;
    KeyKind kind;
    bool required;
    bool
        is_late; /* A force law's key that is read last, and sees the names that the law defines. */
    KeyRange range;
    const char *unit;
    /* The default. For a scalar, a formula or "unlimited"; for a vector, "up", or NULL for zero. */
    const char *fallback;
    const char *help;
    const KeyTable *table;
    const KeyTable *(*choice)(int index); /* NULL past the last. */

    /* For the key of a force law: see laws/force.h. */
    int slot,
        slot_count; /* Where its value goes among the force's values, and how many they are. */
} Key;

/* The keys of an object, or one choice of a KEY_CHOICE. */
struct KeyTable {
    const char *name;
    const char *help;
    const Key *keys;      /* Ends with a zeroed row. NULL when there are none. */
    const KeyTable *base; /* Whose keys it has too. */
};

#define FOR_KEYS(key, table) for (const Key *(key) = (table)->keys; (key) && (key)->name; (key)++)
