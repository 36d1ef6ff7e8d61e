#include "base/memory.h"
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
    Setting setting = setting_of(reader, &reader->motion);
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
        LIST_PUSH(reader->arena, trigger->changes, (Change){field, value_place(&change)});
        LIST_PUSH(reader->arena, *nodes, read_scalar(&setting, &change));
        change.key = changes.key;
    }
}

int find_event_detail(Reader *reader, const Value *detail, EventKind kind)
{
    if (!detail->json)
        return ANY_DETAIL;
    if (kind == EVENT_ENTER || kind == EVENT_EXIT)
        return find_region(reader, detail);
    if (kind < EVENT_IMPACT || kind > EVENT_LIFT_OFF)
        value_fail(detail, "only an event at a surface or a region has a detail");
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
    if (event_find(trigger.name))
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
    LIST_PUSH(reader->arena, nodes, selection.audience.selects);
    read_changes(reader, entry, &trigger, &nodes);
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
    *kind = event_find(suggestion.typed);
    if (*kind)
        return event_name(*kind);
    *kind = EVENT_OWN;
    int number = names_find(&reader->events, suggestion.typed);
    if (number >= 0)
        return reader->events.texts.items[number];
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
