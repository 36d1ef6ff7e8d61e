#include "table/records.h"

#include "table/reader.h"
#include "table/spelling.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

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

/* A spreadsheet's row of sums would pass for one more thing. */
static bool check_not_total(Arena *arena, Reader *reader, int label_column, Error *error)
{
    const char *label = reader_text(reader, label_column);
    static const char *const totals[] = {"total", "totals", "subtotal", "grand_total", "sum", NULL};
    const char *plain = spelling_plain_name(arena, label);
    for (const char *const *total = totals; *total; total++)
        if (strcmp(plain, *total) == 0)
            return FAIL_INPUT(error,
                              "%s: line %" PRId64 ": \"%s\" looks like a sum of the rows above; "
                              "remove the row, or if it is a body, rename it",
                              reader_name(reader), reader_line(reader), label);
    return true;
}

static bool read_rows(Arena *arena, Reader *reader, int name_column, Records *records, Error *error)
{
    ReadResult result;
    while ((result = reader_next(reader, error)) == READ_ROW) {
        if (records->lines.count == INT_MAX)
            return FAIL_INPUT(error, "%s: too many rows", reader_name(reader));
        if (records->lines.count > 1 &&
            !(check_not_total(arena, reader, 0, error) &&
              (name_column <= 0 || check_not_total(arena, reader, name_column, error))))
            return false;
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
    Reader *reader = reader_open(path, FOR_DRAWING, error);
    int name_column;
    bool is_read = reader && find_columns(arena, reader, roles, &name_column, records, error) &&
                   read_rows(arena, reader, name_column, records, error);
    records->lacks_header = is_read && !reader_has_header(reader);
    reader_close(reader);
    return is_read;
}
