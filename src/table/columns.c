#include "table/columns.h"

#include "table/reference.h"

#include <limits.h>

static bool read_rows(Arena *arena, const Reference *file, const int *sources, int count,
                      double **columns, int *row_count, Error *error)
{
    Reader *reader = reference_reader(file);
    ReadResult result;
    bool has_rows = false;
    for (*row_count = 0; (result = reader_next(reader, error)) == READ_ROW; has_rows = true) {
        if (*row_count == INT_MAX)
            return FAIL_INPUT(error, "%s: too many rows", reader_name(reader));
        bool has_gap = false;
        for (int k = 0; k < count; k++)
            has_gap |= reference_is_gap(file, sources[k]);
        for (int k = 0; k < count && !has_gap; k++) {
            columns[k] =
                arena_grow(arena, *row_count ? columns[k] : NULL, *row_count, sizeof(double));
            if (!reference_number(file, sources[k], &columns[k][*row_count], error))
                return false;
        }
        *row_count += !has_gap;
    }
    return result == READ_END &&
           (*row_count > 0 ||
            FAIL_INPUT(error, "%s: %s", reader_name(reader),
                       has_rows ? "every row has a gap in one of the table's columns"
                                : "there are no rows below the header"));
}

/* A column that is taken by its place must be there, and must not serve another purpose. */
static bool check_default(const Reader *reader, const int *sources, int count, int k, Error *error)
{
    const char *key = k == count - 1 ? "y" : "x";
    if (k >= reader_column_count(reader))
        return FAIL_INPUT(error, "%s: there is no column %d to take for \"%s\"",
                          reader_name(reader), k + 1, key);
    for (int other = 0; other < count; other++)
        if (other != k && sources[other] == k)
            return FAIL_INPUT(error,
                              "%s: the column \"%s\" would be both \"x\" and \"y\"; give \"%s\"",
                              reader_name(reader), reader_column_name(reader, k), key);
    return true;
}

/* `reader` is NULL if it failed to open. */
static bool read_and_close(Arena *arena, Reader *reader, const char *const *names, int name_count,
                           double **columns, int *row_count, Error *error)
{
    Reference *file = reader ? reference_create(arena, reader, NULL, 0, error) : NULL;
    int *sources = ARENA_NEW(arena, int, name_count);
    bool is_read = file != NULL;
    for (int k = 0; is_read && k < name_count; k++) {
        sources[k] = k;
        is_read = !names[k] || reference_choose(file, names[k], &sources[k], error);
    }
    for (int k = 0; is_read && k < name_count; k++)
        is_read = names[k] || check_default(reader, sources, name_count, k, error);
    is_read = is_read && read_rows(arena, file, sources, name_count, columns, row_count, error);
    reader_close(reader);
    return is_read;
}

bool columns_read(Arena *arena, const char *path, const char *const *names, int name_count,
                  double **columns, int *row_count, Error *error)
{
    Reader *reader = reader_open(path, FOR_NUMBERS, error);
    return read_and_close(arena, reader, names, name_count, columns, row_count, error);
}

bool columns_read_stream(Arena *arena, FILE *stream, const char *path, const char *const *names,
                         int name_count, double **columns, int *row_count, Error *error)
{
    Reader *reader = reader_open_stream(stream, path, FOR_NUMBERS, error);
    return read_and_close(arena, reader, names, name_count, columns, row_count, error);
}
