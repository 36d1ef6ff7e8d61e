#include "base/memory.h"
#include "laws/interaction.h"
#include "scenario/formulas.h"
#include "scenario/sections.h"
#include "scenario/selection.h"

#include <string.h>
#include <strings.h>

static int settable_field(Reader *reader, const Value *entry)
{
    static const char *const names[] = {"x",  "y",    "z",      "vx",   "vy",
                                        "vz", "mass", "radius", "area", "volume"};
    const Model *model = reader->model;
    int property = names_find(&reader->properties, entry->name);
    if (property >= 0)
        return model->first_property_field + property;
    for (int index = 0; index < COUNT_OF(names); index++)
        if (strcasecmp(names[index], entry->name) == 0)
            return FIELD_POSITION + index;
    Suggestion suggestion = {.typed = entry->name};
    FOR_EACH (known, model->properties)
        suggestion_offer(&suggestion, *known);
    for (int index = 0; index < COUNT_OF(names); index++)
        suggestion_offer(&suggestion, names[index]);
    value_fail(entry,
               "an event can set x, y, z, vx, vy, vz, mass, radius, area, volume and the "
               "properties that bodies have%s",
               suggestion_text(&suggestion));
    return FIELD_VELOCITY;
}

static KeyRange range_of_field(int field)
{
    if (field == FIELD_MASS)
        return RANGE_POSITIVE;
    return field > FIELD_MASS && field <= FIELD_VOLUME ? RANGE_NOT_NEGATIVE : RANGE_ANY;
}

static void read_changes(Reader *reader, const Value *entry, Trigger *trigger, NodeList *nodes)
{
    Setting setting = setting_of(reader, &reader->of_events);
    setting.applies = NODE_ZERO; /* The event checks what it sets as it fires. */
    Value changes = value_key(entry, "set");
    FOR_ITEMS (change, &changes) {
        int field = settable_field(reader, &change);
        FOR_EACH (earlier, trigger->changes)
            if (earlier->field == field)
                value_fail(&change, "it is set twice");
        Key key = *change.key;
        key.range = range_of_field(field);
        change.key = &key;
        Node value = read_scalar(&setting, &change);
        LIST_PUSH(reader->arena, trigger->changes, (Change){field, value_place(&change), value});
        LIST_PUSH(reader->arena, *nodes, value);
        change.key = changes.key;
    }
}

int find_event_detail(Reader *reader, const Value *detail, EventKind kind)
{
    if (!detail->json)
        return ANY_DETAIL;
    if (kind == EVENT_ENTER || kind == EVENT_EXIT)
        return find_region(reader, detail);
    if (kind == EVENT_TAUT || kind == EVENT_SLACK)
        return find_link(reader, detail);
    if (kind == EVENT_COLLIDE) { /* The caller selects the other body. */
        selection_read(reader, detail);
        return ANY_DETAIL;
    }
    if (kind < EVENT_IMPACT || kind > EVENT_LIFT_OFF)
        value_fail(detail,
                   "only an event at a surface, a region, a rope or another body has a detail");
    const Scene *scene = reader->scene;
    Suggestion suggestion = {.typed = value_text(detail, "")};
    int number = names_find(&reader->surfaces, suggestion.typed), first = !scene->has_ground;
    if (number >= first)
        return number;
    for (int surface = first; surface < scene->surfaces.count; surface++)
        suggestion_offer(&suggestion, scene->surfaces.items[surface].name);
    value_fail(detail, "there is no surface \"%.80s\"%s", suggestion.typed,
               suggestion_text(&suggestion));
    return ANY_DETAIL;
}

/* Every body of the link must hear of the cut, so the event's bodies share their island. */
static void read_cut(Reader *reader, const Value *entry, Trigger *trigger, Audience audience)
{
    Value cut = value_key(entry, "cut");
    int number = cut.json ? find_link(reader, &cut) : -1;
    if (number < 0)
        return;
    Interactions *interactions = reader->scene->interactions;
    Link *link = &interactions->links.items[number];
    if (!link->cut_field)
        link->cut_field = scene_add_fields(reader->scene, 1);
    trigger->cut_field = link->cut_field;
    LIST_PUSH(reader->arena, interactions->bonds,
              (Bond){audience, link->bodies, .kind = BOND_OF_LINK});
}

/* 1 where the event is for this body and, in a collision, for the other one. */
static Node applies_to(Reader *reader, const Value *detail, const Trigger *trigger,
                       Audience audience)
{
    if (trigger->on != EVENT_COLLIDE || !detail->json)
        return audience.selects;
    Node other = collision_other(reader->scene, selection_read(reader, detail).audience.selects);
    return node_when(reader->graph, audience.selects, other);
}

