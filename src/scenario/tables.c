#include "base/memory.h"
#include "base/number.h"
#include "scenario/sections.h"
#include "table/columns.h"
#include "table/lattice_file.h"
#include "table/spelling.h"

#include <string.h>

static const KeyTable *outside_choice(int index)
{
    static const KeyTable choices[] = {
        [OUTSIDE_LEVEL] = {.name = "level", .help = "The value at the nearest end."},
        [OUTSIDE_ZERO] = {.name = "zero", .help = "The value 0."},
        [OUTSIDE_ERROR] = {.name = "error", .help = "The run ends with status 3."},
    };
    return index < COUNT_OF(choices) ? &choices[index] : NULL;
}

static const Key table_rows[] = {
    {"points", KEY_POINTS, .help = "A list of [x, y], in order of x. A repeated x makes a step."},
    {"file", KEY_TEXT,
     .help = "A CSV file or a .eng motor to read instead, relative to the scenario."},
    {"x", KEY_TEXT_OR_TEXTS,
     .help = "The argument: a column, a formula of columns, or 2 to 4 that form a full grid. Left "
             "out, the first column."},
    {"y", KEY_TEXT, .help = "The value: a column or a formula of columns. Left out, the second."},
    {"period", KEY_SCALAR, .range = RANGE_POSITIVE,
     .help = "Makes the value an angle of this period, interpolated the short way round."},
    {"outside", KEY_CHOICE, .choice = outside_choice,
     .help = "What the table gives beyond its ends. Left out, level; for a motor, zero."},
    {"integral", KEY_TEXT,
     .help = "Makes this the running integral of the named table. It takes no other key."},
    {0},
};

const KeyTable table_keys = {
    "table",
    "A function for formulas, interpolated linearly between its points.",
    .keys = table_rows,
};

typedef struct {
    double *columns[2];
    int count;
} Points;

static double read_constant(Reader *reader, const Value *value)
{
    Setting setting = setting_of(reader, &reader->constants);
    Node node = read_scalar(&setting, value);
    if (!graph_is_constant(reader->graph, node))
        value_fail(value, "a table is the same in every run of a study; scale its argument or its "
                          "value by the parameter instead");
    return graph_value(reader->graph, node);
}

static Points read_points(Reader *reader, const Value *list)
{
    int size = cJSON_GetArraySize(list->json);
    Points points = {
        {ARENA_NEW(reader->arena, double, size), ARENA_NEW(reader->arena, double, size)}, 0};
    FOR_ITEMS (point, list) {
        if (!cJSON_IsArray(point.json) || cJSON_GetArraySize(point.json) != 2)
            value_fail(&point, "a point is two numbers, [x, y], with no decimal comma");
        FOR_ITEMS (part, &point)
            points.columns[part.index][points.count] = read_constant(reader, &part);
        points.count++;
    }
    return points;
}

const char *find_file(Reader *reader, const Value *object)
{
    Value file = value_key(object, "file");
    const char *path =
        source_path_beside(reader->arena, reader->source->path, value_text(&file, ""));
    if (strpbrk(value_text(&file, ""), "\\\b\f\n\r\t"))
        value_fail(&file, "write a path with /, not with backslashes");
    LIST_PUSH(reader->arena, reader->model->files, path);
    return path;
}

static bool is_motor(const Value *table)
{
    Value file = value_key(table, "file");
    return spelling_is_motor(value_text(&file, ""));
}

/* A motor's file leaves out the point (0, 0). */
static Points start_at_origin(Arena *arena, Points points)
{
    if (!points.count || points.columns[0][0] <= 0)
        return points;
    for (int column = 0; column < 2; column++) {
        double *longer = ARENA_NEW(arena, double, points.count + 1);
        memcpy(longer + 1, points.columns[column], points.count * sizeof *longer);
        points.columns[column] = longer;
    }
    points.count++;
    return points;
}

static Points read_file(Reader *reader, const Value *table)
{
    Value x = value_key(table, "x"), y = value_key(table, "y");
    const char *path = find_file(reader, table), *names[2];
    names[0] = value_text(&x, NULL);
    names[1] = value_text(&y, NULL);
    Points points = {0};
    if (!reader->document.failed && !columns_read(reader->arena, path, names, 2, points.columns,
                                                  &points.count, reader->document.error))
        document_fail(&reader->document, table);
    return is_motor(table) && !reader->document.failed ? start_at_origin(reader->arena, points)
                                                       : points;
}

