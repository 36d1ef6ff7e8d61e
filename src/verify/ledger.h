/* Counters for each body, kept only while the body lives. */
#pragma once

#include "sim/sink.h"

/* Start from `(Ledger){.width = counters for each body}`. */
typedef struct {
    int width;
    void *tree;
    Buffer ended; /* BodyIds. */
} Ledger;

/* The body's counters, which start at 0. */
int64_t *ledger_counters(Ledger *ledger, BodyId body);

/* A body's last events may arrive after its last row, so its counters outlast ledger_mark_ended()
 * until the next ledger_drop_ended(). */
void ledger_mark_ended(Ledger *ledger, BodyId body);
void ledger_drop_ended(Ledger *ledger);

void ledger_free(Ledger *ledger);
