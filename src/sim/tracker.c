#include "sim/tracker.h"

#include "base/memory.h"

/* Shares of a substep, and of a formula's size. */
static const double NARROWEST_PANEL = 0x1p-46, MARK_SLACK = 0x1p-42;

/* After this many rounds in a substep, what is still unresolved is taken for noise. */
enum { PATIENT_ROUNDS = 1 << 20 };

static void create_traces(Tracker *tracker, const Tile *tile)
{
    int count = 1 + tracker->record->switch_count;
    tracker->traces = ARENA_NEW(tile->arena, Trace, count);
    for (Trace *trace = tracker->traces; trace < tracker->traces + count; trace++) {
        trace->tails = tile_new_column(tile);
        for (int index = 0; index < POLYNOMIAL_TERMS; index++) {
            trace->samples[index] = tile_new_column(tile);
            trace->terms[index] = tile_new_column(tile);
        }
    }
}

static void create_inputs(Tracker *tracker, const Tile *tile)
{
    int lowest = tracker->observer->first_input, fields = tile->world->field_count;
    int end = fields + tracker->record->switch_count;
    tracker->inputs = ARENA_NEW(tile->arena, double *, end - lowest) - lowest;
    for (int input = lowest; input < end; input++)
        tracker->inputs[input] =
            input < fields ? tracker->observer->inputs[input] : tile_new_column(tile);
}

static void create_bounds(Tracker *tracker, const Tile *tile)
{
    tracker->bounds =
        bounds_create(tile->arena, tracker->record->bounds, FIELD_MASS, tile->capacity);
    for (int index = 0; index < COUNT_OF(tracker->scratch); index++)
        tracker->scratch[index] = tile_new_column(tile);
    for (int input = tracker->observer->first_input; input < 0; input++) {
        if (!bounds_read_input(tracker->bounds, input))
            continue;
        SampledInput sampled = {.input = input};
        for (int point = 0; point < POLYNOMIAL_TERMS; point++)
            sampled.samples[point] = tile_new_column(tile);
        LIST_PUSH(tile->arena, tracker->sampled, sampled);
    }
}

Tracker *tracker_create(const Course *course, const Record *record, const Tile *source,
                        const Trial *trial, const double *steps)
{
    Arena *arena = source->arena;
    Tracker *tracker = ARENA_NEW(arena, Tracker, 1);
    *tracker = (Tracker){record, course->options->runs,
                         observer_create_within(course, record->update, source), .trial = trial,
                         .steps = steps};
    const Tile *tile = tracker->observer->tile;
    tracker->sources = ARENA_NEW(arena, int, tile->capacity);
    double **columns[] = {&tracker->first_values, &tracker->first_scales, &tracker->inner_shares,
                          &tracker->from,         &tracker->to,           &tracker->shares};
    for (int index = 0; index < COUNT_OF(columns); index++)
        *columns[index] = tile_new_column(tile);
    if (!trial)
        return tracker;
    tracker->ways = ARENA_NEW(arena, Way, tile->capacity);
    tracker->dense = dense_create(tile);
    tracker->machine = machine_create(arena, record->live, tile->capacity);
    tracker->sizes = machine_create(arena, record->sizes, tile->capacity);
    if (record->bounds)
        create_bounds(tracker, tile);
    create_inputs(tracker, tile);
    create_traces(tracker, tile);
    return tracker;
}

/* Seats the bodies that have further to go. Returns whether there are any. */
static bool gather(Tracker *tracker)
{
    const Tile *source = tracker->trial->stepper->tile;
    Observer *observer = tracker->observer;
    int count = 0;
    for (int lane = 0; lane < source->count; lane++) {
        const Way *way = &tracker->ways[lane];
        tracker->sources[count] = lane;
        tracker->from[count] = way->done;
        tracker->to[count] = lesser(way->done + way->width, way->until);
        count += way->done < way->until;
    }
    if (!count)
        return false;
    observer_take_lanes(observer, source, tracker->sources, tracker->from, count);
    for (int lane = 0; lane < count; lane++) {
        dense_fit(&tracker->dense, lane, tracker->trial, tracker->sources[lane]);
        observer->inputs[OUTCOME_STEP][lane] = tracker->steps[tracker->sources[lane]];
    }
    observer_prepare_within(observer, source, tracker->sources);
    return true;
}

