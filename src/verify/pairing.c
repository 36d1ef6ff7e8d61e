/* The files are merged by step, and a row that does not meet its partner at once waits for it in
 * a tree. So any order works, and the usual one needs no memory. */

#include "base/memory.h"
#include "base/order.h"
#include "verify/tally.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* With this many rows waiting, files that are in step order so far are trusted to stay so. */
enum { PATIENCE = 100000 };

/* Rows of one file that have the same step and body. */
typedef struct {
    double step;
    const char *body;
    Side side;
    RecordQueue rows;
} Waiting;

typedef struct {
    Tally *tally;
    const Comparison *comparison;
    bool has_step, has_body;
    Record *current[SIDES]; /* NULL once a file has ended. */
    void *tree;
    int64_t waiting_count;
    double latest_waiting_step;
    bool is_out_of_order, has_given_up;
} Pairing;

static Waiting key_of(const Pairing *pairing, Side side)
{
    const Place *place = &pairing->current[side]->place;
    return (Waiting){.step = pairing->has_step ? place->step : 0,
                     .body = pairing->has_body ? place->body : "",
                     .side = side};
}

static int compare_keys(const void *first, const void *second)
{
    const Waiting *a = first, *b = second;
    return a->step != b->step ? ORDER_OF(a->step, b->step) : strcmp(a->body, b->body);
}

static bool advance(Pairing *pairing, Side side, Error *error)
{
    Record *record = pairing->current[side];
    Place previous = record->place;
    ReadResult result = record_read(pairing->comparison, side, record, error);
    if (result != READ_ROW) {
        pairing->current[side] = NULL;
        return result == READ_END;
    }
    pairing->is_out_of_order |= previous.line && record->place.step < previous.step;
    if (pairing->is_out_of_order && pairing->has_given_up)
        return FAIL_INPUT(error,
                          "%s: line %" PRId64 ": the step goes back; files this long must "
                          "be in the same order, so sort them by step",
                          reader_name(comparison_reader(pairing->comparison, side)),
                          record->place.line);
    return true;
}

static void drop_first(Pairing *pairing, Waiting *waiting)
{
    record_pop(&waiting->rows);
    pairing->waiting_count--;
    if (!waiting->rows.first) {
        tdelete(waiting, &pairing->tree, compare_keys);
        free(waiting);
    }
}

static void give_up_waiting(Pairing *pairing)
{
    while (pairing->tree) {
        Waiting *waiting = *(Waiting **)pairing->tree;
        tally_unpaired(pairing->tally, waiting->side, &waiting->rows.first->place);
        drop_first(pairing, waiting);
    }
}

static Waiting *add_waiting(Pairing *pairing, Waiting key)
{
    size_t size = strlen(key.body) + 1;
    Waiting *waiting = memory_allocate(1, sizeof *waiting + size);
    *waiting = key;
    waiting->body = memcpy(waiting + 1, key.body, size);
    if (!tsearch(waiting, &pairing->tree, compare_keys))
        memory_exhausted();
    if (!pairing->waiting_count || key.step > pairing->latest_waiting_step)
        pairing->latest_waiting_step = key.step;
    return waiting;
}

/* Compares a file's current row with its waiting partner, or else lets it wait. */
static void settle(Pairing *pairing, Side side)
{
    Waiting key = key_of(pairing, side);
    if (pairing->waiting_count > PATIENCE && !pairing->is_out_of_order &&
        key.step > pairing->latest_waiting_step) {
        give_up_waiting(pairing);
        pairing->has_given_up = true;
    }
    const Record *record = pairing->current[side];
    Waiting **found = tfind(&key, &pairing->tree, compare_keys);
    if (found && (*found)->side != side) {
        const Record *partner = (*found)->rows.first;
        const Record *expected = side == EXPECTED ? record : partner;
        const Record *actual = side == EXPECTED ? partner : record;
        tally_row(pairing->tally, &expected->place, expected->cells, actual->cells);
        drop_first(pairing, *found);
    } else if (!pairing->current[EXPECTED] || !pairing->current[ACTUAL]) {
        tally_unpaired(pairing->tally, side, &record->place);
    } else {
        Waiting *waiting = found ? *found : add_waiting(pairing, key);
        record_push(&waiting->rows, pairing->comparison, record);
        pairing->waiting_count++;
    }
}

/* Deals with the current row of the file that is behind, or of both when they are level. */
static bool take_rows(Pairing *pairing, Error *error)
{
    const Record *expected = pairing->current[EXPECTED], *actual = pairing->current[ACTUAL];
    bool takes[SIDES] = {expected != NULL, actual != NULL};
    if (expected && actual) {
        Waiting keys[SIDES] = {key_of(pairing, EXPECTED), key_of(pairing, ACTUAL)};
        if (compare_keys(&keys[EXPECTED], &keys[ACTUAL]) == 0 &&
            !tfind(&keys[EXPECTED], &pairing->tree, compare_keys)) {
            tally_row(pairing->tally, &expected->place, expected->cells, actual->cells);
            return advance(pairing, EXPECTED, error) && advance(pairing, ACTUAL, error);
        }
        takes[EXPECTED] = keys[EXPECTED].step <= keys[ACTUAL].step;
        takes[ACTUAL] = keys[ACTUAL].step <= keys[EXPECTED].step;
    }
    for (Side side = EXPECTED; side < SIDES; side++) {
        if (!takes[side])
            continue;
        settle(pairing, side);
        if (!advance(pairing, side, error))
            return false;
    }
    return true;
}

bool pairing_compare(Tally *tally, Error *error)
{
    const Comparison *comparison = tally->comparison;
    Pairing pairing = {.tally = tally,
                       .comparison = comparison,
                       .has_step = comparison_shares(comparison->step),
                       .has_body = comparison_shares(comparison->body),
                       .current = {record_create(comparison), record_create(comparison)}};
    bool is_read = advance(&pairing, EXPECTED, error) && advance(&pairing, ACTUAL, error);
    while (is_read && (pairing.current[EXPECTED] || pairing.current[ACTUAL]))
        is_read = take_rows(&pairing, error);
    give_up_waiting(&pairing);
    return is_read;
}
