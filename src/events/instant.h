/* Everything that happens to one body in an instant: switches flip, events fire, it strikes a
 * surface, comes to rest or breaks away. */
#pragma once

#include "dynamics/probe.h"
#include "dynamics/solver.h"

typedef enum {
    OCCASION_BIRTH,   /* The starting state is no event, and meets with no impact. */
    OCCASION_ACTIVE,  /* A crossing, or the end of a plain step. */
    OCCASION_NEWS,    /* Other bodies of its island have just changed. */
    OCCASION_PASSIVE, /* A crossing that cannot alter the motion. */
    OCCASION_LAST,    /* A body's last instant: what falls on it but for rounding still happens. */
} Occasion;

typedef struct Instant Instant;

/* With REPLY_NOTED the record has changed, but not the motion. */
typedef enum { REPLY_NONE, REPLY_NOTED, REPLY_CHANGED, REPLY_ENDED } Reply;

/* Hears of each event. `before` is the body just before it. The listener may change the probe's
 * record, which is the body after it. To fail, it sets the instant's error and ends the body. */
typedef struct {
    Reply (*hear)(void *context, Instant *instant, EventKind kind, int detail,
                  const double *before);
    void *context;
} Listener;

/* An event that a body's heap has found, and that its own instant is yet to raise. */
typedef struct {
    int lane;
    EventKind kind;
    int detail; /* For a collision: the other body's lane at first, and then its member. */
    const double *before; /* Filled in by whoever hands it on. */
} Blow;

/* What its heap has just done to a body. Zeroed, it is nothing. */
typedef struct {
    LIST(const Blow) blows;
    bool has_jumped;
    const double *earlier; /* The record before that, or NULL. */
} Jolt;

/* What the rules of an instant keep for each guard. */
typedef struct {
    double earlier_piece; /* As last considered for a pin. */
    double distance;      /* From its boundary, as last seen. */
    int due;              /* Scratch: nonzero for those that are about to change. */
    bool is_arriving;     /* It is held on its boundary until the watches have seen it there. */
} GuardNotes;

struct Instant {
    const World *world;
    Resolution resolution;
    Probe *probe;
    Listener listener;

    /* Given by the caller, after instant_begin(). */
    int member; /* Whose instant it is, and in which step. Only the listener reads these. */
    int64_t step;
    /* For each margin: the value below which it has crossed, and how far rounding can move it.
     * Without `is_surveyed` they are worked out when they are needed. */
    double *levels, *bands;
    bool is_surveyed;
    Point step_start; /* Of a plain step. */
    const double
        *sighted_at_start; /* For that step: a record with the coupled fields of its start. */
    View news;             /* With OCCASION_NEWS: the body's coupled fields as they now are. */
    Jolt jolt;
    bool step_lags; /* That step moves the position by less than the new velocity. */

    bool has_ended;
    Error error; /* Why it ended, unless its kind is ERROR_NONE. The caller adds who and when. */

    /* The rest belongs to the rules. */
    Occasion occasion;
    Margins guards;    /* Those that may change on this occasion. */
    Vec3 acceleration; /* On arrival. */
    double arrival_speed, gravity;
    double speed_scale;  /* What rounding in the velocity is relative to. */
    double spare_grip;   /* For a slide that has crept to a stop: what static friction adds to its
                            limit. */
    Mode announced;      /* The mode that the listener knows of. */
    int footing;         /* The surface that this mode is about, or -1. */
    bool is_silent[2];   /* The watches are taking their first values. By whether they are late. */
    bool has_note;       /* The listener has noted something that the guards have yet to see. */
    bool has_jumped;     /* An impact or an event has set the velocity. */
    bool has_new_facets; /* Those of a joined body, which its heap has yet to meet. */
    bool may_turn;       /* An event has just changed the body. */
    bool follows_state;  /* The guards take the pieces of the state, not of where it is heading. */
    const Watch *last_fired; /* Whose event last changed the body. */
    GuardNotes *notes;
    double *before, *watch_values, *surface_values, *surface_bends;
    Vec3 *surface_normals;
    bool *was_struck;
    Solver solver;
    struct Kinks *kinks; /* For a curved ground. */
    bool has_facets;     /* They have been looked for in this instant. */
    double relief_size;  /* The length that sets the rounding of the gaps to it. */
};

Instant *instant_create(Arena *arena, const World *world, Resolution resolution, Listener listener);

/* Call this before each instant. */
void instant_begin(Instant *instant, int member, int64_t step);

/* Brings the pieces, supports and watches in the record into line with its state, applying
 * impacts and raising events on the way. */
void instant_resolve(Instant *instant, Occasion occasion);

/* Tells the listener. `before` is NULL when the event itself changes nothing. Returns whether the
 * body changed or ended. */
bool instant_raise(Instant *instant, EventKind kind, int detail, const double *before);

/* Adds to `impact_work` what the body has gained since it had this velocity. */
void instant_book_impact(Instant *instant, Vec3 before);

/* For a listener that has moved or resized the body: puts it in front of the surfaces. */
void instant_place(Instant *instant);

#define INSTANT_FAIL(instant, ...)                                                                 \
    (error_set(&(instant)->error, ERROR_SIMULATION, __VA_ARGS__),                                  \
     (void)((instant)->has_ended = true))

/* Ends the body with an error. If a force is not finite at the record's state, or up to `reach`
 * ahead of it, the error names that force; otherwise it gives `cause` and the largest force. */
void instant_explain_failure(Instant *instant, double reach, const char *cause);

/* A margin that is clear of zero crosses as it gets there. One that starts on its boundary has to
 * move by more than rounding could. */
LANE_INLINE double margin_level(double value, double band)
{
    return value > band ? DBL_MIN : lesser(0, value) - band;
}

/* A margin that has lost its value has crossed. One that never had a value cannot. */
LANE_INLINE bool margin_has_crossed(double value, double level)
{
    return !(value >= level) & !isnan(level);
}
