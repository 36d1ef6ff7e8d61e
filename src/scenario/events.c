#include "base/memory.h"
#include "laws/interaction.h"
#include "scenario/formulas.h"
#include "scenario/sections.h"
#include "scenario/selection.h"

#include <string.h>
#include <strings.h>

static int settable_field(Reader *reader, const Value *entry)
{
    static const char *const names[] = {"vx", "vy", "vz", "mass", "radius", "area", "volume"};
    const Model *model = reader->model;
    int property = names_find(&reader->properties, entry->name);
    if (property >= 0)
        return model->first_property_field + property;
    for (int index = 0; index < COUNT_OF(names); index++)
        if (strcasecmp(names[index], entry->name) == 0)
            return FIELD_VELOCITY + index;
    Suggestion suggestion = {.typed = entry->name};
    FOR_EACH (known, model->properties)
        suggestion_offer(&suggestion, *known);
    for (int index = 0; index < COUNT_OF(names); index++)
        suggestion_offer(&suggestion, names[index]);
    value_fail(entry,
               "an event can set vx, vy, vz, mass, radius, area, volume and the properties that "
               "bodies have%s",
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

static void read_event(Reader *reader, Value *entry)
{
    value_open(entry);
    value_exclude(entry, "when", "on");
    value_exclude(entry, "at_start", "on");
    Value name = value_key(entry, "name"), when = value_key(entry, "when");
    Value on = value_key(entry, "on");
    Value detail = value_key(entry, "detail"), bodies = value_key(entry, "bodies");
    Value stop = value_key(entry, "stop"), repeat = value_key(entry, "repeat");
    if (!when.json && !on.json)
        value_fail(entry, "an event needs \"when\" (a condition) or \"on\" (a built-in event)");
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
    trigger.on = on.json ? (EventKind)(EVENT_IMPACT + value_choice(&on)) : EVENT_OWN;
    trigger.detail = find_event_detail(reader, &detail, trigger.on);

    Selection selection = selection_read(reader, &bodies);
    reader->readers = selection.audience;
    NodeList nodes = {0};
    LIST_PUSH(reader->arena, nodes, applies_to(reader, &detail, &trigger, selection.audience));
    reader->has_partner = trigger.on == EVENT_COLLIDE;
    read_changes(reader, entry, &trigger, &nodes);
    reader->has_partner = false;
    read_cut(reader, entry, &trigger, selection.audience);
    for (int item = 0; item < selection.audience.group_count; item++) {
        const Group *group = &reader->model->groups.items[selection.audience.groups[item]];
        FOR_EACH (change, trigger.changes)
            if (group->is_fixed && change->field < FIELD_MASS)
                value_fail(entry, "it sets the velocity of \"%s\", which is fixed", group->name);
    }
    trigger.program = program_compile(reader->arena, reader->graph, nodes.items, nodes.count, 0);
    if (when.json) {
        NodeVector velocity = reader->scene->body.velocity;
        for (int index = 0; index < trigger.changes.count; index++)
            if (trigger.changes.items[index].field < FIELD_MASS)
                velocity.axes[trigger.changes.items[index].field - FIELD_VELOCITY] =
                    nodes.items[1 + index];
        trigger.detail = reader->model->triggers.count;
        LIST_PUSH(reader->arena, nodes,
                  read_condition(reader, entry, &trigger, selection.audience, velocity));
    }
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

static bool mentions(const cJSON *json, const char *name)
{
    for (const cJSON *item = json ? json->child : NULL; item; item = item->next)
        if ((cJSON_IsString(item) && strstr(item->valuestring, name)) || mentions(item, name))
            return true;
    return false;
}

/* A tension takes a field of every body, so only those that an event mentions get one. */
static void offer_tensions(Reader *reader, const Value *events)
{
    FOR_EACH (link, reader->scene->interactions->links) {
        const char *name =
            link->name ? arena_format(reader->arena, "%s_tension", link->name) : NULL;
        if (!name || !mentions(events->json, name) || scope_find(&reader->motion, name))
            continue;
        link->tension_field = scene_add_fields(reader->scene, 1);
        scope_add(reader->arena, &reader->of_events, name,
                  graph_input(reader->graph, link->tension_field, TRAIT_OTHERS));
    }
}

void read_events(Reader *reader)
{
    Value events = value_key(&reader->top, "events");
    offer_tensions(reader, &events);
    FOR_ITEMS (entry, &events)
        read_event(reader, &entry);
    if (reader->options->stop_at)
        add_stop(reader);
}
