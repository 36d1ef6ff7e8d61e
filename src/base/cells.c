#include "base/cells.h"

static bool plan_grid(Cells *cells, Vec3s points, int first, int end)
{
    Box box = BOX_EMPTY;
    for (int point = first; point < end; point++) {
        if (!vec3_is_finite(vec3_load(points, point)))
            return false;
        box = box_widen(box, vec3_load(points, point));
    }
    double spans[3];
    vec3_write(cells->low, box.low);
    vec3_write(spans, vec3_scale(vec3_sub(box.high, box.low), 1 / cells->reach));
    if (!(spans[0] + spans[1] + spans[2] < 1e15))
        return false;
    int64_t *sizes = cells->sizes;
    FOR_AXES (axis)
        sizes[axis] = (int64_t)greater(3, lesser(spans[axis] + 2, 1e6));
    while (sizes[0] * sizes[1] * sizes[2] > greater_whole(4 * (int64_t)(end - first), 256)) {
        int widest = sizes[1] > sizes[0];
        widest = sizes[2] > sizes[widest] ? 2 : widest;
        sizes[widest] = (sizes[widest] + 1) / 2;
    }
    return true;
}

static void locate(const Cells *cells, Vec3 place, int64_t *cell)
{
    double parts[3];
    vec3_write(parts, place);
    FOR_AXES (axis)
        cell[axis] =
            (int64_t)((parts[axis] - cells->low[axis]) / cells->reach) % cells->sizes[axis];
}

static int cell_number(const Cells *cells, Vec3 place)
{
    int64_t cell[3];
    locate(cells, place, cell);
    return (int)((cell[2] * cells->sizes[1] + cell[1]) * cells->sizes[0] + cell[0]);
}

/* A counting sort. */
bool cells_fill(Cells *cells, Arena *arena, Vec3s points, int first, int end, double reach)
{
    cells->reach = reach;
    if (!plan_grid(cells, points, first, end))
        return false;
    int cell_count = (int)(cells->sizes[0] * cells->sizes[1] * cells->sizes[2]);
    int *starts = ROOM_RESERVE(arena, cells->starts, cell_count + 2);
    int *numbers = ROOM_RESERVE(arena, cells->numbers, end - first);
    Vec3 *sorted = ROOM_RESERVE(arena, cells->sorted, end - first);
    memset(starts, 0, (cell_count + 2) * sizeof *starts);
    for (int point = first; point < end; point++)
        starts[cell_number(cells, vec3_load(points, point)) + 2]++;
    for (int cell = 2; cell < cell_count + 2; cell++)
        starts[cell] += starts[cell - 1];
    for (int point = first; point < end; point++) {
        int place = starts[cell_number(cells, vec3_load(points, point)) + 1]++;
        numbers[place] = point;
        sorted[place] = vec3_load(points, point);
    }
    return true;
}

static int64_t wrap(int64_t cell, int64_t size)
{
    return cell < 0 ? size - 1 : cell == size ? 0 : cell;
}

static int find_in(const Cells *cells, int64_t first_cell, int64_t end_cell, Vec3 place, int *found)
{
    int count = 0;
    for (int index = cells->starts.items[first_cell], end = cells->starts.items[end_cell];
         index < end; index++) {
        Vec3 offset = vec3_sub(cells->sorted.items[index], place);
        found[count] = cells->numbers.items[index];
        count += vec3_dot(offset, offset) < cells->reach * cells->reach;
    }
    return count;
}

/* The 27 cells round the place are nine rows of three, which are broken only where the grid wraps.
 */
int cells_find(const Cells *cells, Vec3 place, int *found)
{
    const int64_t *sizes = cells->sizes;
    int64_t own[3];
    locate(cells, place, own);
    int count = 0;
    for (int near = 0; near < 9; near++) {
        int64_t row = (wrap(own[2] + near / 3 - 1, sizes[2]) * sizes[1] +
                       wrap(own[1] + near % 3 - 1, sizes[1])) *
                      sizes[0];
        count += find_in(cells, row + greater_whole(own[0] - 1, 0),
                         row + lesser_whole(own[0] + 2, sizes[0]), place, found + count);
        if (own[0] == 0 || own[0] == sizes[0] - 1) {
            int64_t beyond = row + sizes[0] - 1 - own[0];
            count += find_in(cells, beyond, beyond + 1, place, found + count);
        }
    }
    return count;
}
