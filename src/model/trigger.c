#include "model/trigger.h"

#include "laws/interaction.h"

#include <strings.h>

static const KeyTable events[EVENT_OWN] = {
    [EVENT_IMPACT] = {.name = "impact", .help = "Strikes the ground or a wall."},
    [EVENT_STICK] = {.name = "stick",
                     .help = "Comes to rest on the ground or a rough wall, and stays."},
    [EVENT_SLIP] = {.name = "slip", .help = "Breaks away from rest."},
    [EVENT_LIFT_OFF] = {.name = "lift_off",
                        .help = "Leaves the ground, or a rough wall, that it rested or slid on."},
    [EVENT_ENTER] = {.name = "enter", .help = "Enters a region."},
    [EVENT_EXIT] = {.name = "exit", .help = "Leaves a region."},
    [EVENT_APEX] = {.name = "apex", .help = "Stops rising against gravity."},
    [EVENT_BIRTH] = {.name = "birth", .help = "Is emitted."},
    [EVENT_EXPIRE] = {.name = "expire", .help = "Reaches the end of its lifetime."},
    [EVENT_COLLIDE] = {.name = "collide", .help = "Strikes another body."},
    [EVENT_TAUT] =
        {.name = "taut",
         .help = "Pulls tight the rigid rope that joins it to the body or anchor before it."},
    [EVENT_SLACK] = {.name = "slack", .help = "Lets that rope go slack."},
    [EVENT_RAIL_EXIT] = {.name = "rail_exit", .help = "Leaves the end of its rail."},
};

const char *event_name(EventKind kind)
{
    return events[kind].name;
}

EventKind event_find(const char *name)
{
    for (EventKind kind = EVENT_IMPACT; kind < EVENT_OWN; kind++)
        if (strcasecmp(events[kind].name, name) == 0)
            return kind;
    return EVENT_NONE;
}

const KeyTable *event_choice(int index)
{
    return EVENT_IMPACT + index < EVENT_OWN ? &events[EVENT_IMPACT + index] : NULL;
}

const char *event_detail(const Scene *scene, EventKind kind, int detail)
{
    if (kind == EVENT_TAUT || kind == EVENT_SLACK)
        return scene->interactions->links.items[detail].label;
    if (kind == EVENT_ENTER || kind == EVENT_EXIT)
        return scene->regions.items[detail].name;
    return kind >= EVENT_IMPACT && kind <= EVENT_LIFT_OFF ? scene->surfaces.items[detail].name : "";
}
