/* Where a contact that is open first closes, within a substep. Samples would miss a graze, or a
 * bullet that passes through its target. So each gap is followed along the dense output. */
#pragma once

#include "dynamics/heaps.h"
#include "integrate/dense.h"

/* Contacts that close within this share of the first one's time may do so together. */
#define LOOKOUT_TOGETHER 1e-6

/* The share for a contact that closes at the very start. A substep of no length would be idle. */
#define LOOKOUT_AT_ONCE (DBL_EPSILON * DBL_EPSILON)

typedef struct {
    Trial *trial;
    Dense dense;
    /* By lane. */
    double *shares; /* Of the substep, at its island's first such moment; or INFINITY. */
    bool *is_met;   /* One of its own contacts may close there. */
} Lookout;

Lookout *lookout_create(Trial *trial);

/* Looks at the islands whose substeps have passed. Returns whether it has found any. */
bool lookout_run(Lookout *lookout);
