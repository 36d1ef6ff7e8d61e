/* Expectations are filed by their occasion, then by the bodies that they choose, and then by their
 * moment. An occasion is a kind of row, or an event with or without its detail. */
#include "verify/agenda.h"

#include "base/memory.h"
#include "base/names.h"
#include "verify/ledger.h"

#include <stdlib.h>

typedef struct {
    int occasion; /* Expectation.at, plus the event's number in Agenda.events. */
    BodyChoice bodies;
    double moment;
    int number;
} Item;

/* The items of one occasion that choose the same bodies. */
typedef struct {
    BodyChoice bodies; /* First, so that a BodyChoice will do as the key. */
    const Item *first, *end;
    EventCounts counts;
} Topic;

typedef struct {
    Topic *topics;
    int count;
} Occasion;

struct Agenda {
    Arena arena;
    Names events;
    Buffer event_key;
    Occasion *occasions;
    Topic **topic_of; /* By expectation. */
    Ledger ledger;    /* How often each body has had each of the events. */
    double time_allowance;
    AgendaVisitor *visit;
    void *context;
};

static int compare_choices(const void *left, const void *right)
{
    const BodyChoice *a = left, *b = right;
    return a->group != b->group ? ORDER_OF(a->group, b->group) : ORDER_OF(a->index, b->index);
}

static int order_of_topics(const Item *a, const Item *b)
{
    return a->occasion != b->occasion ? ORDER_OF(a->occasion, b->occasion)
                                      : compare_choices(&a->bodies, &b->bodies);
}

static int compare_items(const void *left, const void *right)
{
    const Item *a = left, *b = right;
    int order = order_of_topics(a, b);
    return order ? order : ORDER_OF(a->moment, b->moment);
}

/* No name holds a line break, so the two parts cannot run together. */
static const char *event_key(Agenda *agenda, const char *name, const char *detail)
{
    if (!detail)
        return name;
    agenda->event_key.size = 0;
    buffer_format(&agenda->event_key, "%s\n%s", name, detail);
    return agenda->event_key.bytes;
}

static void file_items(Agenda *agenda, Item *items, int count)
{
    qsort(items, count, sizeof *items, compare_items);
    agenda->occasions = ARENA_NEW(&agenda->arena, Occasion, AT_EVENT + agenda->events.texts.count);
    agenda->topic_of = ARENA_NEW(&agenda->arena, Topic *, count);
    Topic *topic = ARENA_NEW(&agenda->arena, Topic, count);
    for (const Item *item = items; item < items + count; topic++) {
        Occasion *occasion = &agenda->occasions[item->occasion];
        if (!occasion->count++)
            occasion->topics = topic;
        *topic = (Topic){item->bodies, .first = item};
        for (; item < items + count && !order_of_topics(item, topic->first); item++)
            agenda->topic_of[item->number] = topic;
        topic->end = item;
    }
}

Agenda *agenda_create(const Model *model, const double *moments, double time_allowance,
                      AgendaVisitor *visit, void *context)
{
    Agenda *agenda = memory_allocate(1, sizeof *agenda);
    *agenda = (Agenda){.events.arena = &agenda->arena,
                       .time_allowance = time_allowance,
                       .visit = visit,
                       .context = context};
    Item *items = ARENA_NEW(&agenda->arena, Item, model->expectations.count);
    for (int number = 0; number < model->expectations.count; number++) {
        const Expectation *expectation = &model->expectations.items[number];
        items[number] = (Item){expectation->at, expectation->bodies, moments[number], number};
        if (expectation->at == AT_EVENT)
            items[number].occasion += names_index(
                &agenda->events, event_key(agenda, expectation->event, expectation->detail));
    }
    file_items(agenda, items, model->expectations.count);
    agenda->ledger.width = agenda->events.texts.count;
    return agenda;
}

/* A body is chosen as one of all, as one of its group, or by its own name. */
enum { MOST_TOPICS = 3 };

static int find_topics(const Agenda *agenda, int occasion_number, BodyId body, Topic **found)
{
    Occasion occasion = agenda->occasions[occasion_number];
    const BodyChoice choices[MOST_TOPICS] = {
        {ANY_BODY, ANY_BODY}, {body.group, ANY_BODY}, {body.group, (double)body.index}};
    int count = 0;
    for (int index = 0; index < MOST_TOPICS && count < occasion.count; index++) {
        found[count] = bsearch(&choices[index], occasion.topics, occasion.count, sizeof(Topic),
                               compare_choices);
        count += found[count] != NULL;
    }
    return count;
}

/* Visits the topic's items whose moment is within `allowance` of `moment`. */
static void visit_near(const Agenda *agenda, const Topic *topic, double moment, double allowance,
                       const Row *row)
{
    const Item *item = topic->first;
    for (const Item *end = topic->end; item < end;) {
        const Item *middle = item + (end - item) / 2;
        if (moment - middle->moment > allowance)
            item = middle + 1;
        else
            end = middle;
    }
    for (; item < topic->end && item->moment - moment <= allowance; item++)
        agenda->visit(agenda->context, item->number, row);
}

static void take_row_as(const Agenda *agenda, int occasion, double allowance, const Row *row)
{
    Topic *topics[MOST_TOPICS];
    for (int count = find_topics(agenda, occasion, row->body, topics); count--;)
        visit_near(agenda, topics[count], row->time, allowance, row);
}

void agenda_take_row(Agenda *agenda, const Row *row)
{
    take_row_as(agenda, AT_EVERY_ROW, INFINITY, row);
    take_row_as(agenda, AT_TIME, agenda->time_allowance, row);
    if (row->ended_by) {
        take_row_as(agenda, AT_END, INFINITY, row);
        ledger_mark_ended(&agenda->ledger, row->body);
    }
}

static void take_event_as(Agenda *agenda, const char *key, const Row *row)
{
    Topic *topics[MOST_TOPICS];
    int event = names_find(&agenda->events, key);
    int count = event < 0 ? 0 : find_topics(agenda, AT_EVENT + event, row->body, topics);
    if (!count)
        return;
    int64_t nth = ++ledger_counters(&agenda->ledger, row->body)[event];
    while (count--) {
        EventCounts *counts = &topics[count]->counts;
        counts->total++;
        counts->most_of_one_body = greater_whole(counts->most_of_one_body, nth);
        visit_near(agenda, topics[count], (double)nth, 0, row);
    }
}

void agenda_take_event(Agenda *agenda, const Event *event)
{
    take_event_as(agenda, event->name, &event->row);
    take_event_as(agenda, event_key(agenda, event->name, event->detail), &event->row);
}

void agenda_forget_ended(Agenda *agenda)
{
    ledger_drop_ended(&agenda->ledger);
}

EventCounts agenda_event_counts(const Agenda *agenda, int number)
{
    return agenda->topic_of[number]->counts;
}

void agenda_free(Agenda *agenda)
{
    ledger_free(&agenda->ledger);
    buffer_free(&agenda->event_key);
    arena_free(&agenda->arena);
    free(agenda);
}