static void take_inner_records(Tracker *tracker)
{
    Tile *tile = tracker->observer->tile;
    tile_fill(tracker->trial->stepper->tile, tracker->inner_shares, 0);
    for (int lane = 0; lane < tile->count; lane++)
        tracker->inner_shares[tracker->sources[lane]] = tracker->shares[lane];
    FOR_EACH (inner, tracker->inner) {
        tracker_follow(*inner, tracker->inner_shares);
        for (int lane = 0; lane < tile->count; lane++)
            tile->columns[(*inner)->record->field][lane] =
                (*inner)->ways[tracker->sources[lane]].value;
    }
}

/* The switches take their pieces at the first point, and keep them. */
static void sample(Tracker *tracker, int point)
{
    Tile *tile = tracker->observer->tile;
    int switch_count = tracker->record->switch_count;
    double **pieces = tracker->inputs + tile->world->field_count, part = polynomial_shares[point];
    const double *from = tracker->from, *to = tracker->to;
    double *shares = tracker->shares;
    FOR_LANES (lane, tile->count)
        shares[lane] = part == 1 ? to[lane] : from[lane] + part * (to[lane] - from[lane]);
    if (tracker->inner.count)
        take_inner_records(tracker);
    dense_place(&tracker->dense, shares, tile);
    observer_evaluate_within(tracker->observer);
    for (int number = 0; !point && number < switch_count; number++)
        tile_fill(tile, pieces[number], NAN);
    machine_prepare(&tracker->machine, tracker->inputs, tile->count);
    for (int number = 0; !point && number < switch_count; number++)
        tile_copy(tile, pieces[number], tracker->machine.outputs[1 + 2 * number]);
    for (int index = 0; index <= switch_count; index++)
        tile_copy(tile, tracker->traces[index].samples[point], tracker->machine.outputs[2 * index]);
    FOR_EACH (sampled, tracker->sampled)
        tile_copy(tile, sampled->samples[point], tracker->inputs[sampled->input]);
}

/* The integrator has resolved the forces, so between its samples such an input keeps within twice
 * their greatest distance from its chord. */
static void bound_by_samples(Tracker *tracker, const SampledInput *sampled)
{
    const Tile *tile = tracker->observer->tile;
    const double *start = sampled->samples[0], *end = sampled->samples[POLYNOMIAL_TERMS - 1];
    double *bows = tracker->scratch[0];
    tile_fill(tile, bows, 0);
    for (int point = 1; point < POLYNOMIAL_TERMS - 1; point++) {
        for (int lane = 0; lane < tile->count; lane++) {
            double chord = start[lane] + polynomial_shares[point] * (end[lane] - start[lane]);
            bows[lane] = greater(bows[lane], 2 * fabs(sampled->samples[point][lane] - chord));
        }
    }
    bounds_set_input(tracker->bounds, sampled->input, start, end, bows, tile->count);
}

static void fit_panels(Tracker *tracker)
{
    Tile *tile = tracker->observer->tile;
    for (int point = 0; point < POLYNOMIAL_TERMS; point++)
        sample(tracker, point);
    for (int index = 0; index <= tracker->record->switch_count; index++) {
        Trace *trace = &tracker->traces[index];
        polynomials_fit(trace->samples, tile->count, trace->terms, trace->tails);
    }
    tracker->has_sizes = false;
    if (!tracker->bounds)
        return;
    dense_bound(&tracker->dense, tracker->from, tracker->to, tile, tracker->scratch,
                tracker->bounds);
    FOR_EACH (sampled, tracker->sampled)
        bound_by_samples(tracker, sampled);
    bounds_run(tracker->bounds, tracker->inputs, tile->count);
}

