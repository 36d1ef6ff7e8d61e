/* Everything that happens to a body in an instant. */
#pragma once

#include "integrate/solo.h"

typedef enum {
    SETTLE_BIRTH,   /* The starting state is no event, and meets with no impact. */
    SETTLE_ALL,     /* After a crossing, or a plain step. */
    SETTLE_PASSIVE, /* After a crossing that cannot alter the motion. */
    SETTLE_LAST,    /* A body's last instant: what falls on it but for rounding still happens. */
} Occasion;

/* Brings the pieces, supports and watches in the record into line with its state, applying
 * impacts and raising events on the way. */
void settle(Solo *solo, Occasion occasion);
