/* Finds the expectations that are about a row or an event, without looking at the others. */
#pragma once

#include "model/model.h"
#include "sim/sink.h"

typedef struct Agenda Agenda;

/* Is told of a row, or of an event's row, that the model's expectation `number` is about. */
typedef void AgendaVisitor(void *context, int number, const Row *row);

/* `moments` holds each expectation's time or `nth`, whichever it has. A row's time may be off by
 * `time_allowance`. */
Agenda *agenda_create(const Model *model, const double *moments, double time_allowance,
                      AgendaVisitor *visit, void *context);

void agenda_take_row(Agenda *agenda, const Row *row);
void agenda_take_event(Agenda *agenda, const Event *event);

/* Call it when no more events will come of the bodies whose last rows were taken. */
void agenda_forget_ended(Agenda *agenda);

typedef struct {
    int64_t total, most_of_one_body;
} EventCounts;

/* Of the events that expectation `number` names, among the bodies that it chooses. */
EventCounts agenda_event_counts(const Agenda *agenda, int number);

void agenda_free(Agenda *agenda);
