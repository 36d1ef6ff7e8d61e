#include "verify/tally.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static size_t record_size(const Comparison *comparison)
{
    return sizeof(Record) + comparison->compared.count * sizeof(Cell);
}

Record *record_create(const Comparison *comparison)
{
    return arena_allocate(comparison->arena, 1, record_size(comparison));
}

static bool read_place(const Comparison *comparison, Side side, Place *place, Error *error)
{
    const Reference *file = comparison->files[side];
    *place = (Place){reader_line(reference_reader(file)), NAN, NAN, NAN, NULL};
    int body = comparison->body.in[side], time = comparison->time.in[side];
    if (body != NO_COLUMN)
        place->body = reference_text(file, body);
    if (comparison->by_name)
        return reference_number(file, comparison->by.in[side], &place->by, error);
    Cell cell = {.number = NAN};
    if (time != NO_COLUMN && !reference_cell(file, time, &cell, error))
        return false;
    place->time = cell.number;
    return !comparison_shares(comparison->step) ||
           reference_number(file, comparison->step.in[side], &place->step, error);
}

static bool read_cells(const Comparison *comparison, Side side, Record *record, Error *error)
{
    const Reference *file = comparison->files[side];
    Cell *cell = record->cells;
    FOR_EACH (compared, comparison->compared) {
        int column = compared->columns.in[side];
        if (compared->is_text)
            *cell = (Cell){NAN, reference_text(file, column)};
        else if (column == comparison->step.in[side] && !isnan(record->place.step))
            *cell = (Cell){record->place.step, NULL};
        else if (column == comparison->time.in[side] && !isnan(record->place.time))
            *cell = (Cell){record->place.time, NULL};
        else if (!reference_cell(file, column, cell, error))
            return false;
        /* Text can be compared, but not interpolated: asking for its number says what is wrong. */
        if (comparison->by_name && cell->text && (*cell->text || side == ACTUAL))
            return reference_number(file, column, &cell->number, error);
        cell++;
    }
    return true;
}

ReadResult record_read(const Comparison *comparison, Side side, Record *record, Error *error)
{
    ReadResult result = reader_next(comparison_reader(comparison, side), error);
    if (result == READ_ROW && !(read_place(comparison, side, &record->place, error) &&
                                read_cells(comparison, side, record, error)))
        return READ_FAILED;
    return result;
}

static size_t text_size(const char *text)
{
    return text ? strlen(text) + 1 : 0;
}

static void move_text(const char **text, char **room)
{
    size_t size = text_size(*text);
    if (size)
        *text = memcpy(*room, *text, size);
    *room += size;
}

void record_push(RecordQueue *queue, const Comparison *comparison, const Record *record)
{
    size_t size = record_size(comparison), texts = text_size(record->place.body);
    for (int index = 0; index < comparison->compared.count; index++)
        texts += text_size(record->cells[index].text);
    Record *copy = memcpy(memory_resize(NULL, 1, size + texts), record, size);
    char *room = (char *)copy + size;
    move_text(&copy->place.body, &room);
    for (int index = 0; index < comparison->compared.count; index++)
        move_text(&copy->cells[index].text, &room);
    copy->next = NULL;
    if (queue->first)
        queue->last->next = copy;
    else
        queue->first = copy;
    queue->last = copy;
}

void record_pop(RecordQueue *queue)
{
    Record *first = queue->first;
    queue->first = first->next;
    free(first);
}

Tally tally_create(const Comparison *comparison)
{
    return (Tally){.comparison = comparison,
                   .columns =
                       ARENA_NEW(comparison->arena, ColumnTally, comparison->compared.count)};
}

static Excerpt excerpt_of(const char *text)
{
    Excerpt excerpt = {{0}};
    size_t length = text ? strnlen(text, sizeof excerpt.text - 1) : 0;
    /* Cut between characters, so that the report stays valid UTF-8. */
    while (length > 0 && text_is_continuation(text[length]))
        length--;
    for (size_t index = 0; index < length; index++)
        excerpt.text[index] = text[index];
    return excerpt;
}

static KeptPlace keep_place(const Place *place)
{
    KeptPlace kept = {*place, excerpt_of(place->body)};
    kept.place.body = NULL;
    return kept;
}

static void add_failure(Tally *tally, const Place *place, int index, Cell expected, Cell actual)
{
    const Compared *column = &tally->comparison->compared.items[index];
    Tolerance tolerance = column->tolerance, *needed = &tally->columns[index].needed;
    double difference = fabs(actual.number - expected.number), excess = INFINITY;
    if (isfinite(difference)) {
        double size = fabs(expected.number);
        excess = difference / tolerance_allowance(tolerance, size);
        needed->absolute = fmax(needed->absolute, difference - tolerance.relative * size);
        needed->relative = fmax(needed->relative, (difference - tolerance.absolute) / size);
    } else {
        difference = INFINITY;
    }
    bool is_first = !tally->failures || place->line < tally->first.where.place.line;
    bool is_worst = !tally->failures || excess > tally->worst.excess ||
                    (excess == tally->worst.excess && difference > tally->worst.difference);
    tally->failures++;
    tally->columns[index].failures++;
    if (!is_first && !is_worst)
        return;
    Finding finding = {.where = keep_place(place),
                       .column = column,
                       .numbers = {expected.number, actual.number},
                       .texts = {excerpt_of(expected.text), excerpt_of(actual.text)},
                       .is_text = {expected.text != NULL, actual.text != NULL},
                       .difference = difference,
                       .excess = excess};
    if (is_first)
        tally->first = finding;
    if (is_worst)
        tally->worst = finding;
}

void tally_row(Tally *tally, const Place *place, const Cell *expected, const Cell *actual)
{
    const Comparison *comparison = tally->comparison;
    tally->rows++;
    for (int index = 0; index < comparison->compared.count; index++) {
        Cell wanted = expected[index], found = actual[index];
        bool is_blank = wanted.text && !*wanted.text;
        if (comparison->by_name && is_blank) {
            tally->gaps++;
            continue;
        }
        tally->values++;
        tally->blanks += is_blank;
        double difference = fabs(found.number - wanted.number);
        if (difference > tally->columns[index].largest && isfinite(difference))
            tally->columns[index].largest = difference;
        bool passes = wanted.text && found.text
                          ? strcmp(wanted.text, found.text) == 0
                          : tolerance_passes(comparison->compared.items[index].tolerance,
                                             wanted.number, found.number);
        if (!passes)
            add_failure(tally, place, index, wanted, found);
    }
}

void tally_unpaired(Tally *tally, Side side, const Place *place)
{
    UnpairedRows *rows = &tally->unpaired[side];
    if (!rows->count++ || place->line < rows->first.place.line)
        rows->first = keep_place(place);
}

bool tally_passed(const Tally *tally)
{
    return !tally->failures && !tally->unpaired[EXPECTED].count && !tally->unpaired[ACTUAL].count &&
           !comparison_lacks_columns(tally->comparison);
}
