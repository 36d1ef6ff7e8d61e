/* Each body keeps its last four rows of ACTUAL, and the cubic through them serves the interval in
 * their middle. EXPECTED is read only as far ahead as that needs. */

#include "base/cubic.h"
#include "base/names.h"
#include "base/number.h"
#include "base/order.h"
#include "verify/tally.h"

#include <inttypes.h>
#include <string.h>

/* A run that stops at an event reaches the table's last row only to about this share. */
static const double END_SLACK = 1e-9;

typedef struct {
    SlidingCubic window; /* Of the compared columns. */
    int direction;       /* 1 or -1, once two rows have shown it. */
    RecordQueue wanted;  /* Rows of EXPECTED that are read and not yet compared. */
    double compared_to;  /* Where the last of them was compared, or NaN. */
} Track;

typedef struct {
    Tally *tally;
    const Comparison *comparison;
    Names bodies;
    LIST(Track *) tracks;
    Record *records[SIDES];
    double *numbers; /* Room for one interpolated row, and for the same as cells. */
    Cell *interpolated;
    bool expected_has_ended;
    const Compared *speed;             /* Or NULL. */
    int64_t signed_speed_lines[SIDES]; /* Where it is first below zero, or 0. */
} Resampling;

static Track *track_of(Resampling *resampling, const Record *record)
{
    const Comparison *comparison = resampling->comparison;
    int index = record->place.body ? names_index(&resampling->bodies, record->place.body) : 0;
    if (!comparison_shares(comparison->body))
        index = 0;
    if (index == resampling->tracks.count) {
        Track *track = ARENA_NEW(comparison->arena, Track, 1);
        track->window = cubic_create(comparison->arena, comparison->compared.count);
        track->compared_to = NAN;
        LIST_PUSH(comparison->arena, resampling->tracks, track);
    }
    return resampling->tracks.items[index];
}

static void note_signed_speed(Resampling *resampling, Side side)
{
    const Compared *speed = resampling->speed;
    if (!speed || resampling->signed_speed_lines[side])
        return;
    const Record *record = resampling->records[side];
    double value = record->cells[speed - resampling->comparison->compared.items].number;
    /* A measurement of a body at rest may be below zero by as much as its tolerance. */
    if (value < (side == EXPECTED ? -tolerance_allowance(speed->tolerance, value) : 0))
        resampling->signed_speed_lines[side] = record->place.line;
}

/* Reads a row of one file, and sets `track` to its body's, or to NULL at the end. */
static bool read_row(Resampling *resampling, Side side, Track **track, Error *error)
{
    const Comparison *comparison = resampling->comparison;
    ReadResult result = record_read(comparison, side, resampling->records[side], error);
    *track = result == READ_ROW ? track_of(resampling, resampling->records[side]) : NULL;
    if (*track)
        note_signed_speed(resampling, side);
    if (!comparison_shares(comparison->body) && resampling->bodies.texts.count > 1)
        return FAIL_INPUT(error,
                          "%s has several bodies and the other file names none; keep just "
                          "one, with `run --body NAME`",
                          reader_name(comparison_reader(comparison, side)));
    return result != READ_FAILED;
}

/* Reads EXPECTED until a row of this body is wanted, or there are no more. */
static bool read_ahead(Resampling *resampling, const Track *track, Error *error)
{
    while (!track->wanted.first && !resampling->expected_has_ended) {
        Track *owner;
        if (!read_row(resampling, EXPECTED, &owner, error))
            return false;
        resampling->expected_has_ended = !owner;
        if (owner)
            record_push(&owner->wanted, resampling->comparison, resampling->records[EXPECTED]);
    }
    return true;
}

static const Cell *interpolate(Resampling *resampling, const Track *track, double at)
{
    cubic_evaluate(&track->window, 0, at, resampling->numbers);
    for (int column = 0; column < track->window.width; column++)
        resampling->interpolated[column].number = resampling->numbers[column];
    return resampling->interpolated;
}

static bool covers(const Track *track, double at)
{
    if (!track->window.count)
        return false;
    double first = track->window.places[0], last = track->window.places[track->window.count - 1];
    double slack = END_SLACK * fmax(fabs(first), fabs(last));
    return at >= fmin(first, last) - slack && at <= fmax(first, last) + slack;
}

