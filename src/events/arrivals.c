/* The ends of a step cannot tell a crossing from a jump over zero, such as the wrap of % or a
 * pole. So bisection finds each place where a switch of the difference d = a - b flips, its sign
 * among them, and looks at d on both sides. */
#include "base/memory.h"
#include "events/rules.h"

#include <stdlib.h>
#include <string.h>

/* The share of the step to which a flip is narrowed. */
static const double NARROWEST = 0x1p-50;

enum { MOST_FLIPS = 400000 };

typedef struct {
    const WorldEquality *equality;
    const World *world;
    const double *start, *end, *sighted_at_start;
    double *record, *outputs, *other_outputs;
    int flips;
    Buffer *arrivals;
} Chord;

static double between(double start, double end, double share)
{
    return share == 1 ? end : start + share * (end - start);
}

/* The difference at a share of the way. Its switches follow it in `outputs`. */
static double difference_at(Chord *chord, double share, double *outputs)
{
    double *record = chord->record;
    for (int field = 0; field < FIELD_MASS; field++)
        record[field] = between(chord->start[field], chord->end[field], share);
    FOR_EACH (sighting, chord->world->kind.sightings) {
        record[(*sighting)->first_field + SIGHTED_TIME] = record[FIELD_TIME];
        FOR_EACH (copy, (*sighting)->copies)
            record[copy->input] =
                between(chord->sighted_at_start[copy->input], chord->end[copy->input], share);
    }
    FOR_EACH (outcome, chord->world->scene->outcomes)
        for (int field = outcome->field; field < outcome->field + outcome_size(outcome->input);
             field++)
            record[field] = between(chord->sighted_at_start[field], chord->end[field], share);
    program_evaluate(chord->equality->program, chord->record, outputs);
    return outputs[0];
}

static bool has_flip(Chord *chord, double low, double high)
{
    difference_at(chord, low, chord->outputs);
    difference_at(chord, high, chord->other_outputs);
    for (int index = 1; index < chord->equality->program->output_count; index++)
        if (islessgreater(chord->outputs[index], chord->other_outputs[index]))
            return true;
    return false;
}

/* d is at zero on one side of a flip if it is far larger a little way off. It arrives by moving
 * there from the side that it is still on, or by a jump from elsewhere. */
static bool arrives(Chord *chord, double low, double high)
{
    double before = difference_at(chord, low, chord->outputs);
    double after = difference_at(chord, high, chord->outputs);
    double earlier = difference_at(chord, low - ARRIVAL_PROBE, chord->outputs);
    double later = difference_at(chord, high + ARRIVAL_PROBE, chord->outputs);
    if (1024 * fabs(before) <= fabs(earlier))
        return before != 0 && (before < 0) == (earlier < 0);
    return 1024 * fabs(after) <= fabs(later);
}

static void search(Chord *chord, double low, double high)
{
    if (chord->flips > MOST_FLIPS || !has_flip(chord, low, high))
        return;
    if (high - low <= NARROWEST) {
        chord->flips++;
        if (arrives(chord, low, high))
            buffer_append(chord->arrivals, &(Arrival){high, chord->equality->equality->field},
                          sizeof(Arrival));
        return;
    }
    search(chord, low, (low + high) / 2);
    search(chord, (low + high) / 2, high);
}

Buffer arrivals_find(Instant *instant)
{
    const World *world = instant->world;
    Buffer found = {0};
    double start[FIELD_MASS] = {[FIELD_TIME] = instant->step_start.time};
    vec3_write(start + FIELD_POSITION, instant->step_start.position);
    vec3_write(start + FIELD_VELOCITY, instant->step_start.velocity);
    FOR_EACH (equality, world->equalities) {
        int output_count = equality->program->output_count;
        double *room = memory_allocate(world->field_count + 2 * output_count, sizeof *room);
        Chord chord = {equality,
                       world,
                       start,
                       instant->probe->record,
                       instant->sighted_at_start,
                       .record =
                           memcpy(room, instant->probe->record, world->field_count * sizeof *room),
                       .outputs = room + world->field_count,
                       .other_outputs = room + world->field_count + output_count,
                       .arrivals = &found};
        search(&chord, 0, 1);
        free(room);
        if (chord.flips > MOST_FLIPS)
            INSTANT_FAIL(instant, "%s changes too often in one step; try a smaller dt",
                         equality->watch->place);
    }
    if (found.size)
        qsort(found.bytes, found.size / sizeof(Arrival), sizeof(Arrival), order_of_doubles);
    return found;
}
