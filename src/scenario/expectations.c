#include "scenario/formulas.h"
#include "scenario/sections.h"
#include "scenario/selection.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The name that made the selection is a group's, or else that followed by .INDEX. */
static BodyChoice choice_of(const Model *model, const Value *name, Selection selection)
{
    if (!selection.audience.groups)
        return (BodyChoice){ANY_BODY, ANY_BODY};
    int group = selection.audience.groups[0];
    const char *rest = value_text(name, "") + strlen(model->groups.items[group].name);
    return (BodyChoice){group, *rest ? strtod(rest + 1, NULL) : ANY_BODY};
}

static void read_moment(Reader *reader, const Value *entry, Expectation *expectation)
{
    Setting setting = setting_of(reader, &reader->constants);
    Value at = value_key(entry, "at"), event = value_key(entry, "event");
    Value detail = value_key(entry, "detail");
    value_exclude(entry, "at", "event");
    value_exclude(entry, "count", "nth");
    value_exclude(entry, "count", "values");
    value_exclude(entry, "count", "holds");
    expectation->nth = read_scalar_key(&setting, entry, "nth");
    expectation->count = read_scalar_key(&setting, entry, "count");
    if (event.json) {
        EventKind kind;
        expectation->at = AT_EVENT;
        expectation->event = find_event(reader, &event, &kind);
        int number = find_event_detail(reader, &detail, kind);
        expectation->detail = number < 0 ? NULL : event_detail(reader->scene, kind, number);
        if (kind == EVENT_COLLIDE && detail.json)
            expectation->detail = arena_text(reader->arena, value_text(&detail, ""));
    } else if (detail.json || value_key(entry, "nth").json || expectation->count != NODE_ABSENT) {
        value_fail(entry, "\"nth\", \"count\" and \"detail\" need an \"event\"");
    } else if (cJSON_IsString(at.json) && strcasecmp(at.json->valuestring, "end") == 0) {
        expectation->at = AT_END;
    } else if (at.json) {
        expectation->at = AT_TIME;
        setting.advice = "; write a time, or \"end\"";
        expectation->time = read_scalar(&setting, &at);
    }
}

static void read_expectation(Reader *reader, Value *entry)
{
    value_open(entry);
    Setting constant = setting_of(reader, &reader->constants);
    Setting measured = setting_of(reader, &reader->outcomes);
    measured.applies = NODE_ZERO; /* A value that is not finite fails the check, not the run. */
    Value body = value_key(entry, "body"), values = value_key(entry, "values");
    Value holds = value_key(entry, "holds");
    Selection selection = selection_read(reader, &body);
    Expectation expectation = {value_place(entry),
                               .bodies = choice_of(reader->model, &body, selection)};
    read_moment(reader, entry, &expectation);
    expectation.absolute = read_scalar_key(&constant, entry, "abs");
    expectation.relative = read_scalar_key(&constant, entry, "rel");
    expectation.holds = read_scalar(&measured, &holds);
    if (holds.json) {
        expectation.holds_text = arena_text(reader->arena, value_text(&holds, ""));
        selection_check_properties(reader, &holds, selection, (NodeList){&expectation.holds, 1});
    }
    FOR_ITEMS (item, &values) {
        Column column = find_column(reader, &values, item.name);
        if (column.kind == COLUMN_BODY)
            value_fail(&item, "choose a body with the key \"body\", beside \"values\"");
        Node nodes[] = {column.node, read_scalar(&measured, &item)};
        selection_check_properties(reader, &item, selection, (NodeList){nodes, 2});
        LIST_PUSH(reader->arena, expectation.values,
                  (ExpectedValue){column.label, nodes[0], nodes[1]});
    }
    if (!expectation.values.count && !holds.json && expectation.count == NODE_ABSENT)
        value_fail(entry, "it checks nothing; give it \"values\", \"holds\" or \"count\"");
    LIST_PUSH(reader->arena, reader->model->expectations, expectation);
}

void read_expectations(Reader *reader)
{
    Value list = value_key(&reader->top, "expect");
    FOR_ITEMS (entry, &list)
        read_expectation(reader, &entry);
}