static double rounding_of(Tracker *tracker, int index, int lane)
{
    if (!tracker->has_sizes)
        machine_prepare(&tracker->sizes, tracker->inputs, tracker->observer->tile->count);
    tracker->has_sizes = true;
    double size = tracker->sizes.outputs[index][lane];
    return size < INFINITY ? ROUNDING * size : 0;
}

/* Whether a trace is within the tolerance of `scale`, at its samples and between them. */
static bool is_resolved(Tracker *tracker, int index, int lane, double scale)
{
    double error = tracker->traces[index].tails[lane];
    double allowed = tracker->observer->tile->resolution.tolerance * scale;
    if (tracker->bounds)
        error += bounds_of_root(tracker->bounds, index).doubt[lane];
    return error < INFINITY &&
           (error <= allowed || error <= allowed + rounding_of(tracker, index, lane));
}

/* The share of the panel over which a switch keeps its piece, or -1 if that is not known. */
static double share_before_switch(Tracker *tracker, int index, int lane)
{
    const Trace *trace = &tracker->traces[index];
    if (!isfinite(trace->samples[0][lane]))
        return 1;
    Polynomial margin = polynomial_of_lane(trace->terms, lane);
    double reach = polynomial_reach(&margin);
    bool may_hide = tracker->bounds && bounds_of_root(tracker->bounds, index).doubt[lane] > 0 &&
                    bounds_of_root(tracker->bounds, index).low[lane] <= 0;
    if (!may_hide && margin.terms[0] > reach + 8 * trace->tails[lane])
        return 1;
    if (!is_resolved(tracker, index, lane, reach))
        return -1;
    return lesser((polynomial_first_fall(&margin) + 1) / 2, 1);
}

static double size_of(const Trace *trace, int lane)
{
    return greater(
        fabs(trace->samples[0][lane]),
        greater(fabs(trace->terms[0][lane]), fabs(trace->samples[POLYNOMIAL_TERMS - 1][lane])));
}

/* The share of the panel that can be taken, or -1 if it must be narrower. */
static double judge(Tracker *tracker, int lane)
{
    const Way *way = &tracker->ways[tracker->sources[lane]];
    if (isnan(way->value))
        return 1;
    if (!is_resolved(tracker, 0, lane, greater(way->scale, size_of(tracker->traces, lane))))
        return -1;
    double share = 1;
    for (int index = 1; index <= tracker->record->switch_count && share >= 0; index++)
        share = lesser(share, share_before_switch(tracker, index, lane));
    return share;
}

static void note_meeting(Tracker *tracker, Meeting meeting)
{
    if (tracker->meeting_count == tracker->meetings.count)
        LIST_PUSH(tracker->observer->tile->arena, tracker->meetings, meeting);
    tracker->meetings.items[tracker->meeting_count++] = meeting;
}

/* Notes the marks in a stretch over which the formula only rises or only falls. One that it touches
 * but for rounding counts, as where a body ends on the ground. */
static void meet_marks(Tracker *tracker, int lane, const Polynomial *curve, const double *stretch)
{
    const double *runs = tracker->trial->stepper->tile->columns[FIELD_RUN];
    Marks marks = tracker->runs[(int)runs[tracker->sources[lane]]].marks;
    Way *way = &tracker->ways[tracker->sources[lane]];
    double first = polynomial_at(curve, stretch[0]), last = polynomial_at(curve, stretch[1]);
    double slack = MARK_SLACK * way->scale, from = tracker->from[lane];
    int low = marks_below(marks, lesser(first, last) - slack);
    int end = marks_below(marks, nextafter(greater(first, last) + slack, INFINITY));
    for (int turn = 0; turn < end - low; turn++) {
        int number = first <= last ? low + turn : end - 1 - turn;
        double mark = marks.values[number];
        if (way->value == number + 1)
            continue;
        way->value = number + 1;
        double place = fabs(first - mark) <= slack ? stretch[0]
                       : fabs(last - mark) <= slack
                           ? stretch[1]
                           : polynomial_solve(curve, mark, stretch[0], stretch[1]);
        double share = from + (place + 1) / 2 * (tracker->to[lane] - from);
        note_meeting(tracker, (Meeting){tracker->sources[lane], number, lesser(share, way->until)});
    }
    if (way->value > 0 && fabs(last - marks.values[(int)way->value - 1]) > slack)
        way->value = 0;
}

