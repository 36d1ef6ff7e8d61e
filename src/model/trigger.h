/* A scenario's own events. */
#pragma once

#include "base/keys.h"
#include "laws/scene.h"

enum { ANY_DETAIL = -1 };

typedef struct {
    int field;
    const char *place;
    Node value;
} Change;

/* What a condition has been since a body's start. */
typedef enum { HISTORY_ON_THE_EDGE, HISTORY_ALWAYS_TRUE, HISTORY_WAS_FALSE } History;

/* A delayed event keeps a queue of firings in the record, earliest first. A free place is due at 0.
 */
enum { FIRING_DUE, FIRING_DETAIL, FIRING_SIZE };
enum { MOST_WAITING = 128 };

typedef struct {
    const char *name;
    EventKind on; /* EVENT_OWN for a condition; its detail is then the trigger's own number. */
    int detail;
    const char *leader; /* The own event that sets it off, or NULL. It is then like a condition. */
    bool is_leader;
    const Program *delay; /* Or NULL. */
    int queue_field;
    bool stops;
    bool is_sought;    /* It is the event that an option asks to stop at. */
    bool is_silent;    /* It stands for an option, not for an entry in the scenario. */
    int fired_field;   /* -1 for one that repeats. */
    int history_field; /* Holds a History, if the scenario leaves `at_start` open; otherwise 0. */
    int cut_field;     /* That of the link which it cuts, or 0. */
    LIST(Change) changes;
    const Program *program; /* Whether it applies to the body, then each field's new value. */
} Trigger;

static inline bool trigger_acts(const Trigger *trigger)
{
    return trigger->stops || trigger->changes.count || trigger->cut_field;
}

/* What it sets off, then or later, may act too. */
static inline bool trigger_alters_motion(const Trigger *trigger)
{
    return trigger_acts(trigger) || trigger->delay || trigger->is_leader;
}

/* Whether it sets any of `count` fields. */
static inline bool trigger_sets(const Trigger *trigger, int first, int count)
{
    FOR_EACH (change, trigger->changes)
        if (change->field >= first && change->field < first + count)
            return true;
    return false;
}

static inline int trigger_queue_length(const Trigger *trigger)
{
    return trigger->fired_field < 0 ? MOST_WAITING : 1;
}

/* The name of a built-in event. */
const char *event_name(EventKind kind);

/* The built-in event of that name, in any letter case, or EVENT_NONE. */
EventKind event_find(const char *name);

/* For KEY_CHOICE. Choice k is the event EVENT_IMPACT + k. */
const KeyTable *event_choice(int index);

/* The surface, region or link that a built-in event names, or "". */
const char *event_detail(const Scene *scene, EventKind kind, int detail);
