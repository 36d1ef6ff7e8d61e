#include "table/records.h"

#include "table/reader.h"
#include "table/spelling.h"

#include <limits.h>
#include <math.h>

static void read_cell(Arena *arena, Reader *reader, int source, int row, RecordColumn *column)
{
    column->numbers = arena_grow(arena, column->numbers, row, sizeof(double));
    column->numbers[row] = NAN;
    const char *text = reader_text(reader, source);
    double number;
    char mark;
    if (spelling_is_gap(text))
        return;
    Error error;
    if (column->fault)
        column->number_count += spelling_number(text, &number, &mark);
    else if (reader_number(reader, source, &column->numbers[row], &error))
        column->number_count++;
    else
        column->fault = arena_text(arena, error.message);
}

static bool find_columns(Arena *arena, Reader *reader, const char *const *roles, int *name_column,
                         Records *records, Error *error)
{
    if (!reader_find(reader, "name", name_column, error) ||
        (*name_column == NO_COLUMN && !reader_find(reader, "body", name_column, error)))
        return false;
    for (int column = 0; column < reader_column_count(reader); column++)
        LIST_PUSH(
            arena, records->columns,
            (RecordColumn){arena_text(arena, reader_column_name(reader, column)), .role = -1});
    for (int role = 0, column; roles[role]; role++) {
        if (!reader_find(reader, roles[role], &column, error))
            return false;
        if (column != NO_COLUMN && records->columns.items)
            records->columns.items[column].role = role;
    }
    return true;
}

static bool read_rows(Arena *arena, Reader *reader, int name_column, Records *records, Error *error)
{
    ReadResult result;
    while ((result = reader_next(reader, error)) == READ_ROW) {
        if (records->lines.count == INT_MAX)
            return FAIL_INPUT(error, "%s: too many rows", reader_name(reader));
        for (int column = 0; column < records->columns.count; column++)
            if (column == name_column)
                LIST_PUSH(arena, records->names, arena_text(arena, reader_text(reader, column)));
            else
                read_cell(arena, reader, column, records->lines.count,
                          &records->columns.items[column]);
        LIST_PUSH(arena, records->lines, reader_line(reader));
    }
    return result == READ_END &&
           (records->lines.count ||
            FAIL_INPUT(error, "%s: there are no rows below the header", reader_name(reader)));
}

bool records_read(Arena *arena, const char *path, const char *const *roles, Records *records,
                  Error *error)
{
    *records = (Records){0};
    Reader *reader = reader_open_measured(path, error);
    int name_column;
    bool is_read = reader && find_columns(arena, reader, roles, &name_column, records, error) &&
                   read_rows(arena, reader, name_column, records, error);
    reader_close(reader);
    return is_read;
}