/* Adds the panel, up to the place `end` in it, to the lane's record. */
static void take(Tracker *tracker, int lane, double end, bool is_known)
{
    const Trace *trace = tracker->traces;
    Way *way = &tracker->ways[tracker->sources[lane]];
    RecordKind kind = tracker->record->kind;
    double first = trace->samples[0][lane], places[POLYNOMIAL_TERMS];
    Polynomial curve = is_known ? polynomial_of_lane(trace->terms, lane) : (Polynomial){{first}};
    if (is_known && end == 1)
        way->scale = greater(way->scale, size_of(trace, lane));
    if (kind == RECORD_INTEGRAL) {
        way->value += polynomial_integral(&curve, end) / 2 *
                      (tracker->to[lane] - tracker->from[lane]) * tracker->dense.h[lane];
        return;
    }
    if (isnan(first)) {
        way->value = NAN;
        return;
    }
    double sign = kind == RECORD_HIGHEST ? 1 : -1;
    if (kind != RECORD_MARKS &&
        sign * curve.terms[0] + polynomial_reach(&curve) <= sign * way->value)
        return;
    int count = polynomial_turns(&curve, end, places);
    for (int next = 1; kind == RECORD_MARKS && next < count; next++)
        meet_marks(tracker, lane, &curve, places + next - 1);
    for (int next = 0; kind != RECORD_MARKS && next < count; next++) {
        double value = places[next] == -1              ? first
                       : places[next] == 1 && is_known ? trace->samples[POLYNOMIAL_TERMS - 1][lane]
                                                       : polynomial_at(&curve, places[next]);
        way->value = sign * value > sign * way->value ? value : way->value;
    }
}

/* Noise is never resolved, and a switch on it flips without end. So each time that a body gains no
 * more than its least panel, that panel is doubled. */
static void move_on(Tracker *tracker, int lane, double share, bool is_patient)
{
    Way *way = &tracker->ways[tracker->sources[lane]];
    double width = tracker->to[lane] - way->done;
    if (share < 0 && width > 1.5 * way->least) {
        way->width = width / 2;
        return;
    }
    double gain = share < 0 ? width : lesser(share * width + way->least, width);
    take(tracker, lane, gain == width ? 1 : 2 * gain / width - 1, share >= 0);
    way->done = gain == width ? tracker->to[lane] : way->done + gain;
    way->width = greater(gain == width ? 2 * width : width, 2 * way->least);
    if (share < 0 || gain <= 2 * way->least)
        way->least *= 2;
    else if (is_patient && gain > 64 * way->least)
        way->least = greater(way->least / 16, NARROWEST_PANEL);
}

void tracker_follow(Tracker *tracker, const double *shares)
{
    const Tile *tile = tracker->observer->tile;
    for (int lane = 0; lane < tracker->trial->stepper->tile->count; lane++)
        tracker->ways[lane] = (Way){.until = shares[lane],
                                    .width = 1,
                                    .least = NARROWEST_PANEL,
                                    .value = tracker->first_values[lane],
                                    .scale = tracker->first_scales[lane]};
    tracker->meeting_count = 0;
    for (int64_t round = 0; gather(tracker); round++) {
        fit_panels(tracker);
        for (int lane = 0; lane < tile->count; lane++)
            tracker->shares[lane] = judge(tracker, lane);
        tile_share_least(tile, tracker->shares);
        for (int lane = 0; lane < tile->count; lane++)
            move_on(tracker, lane, tracker->shares[lane], round < PATIENT_ROUNDS);
    }
}
