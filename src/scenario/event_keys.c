/* The keys of an event. */
#include "scenario/sections.h"

static const Key event_rows[] = {
    {"name", KEY_TEXT, .required = true, .help = "What the event log calls it."},
    {"when", KEY_SCALAR,
     .help = "A condition. It fires as that turns true; a == b, each time a - b arrives at zero."},
    {"at_start", KEY_FLAG,
     .help = "Whether a condition that holds at a body's start fires there. Left out, only a "
             "comparison of t or age with a constant does."},
    {"on", KEY_TEXT, .choice = event_choice,
     .help = "The event that sets it off: a built-in one, or one of the scenario's own."},
    {"delay", KEY_SCALAR, .range = RANGE_NOT_NEGATIVE, .unit = "s",
     .help =
         "Puts off its log row and its action by this long. Both use the state after the wait."},
    {"detail", KEY_TEXT, .help = "With `on`: only for this surface, region, link or other body."},
    {"bodies", KEY_TEXTS, .help = "It fires only for the bodies of these names."},
    {"repeat", KEY_FLAG, .fallback = "false",
     .help = "Whether it can fire more than once for each body."},
    {"stop", KEY_FLAG, .fallback = "false", .help = "Whether it ends the body."},
    {"cut", KEY_TEXT, .help = "The name of a link to remove."},
    {"set", KEY_MAP,
     .help = "New values for x, y, z, vx, vy, vz, mass, radius, area, volume or properties, "
             "worked out from the state just before the event."},
    {0},
};

const KeyTable event_keys = {
    "event",
    "An event of the scenario's own. It needs `when` or `on`.",
    .keys = event_rows,
};
