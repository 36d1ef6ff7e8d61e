/* Merging what a window's batches produced, and handing it to the sink. */
#pragma once

#include "sim/window.h"

/* Zeroed, it is ready. */
typedef struct {
    Buffer cursors, events, order, name;
    bool has_warned;
} Delivery;

/* False when the sink refuses, or with the earliest failure that the sink does not take. */
bool delivery_send(Delivery *delivery, const Course *course, const Window *window, Error *error);

void delivery_free(Delivery *delivery);