static bool compare_first_wanted(Resampling *resampling, Track *track, Error *error)
{
    const Comparison *comparison = resampling->comparison;
    const Record *wanted = track->wanted.first;
    double at = wanted->place.by;
    if ((at - track->compared_to) * track->direction < 0)
        return FAIL_INPUT(error,
                          "%s: line %" PRId64 ": %s goes from %s to %s, but it %s in %s; "
                          "sort the rows that way",
                          reader_name(comparison_reader(comparison, EXPECTED)), wanted->place.line,
                          comparison->by_name, number_text(track->compared_to).text,
                          number_text(at).text, track->direction > 0 ? "rises" : "falls",
                          reader_name(comparison_reader(comparison, ACTUAL)));
    track->compared_to = at;
    if (covers(track, at)) {
        tally_row(resampling->tally, &wanted->place, wanted->cells,
                  interpolate(resampling, track, at));
    } else {
        tally_unpaired(resampling->tally, EXPECTED, &wanted->place);
    }
    record_pop(&track->wanted);
    return true;
}

/* Compares all that a full window serves, before it drops its oldest row. */
static bool use_window(Resampling *resampling, Track *track, Error *error)
{
    for (;;) {
        if (!read_ahead(resampling, track, error))
            return false;
        const Record *wanted = track->wanted.first;
        if (!wanted || (wanted->place.by - track->window.places[2]) * track->direction > 0)
            return true;
        if (!compare_first_wanted(resampling, track, error))
            return false;
    }
}

static bool add_row(Resampling *resampling, Track *track, const Record *record, Error *error)
{
    const Comparison *comparison = resampling->comparison;
    double at = record->place.by;
    if (track->window.count) {
        double before = track->window.places[track->window.count - 1];
        int direction = ORDER_OF(at, before);
        /* A body at rest stays at one distance: its arrival there counts. */
        if (!direction)
            return true;
        if (direction == -track->direction)
            return FAIL_INPUT(error,
                              "%s: line %" PRId64 ": %s turns back, from %s to %s; --by "
                              "needs a column that only rises or only falls",
                              reader_name(comparison_reader(comparison, ACTUAL)),
                              record->place.line, comparison->by_name, number_text(before).text,
                              number_text(at).text);
        track->direction = direction;
    }
    if (track->window.count == CUBIC_ROWS && !use_window(resampling, track, error))
        return false;
    double *values = cubic_add(&track->window, at);
    for (int column = 0; column < comparison->compared.count; column++)
        values[column] = record->cells[column].number;
    return true;
}

/* Once ACTUAL has ended, each body's last window serves all that is left. */
static bool finish(Resampling *resampling, Error *error)
{
    FOR_EACH (track, resampling->tracks)
        while ((*track)->wanted.first)
            if (!compare_first_wanted(resampling, *track, error))
                return false;
    while (!resampling->expected_has_ended) {
        Track *track;
        if (!read_row(resampling, EXPECTED, &track, error))
            return false;
        if (!track)
            break;
        record_push(&track->wanted, resampling->comparison, resampling->records[EXPECTED]);
        if (!compare_first_wanted(resampling, track, error))
            return false;
    }
    /* Two files that both give speed a sign agree on what it means. */
    const int64_t *lines = resampling->signed_speed_lines;
    return !lines[EXPECTED] || lines[ACTUAL] ||
           reference_refuse_signed_speed(resampling->comparison->files[EXPECTED], lines[EXPECTED],
                                         error);
}

static bool compare_files(Resampling *resampling, Error *error)
{
    for (Track *track; read_row(resampling, ACTUAL, &track, error);) {
        if (!track)
            return finish(resampling, error);
        if (!add_row(resampling, track, resampling->records[ACTUAL], error))
            break;
    }
    return false;
}

bool resampling_compare(Tally *tally, Error *error)
{
    const Comparison *comparison = tally->comparison;
    Resampling resampling = {
        .tally = tally,
        .comparison = comparison,
        .bodies.arena = comparison->arena,
        .records = {record_create(comparison), record_create(comparison)},
        .numbers = ARENA_NEW(comparison->arena, double, comparison->compared.count),
        .interpolated = ARENA_NEW(comparison->arena, Cell, comparison->compared.count)};
    FOR_EACH (column, comparison->compared)
        if (strcmp(column->name, "speed") == 0)
            resampling.speed = column;
    bool is_compared = compare_files(&resampling, error);
    FOR_EACH (track, resampling.tracks)
        while ((*track)->wanted.first)
            record_pop(&(*track)->wanted);
    return is_compared;
}
