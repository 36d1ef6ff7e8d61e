#include "sim/overshoot.h"

#include "base/number.h"
#include "dynamics/dynamics.h"

typedef struct {
    int member;
    const Force *force;
    double damping;
} Overshoot;

/* The first body, and its first force. `force` is NULL if added mass saves them all. */
static Overshoot find_first(const Worker *worker)
{
    Tile *tile = worker->stepper->tile;
    const Scene *scene = tile->world->scene;
    Overshoot first = {.member = TILE_LANES};
    for (int force = 0; force < scene->forces.count; force++) {
        dynamics_isolate_force(tile, force, worker->stepper->stages[0]);
        for (int lane = 0; lane < tile->count; lane++) {
            double damping = tile->damping[lane] * tile_root(tile, ROOT_MASS_SHARE)[lane];
            if (damping >= tile->damping_limit && worker->member_of_lane[lane] < first.member &&
                tile->columns[FIELD_MODE][lane] != MODE_STUCK)
                first =
                    (Overshoot){worker->member_of_lane[lane], &scene->forces.items[force], damping};
        }
    }
    return first;
}

void overshoot_check(Worker *worker, double time)
{
    stepper_refresh(worker->stepper, time);
    Overshoot first = worker->stepper->tile->overshoots ? find_first(worker) : (Overshoot){0};
    if (!first.force)
        return;
    Notice notice = {worker->step, first.member, .body = worker->members[first.member].id};
    const Group *group = &worker->course->model->groups.items[notice.body.group];
    Buffer name = {0};
    error_set(
        &notice.error, ERROR_NONE,
        "%s overshoots for body \"%.200s\" at t=%s: one step takes away all its speed or more; "
        "use a dt of %.2g or less, or the integrator \"accurate\"",
        first.force->place, group_body_name(group, notice.body.index, &name),
        number_text(time).text, 0.5 / first.damping);
    buffer_free(&name);
    buffer_append(&worker->batch->warning, &notice, sizeof notice);
}
