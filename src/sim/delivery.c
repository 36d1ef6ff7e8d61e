#include "sim/delivery.h"

#include "base/order.h"

#include <stdlib.h>
#include <string.h>

/* The items of a buffer that holds an array. */
#define FOR_BUFFERED(Type, item, buffer)                                                           \
    for (const Type *(item) = (const Type *)(buffer).bytes;                                        \
         (item) && (const char *)(item) < (buffer).bytes + (buffer).size; (item)++)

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

/* Sends the batch's segments from `*next` that come before `end_step`, as one run of bytes. */
static bool send_segments(const Course *course, const Batch *batch, size_t *next, int64_t end_step,
                          Error *error)
{
    const Segment *segments = (const Segment *)batch->segments.bytes;
    size_t first = *next;
    while (*next < batch->segments.size / sizeof(Segment) && segments[*next].step < end_step)
        ++*next;
    if (*next == first)
        return true;
    size_t start = first ? segments[first - 1].end : 0;
    return send_bytes(course, batch->rows.bytes + start, segments[*next - 1].end - start, error);
}

static bool send_rows(Delivery *delivery, const Course *course, const Window *window,
                      int64_t end_step, Error *error)
{
    size_t size = window->batch_count * sizeof(size_t);
    size_t *cursors = memset(buffer_reserve(&delivery->cursors, size), 0, size);
    if (window->batch_count == 1)
        return send_segments(course, window->batches, cursors, end_step, error);
    for (int64_t step = window->first_step, next_step; step < end_step; step = next_step) {
        next_step = INT64_MAX;
        for (int index = 0; index < window->batch_count; index++) {
            const Batch *batch = &window->batches[index];
            if (!send_segments(course, batch, &cursors[index], step + 1, error))
                return false;
            const Segment *segments = (const Segment *)batch->segments.bytes;
            if (cursors[index] < batch->segments.size / sizeof(Segment) &&
                segments[cursors[index]].step < next_step)
                next_step = segments[cursors[index]].step;
        }
    }
    return true;
}

/* A body's events at one instant keep the order in which they happened, that of their addresses. */
static int compare_events(const void *a, const void *b)
{
    const EventRecord *first = *(EventRecord *const *)a, *second = *(EventRecord *const *)b;
    if (first->event.row.time != second->event.row.time)
        return ORDER_OF(first->event.row.time, second->event.row.time);
    if (first->event.row.step != second->event.row.step)
        return ORDER_OF(first->event.row.step, second->event.row.step);
    if (first->order != second->order)
        return ORDER_OF(first->order, second->order);
    return ORDER_OF(first, second);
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
        BodyId other = order[index]->other;
        delivery->name.size = 0;
        if (!event->detail)
            event->detail = group_body_name(&course->model->groups.items[other.group], other.index,
                                            &delivery->name);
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
        if (sink->warning)
            sink->warning(sink->context, warning->error.message);
        if (sink->kept_warning)
            *sink->kept_warning = warning->error;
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
    buffer_free(&delivery->cursors);
    buffer_free(&delivery->events);
    buffer_free(&delivery->order);
    buffer_free(&delivery->name);
}
