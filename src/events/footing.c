/* Telling of what a body stands on: it sticks, slips, lifts off, or lands on its path. */
#include "dynamics/contact.h"
#include "events/rules.h"
#include "laws/path.h"

static Trio supports_in(const double *record)
{
    return contact_supports(record[FIELD_MODE], record[FIELD_WALLS]);
}

int footing_of(const Scene *scene, const double *record)
{
    return contact_footing(scene, supports_in(record));
}

/* All facets of a curved ground are the ground. */
static bool rests_on(const Scene *scene, Trio supports, int surface)
{
    for (int index = 0; index < supports.count; index++)
        if (scene_public_surface(scene, supports.items[index]) ==
            scene_public_surface(scene, surface))
            return true;
    return false;
}

/* A body that goes from one surface to another lifts off the first. */
bool footing_announce(Instant *instant)
{
    Trio supports = supports_in(instant->probe->record);
    Mode old = instant->announced, now = (Mode)instant->probe->record[FIELD_MODE];
    int left = instant->footing;
    instant->footing = contact_footing(instant->world->scene, supports);
    instant->announced = now;
    if (instant->occasion == OCCASION_BIRTH)
        return false;
    bool changed = false;
    if (left >= 0 && !rests_on(instant->world->scene, supports, left)) {
        changed = instant_raise(instant, EVENT_LIFT_OFF, left, NULL);
        old = MODE_FREE;
    }
    if (now != old && (now == MODE_STUCK || old == MODE_STUCK))
        changed |= instant_raise(instant, now == MODE_STUCK ? EVENT_STICK : EVENT_SLIP,
                                 instant->footing, NULL);
    return changed;
}

bool footing_clamp_path(Instant *instant)
{
    Probe *probe = instant->probe;
    int field = instant->world->scene->path_field + PATH_CLAMPED;
    Point points[2] = {probe_point(probe)};
    points[1] = point_ahead(points, GLANCE * instant->resolution.dt);
    const double *margins = probe_evaluate(probe, points, 2)->margins[MARGIN_SURFACES + GROUND];
    if (!(margins[0] < 0 || (margins[0] == 0 && margins[1] < 0)))
        return false;
    bool lands = probe->record[field] == 0;
    const double *before = instant_keep_before(instant);
    probe_set(probe, field, lands);
    probe_look(probe);
    if (instant->occasion != OCCASION_BIRTH)
        instant_raise(instant, lands ? EVENT_IMPACT : EVENT_LIFT_OFF, GROUND, before);
    return true;
}
