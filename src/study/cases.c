#include "study/cases.h"

#include "base/suggestion.h"
#include "table/headings.h"
#include "table/reader.h"

#include <inttypes.h>

typedef struct {
    const char *parameter; /* NULL for a column without a name. */
    LIST(double) values;
} CaseColumn;

static bool find_parameter(Arena *arena, const Headings *parameters, const char *heading,
                           int *parameter, Error *error)
{
    Namesakes found = headings_find(arena, parameters, heading);
    *parameter = found.first;
    if (found.second >= 0)
        return FAIL_INPUT(error, "it could be the parameter \"%s\" or \"%s\"; spell it exactly",
                          parameters->names.items[found.first],
                          parameters->names.items[found.second]);
    if (found.first >= 0)
        return true;
    Suggestion suggestion = {.typed = heading};
    FOR_EACH (name, parameters->names)
        suggestion_offer(&suggestion, *name);
    return FAIL_INPUT(error, "the scenario has no such parameter%s",
                      suggestion_or(&suggestion, "; rename or remove the column, or add it to "
                                                 "\"parameters\""));
}

static bool match_columns(Arena *arena, const Reader *reader, Texts names, CaseColumn *columns,
                          Error *error)
{
    if (!reader_has_header(reader))
        return FAIL_INPUT(error, "%s: there is no header; put a parameter's name above each column",
                          reader_name(reader));
    Headings parameters = {0};
    for (int index = 0; index < names.count; index++)
        headings_add(arena, &parameters, names.items[index]);
    int *givers = ARENA_NEW(arena, int, names.count); /* Each one's column, counted from 1. */
    for (int column = 0, parameter; column < reader_column_count(reader); column++) {
        const char *heading = reader_column_name(reader, column);
        if (!*heading)
            continue;
        if (!find_parameter(arena, &parameters, heading, &parameter, error))
            return FAIL_AT(error, "%s: line %" PRId64 ", column \"%.60s\"", reader_name(reader),
                           reader_header_line(reader), heading);
        if (givers[parameter])
            return FAIL_INPUT(error,
                              "%s: line %" PRId64 ": columns %d and %d are both \"%s\"; remove one",
                              reader_name(reader), reader_header_line(reader), givers[parameter],
                              column + 1, names.items[parameter]);
        givers[parameter] = column + 1;
        columns[column].parameter = names.items[parameter];
    }
    return true;
}

/* A first column without a name holds the labels that pandas and R give to rows. */
static bool read_row(Arena *arena, Reader *reader, CaseColumn *columns, Error *error)
{
    for (int column = 0; column < reader_column_count(reader); column++) {
        double value;
        if (columns[column].parameter) {
            if (!reader_number(reader, column, &value, error))
                return false;
            LIST_PUSH(arena, columns[column].values, value);
        } else if (column > 0 && *reader_text(reader, column)) {
            return FAIL_INPUT(error,
                              "%s: line %" PRId64 ": column %d has a value but no name; put a "
                              "parameter's name above it",
                              reader_name(reader), reader_line(reader), column + 1);
        }
    }
    return true;
}

static bool read_cases(Arena *arena, Reader *reader, Texts parameters, Grid *grid, Error *error)
{
    CaseColumn *columns = ARENA_NEW(arena, CaseColumn, reader_column_count(reader));
    if (!match_columns(arena, reader, parameters, columns, error))
        return false;
    for (ReadResult result; (result = reader_next(reader, error)) != READ_END;)
        if (result == READ_FAILED || !read_row(arena, reader, columns, error))
            return false;
    for (CaseColumn *column = columns; column < columns + reader_column_count(reader); column++) {
        GridAxis axis = {column->parameter, column->values.count, .list = column->values.items,
                         .follows = grid->axes.count > 0};
        if (axis.count && !grid_push_axis(arena, grid, axis, error))
            return FAIL_AT(error, "%s", reader_name(reader));
    }
    return grid->axes.count ||
           FAIL_INPUT(error, "%s: there are no cases; put a row of numbers under the names",
                      reader_name(reader));
}

bool cases_read(Arena *arena, const char *path, Texts parameters, Grid *grid, const char **note,
                Error *error)
{
    Reader *reader = reader_open(path, FOR_NUMBERS, error);
    bool is_read = reader && read_cases(arena, reader, parameters, grid, error);
    const char *titles = is_read ? reader_titles_note(reader) : NULL;
    *note = titles ? arena_text(arena, titles) : NULL;
    reader_close(reader);
    return is_read;
}
