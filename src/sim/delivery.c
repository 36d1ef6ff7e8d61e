#include "sim/delivery.h"

#include <stdlib.h>

/* The items of a buffer that holds an array. */
#define FOR_BUFFERED(Type, item, buffer)                                                           \
    for (const Type *(item) = (const Type *)(buffer).bytes;                                        \
         (item) && (const char *)(item) < (buffer).bytes + (buffer).size; (item)++)

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The earliest of the warnings or the failures, by step and then by body. */
static const Notice *earliest_notice(const Window *window, bool of_failures)
{
    const Notice *earliest = NULL;
    for (const Batch *batch = window->batches; batch < window->batches + window->batch_count;
         batch++) {
        const Notice *own = NULL;
        FOR_BUFFERED (Notice, notice, of_failures ? batch->failures : batch->warning)
            if (!own || notice->step < own->step ||
                (notice->step == own->step && notice->member < own->member))
                own = notice;
        if (own && (!earliest || own->step < earliest->step))
            earliest = own;
    }
    return earliest;
}

static int compare_segments(const void *a, const void *b)
{
    const Segment *first = a, *second = b;
    return first->step != second->step ? COMPARE(first->step, second->step)
                                       : COMPARE(first->order, second->order);
}

static bool send_bytes(const Course *course, const char *bytes, size_t size, Error *error)
{
    const Sink *sink = course->sink;
    if (sink->encode)
        return sink->write(sink->context, bytes, size, error);
    for (size_t offset = 0; offset < size; offset += sizeof(Row) + course_values_size(course)) {
        Row row = *(const Row *)(bytes + offset);
        row.values = (const double *)(bytes + offset + sizeof row);
        if (!sink->row(sink->context, &row, error))
            return false;
    }
    return true;
}

static bool send_rows(Delivery *delivery, const Course *course, const Window *window,
                      int64_t end_step, Error *error)
{
    delivery->segments.size = 0;
    for (int index = 0; index < window->batch_count; index++) {
        const Batch *batch = &window->batches[index];
        FOR_BUFFERED (Segment, segment, batch->segments) {
            Segment placed = {segment->step, &batch->rows, segment->start, segment->size, index};
            if (segment->step < end_step)
                buffer_append(&delivery->segments, &placed, sizeof placed);
        }
    }
    if (window->batch_count > 1 && delivery->segments.size)
        qsort(delivery->segments.bytes, delivery->segments.size / sizeof(Segment), sizeof(Segment),
              compare_segments);
    FOR_BUFFERED (Segment, segment, delivery->segments)
        if (!send_bytes(course, segment->buffer->bytes + segment->start, segment->size, error))
            return false;
    return true;
}

/* A body's events at one instant keep the order in which they happened, that of their addresses. */
static int compare_events(const void *a, const void *b)
{
    const EventRecord *first = *(EventRecord *const *)a, *second = *(EventRecord *const *)b;
    if (first->event.row.time != second->event.row.time)
        return COMPARE(first->event.row.time, second->event.row.time);
    if (first->event.row.step != second->event.row.step)
        return COMPARE(first->event.row.step, second->event.row.step);
    return first->order != second->order ? COMPARE(first->order, second->order)
                                         : COMPARE(first, second);
}

static bool send_events(Delivery *delivery, const Course *course, int64_t end_step, Error *error)
{
    size_t stride = sizeof(EventRecord) + course_values_size(course);
    size_t count = delivery->events.size / stride;
    EventRecord **order = (EventRecord **)buffer_reserve(&delivery->order, count * sizeof *order);
    for (size_t index = 0; index < count; index++)
        order[index] = (EventRecord *)(delivery->events.bytes + index * stride);
    qsort(order, count, sizeof *order, compare_events);
    delivery->events.size = 0;
    for (size_t index = 0; index < count; index++) {
        Event *event = &order[index]->event;
        event->row.values = (const double *)(order[index] + 1);
        if (event->row.step < end_step && !course->sink->event(course->sink->context, event, error))
            return false;
    }
    return true;
}

bool delivery_send(Delivery *delivery, const Course *course, const Window *window, Error *error)
{
    const Sink *sink = course->sink;
    const Notice *failure = sink->failure ? NULL : earliest_notice(window, true);
    const Notice *warning = earliest_notice(window, false);
    int64_t end_step = failure ? failure->step : INT64_MAX;
    if (warning && warning->step <= end_step && !delivery->has_warned) {
        delivery->has_warned = true;
        sink->warning(sink->context, warning->error.message);
    }
    for (const Batch *batch = window->batches; batch < window->batches + window->batch_count;
         batch++) {
        if (batch->events.size)
            buffer_append(&delivery->events, batch->events.bytes, batch->events.size);
        FOR_BUFFERED (Notice, notice, batch->failures)
            if (sink->failure)
                sink->failure(sink->context, notice->body, &notice->error);
    }
    if (!send_rows(delivery, course, window, end_step, error) ||
        ((window->is_complete || failure) && !send_events(delivery, course, end_step, error)))
        return false;
    if (failure)
        *error = failure->error;
    return !failure;
}

void delivery_free(Delivery *delivery)
{
    buffer_free(&delivery->segments);
    buffer_free(&delivery->events);
    buffer_free(&delivery->order);
}
