/* The ends of a step cannot tell a crossing from a jump over zero, such as the wrap of % or a
 * pole. So bisection finds each place where a switch of the difference d = a - b flips, its sign
 * among them, and looks at d on both sides. */
#include "integrate/arrivals.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* As shares of the step: the width to which a flip is narrowed, and how far from it d is probed. */
static const double NARROWEST = 0x1p-50, PROBE = 0x1p-20;

enum { MOST_FLIPS = 400000 };

typedef struct {
    const Program *program;
    const double *end;
    double start[FIELD_MASS];
    double *record, *outputs, *other_outputs;
    int flips, arrivals;
} Chord;

/* The difference at a share of the way. Its switches follow it in `outputs`. */
static double difference_at(Chord *chord, double share, double *outputs)
{
    for (int field = 0; field < FIELD_MASS; field++) {
        double start = chord->start[field], end = chord->end[field];
        chord->record[field] = share == 1 ? end : start + share * (end - start);
    }
    program_evaluate(chord->program, chord->record, outputs);
    return outputs[0];
}

static bool has_flip(Chord *chord, double low, double high)
{
    difference_at(chord, low, chord->outputs);
    difference_at(chord, high, chord->other_outputs);
    for (int index = 1; index < chord->program->output_count; index++)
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
    double earlier = difference_at(chord, low - PROBE, chord->outputs);
    double later = difference_at(chord, high + PROBE, chord->outputs);
    if (2 * fabs(before) <= fabs(earlier))
        return before != 0 && (before < 0) == (earlier < 0);
    return 2 * fabs(after) <= fabs(later);
}

static void search(Chord *chord, double low, double high)
{
    if (chord->flips > MOST_FLIPS || !has_flip(chord, low, high))
        return;
    if (high - low <= NARROWEST) {
        chord->flips++;
        chord->arrivals += arrives(chord, low, high);
        return;
    }
    search(chord, low, (low + high) / 2);
    search(chord, (low + high) / 2, high);
}

int arrivals_count(Solo *solo, const Equality *equality)
{
    int field_count = solo->world->field_count, output_count = equality->program->output_count;
    double *room = memory_allocate(field_count + 2 * output_count, sizeof *room);
    Chord chord = {.program = equality->program,
                   .end = solo->record,
                   .start = {[FIELD_TIME] = solo->step_start.time},
                   .record = memcpy(room, solo->record, field_count * sizeof *room),
                   .outputs = room + field_count,
                   .other_outputs = room + field_count + output_count};
    vec3_write(chord.start + FIELD_POSITION, solo->step_start.position);
    vec3_write(chord.start + FIELD_VELOCITY, solo->step_start.velocity);
    search(&chord, 0, 1);
    free(room);
    if (chord.flips > MOST_FLIPS)
        SOLO_FAIL(solo, "%s changes too often in one step; try a smaller dt", equality->place);
    return chord.arrivals;
}