/* NULL on failure. */
static const Lattice *read_lattice(Reader *reader, const Value *table, TableRules *rules)
{
    Value x = value_key(table, "x"), y = value_key(table, "y");
    const char *path = find_file(reader, table), *names[LATTICE_MOST_AXES + 1];
    int count = cJSON_GetArraySize(x.json);
    if (count < 2 || count > LATTICE_MOST_AXES)
        value_fail(&x, "a list names 2 to %d columns, not %d%s", LATTICE_MOST_AXES, count,
                   count == 1 ? "; for one argument, leave out the [ ]" : "");
    FOR_ITEMS (column, &x) {
        names[column.index] = rules->arguments[column.index] =
            arena_text(reader->arena, value_text(&column, ""));
        for (int earlier = 0; earlier < column.index; earlier++)
            if (strcmp(names[earlier], names[column.index]) == 0)
                value_fail(&column, "\"%s\" is listed twice", names[earlier]);
    }
    const char *value_column = value_text(&y, NULL);
    if (reader->document.failed)
        return NULL;
    names[count] = value_column;
    const Lattice *lattice =
        lattice_file_read(reader->arena, path, names, count, rules->period, reader->document.error);
    if (!lattice)
        document_fail(&reader->document, table);
    else if (lattice_least(lattice) < 0)
        rules->least_angle = -rules->period / 2;
    return lattice;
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

/* Makes each angle the nearest to the one before. A call wraps them again, if any was moved. */
static void unwrap(Points points, TableRules *rules)
{
    double *angles = points.columns[1];
    bool is_moved = false;
    for (int index = 0; index < points.count; index++) {
        double given = angles[index];
        if (given < 0)
            rules->least_angle = -rules->period / 2;
        angles[index] = angle_nearest(given, angles[index - (index > 0)], rules->period);
        is_moved |= angles[index] != given;
    }
    rules->period = is_moved ? rules->period : 0;
}

/* NULL on failure. */
static const Curve *read_curve(Reader *reader, const Value *table, TableRules *rules)
{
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
    if (rules->period)
        unwrap(points, rules);
    return curve_create(reader->arena, x, points.columns[1], points.count);
}

static Name read_table(Reader *reader, const Value *table)
{
    value_exclude(table, "points", "file");
    value_exclude(table, "points", "x");
    value_exclude(table, "points", "y");
    if (!value_key(table, "points").json && !value_key(table, "file").json)
        value_fail(table, "a table needs \"points\", a \"file\" or an \"integral\"");
    Value outside = value_key(table, "outside"), period = value_key(table, "period");
    TableRules *rules = ARENA_NEW(reader->arena, TableRules, 1);
    rules->outside = is_motor(table) ? OUTSIDE_ZERO : OUTSIDE_LEVEL;
    if (outside.json)
        rules->outside = (Outside)value_choice(&outside);
    rules->period = period.json ? read_constant(reader, &period) : 0;
    rules->is_angle = period.json != NULL;
    if (cJSON_IsArray(value_key(table, "x").json))
        return (Name){.lattice = read_lattice(reader, table, rules), .rules = rules};
    return (Name){.curve = read_curve(reader, table, rules), .rules = rules};
}

static Name read_integral(Reader *reader, const Value *table)
{
    FOR_KEYS (key, &table_keys)
        if (strcmp(key->name, "integral") != 0)
            value_exclude(table, "integral", key->name);
    Value named = value_key(table, "integral");
    Suggestion suggestion = {.typed = value_text(&named, "")};
    const Name *source = scope_find(&reader->constants, suggestion.typed);
    if (!source || !name_is_table(source)) {
        FOR_EACH (name, reader->constants.names)
            if (name_is_table(name))
                suggestion_offer(&suggestion, name->text);
        value_fail(&named, "there is no table \"%.80s\" to integrate%s", suggestion.typed,
                   suggestion_or(&suggestion, "; an integral of an integral must come after it"));
        return (Name){0};
    }
    if (source->lattice)
        value_fail(&named, "\"%s\" has several arguments, and an integral needs one", source->text);
    else if (source->rules->is_angle)
        value_fail(&named,
                   "\"%s\" has a \"period\", and an angle that wraps round has no integral; "
                   "integrate a table without one",
                   source->text);
    if (reader->document.failed)
        return (Name){0};
    static const TableRules endless = {.outside = OUTSIDE_LEVEL};
    bool is_zero = source->rules->outside == OUTSIDE_ZERO;
    return (Name){.curve = curve_integrate(reader->arena, source->curve, is_zero),
                  .rules = is_zero ? &endless : source->rules};
}

static bool has_formulas(const cJSON *table)
{
    const cJSON *point, *part;
    cJSON_ArrayForEach (point, cJSON_GetObjectItem(table, "points"))
        cJSON_ArrayForEach (part, point)
            if (cJSON_IsString(part))
                return true;
    return cJSON_IsString(cJSON_GetObjectItem(table, "period"));
}

/* An integral is read as soon as its table has been. */
static bool is_due(const Reader *reader, const Value *table, bool with_formulas)
{
    const char *source = cJSON_GetStringValue(cJSON_GetObjectItem(table->json, "integral"));
    if (!source)
        return has_formulas(table->json) == with_formulas;
    const Name *own = scope_find(&reader->constants, table->name);
    return with_formulas ? !own || !name_is_table(own)
                         : scope_find(&reader->constants, source) != NULL;
}

void read_tables(Reader *reader, bool with_formulas)
{
    Value tables = value_key(&reader->top, "tables");
    for (int integrals = false; integrals <= true; integrals++) {
        FOR_ITEMS (table, &tables) {
            if (cJSON_HasObjectItem(table.json, "integral") != integrals ||
                !is_due(reader, &table, with_formulas))
                continue;
            const char *text = names_check_new(reader, &table);
            value_open(&table);
            Name name = integrals ? read_integral(reader, &table) : read_table(reader, &table);
            name.text = text;
            names_add_constant(reader, &table, name);
        }
    }
}
