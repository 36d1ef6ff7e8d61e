#include "verify/record.h"

#include "base/memory.h"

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
