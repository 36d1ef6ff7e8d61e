/* The columns that say where a body is and how it moves, whatever the scenario writes. */
#pragma once

#include "model/model.h"

enum { STATE_SIZE = 6 };

/* x, y, z, vx, vy and vz, kept in `room`. */
static inline Columns state_columns(const Model *model, Column room[STATE_SIZE])
{
    static const char *const labels[STATE_SIZE] = {"x", "y", "z", "vx", "vy", "vz"};
    const BodyNodes *body = &model->scene.body;
    FOR_AXES (axis) {
        room[axis] = (Column){.label = labels[axis], .node = body->position.axes[axis]};
        room[3 + axis] = (Column){.label = labels[3 + axis], .node = body->velocity.axes[axis]};
    }
    return (Columns){room, STATE_SIZE};
}
