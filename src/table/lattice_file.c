#include "table/lattice_file.h"

#include "base/number.h"
#include "base/random.h"
#include "table/columns.h"

#include <stdlib.h>

typedef struct {
    Arena scratch;
    const char *path, *const *names;
    int axis_count, row_count;
    double *columns[LATTICE_MOST_AXES + 1];
    OperationArray axes[LATTICE_MOST_AXES];
} LatticeFile;

/* A column's different numbers, in rising order. A hash table finds them, so only they are sorted.
 */
static OperationArray find_axis(Arena *arena, const double *column, int count)
{
    size_t bucket_count = 2 * (size_t)count;
    int *buckets = ARENA_NEW(arena, int, bucket_count); /* Each is a place in `found`, plus 1. */
    LIST(double) found = {0};
    for (int row = 0; row < count; row++) {
        double number = column[row] + 0.0;
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        size_t bucket = random_mix(bits, 0) % bucket_count;
        while (buckets[bucket] && found.items[buckets[bucket] - 1] != number)
            bucket = (bucket + 1) % bucket_count;
        if (!buckets[bucket]) {
            LIST_PUSH(arena, found, number);
            buckets[bucket] = found.count;
        }
    }
    if (found.items)
        qsort(found.items, found.count, sizeof *found.items, order_of_doubles);
    return (OperationArray){found.items, found.count};
}

/* The number of a row's point. Scattered rows make more points than an integer can count. */
static double point_of(const LatticeFile *file, int row)
{
    double point = 0;
    for (int index = file->axis_count - 1; index >= 0; index--) {
        OperationArray axis = file->axes[index];
        const double *found = bsearch(&file->columns[index][row], axis.items, axis.length,
                                      sizeof *axis.items, order_of_doubles);
        point = point * axis.length + (double)(found - axis.items);
    }
    return point;
}

/* Such as "x = 10, y = 0". */
static const char *name_point(LatticeFile *file, int point)
{
    const char *text = "";
    for (int index = 0; index < file->axis_count; index++) {
        OperationArray axis = file->axes[index];
        text = arena_format(&file->scratch, "%s%s%s = %s", text, index ? ", " : "",
                            file->names[index], number_text(axis.items[point % axis.length]).text);
        point /= axis.length;
    }
    return text;
}

static bool fail_missing(LatticeFile *file, int point, Error *error)
{
    const char *sizes = "";
    for (int index = 0; index < file->axis_count; index++)
        sizes = arena_format(&file->scratch, "%s%s%d of %s", sizes, index ? " by " : "",
                             file->axes[index].length, file->names[index]);
    return FAIL_INPUT(error,
                      "%s: the point %s is missing; a grid needs a row for every combination of "
                      "its arguments' values, here %s",
                      file->path, name_point(file, point), sizes);
}

/* Puts each row's value in its place. If there are more points than rows, then one of the first
 * row_count + 1 is missing, so no others need room. */
static bool arrange(LatticeFile *file, double **values, Error *error)
{
    double point_count = 1;
    for (int index = 0; index < file->axis_count; index++)
        point_count *= file->axes[index].length;
    size_t room = (size_t)lesser(point_count, file->row_count + 1.0);
    bool *is_given = ARENA_NEW(&file->scratch, bool, room);
    *values = ARENA_NEW(&file->scratch, double, room);
    for (int row = 0; row < file->row_count; row++) {
        double point = point_of(file, row);
        if (point >= (double)room)
            continue;
        if (is_given[(int)point])
            return FAIL_INPUT(error, "%s: the point %s is given twice; keep one of its rows",
                              file->path, name_point(file, (int)point));
        is_given[(int)point] = true;
        (*values)[(int)point] = file->columns[file->axis_count][row];
    }
    for (size_t point = 0; point < room; point++)
        if (!is_given[point])
            return fail_missing(file, (int)point, error);
    return true;
}

const Lattice *lattice_file_read(Arena *arena, const char *path, const char *const *names,
                                 int axis_count, double period, Error *error)
{
    LatticeFile file = {.path = path, .names = names, .axis_count = axis_count};
    bool is_read = columns_read(&file.scratch, path, names, axis_count + 1, file.columns,
                                &file.row_count, error);
    for (int index = 0; is_read && index < axis_count; index++)
        file.axes[index] = find_axis(&file.scratch, file.columns[index], file.row_count);
    double *values;
    const Lattice *lattice = is_read && arrange(&file, &values, error)
                                 ? lattice_create(arena, file.axes, axis_count, values, period)
                                 : NULL;
    arena_free(&file.scratch);
    return lattice;
}