static bool has_text(const cJSON *event, const char *key, const char *text)
{
    const char *own = cJSON_GetStringValue(cJSON_GetObjectItem(event, key));
    return own && strcmp(own, text) == 0;
}

/* Whether `"on": name` means an event of the scenario's own. Those that were built in before `on`
 * could name one keep their meaning, as does one that the own event of its name is itself on. */
static bool names_own_event(const Value *events, const char *name)
{
    EventKind kind = event_find(name);
    const cJSON *event;
    cJSON_ArrayForEach (event, events->json)
        if (has_text(event, "name", name) &&
            (!kind || (kind >= EVENT_RAIL_EXIT && !has_text(event, "on", name))))
            return true;
    return false;
}

static bool has_followers(const Value *events, const char *name)
{
    const cJSON *event;
    cJSON_ArrayForEach (event, events->json)
        if (has_text(event, "on", name))
            return names_own_event(events, name);
    return false;
}

static void read_cause(Reader *reader, const Value *entry, Trigger *trigger)
{
    Value on = value_key(entry, "on");
    Suggestion suggestion = {.typed = value_text(&on, "")};
    trigger->on = EVENT_OWN;
    trigger->is_leader = has_followers(entry->parent, trigger->name);
    if (!on.json)
        return;
    if (names_own_event(entry->parent, suggestion.typed)) {
        trigger->leader = arena_text(reader->arena, suggestion.typed);
        return;
    }
    const cJSON *event;
    cJSON_ArrayForEach (event, entry->parent->json)
        if (event != entry->json && cJSON_IsString(cJSON_GetObjectItem(event, "name")))
            suggestion_offer(&suggestion, cJSON_GetObjectItem(event, "name")->valuestring);
    if (suggestion.best && !event_find(suggestion.typed))
        value_fail(&on, "there is no event \"%.80s\"%s", suggestion.typed,
                   suggestion_text(&suggestion));
    trigger->on = (EventKind)(EVENT_IMPACT + value_choice(&on));
}

/* A watch on the earliest firing in the queue ends a substep there, and keeps the body awake. */
static Node read_delay(Reader *reader, const Value *entry, Trigger *trigger, Audience audience)
{
    Scene *scene = reader->scene;
    Setting setting = setting_of(reader, &reader->of_events);
    setting.applies = NODE_ZERO; /* It is checked as the event is set off. */
    Node delay = read_scalar_key(&setting, entry, "delay");
    if (delay == NODE_ABSENT || delay == NODE_ZERO)
        return NODE_ZERO;
    if (!graph_reads(reader->graph, delay, ~(Traits)TRAIT_RUN)) {
        setting.applies = NODE_ONE;
        read_scalar_key(&setting, entry, "delay");
    }
    trigger->delay = program_compile(reader->arena, reader->graph, &delay, 1, 0);
    trigger->queue_field = scene_add_fields(scene, FIRING_SIZE * trigger_queue_length(trigger));
    Node due = graph_input(reader->graph, trigger->queue_field + FIRING_DUE, TRAIT_BODY);
    scene_watch(scene,
                (Watch){FORMULA(reader->graph, "due && t >= due", due, scene->body.t),
                        .detail = reader->model->triggers.count,
                        .due_field = trigger->queue_field + FIRING_DUE, .audience = audience});
    return delay;
}

static void check_changes(Reader *reader, const Value *entry, const Trigger *trigger,
                          Audience audience)
{
    int count = audience.groups ? audience.group_count : reader->model->groups.count;
    bool moves = trigger_sets(trigger, FIELD_POSITION, 3);
    for (int item = 0; item < (audience.groups || moves ? count : 0); item++) {
        const Group *group =
            &reader->model->groups.items[audience.groups ? audience.groups[item] : item];
        if (group->is_scripted && moves)
            value_fail(entry,
                       "it sets the position of \"%s\", which %s; choose the event's \"bodies\"",
                       group->name, group->is_fixed ? "is fixed" : "follows a path");
        if (group->is_fixed && trigger_sets(trigger, FIELD_VELOCITY, 3))
            value_fail(entry, "it sets the velocity of \"%s\", which is fixed", group->name);
    }
}

