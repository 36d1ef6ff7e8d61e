#include "scenario/table.h"

#include "base/number.h"
#include "scenario/formulas.h"
#include "table/columns.h"

#include <string.h>

typedef struct {
    double *columns[2];
    int count;
} Points;

static Points read_points(Reader *reader, const Value *list)
{
    int size = cJSON_GetArraySize(list->json);
    Points points = {
        {ARENA_NEW(reader->arena, double, size), ARENA_NEW(reader->arena, double, size)}, 0};
    Setting setting = setting_of(reader, &reader->constants);
    FOR_ITEMS (point, list) {
        if (!cJSON_IsArray(point.json) || cJSON_GetArraySize(point.json) != 2)
            value_fail(&point, "a point is two numbers, [x, y], with no decimal comma");
        FOR_ITEMS (part, &point) {
            Node node = read_scalar(&setting, &part);
            if (!graph_is_constant(reader->graph, node))
                value_fail(&part, "a table is the same in every run of a study; scale its argument "
                                  "or its value by the parameter instead");
            points.columns[part.index][points.count] = graph_value(reader->graph, node);
        }
        points.count++;
    }
    return points;
}

static Points read_file(Reader *reader, const Value *table)
{
    Value file = value_key(table, "file"), x = value_key(table, "x"), y = value_key(table, "y");
    const char *path =
        source_path_beside(reader->arena, reader->source->path, value_text(&file, ""));
    const char *names[2];
    names[0] = value_text(&x, NULL);
    names[1] = value_text(&y, NULL);
    Points points = {0};
    if (strpbrk(value_text(&file, ""), "\\\b\f\n\r\t"))
        value_fail(&file, "write a path with /, not with backslashes");
    if (!file.json || !names[0] || !names[1])
        value_fail(table, "a table needs \"points\", or a \"file\" with the names of its columns "
                          "\"x\" and \"y\"");
    else if (!reader->document.failed &&
             !columns_read(reader->arena, path, names, 2, points.columns, &points.count,
                           reader->document.error))
        document_fail(&reader->document, table);
    LIST_PUSH(reader->arena, reader->model->files, path);
    return points;
}

static void reverse(Points points)
{
    for (int column = 0; column < 2; column++) {
        for (double *low = points.columns[column], *high = low + points.count - 1; low < high;
             low++, high--) {
            double kept = *low;
            *low = *high;
            *high = kept;
        }
    }
}

const Curve *read_table(Reader *reader, Value *table)
{
    value_open(table);
    value_exclude(table, "points", "file");
    value_exclude(table, "points", "x");
    value_exclude(table, "points", "y");
    Value list = value_key(table, "points");
    Points points = list.json ? read_points(reader, &list) : read_file(reader, table);
    if (!points.count)
        value_fail(table, "a table needs at least one point");
    if (!points.count || reader->document.failed)
        return NULL;
    const double *x = points.columns[0];
    if (x[0] > x[points.count - 1])
        reverse(points);
    for (int index = 1; index < points.count; index++)
        if (x[index] < x[index - 1])
            value_fail(table, "its points must be in order of x, but %s and %s are not; sort them",
                       number_text(x[index - 1]).text, number_text(x[index]).text);
    return curve_create(reader->arena, x, points.columns[1], points.count);
}
