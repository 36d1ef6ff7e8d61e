#include "table/columns.h"

#include "table/reader.h"

#include <limits.h>

static bool read_rows(Arena *arena, Reader *reader, const int *sources, int count, double **columns,
                      int *row_count, Error *error)
{
    ReadResult result;
    for (*row_count = 0; (result = reader_next(reader, error)) == READ_ROW; ++*row_count) {
        if (*row_count == INT_MAX)
            return FAIL_INPUT(error, "%s: too many rows", reader_name(reader));
        for (int k = 0; k < count; k++) {
            columns[k] =
                arena_grow(arena, *row_count ? columns[k] : NULL, *row_count, sizeof(double));
            if (!reader_number(reader, sources[k], &columns[k][*row_count], error))
                return false;
        }
    }
    return result == READ_END &&
           (*row_count > 0 ||
            FAIL_INPUT(error, "%s: there are no rows below the header", reader_name(reader)));
}

bool columns_read(Arena *arena, const char *path, const char *const *names, int name_count,
                  double **columns, int *row_count, Error *error)
{
    Reader *reader = reader_open_numeric(path, error);
    int *sources = ARENA_NEW(arena, int, name_count);
    bool is_read = reader != NULL;
    for (int k = 0; is_read && k < name_count; k++)
        is_read = reader_require(reader, names[k], &sources[k], error);
    is_read = is_read && read_rows(arena, reader, sources, name_count, columns, row_count, error);
    reader_close(reader);
    return is_read;
}