/* `values` are those of the trigger's changes. */
static NodeVector velocity_after(const Scene *scene, const Trigger *trigger, const Node *values)
{
    NodeVector velocity = scene->body.velocity;
    for (int index = 0; index < trigger->changes.count; index++) {
        int axis = trigger->changes.items[index].field - FIELD_VELOCITY;
        if (axis >= 0 && axis < 3)
            velocity.axes[axis] = values[index];
    }
    return velocity;
}

static void read_event(Reader *reader, Value *entry)
{
    value_open(entry);
    value_exclude(entry, "when", "on");
    value_exclude(entry, "at_start", "on");
    Value name = value_key(entry, "name"), when = value_key(entry, "when");
    Value detail = value_key(entry, "detail"), bodies = value_key(entry, "bodies");
    Value stop = value_key(entry, "stop"), repeat = value_key(entry, "repeat");
    if (!when.json && !value_key(entry, "on").json)
        value_fail(entry, "an event needs \"when\" (a condition) or \"on\" (another event)");
    Trigger trigger = {.name = value_name(&name, value_text(&name, ""))};
    /* The later built-in events are newer than some scenarios, whose own names keep their meaning.
     */
    if (event_find(trigger.name) && event_find(trigger.name) < EVENT_COLLIDE)
        value_fail(&name, "\"%s\" is a built-in event; choose another name", trigger.name);
    names_index(&reader->events, trigger.name);
    const char *stop_at = reader->options->stop_at;
    trigger.is_sought = stop_at && strcmp(stop_at, trigger.name) == 0;
    trigger.stops = value_flag(&stop) || trigger.is_sought;
    trigger.fired_field = value_flag(&repeat) ? -1 : scene_add_fields(reader->scene, 1);
    read_cause(reader, entry, &trigger);
    trigger.detail = find_event_detail(reader, &detail, trigger.on);

    Selection selection = selection_read(reader, &bodies);
    reader->readers = selection.audience;
    event_names_offer(reader, entry);
    NodeList nodes = {0};
    LIST_PUSH(reader->arena, nodes, applies_to(reader, &detail, &trigger, selection.audience));
    reader->has_partner = trigger.on == EVENT_COLLIDE;
    Node delay = read_delay(reader, entry, &trigger, selection.audience);
    reader->has_partner &= !trigger.delay;
    read_changes(reader, entry, &trigger, &nodes);
    reader->has_partner = false;
    read_cut(reader, entry, &trigger, selection.audience);
    check_changes(reader, entry, &trigger, selection.audience);
    trigger.program = program_compile(reader->arena, reader->graph, nodes.items, nodes.count, 0);
    if (when.json) {
        NodeVector velocity = velocity_after(reader->scene, &trigger, nodes.items + 1);
        trigger.detail = reader->model->triggers.count;
        LIST_PUSH(reader->arena, nodes,
                  read_condition(reader, entry, &trigger, selection.audience, velocity));
    }
    LIST_PUSH(reader->arena, nodes, delay);
    selection_check_properties(reader, entry, selection, nodes);
    LIST_PUSH(reader->arena, reader->model->triggers, trigger);
}

const char *find_event(Reader *reader, const Value *name, EventKind *kind)
{
    Suggestion suggestion = {.typed = value_text(name, "")};
    int number = names_find(&reader->events, suggestion.typed);
    *kind = number >= 0 ? EVENT_OWN : event_find(suggestion.typed);
    if (*kind)
        return number >= 0 ? reader->events.texts.items[number] : event_name(*kind);
    *kind = EVENT_OWN;
    FOR_EACH (known, reader->events.texts)
        suggestion_offer(&suggestion, *known);
    for (int index = 0; event_choice(index); index++)
        suggestion_offer(&suggestion, event_choice(index)->name);
    value_fail(name, "there is no event \"%.80s\"%s", suggestion.typed,
               suggestion_text(&suggestion));
    return "";
}

static void add_stop(Reader *reader)
{
    cJSON json;
    Value name = value_of_option(reader, "--at", reader->options->stop_at, NULL, &json);
    Trigger trigger = {.detail = ANY_DETAIL,
                       .stops = true,
                       .is_sought = true,
                       .is_silent = true,
                       .fired_field = -1};
    trigger.name = find_event(reader, &name, &trigger.on);
    trigger.program = program_compile(reader->arena, reader->graph, &(Node){NODE_ONE}, 1, 0);
    if (trigger.on != EVENT_OWN)
        LIST_PUSH(reader->arena, reader->model->triggers, trigger);
}

void read_events(Reader *reader)
{
    Value events = value_key(&reader->top, "events");
    FOR_ITEMS (entry, &events)
        read_event(reader, &entry);
    if (reader->options->stop_at)
        add_stop(reader);
}
